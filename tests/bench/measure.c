#include "measure.h"

#include <math.h>
#include <sys/random.h>

enum { ROUNDS = 11, TURN_MS = 20, TURN_RUNS = 50 };

double now_ms(void)
{
    return (double)kn_now() * 1e-6;
}

void add_sample(samples *list, double ms)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity * 2 + 1024;
        double *grown = realloc(list->ms, list->capacity * sizeof *grown);
        if (!grown) test_die("out of memory");
        list->ms = grown;
    }
    list->ms[list->count++] = ms;
}

void free_samples(samples *list)
{
    free(list->ms);
}

static int ascending(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double ranked(samples *list, size_t rank)
{
    if (!list->count) return NAN;
    qsort(list->ms, list->count, sizeof *list->ms, ascending);
    return list->ms[rank];
}

double median(samples *list)
{
    return ranked(list, list->count / 2);
}

double worst(samples *list)
{
    return ranked(list, list->count - 1);
}

static void take_turn(contender *one, samples *host, samples *total)
{
    if (one->prepare) one->prepare(one->self);
    const double turn_start = now_ms();
    for (int run = 0; run < TURN_RUNS && (!run || now_ms() - turn_start < TURN_MS); run++) {
        const double start = now_ms();
        one->submit(one->self);
        const double submitted = now_ms();
        one->finish(one->self);
        add_sample(total, now_ms() - start);
        add_sample(host, submitted - start);
        one->runs++;
    }
}

void race(contender *contenders, size_t count)
{
    samples *host = zeroed(count, sizeof *host), *total = zeroed(count, sizeof *total);
    for (int round = 0; round <= ROUNDS; round++)
        for (size_t i = 0; i < count; i++) {
            if (contenders[i].self) take_turn(&contenders[i], &host[i], &total[i]);
            if (round == 0) host[i].count = total[i].count = 0; /* it only warms up */
        }
    for (size_t i = 0; i < count; i++) {
        contenders[i].host_ms = median(&host[i]);
        contenders[i].total_ms = median(&total[i]);
        free_samples(&host[i]);
        free_samples(&total[i]);
    }
    free(host);
    free(total);
}

void report_figure(const char *what, double figure)
{
    if (!isnan(figure)) printf("  %-58s %8.3f\n", what, figure);
}

void report(const char *what, double figure, bound kind, double target)
{
    if (isnan(figure)) return;
    const bool met = kind == AT_MOST ? figure <= target : figure >= target;
    printf("  %-58s %8.3f   %s %g: %s\n", what, figure, kind == AT_MOST ? "at most" : "at least",
           target, met ? "met" : "MISSED");
}

void report_card(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("OpenCL: %s\n", plain_device_name());
    if (glGetString) printf("OpenGL: %s, %s\n", glGetString(GL_RENDERER), glGetString(GL_VERSION));
}

void stop_on_error(const kn_context *kn)
{
    if (!kn || kn_last_status(kn) != KN_OK) test_die("%s", kn_last_error(kn));
}

unsigned fresh_number(void)
{
    unsigned number;
    if (getrandom(&number, sizeof number, 0) != sizeof number) test_die("no random numbers");
    return number;
}
