#include "library.h"

#include <bench/measure.h>
#include <knead/algorithms.h>

typedef struct state {
    kn_context *kn;
    kn_buffer input, flags, points, starts, keys[SETS], values[SETS];
} state;

static kn_buffer make_words(kn_context *kn, const void *data, size_t count)
{
    return kn_create_buffer(kn, &(kn_buffer_desc){4 * count, .data = data});
}

static void finish(void *user)
{
    kn_finish(((state *)user)->kn);
    stop_on_error(((state *)user)->kn);
}

static void *open_form(const char *form, const char *device, const uint32_t *data, size_t most)
{
    state *self = zeroed(1, sizeof *self);
    kn_context *kn = self->kn = kn_create(&(kn_desc){.device = device});
    uint32_t *flags = zeroed(most, sizeof *flags);
    float(*points)[3] = zeroed(most, sizeof *points);
    for (size_t i = 0; i < most; i++) {
        flags[i] = data[i] & 1;
        points[i][0] = (float)(data[i] >> (32 - CELL_BITS)) + 0.5f;
    }
    self->input = make_words(kn, data, most);
    self->flags = make_words(kn, flags, most);
    self->points = make_words(kn, points, 3 * most);
    self->starts = make_words(kn, NULL, (1 << CELL_BITS) + 1);
    free(flags);
    free(points);
    for (size_t set = 0; set < SETS; set++) {
        self->keys[set] = make_words(kn, NULL, most);
        self->values[set] = make_words(kn, NULL, most);
    }
    /* A context chooses its form at its first algorithm. */
    setenv("KNEAD_ALGORITHMS", form, 1);
    kn_scan(kn, &(kn_scan_desc){.input = {self->starts, .count = 1}});
    finish(self);
    return self;
}

static void *open_chosen(const char *device, const uint32_t *data, size_t most)
{
    return open_form("", device, data, most);
}

static void *open_portable(const char *device, const uint32_t *data, size_t most)
{
    return open_form("portable", device, data, most);
}

static void *open_subgroups(const char *device, const uint32_t *data, size_t most)
{
    plain_cl cl = plain_open();
    const bool has = plain_lists(&cl, "cl_khr_subgroups") || plain_lists(&cl, "cl_intel_subgroups");
    plain_close(&cl);
    return has ? open_form("subgroups", device, data, most) : NULL;
}

static void restore(void *user, size_t set, size_t count)
{
    const state *self = user;
    kn_copy(self->kn, self->keys[set], 0, self->input, 0, 4 * count);
    kn_copy(self->kn, self->values[set], 0, self->input, 0, 4 * count);
}

static void run(void *user, algorithm which, size_t set, size_t count)
{
    const state *self = user;
    kn_context *kn = self->kn;
    const kn_view keys = {self->keys[set], .count = count};
    const kn_view values = {self->values[set], .count = count};
    if (which == SORT_PAIRS) kn_sort(kn, &(kn_sort_desc){keys, .values = values});
    if (which == EXCLUSIVE_SCAN) kn_scan(kn, &(kn_scan_desc){keys, .output = values});
    if (which == SUM) kn_reduce(kn, &(kn_reduce_desc){keys, .result = {values.buffer, 0}});
    if (which == COMPACT)
        kn_compact(kn, &(kn_compact_desc){{self->flags, .count = count}, keys, .output = values});
    if (which == GRID)
        kn_build_grid(kn, &(kn_grid_desc){{.cell_size = 1, .cells = {1 << CELL_BITS, 1, 1}},
                                          {self->points, .count = count},
                                          .order = values.buffer,
                                          .starts = self->starts});
}

static void read_values(void *user, size_t set, size_t count, uint32_t *to)
{
    const state *self = user;
    kn_read(self->kn, self->values[set], 0, 4 * count, to);
}

const library knead_library = {"Knead", ALGORITHMS, open_chosen, restore, run, finish, read_values};
const library portable_library = {"portable", ALGORITHMS, open_portable, restore,
                                  run,        finish,     read_values};
const library subgroups_library = {"subgroups", ALGORITHMS, open_subgroups, restore,
                                   run,         finish,     read_values};
