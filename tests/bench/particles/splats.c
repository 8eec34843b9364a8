/* Knead's whole frame at 1080p, bloom included, beside a compute shader with GL_POINTS and one that
 * splats too. Neither of those has bloom.
 *
 *     bench_splats     16M stars on a GPU, and 1M on a CPU
 */
#include "splats.h"

#include <knead/effects.h>

#include <math.h>

static const char source[] =
    "#include <knead/splat.cl>\n"
    "kernel void orbit(global float4 *position, global float4 *velocity, KN_SPLAT_ARGUMENTS) {\n"
    "    size_t i = get_global_id(0);\n"
    "    float4 v = velocity[i] - position[i] / 60, p = position[i] + v / 60;\n"
    "    velocity[i] = v; position[i] = p;\n"
    "    KN_SPLAT(p.xyz, (float3)(0.01f), i);\n"
    "}\n";

typedef struct game {
    kn_engine *engine;
    kn_context *kn;
    kn_splats splats;
} game;

static void submit(void *user)
{
    const game *self = user;
    kn_begin_drawing(self->engine, &(kn_camera){.distance = 2, .fov = 0.9273f, .radius = 1});
    kn_set_look(self->engine, &(kn_look){.bloom = 0.2f, .night = true});
    kn_draw_splats(self->engine, self->kn, &self->splats);
    kn_end_drawing(self->engine);
}

static void finish(void *user)
{
    kn_present(((game *)user)->engine);
}

static double time_knead(const stars *start)
{
    kn_error error;
    game self = {
        .engine = kn_create_engine(
            &(kn_engine_desc){.width = WIDTH, .height = HEIGHT, .headless = true}, &error)};
    if (!self.engine) test_die("%s", error.text);
    kn_context *kn = self.kn = kn_create(&(kn_desc){.gl_loader = kn_engine_loader(self.engine)});
    const kn_kernel orbit =
        kn_create_kernel(kn, kn_load_program(kn, &(kn_program_desc){.source = source}), "orbit");
    const size_t size = start->count * sizeof(float[4]);
    kn_set_buffer(kn, orbit, "position",
                  kn_create_buffer(kn, &(kn_buffer_desc){size, .data = start->position}));
    kn_set_buffer(kn, orbit, "velocity",
                  kn_create_buffer(kn, &(kn_buffer_desc){size, .data = start->velocity}));
    self.splats = (kn_splats){.kernel = orbit, .count = start->count};
    stop_on_error(kn);

    contender frame = {&self, submit, .finish = finish};
    race(&frame, 1);
    double light[3] = {0};
    kn_sum_splats(kn, light);
    stop_on_error(kn);
    if (fabs(light[0] / 0.01 / (double)start->count - 1) > 0.01) test_die("some stars are missing");
    kn_destroy(kn);
    kn_destroy_engine(self.engine);
    return frame.total_ms;
}

int main(void)
{
    test_gl_open();
    report_card();
    const size_t count = plain_device_is_gpu() ? 16 << 20 : 1 << 20;
    float(*position)[4] = zeroed(count, sizeof *position),
    (*velocity)[4] = zeroed(count, sizeof *velocity);
    for (size_t i = 0; i < count; i++) {
        const double radius = 0.9 * sqrt(drand48()), angle = 2 * M_PI * drand48();
        velocity[i][1] = position[i][0] = (float)(radius * cos(angle));
        position[i][1] = (float)(radius * sin(angle));
        velocity[i][0] = -position[i][1];
    }
    const stars start = {count, *position, *velocity};
    const double points = time_shaders(&start, false), splats = time_shaders(&start, true);
    test_gl_close();
    const double knead = time_knead(&start);

    printf("\n%zu stars; ms a frame\n", count);
    printf("  %-34s %10.3f\n", "compute shader, then GL_POINTS", points);
    printf("  %-34s %10.3f\n", "compute shader that splats", splats);
    printf("  %-34s %10.3f\n", "Knead", knead);
    if (plain_device_is_gpu()) report("GL_POINTS / Knead", points / knead, AT_LEAST, 10);
    printf("  %-58s %8.3f\n", "compute shader that splats / Knead", splats / knead);
    free(position);
    free(velocity);
    return 0;
}
