#include "library.h"

#include <bench/measure.h>
#include <knead/algorithms.h>

static kn_context *kn;
static kn_view input, keys[SETS], values[SETS];

static kn_view make_view(const uint32_t *data, size_t count)
{
    return (kn_view){kn_create_buffer(kn, &(kn_buffer_desc){4 * count, .data = data}),
                     .count = count};
}

static bool open_knead(const char *device, const uint32_t *data, size_t count)
{
    kn = kn_create(&(kn_desc){.device = device});
    input = make_view(data, count);
    for (size_t set = 0; set < SETS; set++) {
        keys[set] = make_view(NULL, count);
        values[set] = make_view(NULL, count);
    }
    stop_on_error(kn);
    return true;
}

static void restore(size_t set)
{
    kn_copy(kn, keys[set].buffer, 0, input.buffer, 0, 4 * input.count);
    kn_copy(kn, values[set].buffer, 0, input.buffer, 0, 4 * input.count);
}

static void run(algorithm which, size_t set)
{
    if (which == SORT_PAIRS) kn_sort(kn, &(kn_sort_desc){keys[set], .values = values[set]});
    if (which == EXCLUSIVE_SCAN) kn_scan(kn, &(kn_scan_desc){keys[set], .output = values[set]});
    if (which == SUM)
        kn_reduce(kn, &(kn_reduce_desc){keys[set], .result = {values[set].buffer, 0}});
}

static void finish(void)
{
    kn_finish(kn);
    stop_on_error(kn);
}

static void read_values(size_t set, uint32_t *to)
{
    kn_read(kn, values[set].buffer, 0, 4 * input.count, to);
}

const library knead_library = {"Knead", open_knead, restore, run, finish, read_values};
