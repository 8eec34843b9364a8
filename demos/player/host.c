#include "host.h"

#include <signal.h>
#include <stdatomic.h>

#include "draft.h"
#include "report.h"

static atomic_bool signalled;

static void note_signal(int number)
{
    (void)number;
    signalled = true;
}

void catch_signals(void)
{
    const struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    struct sigaction hang_up; /* nohup has it ignored */
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
    /* If ffmpeg dies, the write fails and says so. */
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

bool interrupted(void)
{
    return signalled;
}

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
    return kn_create(&(kn_desc){.device = self->given->device,
                                .gl_loader = self->engine ? kn_engine_loader(self->engine) : NULL,
                                .share = share,
                                .hot_reload = self->hot_reload,
                                .validate = self->given->validate,
                                .user = log,
                                .log = on_log,
                                .read_file = log->draft ? on_read_file : NULL,
                                .trace = self->trace.file ? on_span : NULL});
}

bool close_host(host *self)
{
    kn_destroy_engine(self->engine);
    self->engine = NULL;
    return trace_close(&self->trace, self->outputs.paths[OUTPUT_TRACE]);
}
