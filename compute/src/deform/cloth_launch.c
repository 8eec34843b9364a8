/* Records the launches of a cloth's step. */
#include "cloth.h"

#include "launches.h"
#include "tree/tree.h"

/* A system ends a launch that runs for seconds. By default no step takes as many as this. */
enum { MOST_SUBSTEPS_A_LAUNCH = 4096 };

/* Of the structs in kernels/knead/deform/cloth_data.cl. */
enum { HOLD_SIZE = 48, CONTACT_SIZE = 32, NEARNESS_SIZE = 12, LINK_SIZE = 8 };

/* cloth_args there */
typedef struct kn_cloth_args {
    kn_view_words positions, normals;
    uint32_t count, vertex_count, instances, substeps, steps, turn, holds, tree_moves;
} kn_cloth_args;

typedef struct stepping {
    kn_call *call;
    const kn_cloth_record *cloth;
    const kn_cloth_plan *plan;
    kn_view upload;
    kn_tree_state tree;
    uint32_t group; /* 0 unless one takes a whole instance */
} stepping;

static void choose(const stepping *step, const char *kernel)
{
    static const char *const names[KN_CLOTH_BUFFERS] = {[KN_CLOTH_PARTICLES] = "particles",
                                                        [KN_CLOTH_SPANS] = "spans",
                                                        [KN_CLOTH_LINKS] = "links",
                                                        [KN_CLOTH_TETHERS] = "tethers",
                                                        [KN_CLOTH_POINTS] = "points",
                                                        [KN_CLOTH_VELOCITIES] = "velocities",
                                                        [KN_CLOTH_FACINGS] = "facings",
                                                        [KN_CLOTH_HOLDS] = "holds",
                                                        [KN_CLOTH_CONTACTS] = "contacts",
                                                        [KN_CLOTH_TABLE] = "table",
                                                        [KN_CLOTH_NEAR] = "near"};
    kn_call *call = step->call;
    const kn_cloth_record *cloth = step->cloth;
    const kn_cloth_args args = {kn_view_in_words(cloth->positions),
                                kn_view_in_words(cloth->normals),
                                (uint32_t)cloth->count,
                                (uint32_t)cloth->vertex_count,
                                (uint32_t)cloth->instances,
                                step->plan->substeps,
                                (uint32_t)(step->upload.offset / 4),
                                cloth->turn,
                                cloth->buffers[KN_CLOTH_HOLDS].id != 0,
                                step->plan->tree.id == cloth->tree.id &&
                                    step->tree.refits != cloth->tree_refits};
    kn_choose_variant(call, "deform/cloth", kernel, "GROUP=%u SELF=%d TREE=%d", step->group,
                      step->plan->collides_with_itself, step->plan->tree.id != 0);
    kn_pass_bytes(call, "args", &args, sizeof args);
    kn_pass_buffer(call, "upload", step->upload.buffer);
    for (size_t i = 0; i < KN_CLOTH_BUFFERS; i++)
        if (names[i]) kn_pass_buffer(call, names[i], cloth->buffers[i]);
}

static void step_in_groups(const stepping *step)
{
    static const kn_topology_record no_topology;
    kn_call *call = step->call;
    const kn_cloth_record *cloth = step->cloth;
    const kn_topology_record *topology =
        cloth->normals.buffer.id ? kn_get_topology(call, cloth->topology) : &no_topology;
    if (!topology) return;
    choose(step, "step_cloth");
    kn_pass_buffer(call, "anchors", step->plan->anchors);
    kn_pass_buffer(call, "anchor_normals", step->plan->anchor_normals);
    kn_pass_buffer(call, "tree", step->tree.buffer);
    kn_pass_buffer(call, "particle_of", cloth->buffers[KN_CLOTH_PARTICLE_OF]);
    kn_pass_buffer(call, "positions", cloth->positions.buffer);
    kn_pass_buffer(call, "normals", cloth->normals.buffer);
    kn_pass_buffer(call, "fan_spans", topology->spans);
    kn_pass_buffer(call, "fans", topology->fans);
    uint32_t done = 0;
    do {
        const uint32_t left = step->plan->substeps - done;
        kn_pass_uint(call, "start", done);
        done += left < MOST_SUBSTEPS_A_LAUNCH ? left : MOST_SUBSTEPS_A_LAUNCH;
        kn_pass_uint(call, "end", done);
        kn_launch_items(call, cloth->instances * step->group);
    } while (done < step->plan->substeps);
}

static void search(const stepping *step, uint32_t done, size_t particles)
{
    if (step->plan->collides_with_itself) {
        choose(step, "fill_table");
        kn_pass_uint(step->call, "done", done);
        kn_launch_items(step->call, particles);
    }
    choose(step, "search_cloth");
    kn_pass_uint(step->call, "done", done);
    kn_pass_buffer(step->call, "tree", step->tree.buffer);
    kn_launch_items(step->call, particles);
}

static void step_in_stages(const stepping *step)
{
    kn_call *call = step->call;
    const kn_cloth_record *cloth = step->cloth;
    const size_t particles = kn_whole_groups(cloth->count * cloth->instances);
    if (step->plan->teleports) {
        choose(step, "teleport_cloth");
        kn_pass_buffer(call, "anchors", step->plan->anchors);
        kn_launch_items(call, particles);
    }
    choose(step, "begin_cloth");
    kn_pass_buffer(call, "anchor_normals", step->plan->anchor_normals);
    kn_pass_buffer(call, "anchors", step->plan->anchors);
    kn_launch_items(call, particles);

    choose(step, "substep_cloth");
    const bool searches = step->plan->collides_with_itself || step->plan->tree.id;
    for (uint32_t done = 0; done < step->plan->substeps; done++) {
        if (searches && done % KN_SEARCH_INTERVAL == 0) {
            search(step, done, particles);
            choose(step, "substep_cloth");
        }
        kn_pass_uint(call, "done", done);
        kn_launch_items(call, particles);
    }

    choose(step, "place_vertices");
    kn_pass_buffer(call, "particle_of", cloth->buffers[KN_CLOTH_PARTICLE_OF]);
    kn_pass_buffer(call, "positions", cloth->positions.buffer);
    kn_launch_items(call, kn_whole_groups(cloth->positions.count));
}

static void add_buffer(kn_call *call, kn_cloth_record *cloth, size_t which, size_t each_particle)
{
    if (!cloth->buffers[which].id)
        cloth->buffers[which] =
            kn_make_buffer(call, NULL, cloth->count * cloth->instances * each_particle, "a cloth");
}

void kn_launch_cloth(kn_call *call, kn_cloth_record *cloth, const kn_cloth_plan *plan,
                     kn_view upload)
{
    stepping step = {call, cloth, plan, upload,
                     .group =
                         cloth->count <= KN_MOST_IN_GROUP ? kn_group_for(call, cloth->count) : 0};
    if (plan->holds) add_buffer(call, cloth, KN_CLOTH_HOLDS, HOLD_SIZE);
    if (plan->tree.id) {
        step.tree = kn_get_tree_state(call, plan->tree);
        add_buffer(call, cloth, KN_CLOTH_CONTACTS, (size_t)KN_MOST_CONTACTS * CONTACT_SIZE);
    }
    if (plan->collides_with_itself) {
        add_buffer(call, cloth, KN_CLOTH_TABLE, NEARNESS_SIZE);
        add_buffer(call, cloth, KN_CLOTH_NEAR, (size_t)KN_MOST_NEAR * LINK_SIZE);
    }
    (step.group ? step_in_groups : step_in_stages)(&step);
    if (call->status) return;
    cloth->tree = plan->tree;
    cloth->tree_refits = step.tree.refits;
    cloth->turn = (cloth->turn + 1 + plan->substeps) % 2;
    if (!step.group && cloth->normals.buffer.id)
        call->status =
            kn_rebuild_normals(call->kn, cloth->topology, cloth->positions, cloth->normals);
}

void kn_pause_cloth(kn_call *call, kn_cloth_record *cloth)
{
    cloth->tree_refits = kn_find_tree_state(call->kn, cloth->tree).refits;
    if (cloth->buffers[KN_CLOTH_HOLDS].id)
        call->status = kn_fill(call->kn, cloth->buffers[KN_CLOTH_HOLDS], 0,
                               cloth->count * cloth->instances * HOLD_SIZE, &(uint32_t){0}, 4);
}
