/* knead tune: runs a scene briefly, then has the compute module search one frame's work. */
#include "commands.h"
#include "gallery.h"
#include "instance.h"
#include "process.h"
#include "report.h"

/* Enough for @once kernels to have run and for state to be more than zeros. */
enum { WARM_UP_FRAMES = 10 };

typedef struct progress {
    double baseline_ms;
    size_t rows;
} progress;

static bool print_trial(void *user, const kn_trial *trial)
{
    progress *so_far = user;
    if (so_far->rows++ == 0)
        printf("%9s  %-20s %-9s %10s %7s\n", "trial", "subject", "setting", "ms", "speed");
    if (trial->verdict == KN_TRIAL_BASELINE) so_far->baseline_ms = trial->ms;

    char count[48] = "best";
    if (trial->verdict != KN_TRIAL_WINNER)
        snprintf(count, sizeof count, "%zu/%zu", trial->done, trial->total);
    printf("%9s  %-20s %-9s ", count, trial->subject, trial->setting);
    if (trial->verdict == KN_TRIAL_DIFFERS || trial->verdict == KN_TRIAL_FAILED)
        printf("rejected: %s\n", trial->detail);
    else
        printf("%10.4f %6.2fx%s\n", trial->ms, trial->ms > 0 ? so_far->baseline_ms / trial->ms : 1,
               trial->verdict == KN_TRIAL_BASELINE ? "  in use"
               : trial->verdict == KN_TRIAL_WINNER ? "\n"
                                                   : "");
    fflush(stdout);
    return !interrupted();
}

static bool run_frame(instance *demo, const kn_scene_step *step)
{
    kn_begin(demo->kn);
    record_instance(demo, step);
    return kn_end(demo->kn) == KN_OK;
}

static bool draw_frame(instance *demo, kn_engine *engine, const kn_camera *camera)
{
    kn_begin_drawing(engine, camera);
    const kn_status status = draw_instance(demo, false);
    kn_end_drawing(engine);
    return status == KN_OK;
}

static bool search(instance *demo, kn_engine *engine, const kn_input *input, double dt,
                   progress *so_far)
{
    kn_context *kn = demo->kn;
    const kn_camera camera = frame_instance(demo);
    const kn_scene_step step = {.dt = dt, .input = input, .camera = &camera};
    const kn_tune_desc desc = {.report = print_trial, .user = so_far, .at_next_end = true};
    for (int frame = 0; frame <= WARM_UP_FRAMES; frame++) {
        if (frame == WARM_UP_FRAMES) kn_tune(kn, &desc);
        if (!run_frame(demo, &step)) return report("%s", kn_last_error(kn));
    }
    /* A demo that splats runs kernels as it draws, in a pair of their own. */
    if (!interrupted()) kn_tune(kn, &desc);
    if (!draw_frame(demo, engine, &camera)) return report("%s", kn_last_error(kn));
    kn_device_info device = {0};
    kn_context_info context = {0};
    kn_get_device_info(kn, &device);
    kn_get_info(kn, &context);
    if (so_far->rows == 0)
        puts("Nothing to tune: no group size is open, and there is no @tune.");
    else if (*context.cache_dir)
        printf("Later runs on %s use the best settings.\n", device.name);
    else
        return report("there is no cache folder to keep the results in; set KNEAD_CACHE_DIR");
    return true;
}

bool tune(const options *given)
{
    kn_error error;
    host self = {.given = given};
    const char *name = given->operands.items[0];
    if (!find_demo_type(name, &error) || !(self.engine = open_hidden_engine(given, &error)))
        return report("%s", error.text);
    catch_signals(true);

    const kn_input *input = kn_poll_input(self.engine);
    instance *demo = open_instance(&self, name, &given->demo, NULL, input, &error);
    const double dt = given->dt > 0 ? given->dt : 1.0 / 60;
    progress so_far = {0};
    const bool tuned =
        demo ? search(demo, self.engine, input, dt, &so_far) : report("%s", error.text);
    close_instance(demo);
    return close_host(&self) && tuned;
}
