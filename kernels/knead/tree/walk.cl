/* Visits the triangles of a mesh's tree or a level that are near a segment, a box or a point:
 *
 *     kn_tree_stack stack;
 *     kn_tree_walk walk = kn_walk_segment(tree, from, to - from, radius, mask);
 *     for (kn_tree_triangle face; kn_next_triangle(&walk, stack, &face);) {
 *     }
 *
 * It gives, once each, every triangle whose box around its corners before and now meets the shape,
 * and some that are only close or have no area. Near ones tend to come first. The stack is apart
 * from the walk so that compilers keep the walk in registers, and may serve one walk after another.
 * A mask of 0 has every bit. */
#ifndef KNEAD_TREE_WALK_CL
#define KNEAD_TREE_WALK_CL

#include <knead/tree/boxes.cl>

/* Children that are put off, each with the distance to its box. A node leaves at most three. */
typedef int2 kn_tree_stack[3 * (KN_LEVEL_DEPTH + KN_MESH_DEPTH) + 1];

/* In the world's space. A vertex has the same bits in each triangle of a placement, and its
 * `before` has the bits that its `now` had before the latest refit. */
typedef struct kn_tree_triangle {
    float3 now[3], before[3]; /* in the mesh's order */
    uint number;
    uint id;       /* of the placement; 0 in a mesh's tree */
    bool mirrored; /* the placement turns it over, so its corners run clockwise from outside */
} kn_tree_triangle;

typedef struct kn_tree_walk {
    /* Boxes beyond this are passed over, so lower it as hits are found. Along a segment it is in
     * lengths of that, and starts as 1. Around a point it is the squared radius. */
    float limit;
    bool swept; /* clear it if only `now` is wanted: `before` is then the same */

    global const uint4 *rows;
    bool around_point;
    float3 from, inverse_step, margin;
    uint mask;
    int next; /* the child to visit, or KN_NO_CHILD to take one from the stack */
    uint depth;
    uint4 parts;      /* the first four rows that a kn_tree lists, of the one that it is in */
    uint placements;  /* the row of a level's first */
    uint placement;   /* the row of the one that it is in, or 0 */
    uint flags;       /* of that */
    uint level_depth; /* how much of the stack is the level's, while it is in one */
} kn_tree_walk;

static inline kn_tree_walk kn_start_walk(global const kn_tree *tree, float3 from, float3 step,
                                         float3 margin, uint mask)
{
    kn_tree_walk walk;
    walk.limit = 1;
    walk.swept = true;
    walk.rows = (global const uint4 *)tree;
    walk.around_point = false;
    walk.from = from;
    walk.inverse_step = 1 / copysign(fmax(fabs(step), 1e-30f), step);
    walk.margin = margin * (1 + KN_BOX_SLACK);
    walk.mask = mask ? mask : UINT_MAX;
    /* A NaN would meet every box. */
    walk.next = tree->node_count && all(isfinite(from + step + margin)) ? 0 : KN_NO_CHILD;
    walk.depth = walk.placement = walk.flags = walk.level_depth = 0;
    walk.parts = walk.rows[0];
    walk.placements = tree->placements;
    return walk;
}

/* Within `radius` of the segment from `from` to `from + step`. */
static inline kn_tree_walk kn_walk_segment(global const kn_tree *tree, float3 from, float3 step,
                                           float radius, uint mask)
{
    return kn_start_walk(tree, from, step, (float3)(radius), mask);
}

static inline kn_tree_walk kn_walk_sphere(global const kn_tree *tree, float3 center, float radius,
                                          uint mask)
{
    kn_tree_walk walk = kn_start_walk(tree, center, (float3)(0), (float3)(0), mask);
    walk.around_point = true;
    walk.limit = radius >= 0 ? fmin(radius * radius, FLT_MAX) : -1;
    return walk;
}

static inline kn_tree_walk kn_walk_box(global const kn_tree *tree, float3 center, float3 half_size,
                                       uint mask)
{
    kn_tree_walk walk = kn_start_walk(tree, center, (float3)(0), half_size, mask);
    walk.around_point = true;
    walk.limit = 0;
    return walk;
}

/* ---- The steps of a walk -------------------------------------------------------------------- */

/* How far each box is, in the units of `limit`; negative if a segment's line misses it. */
static inline float4 kn_box_distances(const kn_tree_walk *walk, const kn_four_boxes *boxes)
{
    if (walk->around_point) {
        const float4 x = fmax(fmax(boxes->low_x, -boxes->high_x), 0.0f);
        const float4 y = fmax(fmax(boxes->low_y, -boxes->high_y), 0.0f);
        const float4 z = fmax(fmax(boxes->low_z, -boxes->high_z), 0.0f);
        return x * x + y * y + z * z;
    }
    const float3 inverse = walk->inverse_step;
    const float4 x0 = boxes->low_x * inverse.x, x1 = boxes->high_x * inverse.x;
    const float4 y0 = boxes->low_y * inverse.y, y1 = boxes->high_y * inverse.y;
    const float4 z0 = boxes->low_z * inverse.z, z1 = boxes->high_z * inverse.z;
    const float4 enters = fmax(fmax(fmin(x0, x1), fmin(y0, y1)), fmax(fmin(z0, z1), 0.0f));
    const float4 leaves = fmin(fmin(fmax(x0, x1), fmax(y0, y1)), fmax(z0, z1));
    return select((float4)(-1), enters, enters <= leaves);
}

/* Each is a child and its distance's bits, which order as the distances do. */
static inline void kn_order_children(int2 *nearer, int2 *farther)
{
    const int2 a = *nearer, b = *farther;
    *nearer = a.y <= b.y ? a : b;
    *farther = a.y <= b.y ? b : a;
}

/* Goes on to the nearest child that is in reach, and puts off the others. */
static inline void kn_open_node(kn_tree_walk *walk, int2 *stack)
{
    const kn_node node = kn_load_node(walk->rows + (walk->parts.x + KN_NODE_ROWS * walk->next));
    kn_four_boxes boxes;
    if (walk->placement)
        boxes = kn_placed_boxes(
            &node, (global const kn_placed_mesh *)(walk->rows + walk->placement),
            walk->swept && (walk->flags & KN_PLACEMENT_MOVED), walk->from, walk->margin);
    else
        boxes = kn_child_boxes(&node, walk->from, walk->margin);
    const float4 distances = kn_box_distances(walk, &boxes);
    const int4 met =
        node.cells.low_x <= node.cells.high_x && distances >= 0 && distances <= walk->limit;
    const int4 keys = select((int4)(INT_MAX), as_int4(distances), met);

    int2 a = (int2)(node.children.x, keys.x), b = (int2)(node.children.y, keys.y);
    int2 c = (int2)(node.children.z, keys.z), d = (int2)(node.children.w, keys.w);
    kn_order_children(&a, &b);
    kn_order_children(&c, &d);
    kn_order_children(&a, &c);
    kn_order_children(&b, &d);
    kn_order_children(&b, &c);
    if (d.y != INT_MAX) stack[walk->depth++] = d;
    if (c.y != INT_MAX) stack[walk->depth++] = c;
    if (b.y != INT_MAX) stack[walk->depth++] = b;
    walk->next = a.y != INT_MAX ? a.x : KN_NO_CHILD;
}

/* If there is no child to visit, takes the latest that was put off and is still in reach. */
static inline void kn_resume_walk(kn_tree_walk *walk, int2 *stack)
{
    while (walk->next == KN_NO_CHILD && walk->depth) {
        const int2 child = stack[--walk->depth];
        if (as_float(child.y) <= walk->limit) walk->next = child.x;
    }
    if (walk->depth < walk->level_depth) {
        walk->placement = walk->level_depth = 0;
        walk->parts = walk->rows[0];
    }
}

static inline uint4 kn_take_item(kn_tree_walk *walk)
{
    const int leaf = walk->next;
    /* One more for the first, and one less for the count. */
    walk->next = kn_leaf_count(leaf) > 1 ? leaf + 4 - 1 : KN_NO_CHILD;
    return walk->rows[walk->parts.y + kn_leaf_first(leaf)];
}

static inline void kn_enter_placement(kn_tree_walk *walk, uint slot)
{
    const uint row = walk->placements + KN_PLACEMENT_ROWS * slot;
    const uint4 facts = walk->rows[row];
    if (!(facts.z & walk->mask)) return;
    walk->placement = row;
    walk->flags = facts.w;
    walk->parts = walk->rows[facts.x] + facts.x;
    if (facts.w & KN_PLACEMENT_NEW) walk->parts.w = walk->parts.z;
    walk->level_depth = walk->depth;
    walk->next = 0;
}

/* Returns whether all three are valid. */
static inline bool kn_load_corners(global const uint4 *vertices, uint4 item, float3 *corners)
{
    const uint4 a = vertices[item.x], b = vertices[item.y], c = vertices[item.z];
    corners[0] = as_float4(a).xyz;
    corners[1] = as_float4(b).xyz;
    corners[2] = as_float4(c).xyz;
    return a.w & b.w & c.w;
}

static inline void kn_place_corners(kn_affine transform, float3 *corners)
{
    corners[0] = kn_apply_affine(transform, corners[0]);
    corners[1] = kn_apply_affine(transform, corners[1]);
    corners[2] = kn_apply_affine(transform, corners[2]);
}

static inline bool kn_load_triangle(const kn_tree_walk *walk, uint4 item, kn_tree_triangle *face)
{
    const bool valid = kn_load_corners(walk->rows + walk->parts.z, item, face->now);
    kn_load_corners(walk->rows + (walk->swept ? walk->parts.w : walk->parts.z), item, face->before);
    face->number = item.w;
    face->id = 0;
    face->mirrored = false;
    if (walk->placement) {
        global const kn_placed_mesh *placed =
            (global const kn_placed_mesh *)(walk->rows + walk->placement);
        kn_place_corners(placed->now, face->now);
        kn_place_corners(*(walk->swept ? &placed->before : &placed->now), face->before);
        face->id = placed->facts.y;
        face->mirrored = walk->flags & KN_PLACEMENT_MIRRORED;
    }
    return valid;
}

/* False after the last. */
static inline bool kn_next_triangle(kn_tree_walk *walk, int2 *stack, kn_tree_triangle *face)
{
    bool found = false;
    kn_resume_walk(walk, stack);
    while (!found && walk->next != KN_NO_CHILD) {
        while (walk->next >= 0) {
            kn_open_node(walk, stack);
            kn_resume_walk(walk, stack);
        }
        if (walk->next != KN_NO_CHILD) {
            const uint4 item = kn_take_item(walk);
            if (walk->placements && !walk->placement)
                kn_enter_placement(walk, item.w);
            else
                found = kn_load_triangle(walk, item, face);
            if (!found) kn_resume_walk(walk, stack);
        }
    }
    return found;
}

#endif
