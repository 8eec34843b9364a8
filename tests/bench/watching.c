/* What kn_desc.running, which lets the player name a kernel that crashes, adds to a frame at 720p.
 *
 *     bench_watching SCENE.cl...
 */
#include "measure.h"

#include <knead/scene.h>

typedef struct side {
    kn_engine *engine;
    kn_context *kn;
    kn_scene *scene;
} side;

static void ignore(void *user, const char *kernels)
{
    (void)user, (void)kernels;
}

static side open_side(kn_engine *engine, const char *path, bool watched)
{
    kn_error error;
    side self = {engine, .kn = kn_create(&(kn_desc){.gl_loader = kn_engine_loader(engine),
                                                    .running = watched ? ignore : NULL})};
    self.scene = kn_load_scene(engine, self.kn, &(kn_scene_desc){.path = path}, &error);
    if (!self.scene) test_die("%s", error.text);
    return self;
}

static double time_frame(const side *self)
{
    const double start = now_ms();
    kn_begin(self->kn);
    kn_record_scene(self->scene, &(kn_scene_step){.dt = 1.0 / 60});
    kn_end(self->kn);
    kn_begin_drawing(self->engine, kn_get_scene_info(self->scene)->camera);
    kn_draw_scene(self->scene, false);
    kn_end_drawing(self->engine);
    kn_present(self->engine);
    kn_finish(self->kn);
    stop_on_error(self->kn);
    return now_ms() - start;
}

int main(int argc, char **argv)
{
    enum { FRAMES = 100 };
    kn_error error;
    kn_engine *engine = kn_create_engine(&(kn_engine_desc){.headless = true}, &error);
    if (!engine) test_die("%s", error.text);
    for (int i = 1; i < argc; i++) {
        const side sides[2] = {open_side(engine, argv[i], false), open_side(engine, argv[i], true)};
        samples extra = {0};
        for (size_t frame = 0; frame < FRAMES; frame++) {
            double ms[2];
            for (size_t turn = frame; turn < frame + 2; turn++)
                ms[turn % 2] = time_frame(&sides[turn % 2]);
            add_sample(&extra, 100 * (ms[1] / ms[0] - 1));
        }
        puts(argv[i]);
        report("a frame's extra time, %", median(&extra), AT_MOST, 2);
        free_samples(&extra);
        for (size_t turn = 0; turn < 2; turn++) {
            kn_free_scene(sides[turn].scene);
            kn_destroy(sides[turn].kn);
        }
    }
    kn_destroy_engine(engine);
    return 0;
}
