/* The `fluid` scene's dam break of 1M particles for 0.4 s, with no obstacle and nothing drawn. A
 * step's time includes its share of each frame's sort and hand-over. */
#include "measure.h"

#include <knead/scene.h>

#include <math.h>

enum { FRAMES = 100, STEPS_A_FRAME = 20, NODES = 128, DROPS = 1 << 20 };

/* What plain MLS-MPM on NVIDIA Warp 1.4.2 gives, as a share of the tank's side. */
static const double reference_height = 0.118;

static kn_buffer first_argument(kn_context *kn, const char *name)
{
    kn_kernel kernel;
    kn_kernel_info info;
    kn_arg_info arg = {0};
    for (size_t i = 0; (kernel = kn_kernel_at(kn, i)).id; i++)
        if (kn_get_kernel_info(kn, kernel, &info) == KN_OK && strcmp(info.name, name) == 0)
            kn_get_arg_info(kn, kernel, 0, &arg);
    return arg.buffer;
}

static double mean_height(kn_context *kn)
{
    static float drops[DROPS][4];
    kn_begin(kn);
    kn_read(kn, first_argument(kn, "fill"), 0, sizeof drops, drops);
    kn_end(kn);
    stop_on_error(kn);
    double sum = 0;
    for (size_t i = 0; i < DROPS; i++) sum += (drops[i][1] + 1.0) * (NODES - 1) / 2 / NODES;
    return sum / DROPS;
}

static void run_frames(kn_context *kn, kn_scene *scene, int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        kn_begin(kn);
        kn_record_scene(scene, &(kn_scene_step){.dt = 1.0 / 60});
        kn_end(kn);
    }
    kn_finish(kn);
    stop_on_error(kn);
}

int main(void)
{
    kn_error error;
    kn_engine *engine = kn_create_engine(&(kn_engine_desc){.headless = true}, &error);
    if (!engine) test_die("%s", error.text);
    kn_context *kn =
        kn_create(&(kn_desc){.device = plain_device_name(), .gl_loader = kn_engine_loader(engine)});
    const kn_scene_desc desc = {
        KNEAD_SOURCE_DIR "/kernels/scenes/fluid.cl", .defines = (const char *const[]){"FINE", NULL},
        .sets = (const char *const[]){"solid=0", NULL},
        .kernels = (const char *const[]){"fill", "find_walls", "find_blocks", "reorder", "settle",
                                         "move", NULL}};
    kn_scene *scene = kn_load_scene(engine, kn, &desc, &error);
    if (!scene) test_die("%s", error.text);
    kn_device_info device = {0};
    kn_get_device_info(kn, &device);
    puts(device.name);

    enum { UNTIMED = 2 };
    run_frames(kn, scene, UNTIMED);
    const double start = now_ms();
    run_frames(kn, scene, FRAMES - UNTIMED);
    report_figure("a step, ms", (now_ms() - start) / ((FRAMES - UNTIMED) * STEPS_A_FRAME));
    const double height = mean_height(kn);
    report_figure("mean height after 0.4 s", height);
    report("its distance from the reference, %", 100 * fabs(height / reference_height - 1), AT_MOST,
           5);
    kn_free_scene(scene);
    kn_destroy(kn);
    kn_destroy_engine(engine);
    return 0;
}
