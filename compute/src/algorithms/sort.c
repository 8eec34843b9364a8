/* A radix sort, from the lowest digit up, between the caller's views and scratch memory. */
#include "common.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, MOST_PASSES = 32 / DIGIT_BITS };
enum { NVIDIA_MOST_KEYS = 1 << 29 };

/* As in digits.cl. */
enum { NO_VALUES, STORED_VALUES, INDEX_VALUES };

typedef struct side {
    kn_view keys, values;
} side;

typedef struct sort {
    const kn_sort_desc *desc;
    side sides[2]; /* a pass reads one, and writes the other */
    kn_view limit;
    uint32_t passes;
} sort;

static void pass_keys(kn_call *call, const sort *job, uint32_t pass, uint32_t most_bits)
{
    const kn_sort_desc *desc = job->desc;
    const uint32_t done = pass * DIGIT_BITS, bits = KN_MIN(desc->bit_count - done, most_bits);
    const uint32_t sign = desc->scalar == KN_UINT ? 0 : 0x80000000U;
    const uint32_t order[] = {desc->scalar == KN_FLOAT ? ~sign : 0, desc->descending ? ~sign : sign,
                              desc->first_bit + done, UINT32_MAX >> (32 - bits)};
    kn_pass_view(call, "keys", job->sides[pass % 2].keys);
    kn_pass_uint(call, "count", desc->keys.count);
    kn_pass_view(call, "limit", job->limit);
    kn_pass_bytes(call, "order", order, sizeof order);
}

static void pass_moves(kn_call *call, const sort *job, uint32_t pass)
{
    const side *from = &job->sides[pass % 2], *to = &job->sides[1 - pass % 2];
    pass_keys(call, job, pass, DIGIT_BITS);
    kn_pass_view(call, "values", from->values);
    kn_pass_view(call, "new_keys", to->keys);
    kn_pass_view(call, "new_values", to->values);
    kn_pass_uint(call, "value_source",
                 !from->values.buffer.id           ? NO_VALUES
                 : job->desc->indices && pass == 0 ? INDEX_VALUES
                                                   : STORED_VALUES);
}

static void sort_portably(kn_call *call, const sort *job)
{
    const uint32_t group = call->form.group;
    const size_t groups = kn_groups_for(call, job->desc->keys.count);
    const kn_view places = kn_scratch_words(call, "digit places", groups * DIGITS);
    for (uint32_t pass = 0; pass < job->passes && !call->status; pass++) {
        kn_choose_variant(call, "algorithms/sort", "count_digits", "GROUP=%u%s", group,
                          call->form.subgroups);
        pass_keys(call, job, pass, DIGIT_BITS);
        kn_pass_buffer(call, "counts", places.buffer);
        kn_launch_items(call, groups * group);
        if (!call->status) call->status = kn_scan(call->kn, &(kn_scan_desc){.input = places});

        kn_choose_variant(call, "algorithms/sort", "move_keys", "GROUP=%u%s", group,
                          call->form.subgroups);
        pass_moves(call, job, pass);
        kn_pass_buffer(call, "places", places.buffer);
        kn_launch_items(call, groups * group);
    }
}

static void pick_for_nvidia(kn_call *call, const char *kernel)
{
    kn_choose_variant(call, "algorithms/sort_nvidia", kernel, "GROUP=%d ITEMS=%d",
                      KN_NVIDIA_SORT_GROUP, KN_NVIDIA_SORT_ITEMS);
}

static void sort_in_one_sweep(kn_call *call, const sort *job)
{
    const size_t count = job->desc->keys.count, tile = KN_NVIDIA_SORT_GROUP * KN_NVIDIA_SORT_ITEMS;
    const size_t tiles = (count + tile - 1) / tile;
    const kn_view counts = kn_scratch_words(call, "digit counts", MOST_PASSES * DIGITS);
    const kn_view board = kn_scratch_words(call, "sort board", job->passes * tiles * DIGITS);
    pick_for_nvidia(call, "count_digits");
    pass_keys(call, job, 0, 32);
    kn_pass_buffer(call, "counts", counts.buffer);
    kn_pass_buffer(call, "board", board.buffer);
    kn_pass_uint(call, "board_fours", board.count / 4);
    kn_launch_items(call,
                    KN_MIN(tiles, (size_t)call->form.compute_units * 4) * KN_NVIDIA_SORT_GROUP);
    const bool counted = !call->status;

    pick_for_nvidia(call, "move_keys");
    kn_pass_buffer(call, "counts", counts.buffer);
    kn_pass_buffer(call, "board", board.buffer);
    for (uint32_t pass = 0; pass < job->passes; pass++) {
        pass_moves(call, job, pass);
        kn_pass_uint(call, "pass", pass);
        kn_launch_items(call, tiles * KN_NVIDIA_SORT_GROUP);
    }
    /* The passes clear the counts for the next sort. Without them, it must get new ones. */
    if (counted && call->status) kn_drop_scratch(call, "digit counts");
}

kn_status kn_sort_sized(kn_context *kn, const kn_sort_desc *given, size_t desc_size)
{
    kn_sort_desc desc;
    kn_call call = kn_start_algorithm(kn, "kn_sort", &desc, sizeof desc, given, desc_size);
    kn_checked_views views = {.call = &call};
    desc.scalar = kn_take_scalar(&call, desc.scalar);
    kn_take_view(&views, &desc.keys, 4, "keys");
    kn_take_optional_view(&views, &desc.values, 4, "values");
    const bool has_values = desc.values.buffer.id;
    const size_t count = desc.keys.count;
    kn_expect(&call, !has_values || desc.values.count == count, "keys and values differ in count");
    kn_expect(&call, has_values || !desc.indices, "indices need values to go in");
    kn_expect(&call, desc.first_bit < 32 && desc.bit_count <= 32 - desc.first_bit,
              "first_bit and bit_count pass a key's 32 bits");
    if (!desc.bit_count) desc.bit_count = 32 - desc.first_bit;
    sort job = {&desc,
                {{desc.keys, desc.values}},
                kn_view_at(&views, desc.limit, 4, "limit"),
                (desc.bit_count + DIGIT_BITS - 1) / DIGIT_BITS};
    kn_expect_alone(&views, "keys", NULL);
    kn_expect_alone(&views, "values", NULL);
    if (call.status || !count) return call.status;

    side *spare = &job.sides[1];
    spare->keys = kn_scratch_words(&call, "spare keys", count);
    if (has_values) spare->values = kn_scratch_words(&call, "spare values", count);
    const bool sweeps = call.form.nvidia && count <= NVIDIA_MOST_KEYS;
    (sweeps ? sort_in_one_sweep : sort_portably)(&call, &job);
    if (job.passes % 2) {
        kn_copy_view(&call, desc.keys, spare->keys, 4, job.limit);
        if (has_values) kn_copy_view(&call, desc.values, spare->values, 4, job.limit);
    }
    return call.status;
}
