/* Fits the nodes' boxes to their items. Carrying boxes up the tree would need work groups to see
 * each other's writes, which OpenCL does not promise. But a node covers a range of items, so its
 * box comes from a few entries of a pyramid: the items' boxes, those of each four, each sixteen,
 * and so on, one tier after another. */
#include <knead/tree/bounds.cl>

/* As in build.c. */
#define GROUP 256
#define GROUP_TIERS 4 /* that a group adds, to come down to one box */
#define TOP_BOXES 16  /* a tier of no more is the last that is used */

#define SMALL_CHILD 8 /* the most triangles of one that gets a slab */

static kn_extent load_box(global const float2 *pyramid, uint index)
{
    global const float2 *at = pyramid + 3 * (size_t)index;
    const float2 a = at[0], b = at[1], c = at[2];
    return kn_extent_of((float3)(a, b.x), (float3)(b.y, c));
}

static void store_box(global float2 *pyramid, uint index, kn_extent box)
{
    global float2 *at = pyramid + 3 * (size_t)index;
    at[0] = box.low.xy;
    at[1] = (float2)(box.low.z, box.high.x);
    at[2] = box.high.yz;
}

static uint tier_above(uint count)
{
    return (count + 3) / 4;
}

/* Adds tiers to the one of `count` boxes that starts at `start`. The first is made here. */
__attribute__((reqd_work_group_size(GROUP, 1, 1))) kernel void
add_tiers(global const kn_tree *tree, global float2 *pyramid, uint start, uint count)
{
    local float lows[3][GROUP], highs[3][GROUP];
    const uint lane = get_local_id(0), i = get_global_id(0);
    kn_extent box = kn_empty_extent();
    if (i < count && start) {
        box = load_box(pyramid, start + i);
    } else if (i < count) {
        const uint4 item = ((global const uint4 *)tree)[tree->items + i];
        box = tree->placements ? kn_placement_extent(tree, item.w) : kn_triangle_extent(tree, item);
        store_box(pyramid, i, box);
    }
    for (uint tier = 0, width = GROUP; tier < GROUP_TIERS; tier++) {
        if (lane < width) {
            lows[0][lane] = box.low.x, lows[1][lane] = box.low.y, lows[2][lane] = box.low.z;
            highs[0][lane] = box.high.x, highs[1][lane] = box.high.y, highs[2][lane] = box.high.z;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        width /= 4;
        start += count;
        count = tier_above(count);
        if (lane < width) {
            box = kn_empty_extent();
            for (uint k = 4 * lane; k < 4 * lane + 4; k++)
                box = kn_join_extents(
                    box, kn_extent_of((float3)(lows[0][k], lows[1][k], lows[2][k]),
                                      (float3)(highs[0][k], highs[1][k], highs[2][k])));
            const uint index = get_group_id(0) * width + lane;
            if (index < count) store_box(pyramid, start + index, box);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

static kn_extent range_extent(global const float2 *pyramid, uint count, uint first, uint end)
{
    kn_extent box = kn_empty_extent();
    for (uint start = 0; first < end;) {
        /* Whole fours are left to the tier above. */
        const uint inner_first = count > TOP_BOXES ? min((first + 3) & ~3u, end) : end;
        const uint inner_end = max(end & ~3u, inner_first);
        for (uint i = first; i < inner_first; i++)
            box = kn_join_extents(box, load_box(pyramid, start + i));
        for (uint i = inner_end; i < end; i++)
            box = kn_join_extents(box, load_box(pyramid, start + i));
        first = inner_first / 4;
        end = inner_end / 4;
        start += count;
        count = tier_above(count);
    }
    return box;
}

/* Its first item, and the one after its last. Past the last node there are none. */
static uint2 child_range(global const kn_tree *tree, uint number, uint which)
{
    global const uint4 *rows = (global const uint4 *)tree;
    if (number >= tree->node_count) return 0;
    const int child = ((global const int *)(rows + tree->nodes + KN_NODE_ROWS * number + 3))[which];
    if (child == KN_NO_CHILD) return 0;
    return child >= 0 ? ((global const uint2 *)(rows + tree->ranges))[child]
                      : kn_leaf_first(child) + (uint2)(0, kn_leaf_count(child));
}

/* A work item a child. */
__attribute__((reqd_work_group_size(GROUP, 1, 1))) kernel void
fit_nodes(global uint4 *rows, global const float2 *pyramid, uint count)
{
    local float4 lows[GROUP], highs[GROUP];
    global const kn_tree *tree = (global const kn_tree *)rows;
    const uint lane = get_local_id(0), number = get_global_id(0) / 4;
    const uint2 range = child_range(tree, number, lane % 4);
    const kn_extent own = range_extent(pyramid, count, range.x, range.y);
    lows[lane] = (float4)(own.low, 0);
    highs[lane] = (float4)(own.high, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (number >= tree->node_count || lane % 4) return;

    kn_extent whole = own;
    for (uint i = lane + 1; i < lane + 4; i++)
        whole = kn_join_extents(whole, kn_extent_of(lows[i].xyz, highs[i].xyz));
    const float3 origin = whole.low.x <= whole.high.x ? whole.low : (float3)(0);
    const float3 cell = fmax(whole.high - origin, 1e-30f) * (1.0f / 255), per_cell = 1 / cell;
    uint3 low = 0, high = 0;
    for (uint i = 0; i < 4; i++) {
        /* An empty box ends up from 255 to 0. */
        const float3 from = floor((lows[lane + i].xyz - origin) * per_cell);
        const float3 to = ceil((highs[lane + i].xyz - origin) * per_cell);
        low |= convert_uint3(clamp(from, 0.0f, 255.0f)) << 8 * i;
        high |= convert_uint3(clamp(to, 0.0f, 255.0f)) << 8 * i;
    }
    global uint4 *node = rows + tree->nodes + KN_NODE_ROWS * number;
    node[0] = as_uint4((float4)(origin, cell.x));
    node[1] = (uint4)(as_uint2(cell.yz), low.xy);
    node[2] = (uint4)(low.z, high);
}

/* A work item a child. A node's direction is the mean of a normal from each small child. A
 * large child's slab is the whole node, since reading its triangles would slow every refit. */
__attribute__((reqd_work_group_size(GROUP, 1, 1))) kernel void fit_slabs(global uint4 *rows)
{
    local float4 normals[GROUP];
    global const kn_tree *tree = (global const kn_tree *)rows;
    global const uint4 *vertices = rows + tree->vertices, *items = rows + tree->items;
    const uint lane = get_local_id(0), number = get_global_id(0) / 4;
    const uint2 range = child_range(tree, number, lane % 4);
    const bool is_small = range.y - range.x <= SMALL_CHILD;
    float3 corners[3], normal = 0;
    if (is_small && range.x < range.y && kn_load_corners(vertices, items[range.x], corners))
        normal = kn_area_vector(corners[0], corners[1], corners[2]);
    normals[lane] = (float4)(normal, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (number >= tree->node_count) return;

    local const float4 *four = normals + lane / 4 * 4;
    normal = (four[0] + four[1] + four[2] + four[3]).xyz;
    normal = kn_largest(fabs(normal)) > 1e-36f ? kn_unit_vector(normal) : (float3)(0);
    const uint2 direction = as_uint2(convert_short4((float4)(32766 * normal, 0)));
    const kn_node node = kn_load_node(rows + tree->nodes + KN_NODE_ROWS * number);
    const kn_slab_scale scale = kn_slab_scale_of(node.cell, direction);
    float low = is_small ? FLT_MAX : -FLT_MAX, high = -low;
    for (uint i = range.x; is_small && i < range.y; i++) {
        if (!kn_load_corners(vertices, items[i], corners)) continue;
        for (uint k = 0; k < 3; k++) {
            const float height = dot(scale.direction, corners[k] - node.origin) - scale.start;
            low = fmin(low, height);
            high = fmax(high, height);
        }
    }
    const float per_step = 1 / fmax(scale.size, FLT_MIN);
    global uint4 *slabs = rows + tree->slabs + number;
    if (lane % 4 == 0) *(global uint2 *)slabs = direction;
    ((global uchar *)slabs)[8 + lane % 4] = (uchar)clamp(floor(low * per_step), 0.0f, 255.0f);
    ((global uchar *)slabs)[12 + lane % 4] = (uchar)clamp(ceil(high * per_step), 0.0f, 255.0f);
}
