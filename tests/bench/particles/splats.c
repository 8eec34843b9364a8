/* Knead's whole frame at 1080p, with and without bloom, beside a compute shader with GL_POINTS and
 * one that splats too. Neither of those has bloom. A hand-over is timed as a pair that only clears
 * a word of a shared buffer.
 *
 *     bench_splats [STARS]     by default 16M on a GPU, and 1M on a CPU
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
    kn_buffer position, word;
    float bloom;
    gl_context gl;
} game;

static void prepare(void *user)
{
    use_gl_context(((game *)user)->gl);
}

static void submit(void *user)
{
    const game *self = user;
    kn_begin_drawing(self->engine, &(kn_camera){.distance = 2, .fov = 0.9273f, .radius = 1});
    kn_set_look(self->engine, &(kn_look){.bloom = self->bloom, .night = true});
    kn_draw_splats(self->engine, self->kn, &self->splats);
    kn_end_drawing(self->engine);
}

static void hand_over(void *user)
{
    const game *self = user;
    kn_begin(self->kn);
    kn_fill(self->kn, self->word, 0, sizeof(uint32_t), &(uint32_t){0}, sizeof(uint32_t));
    kn_end(self->kn);
    /* GL waits for OpenCL only when it has work. */
    glClear(GL_COLOR_BUFFER_BIT);
}

static void finish(void *user)
{
    kn_present(((game *)user)->engine);
}

static game open_game(const stars *start, float bloom, const char *define)
{
    kn_error error;
    game self = {
        .bloom = bloom,
        .engine = kn_create_engine(
            &(kn_engine_desc){.width = WIDTH, .height = HEIGHT, .headless = true}, &error)};
    if (!self.engine) test_die("%s", error.text);
    self.gl = current_gl_context();
    kn_context *kn = self.kn = kn_create(&(kn_desc){.gl_loader = kn_engine_loader(self.engine)});
    const kn_program_desc program = {.source = source, .defines = (const char *[]){define, NULL}};
    const kn_kernel orbit = kn_create_kernel(kn, kn_load_program(kn, &program), "orbit");
    self.word = kn_create_buffer(kn, &(kn_buffer_desc){sizeof(uint32_t), .shared = true});
    const size_t size = start->count * sizeof(float[4]);
    self.position = kn_create_buffer(kn, &(kn_buffer_desc){size, .data = start->position});
    kn_set_buffer(kn, orbit, "position", self.position);
    kn_set_buffer(kn, orbit, "velocity",
                  kn_create_buffer(kn, &(kn_buffer_desc){size, .data = start->velocity}));
    self.splats = (kn_splats){.kernel = orbit, .count = start->count};
    stop_on_error(kn);
    return self;
}

static void close_game(game *self, const stars *start, size_t frames)
{
    prepare(self);
    const size_t size = start->count * sizeof(float[4]);
    float *position = zeroed(1, size);
    double light[3] = {0};
    kn_read(self->kn, self->position, 0, size, position);
    kn_sum_splats(self->kn, light);
    stop_on_error(self->kn);
    check_positions("Knead", start, position, frames);
    check_light("Knead", start, light[0], 0.01);
    free(position);
    kn_destroy(self->kn);
    kn_destroy_engine(self->engine);
}

int main(int argc, char **argv)
{
    /* The engine's context is EGL's, and a thread cannot change between that and GLX's. */
    unsetenv("KNEAD_TEST_GL");
    test_gl_open();
    report_card();
    const bool on_gpu = plain_device_is_gpu();
    const size_t count = argc > 1 ? strtoul(argv[1], NULL, 10) : on_gpu ? 16 << 20 : 1 << 20;
    if (!count || count % GROUP) test_die("usage: bench_splats [STARS], in multiples of %d", GROUP);
    float(*position)[4] = zeroed(count, sizeof *position),
    (*velocity)[4] = zeroed(count, sizeof *velocity);
    for (size_t i = 0; i < count; i++) {
        const double radius = 0.9 * sqrt(drand48()), angle = 2 * M_PI * drand48();
        velocity[i][1] = position[i][0] = (float)(radius * cos(angle));
        position[i][1] = (float)(radius * sin(angle));
        velocity[i][0] = -position[i][1];
    }
    const stars start = {count, *position, *velocity};
    enum { POINTS, SPLATS, KNEAD, BLOOM, SATURATING, HAND_OVER, WAYS };
    static const char *const names[WAYS] = {"compute shader, then GL_POINTS",
                                            "compute shader that splats",
                                            "Knead",
                                            "Knead, with bloom",
                                            "Knead, saturating",
                                            "a hand-over"};
    contender all[WAYS] = {open_shaders(&start, false), open_shaders(&start, true)};
    game games[HAND_OVER];
    for (size_t i = KNEAD; i < HAND_OVER; i++) {
        games[i] =
            open_game(&start, i == BLOOM ? 0.2f : 0, i == SATURATING ? "KN_SPLAT_SATURATE" : NULL);
        all[i] = (contender){&games[i], submit, finish, .prepare = prepare};
    }
    all[HAND_OVER] = (contender){&games[KNEAD], hand_over, finish, .prepare = prepare};
    race(all, WAYS);
    for (size_t i = KNEAD; i < HAND_OVER; i++) close_game(&games[i], &start, all[i].runs);
    close_shaders(&all[POINTS]);
    close_shaders(&all[SPLATS]);
    test_gl_close();

    printf("\n%zu stars; ms a frame\n", count);
    for (size_t i = 0; i < WAYS; i++) report_figure(names[i], all[i].total_ms);
    if (!all[SPLATS].self) printf("  left out: a shader that splats needs 64-bit atomics\n");
    if (on_gpu)
        report("GL_POINTS / Knead with bloom", all[POINTS].total_ms / all[BLOOM].total_ms, AT_LEAST,
               10);
    report("Knead / (the shader that splats + a hand-over)",
           all[KNEAD].total_ms / (all[SPLATS].total_ms + all[HAND_OVER].total_ms), AT_MOST, 1.1);
    free(position);
    free(velocity);
    return 0;
}
