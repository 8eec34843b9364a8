#include "context/context.h"

#include <stdarg.h>
#include <stdio.h>

static void send_to_log(kn_context *kn, kn_log_level level, const char *message)
{
    /* A mistake in a game loop would otherwise repeat every frame. */
    if (strcmp(message, kn->last_logged) == 0) return;
    snprintf(kn->last_logged, sizeof kn->last_logged, "%s", message);
    if (kn->desc.log)
        kn->desc.log(kn->desc.user, level, message);
    else if (level != KN_LOG_INFO)
        fprintf(stderr, "knead: %s\n", message);
}

void kn_log(kn_context *kn, kn_log_level level, const char *format, ...)
{
    if (!kn || !format) return;
    char message[KN_MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    send_to_log(kn, level, message);
}

kn_status kn_fail(kn_context *kn, kn_status status, const char *format, ...)
{
    if (!kn || !format) return KN_ERROR_USAGE;
    kn_problem problem = {.status = status}; /* a copy, as the values may include the last error */
    va_list values;
    va_start(values, format);
    vsnprintf(problem.text, sizeof problem.text, format, values);
    va_end(values);

    kn->last_error = problem;
    if (kn->in_pair && kn->first_failure.status == KN_OK) kn->first_failure = problem;
    send_to_log(kn, KN_LOG_ERROR, problem.text);
    return status;
}

kn_status kn_fail_memory(kn_context *kn)
{
    return kn_fail(kn, KN_ERROR_MEMORY, "the host is out of memory");
}

const char *kn_last_error(const kn_context *kn)
{
    return kn ? kn->last_error.text : "there is no context: the log says why kn_create failed";
}

kn_status kn_last_status(const kn_context *kn)
{
    return kn ? kn->last_error.status : KN_ERROR_USAGE;
}
