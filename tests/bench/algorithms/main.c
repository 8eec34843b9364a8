/* Sort, scan and reduce beside CUB and Boost.Compute. All are timed alike, on the host's clock: one
 * call on each of several fresh copies of random input, and then one wait.
 *
 *     bench_algorithms [COUNT]     by default 16M on a GPU, and 2M on a CPU
 */
#include "library.h"

#include <bench/measure.h>

#include <math.h>

enum { KNEAD, CUB, BOOST, LIBRARIES };

static size_t count;
static uint32_t *input, *expected, *seen;

static int ascending(const void *a, const void *b)
{
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static void work_out(algorithm which)
{
    memcpy(expected, input, 4 * count);
    if (which == SORT_PAIRS) qsort(expected, count, 4, ascending);
    uint32_t sum = 0;
    for (size_t i = 0; i < count; sum += input[i++])
        if (which == EXCLUSIVE_SCAN) expected[i] = sum;
    if (which == SUM) expected[0] = sum;
}

static double time_one_turn(const library *one, algorithm which)
{
    for (size_t set = 0; set < SETS; set++) one->restore(set);
    one->finish();
    const double start = now_ms();
    for (size_t set = 0; set < SETS; set++) one->run(which, set);
    one->finish();
    return (now_ms() - start) / SETS;
}

static void compare(const library *const all[LIBRARIES], algorithm which, const char *name)
{
    const bool on_gpu = plain_device_is_gpu();
    samples times[LIBRARIES] = {{0}};
    for (int round = 0; round <= (on_gpu ? 15 : 3); round++)
        for (size_t i = 0; i < LIBRARIES; i++) {
            const double ms = all[i] ? time_one_turn(all[i], which) : 0;
            if (all[i] && round) add_sample(&times[i], ms);
        }
    printf("\n%s of %zu\n", name, count);
    work_out(which);
    double ms[LIBRARIES];
    for (size_t i = 0; i < LIBRARIES; i++) {
        ms[i] = median(&times[i]);
        free_samples(&times[i]);
        if (!all[i]) continue;
        all[i]->read_values(SETS - 1, seen);
        if (memcmp(seen, expected, 4 * count) != 0) test_die("%s is wrong", all[i]->name);
        printf("  %-28s %10.4f ms\n", all[i]->name, ms[i]);
    }
    report("Knead / CUB", ms[KNEAD] / ms[CUB], AT_MOST, which == SORT_PAIRS ? 1.5 : 1.3);
    report("Boost.Compute / Knead", ms[BOOST] / ms[KNEAD], AT_LEAST, on_gpu ? 3 : 1);
}

int main(int argc, char **argv)
{
    report_card();
    count = argc > 1 ? strtoul(argv[1], NULL, 10) : plain_device_is_gpu() ? 16 << 20 : 2 << 20;
    if (!count) test_die("usage: bench_algorithms [COUNT]");
    input = zeroed(count, 4);
    expected = zeroed(count, 4);
    seen = zeroed(count, 4);
    uint64_t state = 1;
    for (size_t i = 0; i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        input[i] = (uint32_t)(state >> 32);
    }
    const library *all[LIBRARIES] = {&knead_library, &cub_library, &boost_library};
    for (size_t i = 0; i < LIBRARIES; i++)
        if (all[i] && !all[i]->open(plain_device_name(), input, count)) all[i] = NULL;
    compare(all, SORT_PAIRS, "Sorting pairs");
    compare(all, EXCLUSIVE_SCAN, "An exclusive scan");
    compare(all, SUM, "A sum");
    return 0;
}
