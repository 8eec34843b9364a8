/* Steps cloth. With a GROUP, one group takes a whole instance through a whole step. With 0, each
 * stage of a step is a launch over every instance's particles. */
#include <knead/deform/contacts.cl>
#include <knead/deform/fans.cl>
#include <knead/deform/solver.cl>

#define CLOTH                                                                                      \
    cloth_args args, global const uint *upload, global const particle *particles,                  \
        global const uint2 *spans, global const link *links, global const link *tethers,           \
        global float4 *points, global float4 *velocities, global half *facings,                    \
        global hold *holds, global contact *contacts, global nearness *table, global link *near

/* The two halves of `points` take turns: beginning a step is one turn, and each substep another. */
static cloth open_cloth(uint instance, uint turns, CLOTH)
{
    global const instance_step *steps = (global const instance_step *)(upload + args.steps);
    const size_t first = instance * args.count, total = args.instances * args.count;
    const uint latest = (args.turn + turns) & 1;
    return (cloth){steps + instance,
                   (global const collider *)(steps + args.instances) + steps[instance].colliders,
                   particles,
                   spans,
                   links,
                   tethers,
                   points + latest * total + first,
                   points + (1 - latest) * total + first,
                   velocities + first,
                   facings + 4 * first,
                   holds + (args.holds ? first : 0),
                   contacts + (TREE ? MOST_CONTACTS * first : 0),
                   table + (SELF ? first : 0),
                   near + (SELF ? MOST_NEAR * first : 0),
                   args.count};
}

#define OPEN(instance, turns)                                                                      \
    open_cloth(instance, turns, args, upload, particles, spans, links, tethers, points,            \
               velocities, facings, holds, contacts, table, near)

#if !GROUP

#define OPEN_PARTICLE(turns)                                                                       \
    const uint instance = (uint)get_global_id(0) / args.count;                                     \
    const uint id = (uint)get_global_id(0) - instance * args.count;                                \
    if (instance >= args.instances) return;                                                        \
    const cloth self = OPEN(instance, turns)

kernel void teleport_cloth(CLOTH, global const float *anchors)
{
    OPEN_PARTICLE(0);
    teleport(&self, id, anchors);
}

kernel void begin_cloth(CLOTH, global const float *anchors, global const float *anchor_normals)
{
    OPEN_PARTICLE(0);
    if (args.holds) update_hold(&self, id, anchors, anchor_normals);
    begin_step(&self, id, anchors);
}

kernel void fill_table(CLOTH, uint done)
{
    OPEN_PARTICLE(1 + done);
    if (SELF) enter_table(&self, id);
}

kernel void search_cloth(CLOTH, uint done, global const kn_tree *tree)
{
    OPEN_PARTICLE(1 + done);
    search(&self, &args, id, done, tree);
}

kernel void substep_cloth(CLOTH, uint done)
{
    OPEN_PARTICLE(1 + done);
    substep(&self, id, args.substeps - 1 - done);
}

kernel void place_vertices(CLOTH, global const uint *particle_of, global float *positions)
{
    const uint id = get_global_id(0), instance = id / args.vertex_count;
    if (instance >= args.instances) return;
    const cloth self = OPEN(instance, 1 + args.substeps);
    store_xyz(self.latest[particle_of[id % args.vertex_count]].xyz, positions, args.positions, id);
}

#else

#define FOR_EACH(id, count) for (uint id = get_local_id(0); id < (count); id += GROUP)

/* Runs the substeps from `start` up to `end`, and what comes before the first and after the last.
 */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
step_cloth(CLOTH, uint start, uint end, global const float *anchors,
           global const float *anchor_normals, global const kn_tree *tree,
           global const uint *particle_of, global float *positions, global float *normals,
           global const uint2 *fan_spans, global const uint2 *fans)
{
    const uint instance = get_group_id(0), first = instance * args.vertex_count;
    const cloth before = OPEN(instance, 0);
    FOR_EACH(id, start ? 0 : args.count)
    {
        teleport(&before, id, anchors);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_EACH(id, start ? 0 : args.count)
    {
        if (args.holds) update_hold(&before, id, anchors, anchor_normals);
        begin_step(&before, id, anchors);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);

    for (uint done = start; done < end; done++) {
        const cloth self = OPEN(instance, 1 + done);
#if SELF || TREE
        /* The barriers are outside the condition, where every compiler handles them. */
        const uint searched = done % SEARCH_INTERVAL ? 0 : args.count;
        FOR_EACH(id, SELF ? searched : 0)
        {
            enter_table(&self, id);
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
        FOR_EACH(id, searched)
        {
            search(&self, &args, id, done, tree);
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
#endif
        FOR_EACH(id, args.count)
        {
            substep(&self, id, args.substeps - 1 - done);
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }

    const cloth after = OPEN(instance, 1 + end);
    const uint placed = end == args.substeps ? args.vertex_count : 0;
    FOR_EACH(id, placed)
    {
        store_xyz(after.latest[particle_of[id]].xyz, positions, args.positions, first + id);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_EACH(id, args.normals.y ? placed : 0)
    {
        const fan around = {fans, fan_spans[id], positions, args.positions, first, id};
        store_xyz(fan_normal(around), normals, args.normals, first + id);
    }
}

#endif
