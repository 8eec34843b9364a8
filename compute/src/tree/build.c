/* Builds and fits the nodes of either kind of tree. Its launches depend only on the items' count.
 */
#include "record.h"

#include <knead/algorithms.h>

enum { RUN = 8 };                         /* as in nodes.cl */
enum { GROUP_TIERS = 4, TOP_BOXES = 16 }; /* as in fit.cl */
enum { BOX_SIZE = 6 * sizeof(float) };

static size_t divide_up(size_t count, size_t by)
{
    return (count + by - 1) / by;
}

/* Only a node without nodes below it can have fewer than four children, and it has more items than
 * a leaf holds. */
size_t kn_most_nodes(const kn_tree_kind *kind, size_t items)
{
    const size_t lowest = items / (kind->leaf_size + 1);
    return (items + (kind->leaf_size < 3 ? 3 - kind->leaf_size : 0) * lowest) / 3 + 1;
}

size_t kn_lay_out_nodes(const kn_tree_kind *kind, kn_tree_header *header, size_t start,
                        size_t capacity)
{
    const size_t nodes = kn_most_nodes(kind, capacity);
    header->nodes = (uint32_t)start;
    header->ranges = (uint32_t)(header->nodes + nodes * KN_NODE_ROWS);
    header->items = (uint32_t)(header->ranges + divide_up(nodes, 2));
    return header->items + capacity;
}

void kn_write_tree_header(kn_call *call, const kn_tree_record *tree)
{
    if (call->status) return;
    call->status = kn_write(call->kn, tree->state.buffer, 0, sizeof tree->header, &tree->header);
}

/* The pyramid, which is a third larger than its first tier. A build keeps the items' centres here,
 * and then the nodes' spans, which are a row each. */
static kn_buffer box_scratch(kn_call *call, size_t count)
{
    const size_t rounding = 32; /* a box for each tier, at the most */
    return kn_scratch(call, "tree boxes", (count + count / 3 + rounding) * BOX_SIZE);
}

static void pass_indices(kn_call *call, const kn_tree_desc *mesh)
{
    const uint64_t size = mesh->indices.id ? mesh->index_size : 0;
    const uint64_t format[] = {size ? mesh->index_offset / size : 0, size};
    kn_pass_buffer(call, "indices", mesh->indices);
    kn_pass_bytes(call, "format", format, sizeof format);
    kn_pass_uint(call, "vertex_count", mesh->positions.count);
}

static void sort_items(kn_call *call, const kn_tree_record *tree, kn_view keys, kn_view order)
{
    const size_t count = tree->item_count;
    const kn_buffer centers = box_scratch(call, count);
    kn_choose_kernel(call, "tree/items", tree->level ? "center_placements" : "center_triangles");
    if (!tree->level) pass_indices(call, &tree->mesh);
    kn_pass_buffer(call, "tree", tree->state.buffer);
    kn_pass_buffer(call, "centers", centers);
    kn_launch_items(call, count);

    const kn_buffer bounds = kn_scratch(call, "tree bounds", BOX_SIZE);
    const kn_reduce_desc reduce = {
        {centers, 0, KN_ROW, count}, {bounds, 0}, .reduction = KN_BOUNDS};
    if (!call->status) call->status = kn_reduce(call->kn, &reduce);
    kn_choose_kernel(call, "tree/items", "find_keys");
    kn_pass_buffer(call, "centers", centers);
    kn_pass_buffer(call, "bounds", bounds);
    kn_pass_buffer(call, "keys", keys.buffer);
    if (!kn_launch_items(call, count))
        call->status = kn_sort(call->kn, &(kn_sort_desc){keys, order, .indices = true});

    kn_choose_kernel(call, "tree/items", "store_items");
    pass_indices(call, &tree->mesh);
    kn_pass_buffer(call, "order", order.buffer);
    kn_pass_buffer(call, "rows", tree->state.buffer);
    kn_pass_uint(call, "items", tree->header.items);
    kn_launch_items(call, count);
}

static void choose_with_keys(kn_call *call, const char *kernel, const kn_tree_record *tree,
                             kn_view keys)
{
    kn_choose_kernel(call, "tree/nodes", kernel);
    kn_pass_buffer(call, "keys", keys.buffer);
    kn_pass_uint(call, "count", keys.count);
    kn_pass_uint(call, "leaf_size", tree->kind->leaf_size);
    kn_pass_buffer(call, "spans", box_scratch(call, keys.count));
}

void kn_build_nodes(kn_call *call, const kn_tree_record *tree)
{
    const size_t count = tree->item_count;
    if (!count) return;
    const kn_view keys = {kn_scratch(call, "tree keys", count * sizeof(uint32_t)), .count = count};
    const kn_view order = {kn_scratch(call, "tree order", count * sizeof(uint32_t)),
                           .count = count};
    sort_items(call, tree, keys, order);

    const kn_view marks = order;
    choose_with_keys(call, "mark_nodes", tree, keys);
    kn_pass_uint(call, "depth", tree->kind->depth);
    kn_pass_buffer(call, "marks", marks.buffer);
    const kn_address node_count = {tree->state.buffer, offsetof(kn_tree_header, node_count)};
    if (!kn_launch_items(call, divide_up(count, RUN)))
        call->status = kn_scan(call->kn, &(kn_scan_desc){.input = marks, .total = node_count});

    choose_with_keys(call, "link_nodes", tree, keys);
    kn_pass_buffer(call, "numbers", marks.buffer);
    kn_pass_buffer(call, "rows", tree->state.buffer);
    kn_launch_items(call, count);
}

void kn_fit_nodes(kn_call *call, const kn_tree_record *tree)
{
    if (!tree->item_count) return;
    const kn_buffer pyramid = box_scratch(call, tree->item_count);
    kn_choose_kernel(call, "tree/fit", "add_tiers");
    kn_pass_buffer(call, "tree", tree->state.buffer);
    kn_pass_buffer(call, "pyramid", pyramid);
    for (size_t start = 0, count = tree->item_count; !start || count > TOP_BOXES;) {
        kn_pass_uint(call, "start", start);
        kn_pass_uint(call, "count", count);
        kn_launch_items(call, count);
        for (int tier = 0; tier < GROUP_TIERS; tier++) {
            start += count;
            count = divide_up(count, 4);
        }
    }
    kn_choose_kernel(call, "tree/fit", "fit_nodes");
    kn_pass_buffer(call, "rows", tree->state.buffer);
    kn_pass_buffer(call, "pyramid", pyramid);
    kn_pass_uint(call, "count", tree->item_count);
    kn_launch_items(call, 4 * kn_most_nodes(tree->kind, tree->item_count));
}
