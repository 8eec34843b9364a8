/* From saving a kernel to seeing its pixels, beside the driver's own build, and what the frames
 * in between cost. Frames run flat out, and each ends by reading a pixel back.
 *
 *     bench_reload     KNEAD_TEST_GL=glx uses a window instead of EGL
 */
#include "measure.h"

enum { RELOADS = 20, SIDE = 256, SETTLING_MS = 30, PATIENCE_MS = 20000, SOURCE_SIZE = 512 };

typedef struct game {
    kn_context *kn;
    kn_kernel paint;
} game;

/* Red tells the version. The number keeps every cache from knowing the text. */
static const char *paint_source(char source[SOURCE_SIZE], int red)
{
    snprintf(source, SOURCE_SIZE,
             "kernel void paint(global uchar4 *pixels) {\n"
             "    uint i = get_global_id(0);\n"
             "    float wave = sin(i * 0.01f) * 127 + 128;\n"
             "    pixels[i] = (uchar4)(%d, (uchar)wave, (uchar)(i * %uu >> 24), 255);\n"
             "}\n",
             red, fresh_number());
    return source;
}

/* The driver's time includes a first launch, since some compile only then. */
static double build_by_hand(const plain_cl *cl, cl_mem pixels)
{
    char source[SOURCE_SIZE];
    const size_t count = SIDE * SIDE;
    paint_source(source, 0);
    const double start = now_ms();
    cl_kernel kernel = plain_kernel(cl, source, "paint");
    MUST(clSetKernelArg(kernel, 0, sizeof pixels, &pixels));
    MUST(clEnqueueNDRangeKernel(cl->queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL));
    MUST(clFinish(cl->queue));
    const double ms = now_ms() - start;
    MUST(clReleaseKernel(kernel));
    return ms;
}

/* The kernel's buffer is unpacked into a texture, which is the framebuffer. */
static game start_game(const char *path)
{
    kn_context *kn = kn_create(&(kn_desc){.device = plain_device_name(),
                                          .gl_loader = test_gl_loader,
                                          .hot_reload = true,
                                          .cache_dir = test_folder()});
    const game started = {kn, kn_load_kernel(kn, path, "paint")};
    const kn_buffer pixels =
        kn_create_buffer(kn, &(kn_buffer_desc){.size = SIDE * SIDE * 4, .shared = true});
    kn_set_buffer(kn, started.paint, "pixels", pixels);
    stop_on_error(kn);

    GLuint texture, framebuffer;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, kn_gl_buffer(kn, pixels));
    return started;
}

/* Returns the red that it shows. */
static int frame(const game *running, samples *times)
{
    uint8_t pixel[4];
    const double start = now_ms();
    kn_begin(running->kn);
    kn_run(running->kn, running->paint, SIDE * SIDE);
    kn_end(running->kn);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glReadPixels(SIDE - 1, SIDE - 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    add_sample(times, now_ms() - start);
    stop_on_error(running->kn);
    return pixel[0];
}

static void run_for(const game *running, double ms, samples *times)
{
    for (const double start = now_ms(); now_ms() - start < ms;) frame(running, times);
}

/* Returns the time until the new red shows. The frames just after it count too. */
static double reload(const game *running, const char *path, int red, samples *times)
{
    char source[SOURCE_SIZE];
    test_write(path, paint_source(source, red));
    const double saved = now_ms();
    while (frame(running, times) != red)
        if (now_ms() - saved > PATIENCE_MS) test_die("version %d never showed", red);
    const double ms = now_ms() - saved;
    run_for(running, SETTLING_MS, times);
    return ms;
}

static void report_frames(const char *when, samples *times)
{
    const double typical = median(times);
    size_t slow = 0;
    for (size_t i = 0; i < times->count; i++) slow += times->ms[i] > typical + 2;
    printf("  %-22s %6zu frames, median %.3f ms, worst %.3f ms, %zu over the median by 2 ms\n",
           when, times->count, typical, worst(times), slow);
}

int main(void)
{
    test_gl_open();
    report_card();
    char source[SOURCE_SIZE];
    const char *path = test_write(test_path("paint.cl"), paint_source(source, 0));
    const game running = start_game(path);
    plain_cl cl = plain_open();
    cl_mem pixels = plain_buffer(&cl, SIDE * SIDE * 4, NULL);

    samples ignored = {0}, idle = {0}, reloading = {0}, shown = {0}, built = {0};
    build_by_hand(&cl, pixels);
    run_for(&running, 10 * SETTLING_MS, &ignored);
    for (int red = 1; red <= RELOADS; red++) {
        add_sample(&built, build_by_hand(&cl, pixels));
        run_for(&running, SETTLING_MS, &ignored);
        const double ms = reload(&running, path, red, &reloading);
        add_sample(&shown, ms);
        run_for(&running, ms + SETTLING_MS, &idle); /* as long again, to show the machine's noise */
    }

    kn_context_info info;
    kn_get_info(running.kn, &info);
    if (info.reloads_ok != RELOADS)
        test_die("%d saves gave %d reloads", RELOADS, (int)info.reloads_ok);
    printf("\n%d reloads on '%s'\n", RELOADS, kn_share_name(info.share));
    printf("  %-22s median %.1f ms, worst %.1f ms\n", "the driver's build", median(&built),
           worst(&built));
    printf("  %-22s median %.1f ms, worst %.1f ms\n", "from save to pixels", median(&shown),
           worst(&shown));
    report_frames("during reloads", &reloading);
    report_frames("between them", &idle);
    report("ms from save to pixels, beyond the driver's build", median(&shown) - median(&built),
           AT_MOST, 50);
    if (plain_device_is_gpu())
        report("ms of the worst frame, beyond the median", worst(&reloading) - median(&reloading),
               AT_MOST, 2);

    samples *const lists[] = {&ignored, &idle, &reloading, &shown, &built};
    for (size_t i = 0; i < TEST_COUNT(lists); i++) free_samples(lists[i]);
    MUST(clReleaseMemObject(pixels));
    plain_close(&cl);
    kn_destroy(running.kn);
    test_gl_close();
    return 0;
}
