/* A level: a tree whose items are placements. The host keeps each one, and a refit sends only those
 * that changed in it or in the one before. */
#include "blocks.h"

#include "kit/upload.h"

#include <math.h>

enum { MOST_PLACEMENTS = 1 << 20 };

/* A refit leaves a moved placement among its old neighbours, so after this many it rebuilds. */
enum { MOST_CHANGES_A_BUILD = 16 };

/* As in layout.cl. */
enum { MOVED = 1, NEW = 2, MIRRORED = 4 };
typedef struct placed_mesh {
    uint32_t mesh, id, mask, flags;
    float now[3][4], before[3][4];
} placed_mesh;

/* As take_placements reads it. */
typedef struct change {
    placed_mesh placed;
    uint32_t slot, unused[3];
} change;

typedef struct slot {
    placed_mesh placed;
    uint64_t handle;    /* 0 if it is free */
    uint32_t next_free; /* an index plus one */
    uint32_t listed;    /* the index of its change plus one, or 0 */
} slot;

typedef struct kn_level {
    kn_tree_blocks blocks;
    slot *slots;
    size_t slot_count, slot_capacity;
    uint32_t first_free;
    change *changes; /* with room for every slot */
    size_t change_count, change_capacity;
    size_t device_capacity; /* in slots */
    size_t changes_since_build;
} kn_level;

typedef struct placement_record {
    kn_tree_record *tree;
    uint32_t slot;
} placement_record;

static void release_placement(kn_context *kn, void *record)
{
    (void)kn;
    (void)record;
}

static const kn_record_type placement_type = {"placement", sizeof(placement_record),
                                              release_placement};

static void list_change(kn_level *level, uint32_t index)
{
    slot *changed = &level->slots[index];
    if (!changed->listed) changed->listed = (uint32_t)++level->change_count;
    level->changes[changed->listed - 1] = (change){.placed = changed->placed, .slot = index};
    level->changes_since_build++;
}

/* ---- Refitting ------------------------------------------------------------------------------ */

/* Moves the level's own parts to a block with room for every slot. */
static void move_nodes(kn_call *call, kn_tree_record *tree)
{
    kn_level *level = tree->level;
    const size_t capacity = level->slot_capacity;
    kn_tree_header header = {0};
    const size_t node_rows = kn_lay_out_nodes(tree->kind, &header, 0, capacity);
    const uint32_t start = kn_use_new_block(call, tree, &level->blocks,
                                            node_rows + capacity * sizeof(placed_mesh) / KN_ROW);
    if (call->status) return;
    kn_leave_block(&level->blocks, tree->header.nodes);
    tree->header.placements =
        (uint32_t)kn_lay_out_nodes(tree->kind, &tree->header, start, capacity);
    kn_write_tree_header(call, tree);
    for (uint32_t i = 0; i < level->slot_count; i++) list_change(level, i);
    if (!call->status) level->device_capacity = capacity;
}

static void send_changes(kn_call *call, const kn_tree_record *tree)
{
    const kn_level *level = tree->level;
    if (!level->change_count) return;
    kn_choose_kernel(call, "tree/items", "take_placements");
    kn_pass_view(call, "changes",
                 kn_upload(call, level->changes, level->change_count * sizeof(change)));
    kn_pass_buffer(call, "rows", tree->state.buffer);
    kn_pass_uint(call, "placements", tree->header.placements);
    kn_launch_items(call, level->change_count);
}

/* What has just moved or arrived is sent once more, as still, by the next refit. */
static void settle_changes(kn_level *level)
{
    const size_t sent = level->change_count, changes_since_build = level->changes_since_build;
    level->change_count = 0;
    for (size_t i = 0; i < sent; i++) {
        const uint32_t index = level->changes[i].slot;
        placed_mesh *placed = &level->slots[index].placed;
        level->slots[index].listed = 0;
        if (!(placed->flags & (MOVED | NEW))) continue;
        placed->flags &= MIRRORED;
        memcpy(placed->before, placed->now, sizeof placed->now);
        list_change(level, index);
    }
    level->changes_since_build = changes_since_build;
}

static void update_level(kn_call *call, kn_tree_record *tree, bool rebuild)
{
    kn_level *level = tree->level;
    if (level->slot_count > level->device_capacity) move_nodes(call, tree);
    const bool meshes_changed = kn_refresh_blocks(call, tree, &level->blocks);
    send_changes(call, tree);
    rebuild |=
        level->slot_count != tree->item_count || level->changes_since_build > MOST_CHANGES_A_BUILD;
    tree->item_count = level->slot_count;
    if (rebuild) kn_build_nodes(call, tree);
    if (rebuild || meshes_changed || level->change_count) kn_fit_nodes(call, tree);
    if (call->status) {
        tree->item_count = 0; /* so that the next refit builds all of it */
        return;
    }
    if (rebuild) level->changes_since_build = 0;
    settle_changes(level);
}

static void release_level(kn_context *kn, kn_tree_record *tree)
{
    if (!tree->level) return;
    kn_free(kn, tree->level->blocks.items);
    kn_free(kn, tree->level->slots);
    kn_free(kn, tree->level->changes);
    kn_free(kn, tree->level);
}

static const kn_tree_kind level_kind = {1, KN_LEVEL_DEPTH, update_level, release_level};

kn_tree kn_create_level(kn_context *kn)
{
    kn_call call = kn_start_call(kn, "kn_create_level");
    kn_tree_record *tree = kn_new_record(&call, &kn_tree_type);
    if (!tree) return (kn_tree){0};
    tree->kind = &level_kind;
    tree->level = kn_allocate(kn, 1, sizeof *tree->level);
    kn_keep_made(&call, tree->level);
    tree->rows = KN_HEADER_ROWS;
    tree->state.buffer = kn_make_buffer(&call, NULL, tree->rows * KN_ROW, "a level");
    return (kn_tree){kn_add_record(&call, tree)};
}

/* Placements end here and not in release_level, which also runs as the context frees them all. */
kn_status kn_destroy_tree(kn_context *kn, kn_tree tree)
{
    const kn_call call = kn_start_call(kn, "kn_destroy_tree");
    const kn_tree_record *record = call.status ? NULL : kn_find_record(kn, &kn_tree_type, tree.id);
    for (size_t i = 0; record && record->level && i < record->level->slot_count; i++)
        kn_destroy_record(call, &placement_type, record->level->slots[i].handle);
    return kn_destroy_record(call, &kn_tree_type, tree.id);
}

/* ---- Placements ----------------------------------------------------------------------------- */

static bool mirrors(const placed_mesh *placed)
{
    const float(*m)[4] = placed->now;
    double volume = 0;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        volume += m[0][i] * ((double)m[1][j] * m[2][k] - (double)m[1][k] * m[2][j]);
    }
    return volume < 0;
}

static void take_transform(kn_call *call, placed_mesh *placed, const float *columns)
{
    bool moved = false;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            const float value = columns ? columns[4 * column + row] : (float)(row == column);
            if (!call->status && !isfinite(value))
                call->status = kn_fail(call->kn, KN_ERROR_RANGE, "%s: transform[%d] is %f",
                                       call->name, 4 * column + row, value);
            placed->now[row][column] = value;
            if (placed->flags & NEW) placed->before[row][column] = value;
            moved |= value != placed->before[row][column];
        }
    }
    placed->flags = (placed->flags & NEW) | (moved ? MOVED : 0) | (mirrors(placed) ? MIRRORED : 0);
}

static void reserve_slot(kn_call *call, kn_level *level)
{
    if (call->status || level->first_free) return;
    const size_t count = level->slot_count + 1;
    if (count > MOST_PLACEMENTS)
        call->status = kn_fail(call->kn, KN_ERROR_RANGE, "%s: a level has at most %d placements",
                               call->name, MOST_PLACEMENTS);
    else if (kn_keep_status(call, kn_reserve_array(call->kn, &level->slots, &level->slot_capacity,
                                                   count, sizeof(slot))))
        call->status = kn_reserve_array(call->kn, &level->changes, &level->change_capacity, count,
                                        sizeof(change));
}

kn_placement kn_place_tree_sized(kn_context *kn, kn_tree handle, const kn_placement_desc *given,
                                 size_t desc_size)
{
    kn_call call = kn_start_call(kn, "kn_place_tree");
    kn_expect(&call, given, "the descriptor is null");
    kn_tree_record *tree = kn_get_record(&call, &kn_tree_type, handle.id);
    kn_level *level = tree ? tree->level : NULL;
    kn_expect(&call, level, "`level` is a mesh's tree; make one with kn_create_level");
    if (!level) return (kn_placement){0};
    kn_placement_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);

    placed_mesh placed = {.id = desc.id, .mask = desc.mask ? desc.mask : UINT32_MAX, .flags = NEW};
    take_transform(&call, &placed, desc.transform);
    reserve_slot(&call, level);
    placed.mesh = kn_use_mesh_block(&call, tree, &level->blocks, desc.tree);
    placement_record *record = kn_new_record(&call, &placement_type);
    const uint64_t id = kn_add_record(&call, record);
    if (!id) {
        kn_leave_block(&level->blocks, placed.mesh);
        return (kn_placement){0};
    }
    const uint32_t index =
        level->first_free ? level->first_free - 1 : (uint32_t)level->slot_count++;
    slot *taken = &level->slots[index];
    level->first_free = taken->next_free;
    *taken = (slot){placed, id, .listed = taken->listed};
    *record = (placement_record){tree, index};
    list_change(level, index);
    return (kn_placement){id};
}

kn_status kn_move_placement(kn_context *kn, kn_placement placement, const float *transform)
{
    kn_call call = kn_start_call(kn, "kn_move_placement");
    const placement_record *record = kn_get_record(&call, &placement_type, placement.id);
    if (!record) return call.status;
    kn_level *level = record->tree->level;
    placed_mesh placed = level->slots[record->slot].placed;
    take_transform(&call, &placed, transform);
    if (call.status) return call.status;
    level->slots[record->slot].placed = placed;
    list_change(level, record->slot);
    return KN_OK;
}

kn_status kn_remove_placement(kn_context *kn, kn_placement placement)
{
    const kn_call call = kn_start_call(kn, "kn_remove_placement");
    const placement_record *record =
        call.status ? NULL : kn_find_record(kn, &placement_type, placement.id);
    if (record) {
        kn_level *level = record->tree->level;
        slot *freed = &level->slots[record->slot];
        kn_leave_block(&level->blocks, freed->placed.mesh);
        *freed = (slot){.next_free = level->first_free, .listed = freed->listed};
        level->first_free = record->slot + 1;
        list_change(level, record->slot);
    }
    return kn_destroy_record(call, &placement_type, placement.id);
}
