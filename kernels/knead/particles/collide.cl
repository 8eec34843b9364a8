/* Keeps particles out of the colliders. The host defines TREES for a system that has any. */
#include <knead/particles/shapes.cl>

#ifdef TREES
#include <knead/particles/meshes.cl>

enum { MOST_PASSES = 8 };
#else
enum { MOST_PASSES = 4 };
#endif

/* The game's buffers that colliders use. */
typedef struct scenery {
    global const float *heights;
#ifdef TREES
    global const kn_tree *trees[4];
#endif
} scenery;

static bool meets(global const collider_rule *solid, const flight *it)
{
    return solid->emitters & it->emitter_bit;
}

#ifdef TREES
static tree_hit sweep_trees(const system_rules *rules, const scenery *around, const flight *it)
{
    tree_hit hit;
    hit.share = INFINITY;
    hit.distance = 0;
    hit.waits = false;
    for (uint i = 0; i < rules->step.collider_count; i++) {
        global const collider_rule *solid = rules->colliders + i;
        if (solid->shape != COLLIDE_MESH || !meets(solid, it)) continue;
        /* An index that varies would move the array, and all beside it, out of registers. */
        const uint n = solid->tree;
        sweep_tree(rules,
                   n == 0   ? around->trees[0]
                   : n == 1 ? around->trees[1]
                   : n == 2 ? around->trees[2]
                            : around->trees[3],
                   i, it, &hit);
    }
    return hit;
}
#endif

/* Each pass sweeps the way as the last one left it, until one finds it clear. A hit on a tree also
 * starts the way afresh from there, since what lies between two bounces may be thin. Returns false
 * if the flight waits. */
static bool collide(const system_rules *rules, const scenery *around, flight *it)
{
    float3 refuge = it->start; /* an end that is known to be on the right side of every triangle */
    bool clear = false;
    for (uint pass = 0; pass <= MOST_PASSES && !clear; pass++) {
        const bool may_turn = pass < MOST_PASSES;
        float share = 1;
#ifdef TREES
        const tree_hit hit = sweep_trees(rules, around, it);
        if (hit.waits) return false;
        share = min(hit.share, 1.0f);
#endif
        clear = true;
        for (uint i = 0; i < rules->step.collider_count; i++) {
            global const collider_rule *solid = rules->colliders + i;
            wall met;
            if (solid->shape == COLLIDE_MESH || !meets(solid, it) ||
                !sweep_shape(rules, around->heights, solid, it, clear ? share : 1, &met))
                continue;
            if (may_turn) rebound(rules, it, i, met);
            clear = false;
        }
#ifdef TREES
        if (clear && hit.share <= 1) {
            it->start = hit.place;
            it->motion.x = mix(it->motion.x, it->motion.y, hit.share);
            it->left *= 1 - hit.share;
            refuge = hit.carried;
            it->skin = hit.skin;
            if (may_turn && hit.met.gap < 0) rebound(rules, it, hit.collider, hit.met);
            clear = it->killed && may_turn;
        }
#endif
    }
    if (clear) return true;
    /* In a wedge it stays where it was. If there is no room there either, it is crushed. */
    it->end = refuge;
    if (it->skin == 0) it->velocity = 0;
    for (uint i = 0; i < rules->step.collider_count; i++) {
        global const collider_rule *solid = rules->colliders + i;
        it->killed |= solid->shape != COLLIDE_MESH && meets(solid, it) &&
                      is_within(rules, around->heights, solid, it);
    }
    return true;
}
