/* Moves the used slots' particles, and lists what is left: two phases, in which each group takes
 * one stretch of the list. Sums of counts decide who gets which slot, id and place among the
 * events, so no race can. */
#include <knead/particles/move.cl>

#define SUMMED uint4
#include <knead/algorithms/scan_group.cl>

typedef struct particle_event {
    float x, y, z;
    uint kind;
    float vx, vy, vz;
    uint id;
    float4 contact;
    uint collider, emitter, slot;
    float age;
} particle_event;

/* What the first phase leaves for each entry: in x its slot, under these; in y its children. */
enum { SLOT_MASK = (1 << 28) - 1, ALIVE_SHIFT = 28, EVENTS_SHIFT = 29 };

/* Whether it keeps its slot, its children, its events and whether it is alive. */
static uint4 counts_of(uint2 mark)
{
    const uint alive = mark.x >> ALIVE_SHIFT & 1;
    return (uint4)(alive || mark.y, mark.y, mark.x >> EVENTS_SHIFT, alive);
}

static uint2 own_stretch(uint count)
{
    const uint size = (count / (uint)get_num_groups(0) + GROUP) / GROUP * GROUP;
    const uint start = (uint)get_group_id(0) * size;
    return min((uint2)(start, start + size), (uint2)(count));
}

/* Few particles are near a triangle, but most warps hold one, and would go at its pace. So on a GPU
 * those wait in a queue, and take a second turn side by side. */
#if defined TREES && GROUP > 1
enum { TURNS = 2 };
#else
enum { TURNS = 1 };
#endif
enum { LONGEST_QUEUE = 4096, WAITS = -1 };

/* Tells the host that a play still has a particle. All who write one place write the same. */
static void report_sighting(const system_rules *rules, global const play_rule *play,
                            global uint *sightings)
{
    if (play->flags & PLAY_WATCHED) sightings[play - rules->plays] = rules->step.stamp;
}

static uint2 move_slot(const system_rules *rules, const pool *pool, const scenery *around,
                       uint slot, bool may_wait, global uint *sightings)
{
    const step_args *step = &rules->step;
    kn_particle p = load_particle(pool->particles + slot);
    if (!(p.flags & KN_PARTICLE_ALIVE)) return (uint2)(slot, 0);
    const uint look = look_in(rules, p.flags);
    global const play_rule *play = look ? play_of(rules, pool, slot) : 0;
    /* Only a step that takes time makes the lists anew. */
    if (look && play->flags & PLAY_ENDED && step->dt > 0) {
        pool->particles[slot].flags = 0;
        return (uint2)(slot, 0);
    }
    p.emitter = look ? MOST_EMITTERS : min(p.emitter, step->emitter_count - 1);
    const bool carried = look && step->dt > 0 && is_carried(rules->effects + look, play);
    const kn_quat turn =
        carried ? carry(play, step->motion_from, step->motion_to, &p) : kn_quat_identity();
    const float3 axis = carried ? kn_quat_rotate(turn, axis_of(pool, slot)) : (float3)(0);
    if (!live_a_step(rules, around, pool, slot, look, play, may_wait, &p)) return (uint2)(WAITS);
    store_motion(&p, pool->particles + slot);
    if (carried) vstore3(axis, 0, &pool->origins[slot].x);

    global const emitter_rule *emitter = emitter_of(rules, look, p.emitter);
    const uint events = step->reports_events ? popcount(p.flags & emitter->reports) : 0;
    uint children = 0;
    for (uint i = 0; emitter->children >> i; i++)
        if (emitter->children >> i & 1)
            children += count_children(emitter_of(rules, look_beside(look, i), i), p.flags,
                                       p.before.w, p.age);
    if (look && step->dt > 0 && (p.flags & KN_PARTICLE_ALIVE || children))
        report_sighting(rules, play, sightings);
    return (uint2)(slot | (p.flags & KN_PARTICLE_ALIVE) << ALIVE_SHIFT | events << EVENTS_SHIFT,
                   children);
}

/* Births take the first vacant slots, so with them the list is every slot up to the last one
 * filled, and then the rest of the old list. Returns this work item's counts. */
static uint4 move(const system_rules *rules, const pool *pool, const scenery *around,
                  global uint2 *marks, global uint *sightings, local uint *queue)
{
    global tally *tally = pool->tally;
    const uint births = rules->step.dt > 0 ? count_births(&rules->step, tally) : 0;
    const uint filled = births ? tally->filled : 0;
    if (get_global_id(0) == 0) {
        tally->moved = tally->used + births;
        tally->events_before = rules->step.is_first ? 0 : tally->events;
    }
    const uint2 stretch = own_stretch(tally->used + births);
    uint4 counts = 0;
    local uint *waiting = queue + LONGEST_QUEUE;
    if (TURNS > 1 && get_local_id(0) == 0) *waiting = 0;
    if (TURNS > 1) GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);
    for (uint turn = 0, count = stretch.y - stretch.x; turn < TURNS; turn++) {
        for (uint k = get_local_id(0); k < count; k += GROUP) {
            const uint i = turn ? queue[k] : stretch.x + k;
            const uint2 mark =
                move_slot(rules, pool, around, i < filled ? i : pool->used[i - births],
                          turn + 1 < TURNS && k < LONGEST_QUEUE, sightings);
            if (TURNS > 1 && mark.x == (uint)WAITS) {
                queue[atomic_inc(waiting)] = i;
                continue;
            }
            marks[i] = mark;
            counts += counts_of(mark);
        }
        if (TURNS == 1) break;
        GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);
        count = *waiting;
    }
    return counts;
}

/* After room for all the events come their triangles, placements and tags. */
static void report_events(const system_rules *rules, const pool *pool, uint slot,
                          global particle_event *events, uint place)
{
    global const kn_particle *p = pool->particles + slot;
    global uint4 *extras = (global uint4 *)(events + rules->step.event_room);
    const uint look = look_in(rules, p->flags);
    const uint reported = p->flags & emitter_of(rules, look, p->emitter)->reports;
    const uint2 tag = look ? play_of(rules, pool, slot)->tag : (uint2)(0);
    for (uint kind = EVENT_HIT; kind <= EVENT_DEATH; kind++) {
        const bool hit = kind == EVENT_HIT;
        if (!(reported & (hit ? KN_PARTICLE_HIT : JUST_DIED)) || place >= rules->step.event_room)
            continue;
        extras[place] = (uint4)(hit ? pool->faces[slot] : (uint2)(0), tag);
        events[place++] = (particle_event){p->position.x,
                                           p->position.y,
                                           p->position.z,
                                           kind,
                                           p->velocity.x,
                                           p->velocity.y,
                                           p->velocity.z,
                                           p->id,
                                           hit ? pool->contacts[slot] : (float4)(0),
                                           hit ? collider_in(p->flags) : 0,
                                           p->emitter,
                                           slot,
                                           p->age};
    }
}

static void update_tally(const step_args *step, global tally *tally, uint4 totals)
{
    const ulong wanted = step->emitted + tally->children;
    const uint births = tally->moved - tally->used;
    tally->born += births;
    tally->dropped += wanted - births;
    tally->next_id += (uint)wanted;

    const uint kept = min(totals.z, step->event_room - tally->events_before);
    tally->events = tally->events_before + kept;
    tally->lost_events += totals.z - kept;

    if (step->is_first) tally->shown = tally->alive;
    tally->used = totals.x;
    tally->children = totals.y;
    tally->alive = totals.w;
}

/* `before` is the counts of the groups before this one. */
static void list(const system_rules *rules, const pool *pool, global const uint2 *marks,
                 uint4 before, global particle_event *events, local uint4 *shared)
{
    const uint2 stretch = own_stretch(pool->tally->moved);
    for (uint tile = stretch.x; tile < stretch.y; tile += GROUP) {
        const uint i = tile + get_local_id(0);
        const uint2 mark = i < stretch.y ? marks[i] : (uint2)(0);
        const uint slot = mark.x & SLOT_MASK;
        const uint4 own = counts_of(mark);
        uint4 sum;
        const uint4 place = before + scan_group(own, &sum, shared);
        before += sum;
        if (own.x) pool->used[place.x] = slot;
        if (own.x) pool->children[place.x] = place.y;
        if (own.z) report_events(rules, pool, slot, events, pool->tally->events_before + place.z);
        if (own.w) pool->living[place.w] = slot;
    }
    if (get_global_id(0) == get_global_size(0) - 1) update_tally(&rules->step, pool->tally, before);
}
