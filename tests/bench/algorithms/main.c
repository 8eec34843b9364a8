/* Every form of the algorithms, beside CUB and Boost.Compute. All are timed alike, on the host's
 * clock: one call on each of several fresh copies of random input, and then one wait.
 *
 *     bench_algorithms [COUNT]     by default 64K, 1M and 16M on a GPU, and 2M on a CPU
 */
#include "library.h"

#include <bench/measure.h>

#include <math.h>

enum { KNEAD, PORTABLE, SUBGROUPS, CUB, BOOST, LIBRARIES };
enum { SIXTEEN_MILLION = 16 << 20 };

static const library *const all[LIBRARIES] = {&knead_library, &portable_library, &subgroups_library,
                                              &cub_library, &boost_library};
static const char *const names[ALGORITHMS] = {"sort pairs", "scan", "sum", "compact", "grid"};

static void *states[LIBRARIES];
static uint32_t *input, *expected, *seen;

static int ascending(const void *a, const void *b)
{
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static void list_by_cell(size_t count)
{
    uint32_t *next = zeroed((1 << CELL_BITS) + 1, sizeof *next);
    for (size_t i = 0; i < count; i++) next[(input[i] >> (32 - CELL_BITS)) + 1]++;
    for (size_t i = 0; i < 1 << CELL_BITS; i++) next[i + 1] += next[i];
    for (uint32_t i = 0; i < count; i++) expected[next[input[i] >> (32 - CELL_BITS)]++] = i;
    free(next);
}

static void work_out(algorithm which, size_t count)
{
    memcpy(expected, input, 4 * count);
    if (which == SORT_PAIRS) qsort(expected, count, 4, ascending);
    if (which == GRID) list_by_cell(count);
    uint32_t sum = 0, kept = 0;
    for (size_t i = 0; i < count; sum += input[i++]) {
        if (which == EXCLUSIVE_SCAN) expected[i] = sum;
        if (which == COMPACT && input[i] & 1) expected[kept++] = input[i];
    }
    if (which == SUM) expected[0] = sum;
}

static double time_one_turn(size_t i, algorithm which, size_t count)
{
    for (size_t set = 0; set < SETS; set++) all[i]->restore(states[i], set, count);
    all[i]->finish(states[i]);
    const double start = now_ms();
    for (size_t set = 0; set < SETS; set++) all[i]->run(states[i], which, set, count);
    all[i]->finish(states[i]);
    return (now_ms() - start) / SETS;
}

/* Prints a row of the table. A library that lacks the algorithm takes NAN. */
static void compare(algorithm which, size_t count, double ms[LIBRARIES])
{
    samples times[LIBRARIES] = {{0}};
    for (int round = 0; round <= (plain_device_is_gpu() ? 15 : 3); round++)
        for (size_t i = 0; i < LIBRARIES; i++) {
            if (!states[i] || which >= all[i]->first_lacking) continue;
            const double turn = time_one_turn(i, which, count);
            if (round) add_sample(&times[i], turn);
        }
    work_out(which, count);
    printf("  %-12s", names[which]);
    for (size_t i = 0; i < LIBRARIES; i++) {
        ms[i] = median(&times[i]);
        free_samples(&times[i]);
        if (states[i]) printf(" %14.4f", ms[i]);
        if (isnan(ms[i])) continue;
        all[i]->read_values(states[i], SETS - 1, count, seen);
        if (memcmp(seen, expected, 4 * count) != 0) test_die("%s is wrong", all[i]->name);
    }
    putchar('\n');
}

static void compare_all(size_t count)
{
    printf("\n%-14zu", count);
    for (size_t i = 0; i < LIBRARIES; i++)
        if (states[i]) printf(" %14s", all[i]->name);
    putchar('\n');
    double ms[ALGORITHMS][LIBRARIES];
    for (algorithm which = 0; which < ALGORITHMS; which++) compare(which, count, ms[which]);
    for (algorithm which = 0; which <= SUM; which++) {
        const double *row = ms[which];
        char what[64];
        snprintf(what, sizeof what, "%s: Knead / CUB", names[which]);
        report(what, row[KNEAD] / row[CUB], AT_MOST, which == SUM ? 1.3 : 1.1);
        snprintf(what, sizeof what, "%s: portable / CUB", names[which]);
        if (count == SIXTEEN_MILLION && which != SUM)
            report(what, row[PORTABLE] / row[CUB], AT_MOST, which == SORT_PAIRS ? 2.5 : 1.25);
        snprintf(what, sizeof what, "%s: Boost.Compute / Knead", names[which]);
        report(what, row[BOOST] / row[KNEAD], AT_LEAST, count == SIXTEEN_MILLION ? 3 : 1);
    }
}

int main(int argc, char **argv)
{
    report_card();
    const bool every_size = argc < 2 && plain_device_is_gpu();
    const size_t most = argc > 1     ? strtoul(argv[1], NULL, 10)
                        : every_size ? SIXTEEN_MILLION
                                     : 2 << 20;
    if (!most) test_die("usage: bench_algorithms [COUNT]");
    input = zeroed(most, 4);
    expected = zeroed(most, 4);
    seen = zeroed(most, 4);
    uint64_t state = 1;
    for (size_t i = 0; i < most; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        input[i] = (uint32_t)(state >> 32);
    }
    for (size_t i = 0; i < LIBRARIES; i++)
        if (all[i]) states[i] = all[i]->open(plain_device_name(), input, most);
    for (size_t count = every_size ? 64 << 10 : most; count <= most; count *= 16)
        compare_all(count);
    return 0;
}
