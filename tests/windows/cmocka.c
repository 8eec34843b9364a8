#include "cmocka.h"

#include <setjmp.h>

typedef enum outcome { PASSED, FAILED, SKIPPED } outcome;

static jmp_buf way_out;

void _fail(const char *file, int line)
{
    printf(" at %s:%d\n", file, line);
    longjmp(way_out, FAILED);
}

void skip(void)
{
    longjmp(way_out, SKIPPED);
}

static outcome attempt(const struct CMUnitTest *test, bool ends)
{
    switch (setjmp(way_out)) {
    case FAILED: return FAILED;
    case SKIPPED: return SKIPPED;
    default: break;
    }
    if (ends) return test->end(NULL) ? FAILED : PASSED;
    test->start(NULL);
    test->test(NULL);
    return PASSED;
}

int _cmocka_run_group_tests(const char *group, const struct CMUnitTest *tests, size_t count,
                            void *start, void *end)
{
    (void)group, (void)start, (void)end;
    static const char *const words[] = {"passed", "FAILED", "skipped"};
    int totals[3] = {0};
    for (const struct CMUnitTest *test = tests; test < tests + count; test++) {
        outcome result = attempt(test, false);
        if (attempt(test, true) == FAILED) result = FAILED;
        printf("%s: %s\n", test->name, words[result]);
        totals[result]++;
    }
    printf("%d passed, %d failed, %d skipped\n", totals[PASSED], totals[FAILED], totals[SKIPPED]);
    return totals[FAILED];
}
