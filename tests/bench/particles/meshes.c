/* The device's time for a frame in which a mesh deforms, its tree is refitted, and a storm of
 * particles bounces about inside it. It is the sum of every span in the trace.
 *
 *     bench_collisions [COLUMNS]     of 4 * COLUMNS^2 triangles, and as many particles: by default
 *                                    512 on a GPU, and 64 on a CPU
 */
#include "spans.h"

#include <bench/tree/torus.h>
#include <knead/particles.h>

#include <math.h>

enum { FRAMES = 60, WARM_FRAMES = 120 };

/* It moves at up to 0.3 a second. The torus's tube has a radius of 0.3 about a ring of 0.7. */
static const char source[] =
    "kernel void wave(global const float *rest, global float *points, float time) {\n"
    "    const float3 p = vload3(get_global_id(0), rest);\n"
    "    vstore3(p + 0.06f * sin(3 * p.yzx + 5 * time), get_global_id(0), points);\n"
    "}\n";

static kn_buffer buffer_of(kn_context *kn, const void *data, size_t count)
{
    return kn_create_buffer(kn, &(kn_buffer_desc){count * sizeof(float[3]), .data = data});
}

static kn_particles start_system(kn_context *kn, kn_tree tree, size_t live, float bounce)
{
    const kn_particles system = kn_create_particles(kn, &(kn_particles_desc){live, .bounds = true});
    for (uint32_t i = 0; i < KN_MAX_EMITTERS; i++) {
        const float turn = 2 * (float)M_PI * (float)i / KN_MAX_EMITTERS;
        kn_set_emitter(kn, system, i,
                       &(kn_emitter_desc){KN_EMIT_SPHERE,
                                          {0.7f * cosf(turn), 0, 0.7f * sinf(turn)},
                                          .radius = 0.1f,
                                          .speed = {0.5f, 2},
                                          .lifetime = {99},
                                          .size = {0.01f}});
        kn_burst(kn, system, i, (uint32_t)(live / KN_MAX_EMITTERS));
    }
    kn_set_force(kn, system, 0, &(kn_force_desc){KN_FORCE_GRAVITY, .vector = {0, -2, 0}});
    kn_set_collider(kn, system, 0,
                    &(kn_collider_desc){KN_COLLIDE_MESH, .tree = tree, .bounce = bounce});
    return system;
}

static double measure(const torus *shape, float bounce)
{
    kn_context *kn = kn_create(&(kn_desc){.device = plain_device_name(), .trace = add_span});
    const kn_buffer points = buffer_of(kn, shape->points, shape->point_count);
    const kn_kernel wave =
        kn_create_kernel(kn, kn_load_program(kn, &(kn_program_desc){.source = source}), "wave");
    kn_set_buffer(kn, wave, "rest", buffer_of(kn, shape->points, shape->point_count));
    kn_set_buffer(kn, wave, "points", points);
    kn_set_float(kn, wave, "time", 0);
    kn_run(kn, wave, shape->point_count);
    const kn_tree tree =
        kn_create_tree(kn, &(kn_tree_desc){{points, .count = shape->point_count},
                                           buffer_of(kn, shape->triangles, shape->triangle_count),
                                           .index_count = 3 * shape->triangle_count});
    const kn_particles system = start_system(kn, tree, shape->triangle_count, bounce);
    for (int frame = 1; frame <= WARM_FRAMES + FRAMES; frame++) {
        kn_begin(kn);
        kn_set_float(kn, wave, "time", (float)frame / 60);
        kn_run(kn, wave, shape->point_count);
        kn_refit_tree(kn, tree);
        kn_update_particles(kn, system, &(kn_particles_update){.dt = 1.0 / 60});
        kn_end(kn);
        kn_finish(kn);
        stop_on_error(kn);
        end_span_frame(frame > WARM_FRAMES);
    }
    kn_particles_report state;
    kn_poll_particles(kn, system, &state);
    if (state.alive != shape->triangle_count || state.bounds_min[1] < -0.5f)
        test_die("particles have died, or fallen out of the mesh");
    printf("\n%zu particles and triangles, with a bounce of %g\n", state.alive, (double)bounce);
    kn_destroy(kn);
    return print_spans();
}

int main(int argc, char **argv)
{
    report_card();
    const bool on_gpu = plain_device_is_gpu();
    const uint32_t columns = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : on_gpu ? 512 : 64;
    if (columns < 16 || columns > 1800 || columns % 2)
        test_die("COLUMNS must be even, from 16 to 1800");
    const torus shape = make_torus(columns, 1);
    const double bouncing = measure(&shape, 0.9f), sliding = measure(&shape, 0);
    if (on_gpu) report("ms a frame, as they bounce", bouncing, AT_MOST, 2);
    if (on_gpu) report("ms a frame, as all slide on it", sliding, AT_MOST, 2);
    free_torus(&shape);
    return 0;
}
