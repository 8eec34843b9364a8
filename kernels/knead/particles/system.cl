/* A particle system's update. Each phase needs the last to be over, so one group can run them all
 * in one launch, and many groups run one phase a launch. Both are this one kernel, and so give the
 * same bits. The loops are over counts on the device, so any number of groups is right. */
#include <knead/algorithms/lanes.cl>
#include <knead/particles/emit.cl>
#include <knead/particles/lists.cl>
#include <knead/particles/order.cl>

/* As in update.c. */
enum { EMIT = 1, MOVE = 2, LIST = 4, LIST_DEPTHS = 8, SORT = 16, SHOW = 32 };

static system_rules find_rules(step_args step, global const uint *uploads,
                               global const effect_rule *effects)
{
    system_rules rules;
    rules.step = step;
    rules.emitters = (global const emitter_rule *)(uploads + step.rules_at);
    rules.forces = (global const force_rule *)(rules.emitters + step.emitter_count);
    rules.colliders = (global const collider_rule *)(rules.forces + step.force_count);
    rules.plays = (global const play_rule *)(rules.colliders + step.collider_count);
    rules.snapshots = (global const snapshot *)(rules.plays + step.play_count);
    rules.batches = (global const batch *)(rules.snapshots + step.snapshot_count);
    rules.effects = effects;
    return rules;
}

static pool find_pool(global kn_particle *particles, global tally *state, global origin *origins,
                      size_t capacity)
{
    global float4 *contacts = (global float4 *)(state + 1);
    global uint2 *faces = (global uint2 *)(contacts + capacity);
    global uint *lists = (global uint *)(faces + capacity);
    return (pool){particles, state, contacts, faces, lists, lists + capacity, lists + 2 * capacity,
                  origins};
}

#ifdef TREES
#define TREE_ARGUMENTS                                                                             \
    , global const kn_tree *tree0, global const kn_tree *tree1, global const kn_tree *tree2,       \
        global const kn_tree *tree3
#else
#define TREE_ARGUMENTS
#endif

/* With LANE_WORDS, which is each one's share of `work`, several small systems share a launch. */
#ifdef LANE_WORDS
typedef struct lane_steps {
    step_args of[LANES];
} lane_steps;

#define OWN_ARGUMENTS                                                                              \
    lane_steps steps, EACH_LANE(global kn_particle *, particles),                                  \
        EACH_LANE(global tally *, state), EACH_LANE(global particle_instance *, instances),        \
        EACH_LANE(global uint *, command)
#else
#define OWN_ARGUMENTS                                                                              \
    step_args step, global kn_particle *particles, global tally *state,                            \
        global particle_instance *instances, global uint *command
#endif

/* `work` has two words a slot, and then four a group. A report is a tally, then each group's bounds
 * if they are wanted. */
kernel WHOLE_GROUP void update_particles(OWN_ARGUMENTS, global const uint *restrict uploads,
                                         global const effect_rule *restrict effects,
                                         global origin *origins, global uint *work,
                                         global const float *triangles, global const float *heights,
                                         global particle_detail *details,
                                         global uint *reports TREE_ARGUMENTS)
{
#ifdef LANE_WORDS
    const step_args step = steps.of[LANE];
    global kn_particle *particles = OF_LANE(global kn_particle *, particles);
    global tally *state = OF_LANE(global tally *, state);
    global particle_instance *instances = OF_LANE(global particle_instance *, instances);
    global uint *command = OF_LANE(global uint *, command);
    work += LANE * LANE_WORDS;
#endif
    const uint phases = step.phases;
#ifdef TREES
    const scenery around = {heights, {tree0, tree1, tree2, tree3}};
#else
    const scenery around = {heights};
#endif
    /* For sorting, which needs the most, and in turn for the other phases. */
    local float8 memory[LOCAL_KEYS / 4 + 1];
    local uint4 *shared = (local uint4 *)memory;
    const system_rules rules = find_rules(step, uploads, effects);
    const pool pool = find_pool(particles, state, origins, step.capacity);
    global uint4 *group_counts = (global uint4 *)work + (step.capacity + 1) / 2;
    const uint item = get_local_id(0), group = get_group_id(0);
    const bool is_alone = get_num_groups(0) == 1;

    if (phases & EMIT) emit(&rules, &pool, triangles);
    GROUP_BARRIER(CLK_GLOBAL_MEM_FENCE);

    uint4 counts = 0, sum = 0;
    if (phases & MOVE)
        counts = move(&rules, &pool, &around, (global uint2 *)work, reports + step.sightings_at,
                      (local uint *)shared);
    for (uint i = item; phases & LIST && i < group; i += GROUP) counts += group_counts[i];
    if (!is_alone && phases & (MOVE | LIST)) scan_group(counts, &sum, shared);
    if (!is_alone && phases & MOVE && item == 0) group_counts[group] = sum;
    GROUP_BARRIER(CLK_GLOBAL_MEM_FENCE);

    if (phases & LIST)
        list(&rules, &pool, (global const uint2 *)work, sum,
             (global particle_event *)(reports + step.events_at), shared);
    GROUP_BARRIER(CLK_GLOBAL_MEM_FENCE);

    if (phases & LIST_DEPTHS) list_depths(&step, &pool, work);
    if (phases & SORT) sort_in_group(&step, &pool, (global ulong *)work, (local uint *)shared);
    GROUP_BARRIER(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    if (!(phases & SHOW)) return;
    global tally *report = (global tally *)(reports + step.report_at);
    const float8 bounds = show(&rules, &pool, work, instances, details);
    if (step.reports_bounds)
        report_bounds(bounds, memory, (global float *)(report + 1) + 8 * group);
    if (get_global_id(0) != 0) return;
    command[0] = step.vertex_count;
    command[1] = state->alive;
    *report = *state;
    report->stamp = step.stamp;
}
