#include "support.h"

void test_capture_log(void *hooks, kn_log_level level, const char *message)
{
    test_log *log = &((test_hooks *)hooks)->log;
    log->errors += level == KN_LOG_ERROR;
    log->warnings += level == KN_LOG_WARNING;
    log->infos += level == KN_LOG_INFO;
    size_t used = strlen(log->text);
    if (used + strlen(message) + 2 > sizeof log->text) used = 0;
    snprintf(log->text + used, sizeof log->text - used, "%s\n", message);
}

void test_die(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    exit(1);
}

void test_assert_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part)) return;
    fprintf(stderr, "expected \"%s\" in: %s\n", part, text ? text : "(null)");
    _fail(file, line);
}
