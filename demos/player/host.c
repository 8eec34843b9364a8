#include "host.h"

#include "draft.h"
#include "report.h"

static void on_log(void *user, kn_log_level level, const char *message)
{
    listener *log = user;
    if (level == KN_LOG_ERROR && !*log->first_error.text)
        demo_fail(&log->first_error, "%s", message);
    if (level == KN_LOG_ERROR ? log->echo_errors : level == KN_LOG_WARNING && !log->quiet)
        report("%s", message);
}

static void on_span(void *user, const kn_span *span)
{
    trace_span(((listener *)user)->trace, span);
}

static void on_running(void *user, const char *kernels)
{
    session *shared = ((listener *)user)->session;
    if (kernels) snprintf(shared->running, sizeof shared->running, "%s", kernels);
    shared->is_in_kernel = kernels != NULL;
    shared->progress++;
}

static int64_t on_read_file(void *user, const char *path, char *text, size_t capacity)
{
    return draft_serve(((listener *)user)->draft, path, text, capacity);
}

kn_engine *open_hidden_engine(const options *given, kn_error *error)
{
    kn_engine_desc desc = {.width = given->width,
                           .height = given->height,
                           .hidden = true,
                           .headless = given->headless};
    kn_engine *engine = kn_create_engine(&desc, error);
    if (engine || desc.headless) return engine;
    desc.headless = true;
    return kn_create_engine(&desc, error);
}

kn_context *open_context(host *self, kn_share share, listener *log)
{
    log->trace = &self->trace;
    log->session = self->session;
    return kn_create(
        &(kn_desc){.device = self->given->device,
                   .gl_loader = self->engine ? kn_engine_loader(self->engine) : NULL,
                   .share = share,
                   .hot_reload = self->hot_reload,
                   .validate = self->given->validate,
                   .user = log,
                   .log = on_log,
                   .read_file = log->draft ? on_read_file : NULL,
                   .trace = self->trace.text ? on_span : NULL,
                   .running = self->session && self->given->patience > 0 ? on_running : NULL});
}

bool close_host(host *self)
{
    kn_destroy_engine(self->engine);
    self->engine = NULL;
    return trace_close(&self->trace, self->outputs.paths[OUTPUT_TRACE]);
}
