/* A mesh's tree. */
#include "record.h"

#include <stdio.h>

enum { MOST_TRIANGLES = 1 << 27, MOST_VERTICES = 1 << 29 };

static void check_positions(kn_call *call, kn_view *positions)
{
    if (call->status) return;
    char title[64];
    snprintf(title, sizeof title, "%s: positions", call->name);
    call->status = kn_check_view(call->kn, positions, 3 * sizeof(float), title);
}

static void check_indices(kn_call *call, const kn_tree_desc *mesh)
{
    kn_buffer_info info;
    if (call->status || !mesh->indices.id) return;
    if (kn_get_buffer_info(call->kn, mesh->indices, &info))
        call->status =
            kn_fail(call->kn, KN_ERROR_HANDLE,
                    "%s: the buffer of indices is destroyed or another context's", call->name);
    else if (mesh->index_offset > info.size ||
             mesh->index_count > (info.size - mesh->index_offset) / mesh->index_size)
        call->status =
            kn_fail(call->kn, KN_ERROR_RANGE,
                    "%s: %zu indices from byte %zu lie outside their buffer of %zu bytes",
                    call->name, mesh->index_count, mesh->index_offset, info.size);
}

/* The buffers are checked each time, since kn_rewrap may have shrunk them. */
static void update_mesh(kn_call *call, kn_tree_record *tree, bool rebuild)
{
    check_positions(call, &tree->mesh.positions);
    if (rebuild) check_indices(call, &tree->mesh);
    kn_choose_kernel(call, "tree/items", "take_vertices");
    kn_pass_view(call, "positions", tree->mesh.positions);
    kn_pass_buffer(call, "rows", tree->state.buffer);
    kn_pass_uint(call, "vertices", tree->header.vertices);
    kn_pass_uint(call, "previous_vertices", tree->header.previous_vertices);
    kn_launch_items(call, tree->mesh.positions.count);
    if (rebuild) kn_build_nodes(call, tree);
    kn_fit_nodes(call, tree);
    kn_choose_kernel(call, "tree/fit", "fit_slabs");
    kn_pass_buffer(call, "rows", tree->state.buffer);
    kn_launch_items(call, 4 * kn_most_nodes(tree->kind, tree->item_count));
}

static const kn_tree_kind mesh_kind = {
    .leaf_size = 3, .depth = KN_MESH_DEPTH, .update = update_mesh};

static size_t count_triangles(kn_call *call, const kn_tree_desc *mesh)
{
    const size_t corners = mesh->indices.id ? mesh->index_count : mesh->positions.count;
    kn_expect(call, mesh->index_size == 2 || mesh->index_size == 4, "index_size must be 2 or 4");
    kn_expect(call, mesh->index_offset % mesh->index_size == 0,
              "index_offset must be a multiple of index_size");
    kn_expect(call, mesh->indices.id || !mesh->index_count, "an index_count needs indices");
    if (!call->status && corners % 3)
        call->status = kn_fail(call->kn, KN_ERROR_USAGE, "%s: %zu corners are not whole triangles",
                               call->name, corners);
    if (!call->status && (corners / 3 > MOST_TRIANGLES || mesh->positions.count > MOST_VERTICES))
        call->status =
            kn_fail(call->kn, KN_ERROR_RANGE, "%s: a tree has at most %d triangles and %d vertices",
                    call->name, MOST_TRIANGLES, MOST_VERTICES);
    return corners / 3;
}

kn_tree kn_create_tree_sized(kn_context *kn, const kn_tree_desc *desc, size_t desc_size)
{
    kn_call call = kn_start_call(kn, "kn_create_tree");
    kn_expect(&call, desc, "the descriptor is null");
    kn_tree_record *tree = kn_new_record(&call, &kn_tree_type);
    if (!tree) return (kn_tree){0};
    tree->kind = &mesh_kind;
    kn_tree_desc *mesh = &tree->mesh;
    kn_copy_struct(mesh, sizeof *mesh, desc, desc_size);
    if (!mesh->index_size) mesh->index_size = sizeof(uint32_t);
    tree->item_count = count_triangles(&call, mesh);

    /* One more vertex, which is never valid, is there for bad indices to name. */
    const size_t vertices = mesh->positions.count + 1;
    const size_t slabs =
        kn_lay_out_nodes(tree->kind, &tree->header, KN_HEADER_ROWS, tree->item_count);
    const size_t end = slabs + kn_most_nodes(tree->kind, tree->item_count);
    tree->header.slabs = (uint32_t)slabs;
    tree->header.vertices = (uint32_t)end;
    tree->header.previous_vertices = (uint32_t)(end + vertices);
    tree->rows = end + 2 * vertices;
    tree->state.buffer = kn_make_buffer(&call, NULL, tree->rows * KN_ROW, "a mesh's tree");
    kn_write_tree_header(&call, tree);
    update_mesh(&call, tree, true);
    return (kn_tree){kn_add_record(&call, tree)};
}
