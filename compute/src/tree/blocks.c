#include "blocks.h"

#include "kit/grow.h"

static void make_room(kn_call *call, kn_tree_record *level, uint64_t rows)
{
    if (call->status || rows <= level->rows) return;
    /* Some to spare, so that loading a level copies it only a few times. */
    const uint64_t roomy = level->rows + level->rows / 2;
    if (rows < roomy) rows = roomy;
    if (rows > UINT32_MAX || rows > SIZE_MAX / KN_ROW)
        call->status = kn_fail(call->kn, KN_ERROR_MEMORY, "%s: the level is too large", call->name);
    kn_grow_buffer(call, level->state.buffer, (size_t)rows * KN_ROW);
    if (!call->status) level->rows = (size_t)rows;
}

/* In the first gap that it fits. It has no user yet. */
static kn_tree_block *add_block(kn_call *call, kn_tree_record *level, kn_tree_blocks *blocks,
                                size_t rows)
{
    rows = (rows + KN_NODE_ROWS - 1) / KN_NODE_ROWS * KN_NODE_ROWS;
    uint32_t start = KN_HEADER_ROWS;
    size_t i = 0;
    for (; i < blocks->count && blocks->items[i].start - start < rows; i++)
        start = blocks->items[i].start + blocks->items[i].rows;
    make_room(call, level, (uint64_t)start + rows);
    if (call->status ||
        !kn_keep_status(call, kn_reserve_array(call->kn, &blocks->items, &blocks->capacity,
                                               blocks->count + 1, sizeof *blocks->items)))
        return NULL;
    kn_tree_block *block = &blocks->items[i];
    memmove(block + 1, block, (blocks->count++ - i) * sizeof *block);
    *block = (kn_tree_block){.start = start, .rows = (uint32_t)rows};
    return block;
}

static uint32_t use_block(const kn_call *call, kn_tree_block *block)
{
    if (call->status || !block) return 0;
    block->users++;
    return block->start;
}

uint32_t kn_use_new_block(kn_call *call, kn_tree_record *level, kn_tree_blocks *blocks, size_t rows)
{
    return use_block(call, add_block(call, level, blocks, rows));
}

static void copy_mesh(kn_call *call, const kn_tree_record *level, kn_tree_block *block,
                      const kn_tree_record *mesh)
{
    if (call->status ||
        !kn_keep_status(call, kn_copy(call->kn, level->state.buffer, (size_t)block->start * KN_ROW,
                                      mesh->state.buffer, 0, mesh->rows * KN_ROW)))
        return;
    block->refits = mesh->state.refits;
    block->vertices = mesh->header.vertices;
    block->moving = mesh->state.refits != 0;
}

uint32_t kn_use_mesh_block(kn_call *call, kn_tree_record *level, kn_tree_blocks *blocks,
                           kn_tree mesh)
{
    const kn_tree_record *source = kn_get_record(call, &kn_tree_type, mesh.id);
    kn_expect(call, !source || !source->level, "a level cannot be placed in a level");
    if (call->status || !source) return 0;
    for (size_t i = 0; i < blocks->count; i++)
        if (blocks->items[i].source.id == mesh.id) return use_block(call, &blocks->items[i]);
    kn_tree_block *block = add_block(call, level, blocks, source->rows);
    if (block) copy_mesh(call, level, block, source);
    if (block && !call->status) block->source = mesh;
    return use_block(call, block);
}

void kn_leave_block(kn_tree_blocks *blocks, uint32_t start)
{
    for (size_t i = 0; i < blocks->count; i++)
        if (blocks->items[i].start == start) blocks->items[i].users--;
}

/* The copy's boxes stay as they are, which is only larger than they need be. */
static void make_still(kn_call *call, const kn_tree_record *level, kn_tree_block *block)
{
    const size_t at = (size_t)block->start * KN_ROW + offsetof(kn_tree_header, previous_vertices);
    if (!call->status && kn_keep_status(call, kn_write(call->kn, level->state.buffer, at,
                                                       sizeof block->vertices, &block->vertices)))
        block->moving = false;
}

bool kn_refresh_blocks(kn_call *call, const kn_tree_record *level, kn_tree_blocks *blocks)
{
    bool changed = false;
    size_t kept = 0;
    for (size_t i = 0; i < blocks->count; i++) {
        if (!blocks->items[i].users) continue;
        kn_tree_block *block = &blocks->items[kept++];
        *block = blocks->items[i];
        const kn_tree_record *mesh = kn_find_record(call->kn, &kn_tree_type, block->source.id);
        if (mesh && mesh->state.refits != block->refits) {
            copy_mesh(call, level, block, mesh);
            changed = true;
        } else if (block->moving) {
            make_still(call, level, block);
        }
    }
    blocks->count = kept;
    return changed;
}
