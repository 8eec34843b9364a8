/* Follows a reload that moves or removes an effect's emitters. */
#define GROUP 1
#include <knead/particles/rules.cl>

/* An empty rule, under the effect number that is never given out. */
enum { REMOVED_LOOK = 1 };

/* `places` has four bits for each old emitter, and `kept` one. */
kernel void renumber_emitters(global kn_particle *particles, uint effect, ulong places, uint kept)
{
    global kn_particle *p = particles + get_global_id(0);
    const uint look = p->flags >> LOOK_SHIFT, emitter = look % MOST_EMITTERS;
    if (look / MOST_EMITTERS != effect) return;
    const uint moved =
        kept >> emitter & 1 ? look_beside(look, places >> 4 * emitter & 15) : REMOVED_LOOK;
    p->flags += (moved - look) << LOOK_SHIFT;
    if (moved == REMOVED_LOOK) p->lifetime = 0;
}
