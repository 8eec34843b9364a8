/* Records the launches of a cloth's step. */
#include "cloth.h"

#include "kit/upload.h"
#include "launches.h"

/* A system ends a launch that runs for seconds. By default no step takes as many as this. */
enum { MOST_SUBSTEPS_A_LAUNCH = 4096 };

/* cloth_args in kernels/knead/deform/cloth_data.cl */
typedef struct kn_cloth_args {
    kn_view_words positions, normals;
    uint32_t count, vertex_count, instances, substeps, steps, turn, unused[2];
} kn_cloth_args;

typedef struct stepping {
    kn_call *call;
    const kn_cloth_record *cloth;
    const kn_cloth_plan *plan;
    kn_view upload;
    uint32_t group; /* 0 unless one takes a whole instance */
} stepping;

static void choose(const stepping *step, const char *kernel)
{
    kn_call *call = step->call;
    const kn_cloth_record *cloth = step->cloth;
    const kn_cloth_args args = {kn_view_in_words(cloth->positions),
                                kn_view_in_words(cloth->normals),
                                (uint32_t)cloth->count,
                                (uint32_t)cloth->vertex_count,
                                (uint32_t)cloth->instances,
                                step->plan->substeps,
                                (uint32_t)(step->upload.offset / 4),
                                .turn = cloth->turn};
    if (step->group)
        kn_choose_variant(call, "deform/cloth", kernel, "GROUP=%u", step->group);
    else
        kn_choose_kernel(call, "deform/cloth", kernel);
    kn_pass_bytes(call, "args", &args, sizeof args);
    kn_pass_buffer(call, "upload", step->upload.buffer);
    kn_pass_buffer(call, "particles", cloth->buffers[KN_CLOTH_PARTICLES]);
    kn_pass_buffer(call, "spans", cloth->buffers[KN_CLOTH_SPANS]);
    kn_pass_buffer(call, "links", cloth->buffers[KN_CLOTH_LINKS]);
    kn_pass_buffer(call, "tethers", cloth->buffers[KN_CLOTH_TETHERS]);
    kn_pass_buffer(call, "points", cloth->buffers[KN_CLOTH_POINTS]);
    kn_pass_buffer(call, "velocities", cloth->buffers[KN_CLOTH_VELOCITIES]);
    kn_pass_buffer(call, "facings", cloth->buffers[KN_CLOTH_FACINGS]);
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
    kn_pass_buffer(call, "anchors", step->plan->anchors);
    kn_launch_items(call, particles);

    choose(step, "substep_cloth");
    for (uint32_t done = 0; done < step->plan->substeps; done++) {
        kn_pass_uint(call, "done", done);
        kn_launch_items(call, particles);
    }

    choose(step, "place_vertices");
    kn_pass_buffer(call, "particle_of", cloth->buffers[KN_CLOTH_PARTICLE_OF]);
    kn_pass_buffer(call, "positions", cloth->positions.buffer);
    kn_launch_items(call, kn_whole_groups(cloth->positions.count));
}

void kn_launch_cloth(kn_call *call, kn_cloth_record *cloth, const kn_cloth_plan *plan)
{
    const size_t size = cloth->instances * sizeof(kn_instance_step) +
                        plan->collider_count * sizeof(kn_cloth_collider);
    const stepping step = {call, cloth, plan, kn_upload(call, cloth->staging, size),
                           cloth->count <= KN_MOST_IN_GROUP ? kn_group_for(call, cloth->count) : 0};
    (step.group ? step_in_groups : step_in_stages)(&step);
    if (call->status) return;
    cloth->turn = (cloth->turn + 1 + plan->substeps) % 2;
    if (!step.group && cloth->normals.buffer.id)
        call->status =
            kn_rebuild_normals(call->kn, cloth->topology, cloth->positions, cloth->normals);
}
