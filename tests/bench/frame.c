/* What a frame costs on each way to share, beside hand-written code and a compute shader. A frame
 * updates the particles, draws one of them, and waits for the GPU.
 *
 *     bench_frame [[BUFFERSx]PARTICLES...]     KNEAD_TEST_GL=glx uses a window instead of EGL
 */
#include "measure.h"
#include "particles.h"

#include <math.h>

enum { THOUSAND = 1 << 10, MILLION = 1 << 20, SIXTEEN_MILLION = 16 << 20, STEADY_FRAMES = 3 };

typedef enum way {
    SHADER,
    HAND_GL,
    KNEAD_GL,
    HAND_EXTERNAL,
    KNEAD_EXTERNAL,
    KNEAD_EXTERNAL_WRAPPED,
    KNEAD_EXTERNAL_TOLD,
    KNEAD_MAPPED,
    KNEAD_COPY_TOLD,
    KNEAD_COPY,
    READ_BACK_STATIC,
    READ_BACK_DYNAMIC,
    READ_BACK_STREAM,
    WAYS
} way;

static const char *const names[WAYS] = {"GL compute shader",
                                        "gl, by hand",
                                        "gl",
                                        "external, by hand",
                                        "external",
                                        "external, wrapped buffer",
                                        "external, wrapped, KN_WHEN_TOLD",
                                        "mapped",
                                        "copy, KN_WHEN_TOLD",
                                        "copy",
                                        "read back, GL_STATIC_DRAW",
                                        "read back, GL_DYNAMIC_DRAW",
                                        "read back, GL_STREAM_DRAW"};

static GLuint point_program;

static updater *open_way(way which, const particles *start)
{
    switch (which) {
    case SHADER: return by_compute_shader(start);
    case HAND_GL: return by_gl_sharing(start);
    case KNEAD_GL: return with_knead(start, KN_SHARE_GL, KN_FETCH_DEFAULT, true);
    case HAND_EXTERNAL: return by_external_memory(start);
    case KNEAD_EXTERNAL: return with_knead(start, KN_SHARE_EXTERNAL, KN_FETCH_DEFAULT, false);
    case KNEAD_EXTERNAL_WRAPPED:
        return with_knead(start, KN_SHARE_EXTERNAL, KN_FETCH_DEFAULT, true);
    case KNEAD_EXTERNAL_TOLD: return with_knead(start, KN_SHARE_EXTERNAL, KN_WHEN_TOLD, true);
    case KNEAD_MAPPED: return with_knead(start, KN_SHARE_MAPPED, KN_FETCH_DEFAULT, false);
    case KNEAD_COPY_TOLD: return with_knead(start, KN_SHARE_COPY, KN_WHEN_TOLD, true);
    case KNEAD_COPY: return with_knead(start, KN_SHARE_COPY, KN_FETCH_DEFAULT, true);
    case READ_BACK_STATIC: return by_reading_back(start, GL_STATIC_DRAW);
    case READ_BACK_DYNAMIC: return by_reading_back(start, GL_DYNAMIC_DRAW);
    default: return by_reading_back(start, GL_STREAM_DRAW);
    }
}

static void set_up_drawing(void)
{
    GLuint framebuffer, color, vertex_array;
    glCreateRenderbuffers(1, &color);
    glNamedRenderbufferStorage(color, GL_RGBA8, 64, 64);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, 64, 64);
    glCreateVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glEnableVertexAttribArray(0);
    point_program = plain_gl_program(GL_VERTEX_SHADER, "#version 430\n"
                                                       "layout(location = 0) in vec4 position;\n"
                                                       "out gl_PerVertex { vec4 gl_Position; };\n"
                                                       "void main() { gl_Position = position; }\n");
}

static void update(void *self)
{
    ((updater *)self)->update(self);
}

static void draw(void *self)
{
    glUseProgram(point_program);
    glBindBuffer(GL_ARRAY_BUFFER, ((updater *)self)->positions[0]);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glDrawArrays(GL_POINTS, 0, 1);
    glFinish();
}

static long allocations_in_steady_frames(contender *one)
{
    const atomic_long *allocations = ((updater *)one->self)->allocations;
    if (!allocations) return 0;
    const long before = *allocations;
    for (int frame = 0; frame < STEADY_FRAMES; frame++, one->runs++) {
        update(one->self);
        draw(one->self);
    }
    return *allocations - before;
}

static void report_targets(const particles *start, const contender *all)
{
    double ms[WAYS];
    for (way i = 0; i < WAYS; i++) ms[i] = all[i].total_ms;
    const double read_back =
        fmin(ms[READ_BACK_STATIC], fmin(ms[READ_BACK_DYNAMIC], ms[READ_BACK_STREAM]));
    report("gl / by hand", ms[KNEAD_GL] / ms[HAND_GL], AT_MOST, 1.05);
    report("external / by hand", ms[KNEAD_EXTERNAL] / ms[HAND_EXTERNAL], AT_MOST, 1.05);
    for (way i = KNEAD_EXTERNAL_WRAPPED; i <= KNEAD_EXTERNAL_TOLD; i++) {
        char what[64];
        snprintf(what, sizeof what, "%s / Knead's own", names[i]);
        report(what, ms[i] / ms[KNEAD_EXTERNAL], AT_MOST, 1.3);
    }
    if (start->buffers == 1)
        report("external, ms on the game's thread", all[KNEAD_EXTERNAL].host_ms, AT_MOST, 0.1);
    if (start->count == MILLION)
        report("fastest read back / mapped", read_back / ms[KNEAD_MAPPED], AT_LEAST, 2);
    if (start->count == SIXTEEN_MILLION) {
        report("fastest read back / gl", read_back / ms[KNEAD_GL], AT_LEAST, 50);
        report("fastest read back / external", read_back / ms[KNEAD_EXTERNAL], AT_LEAST, 60);
        report("fastest read back / copy, KN_WHEN_TOLD", read_back / ms[KNEAD_COPY_TOLD], AT_LEAST,
               2);
        report_figure("fastest read back / copy", read_back / ms[KNEAD_COPY]);
    }

    /* Knead's copy goes through pinned memory, so it is the fairest way that is not zero-copy. */
    static const way zero_copy[] = {KNEAD_GL, KNEAD_EXTERNAL, KNEAD_EXTERNAL_WRAPPED, KNEAD_MAPPED};
    for (way copy = KNEAD_COPY_TOLD; copy <= KNEAD_COPY; copy++)
        for (size_t i = 0; i < TEST_COUNT(zero_copy); i++) {
            char what[64];
            snprintf(what, sizeof what, "%s / %s", names[copy], names[zero_copy[i]]);
            report_figure(what, ms[copy] / ms[zero_copy[i]]);
        }
}

static void compare(size_t buffers, size_t count)
{
    printf("\n%zu x %zu particles\n", buffers, count);
    particles start = particles_create(buffers, count);
    contender all[WAYS];
    for (way i = 0; i < WAYS; i++)
        all[i] = (contender){.self = open_way(i, &start), .submit = update, .finish = draw};
    race(all, WAYS);

    long allocations = 0;
    printf("  %-28s %10s %10s\n", "", "frame ms", "host ms");
    for (way i = 0; i < WAYS; i++) {
        updater *one = all[i].self;
        if (!one) continue;
        printf("  %-28s %10.3f %10.3f\n", names[i], all[i].total_ms, all[i].host_ms);
        allocations += allocations_in_steady_frames(&all[i]);
        for (size_t buffer = 0; buffer < buffers; buffer++)
            if (!particles_match(&start, one->positions[buffer], all[i].runs))
                test_die("'%s' computed wrong positions", names[i]);
        one->close(one);
    }
    report_targets(&start, all);
    report("Knead's allocations in steady frames", (double)allocations, AT_MOST, 0);
    particles_free(&start);
}

int main(int argc, char **argv)
{
    test_gl_open();
    if (!GLAD_GL_VERSION_4_5) test_die("the hand-written code needs OpenGL 4.5");
    report_card();
    set_up_drawing();
    for (int i = 1; i < argc; i++) {
        char *end;
        size_t buffers = 1, count = strtoul(argv[i], &end, 10);
        if (*end == 'x') {
            buffers = count;
            count = strtoul(end + 1, &end, 10);
        }
        if (*end || !count || count % GROUP_SIZE || !buffers || buffers > MAX_BUFFERS)
            test_die("usage: bench_frame [[BUFFERSx]PARTICLES...], with up to %d buffers, and "
                     "particles in multiples of %d",
                     MAX_BUFFERS, GROUP_SIZE);
        compare(buffers, count);
    }
    if (argc == 1) {
        compare(1, THOUSAND);
        compare(MAX_BUFFERS, THOUSAND);
        compare(1, MILLION);
        if (plain_device_is_gpu()) compare(1, SIXTEEN_MILLION);
    }
    test_gl_close();
    return 0;
}
