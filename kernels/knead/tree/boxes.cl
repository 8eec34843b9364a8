/* Reads the boxes of a node's four children, one a lane. */
#ifndef KNEAD_TREE_BOXES_CL
#define KNEAD_TREE_BOXES_CL

#include <knead/tree/layout.cl>

/* Boxes grow by this part of their coordinates' size. That covers all the rounding in storing and
 * testing them, and in the tests of their triangles. */
#define KN_BOX_SLACK 0x1p-19f

typedef struct kn_four_boxes {
    float4 low_x, low_y, low_z, high_x, high_y, high_z;
} kn_four_boxes;

typedef struct kn_node {
    float3 origin, cell;
    kn_four_boxes cells; /* an empty box has low_x above high_x */
    int4 children;
} kn_node;

static inline float4 kn_byte_lanes(uint word)
{
    return convert_float4(as_uchar4(word));
}

static inline kn_node kn_load_node(global const uint4 *rows)
{
    const uint4 a = rows[0], b = rows[1], c = rows[2];
    kn_node node;
    node.origin = as_float4(a).xyz;
    node.cell = (float3)(as_float(a.w), as_float(b.x), as_float(b.y));
    node.cells.low_x = kn_byte_lanes(b.z);
    node.cells.low_y = kn_byte_lanes(b.w);
    node.cells.low_z = kn_byte_lanes(c.x);
    node.cells.high_x = kn_byte_lanes(c.y);
    node.cells.high_y = kn_byte_lanes(c.z);
    node.cells.high_z = kn_byte_lanes(c.w);
    node.children = as_int4(rows[3]);
    return node;
}

static inline float kn_largest(float3 v)
{
    return fmax(fmax(v.x, v.y), v.z);
}

/* The boxes as seen from a point, and grown by `margin`. */
static inline kn_four_boxes kn_child_boxes(const kn_node *node, float3 from, float3 margin)
{
    const float3 origin = node->origin - from, cell = node->cell;
    margin += KN_BOX_SLACK * kn_largest(fabs(origin) + 255 * cell);
    const float3 low = origin - margin, high = origin + margin;
    kn_four_boxes boxes;
    boxes.low_x = node->cells.low_x * cell.x + low.x;
    boxes.low_y = node->cells.low_y * cell.y + low.y;
    boxes.low_z = node->cells.low_z * cell.z + low.z;
    boxes.high_x = node->cells.high_x * cell.x + high.x;
    boxes.high_y = node->cells.high_y * cell.y + high.y;
    boxes.high_z = node->cells.high_z * cell.z + high.z;
    return boxes;
}

/* Widens `low` and `high` to the boxes' extent along one of the world's axes. */
static inline void kn_widen_along(const kn_node *node, float4 row, float from, float margin,
                                  float4 *low, float4 *high)
{
    const kn_four_boxes *cells = &node->cells;
    const float3 step = 0.5f * row.xyz * node->cell, size = fabs(step);
    const float4 middle =
        dot(row.xyz, node->origin) + row.w - from + step.x * (cells->low_x + cells->high_x) +
        step.y * (cells->low_y + cells->high_y) + step.z * (cells->low_z + cells->high_z);
    const float4 reach = margin + size.x * (cells->high_x - cells->low_x) +
                         size.y * (cells->high_y - cells->low_y) +
                         size.z * (cells->high_z - cells->low_z);
    *low = fmin(*low, middle - reach);
    *high = fmax(*high, middle + reach);
}

/* As kn_child_boxes, for a placed mesh: boxes in the world around the transformed ones, after Arvo,
 * "Transforming Axis-Aligned Bounding Boxes" (1990). Taking the query into the mesh's space would
 * be tighter, but holds for neither a transform that changes nor one that has no inverse. With
 * `moved`, they enclose the boxes under the transform before as well. */
static inline kn_four_boxes kn_placed_boxes(const kn_node *node,
                                            global const kn_placed_mesh *placed, bool moved,
                                            float3 from, float3 margin)
{
    kn_four_boxes boxes;
    boxes.low_x = boxes.low_y = boxes.low_z = FLT_MAX;
    boxes.high_x = boxes.high_y = boxes.high_z = -FLT_MAX;
    const float4 size = (float4)(fabs(node->origin) + 255 * node->cell, 1);
    for (uint state = 0; state <= (uint)moved; state++) {
        const kn_affine m = *(state ? &placed->before : &placed->now);
        const float3 sizes =
            (float3)(dot(fabs(m.x), size), dot(fabs(m.y), size), dot(fabs(m.z), size));
        const float3 grown = margin + KN_BOX_SLACK * kn_largest(sizes + fabs(from));
        kn_widen_along(node, m.x, from.x, grown.x, &boxes.low_x, &boxes.high_x);
        kn_widen_along(node, m.y, from.y, grown.y, &boxes.low_y, &boxes.high_y);
        kn_widen_along(node, m.z, from.z, grown.z, &boxes.low_z, &boxes.high_z);
    }
    return boxes;
}

#endif
