/* Takes a mesh or placements into a tree, and puts its items in order. */
#include <knead/tree/bounds.cl>

/* ---- Meshes --------------------------------------------------------------------------------- */

/* A vertex that was not valid, as none is in a new tree, has not moved. */
kernel void take_vertices(global const float *positions, ulong2 positions_at, global uint4 *rows,
                          uint vertices, uint previous_vertices)
{
    const uint i = get_global_id(0);
    global const float *at = positions + positions_at.x + i * positions_at.y;
    const float3 p = (float3)(at[0], at[1], at[2]);
    const uint4 now = all(fabs(p) <= KN_FARTHEST) ? (uint4)(as_uint3(p), 1) : (uint4)(0);
    const uint4 before = rows[vertices + i];
    rows[previous_vertices + i] = before.w ? before : now;
    rows[vertices + i] = now;
}

/* `format` is the first index's place, and their size or 0 for none. A bad index names the vertex
 * after the last, which is never valid. */
static uint4 load_item(global const ushort *indices, ulong2 format, uint vertex_count, uint number)
{
    uint3 corners = 3 * number + (uint3)(0, 1, 2);
    const size_t first = format.x + corners.x;
    global const uint *wide = (global const uint *)indices;
    if (format.y == 2) corners = (uint3)(indices[first], indices[first + 1], indices[first + 2]);
    if (format.y == 4) corners = (uint3)(wide[first], wide[first + 1], wide[first + 2]);
    return (uint4)(min(corners, (uint3)(vertex_count)), number);
}

/* An item that is skipped gets NaNs. They are written as bits, since checked mode refuses them. */
kernel void center_triangles(global const ushort *indices, ulong2 format, uint vertex_count,
                             global const kn_tree *tree, global uint4 *centers)
{
    const uint i = get_global_id(0);
    const uint4 item = load_item(indices, format, vertex_count, i);
    global const uint4 *vertices = (global const uint4 *)tree + tree->vertices;
    const uint4 a = vertices[item.x], b = vertices[item.y], c = vertices[item.z];
    const float4 low = fmin(fmin(as_float4(a), as_float4(b)), as_float4(c));
    const float4 high = fmax(fmax(as_float4(a), as_float4(b)), as_float4(c));
    centers[i] =
        as_uint4(a.w & b.w & c.w ? (float4)(0.5f * (low.xyz + high.xyz), 0) : (float4)(NAN));
}

/* It serves a level too, whose items have no indices. */
kernel void store_items(global const ushort *indices, ulong2 format, uint vertex_count,
                        global const uint *order, global uint4 *rows, uint items)
{
    const uint i = get_global_id(0);
    rows[items + i] = load_item(indices, format, vertex_count, order[i]);
}

/* ---- Levels --------------------------------------------------------------------------------- */

/* A change is a placement's rows, and then one that starts with its slot. */
kernel void take_placements(global const uint4 *changes, ulong2 changes_at, global uint4 *rows,
                            uint placements)
{
    global const uint4 *change =
        changes + changes_at.x / 4 + (KN_PLACEMENT_ROWS + 1) * get_global_id(0);
    const uint first = placements + KN_PLACEMENT_ROWS * change[KN_PLACEMENT_ROWS].x;
    for (uint row = 0; row < KN_PLACEMENT_ROWS; row++) rows[first + row] = change[row];
}

kernel void center_placements(global const kn_tree *tree, global uint4 *centers)
{
    const uint slot = get_global_id(0);
    const kn_extent box = kn_placement_extent(tree, slot);
    centers[slot] = as_uint4(box.low.x <= box.high.x ? (float4)(0.5f * (box.low + box.high), 0)
                                                     : (float4)(NAN));
}

/* ---- Order ---------------------------------------------------------------------------------- */

/* Morton codes in which each bit halves the longest side, so that a flat world wastes none. After
 * Vinkler, Bittner and Havran, "Extended Morton Codes for High Performance Bounding Volume
 * Hierarchy Construction" (2017). What has no centre goes last. */
kernel void find_keys(global const float4 *centers, global const float *bounds, global uint *keys)
{
    const float3 low = (float3)(bounds[0], bounds[1], bounds[2]);
    float3 size = (float3)(bounds[3], bounds[4], bounds[5]) - low;
    float3 p = centers[get_global_id(0)].xyz - low;
    uint key = 0;
    for (uint bit = 0; bit < 32; bit++) {
        const bool is_x = size.x >= fmax(size.y, size.z), is_y = !is_x && size.y >= size.z;
        const float3 cut = 0.5f * size * (float3)(is_x, is_y, !is_x && !is_y);
        const bool is_above = (is_x ? p.x : is_y ? p.y : p.z) >= cut.x + cut.y + cut.z;
        size -= cut;
        if (is_above) p -= cut;
        key = key << 1 | is_above;
    }
    keys[get_global_id(0)] = isnan(p.x) ? UINT_MAX : key;
}
