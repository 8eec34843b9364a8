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
 * A mask of 0 has every bit.
 *
 * Pass a triangle's corners on as `const float3 *`: NVIDIA's compiler refuses `float3 corners[3]`.
 */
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
    kn_probe probe;
    bool uses_slabs;
    uint slabs; /* their row, or 0 */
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
    walk.uses_slabs = false;
    walk.rows = (global const uint4 *)tree;
    walk.probe.center = from;
    walk.probe.half_size = margin * (1 + KN_BOX_SLACK);
    walk.probe.inverse_step = 1 / copysign(fmax(fabs(step), 1e-18f), step);
    walk.probe.moves = true;
    walk.mask = mask ? mask : UINT_MAX;
    /* A NaN would meet every box, and larger numbers could lead to one. */
    const bool in_range = all(fabs(from) + fabs(margin) <= KN_FARTHEST && fabs(step) <= FLT_MAX);
    walk.next = tree->node_count && in_range ? 0 : KN_NO_CHILD;
    walk.slabs = walk.depth = walk.placement = walk.flags = walk.level_depth = 0;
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
    walk.probe.moves = false;
    walk.limit = radius >= 0 ? fmin(radius * radius, FLT_MAX) : -1;
    return walk;
}

static inline kn_tree_walk kn_walk_box(global const kn_tree *tree, float3 center, float3 half_size,
                                       uint mask)
{
    kn_tree_walk walk = kn_start_walk(tree, center, (float3)(0), half_size, mask);
    walk.probe.moves = false;
    walk.limit = 0;
    return walk;
}

/* As kn_walk_sphere, but it gives only `now`, and may pass over a triangle that is out of reach
 * though its box is not. That leaves far fewer. */
static inline kn_tree_walk kn_walk_closest(global const kn_tree *tree, float3 center, float radius,
                                           uint mask)
{
    kn_tree_walk walk = kn_walk_sphere(tree, center, radius, mask);
    walk.swept = false;
    walk.uses_slabs = true;
    walk.slabs = tree->slabs;
    return walk;
}

/* ---- The steps of a walk -------------------------------------------------------------------- */

static inline global const kn_placed_mesh *kn_current_placement(const kn_tree_walk *walk)
{
    return (global const kn_placed_mesh *)(walk->rows + walk->placement);
}

/* Each is a child and its distance's bits, which order as the distances do. */
static inline void kn_order_children(int2 *nearer, int2 *farther)
{
    const int2 a = *nearer, b = *farther;
    *nearer = a.y <= b.y ? a : b;
    *farther = a.y <= b.y ? b : a;
}

/* Goes on to the nearest child that is in reach, and puts off the others. Sorting those too would
 * cost more than it saves. */
static inline void kn_open_node(kn_tree_walk *walk, int2 *stack)
{
    global const uint4 *rows = walk->rows + (walk->parts.x + KN_NODE_ROWS * walk->next);
    const kn_node node = kn_load_node(rows);
    const int4 children = as_int4(rows[3]);
    const uint4 slabs = walk->slabs ? walk->rows[walk->slabs + walk->next] : (uint4)(0);
    float4 distances;
    if (walk->placement)
        distances = kn_placed_distances(node, walk->probe, kn_current_placement(walk),
                                        walk->swept && (walk->flags & KN_PLACEMENT_MOVED));
    else if (walk->uses_slabs)
        distances = kn_slab_distances(node, slabs, walk->probe.center);
    else
        distances = kn_child_distances(node, walk->probe);

    const int4 keys = as_int4(distances);
    int2 a = (int2)(children.x, keys.x), b = (int2)(children.y, keys.y);
    int2 c = (int2)(children.z, keys.z), d = (int2)(children.w, keys.w);
    kn_order_children(&a, &b);
    kn_order_children(&c, &d);
    kn_order_children(&a, &c);
    const int limit = as_int(walk->limit);
    if (d.y <= limit) stack[walk->depth++] = d;
    if (c.y <= limit) stack[walk->depth++] = c;
    if (b.y <= limit) stack[walk->depth++] = b;
    walk->next = a.y <= limit ? a.x : KN_NO_CHILD;
}

/* If there is no child to visit, takes the latest that was put off and is still in reach. Returns
 * whether the walk goes on. */
static inline bool kn_resume_walk(kn_tree_walk *walk, int2 *stack)
{
    while (walk->next == KN_NO_CHILD && walk->depth) {
        const int2 child = stack[--walk->depth];
        if (child.y <= as_int(walk->limit)) walk->next = child.x;
    }
    if (walk->depth < walk->level_depth) {
        walk->placement = walk->level_depth = 0;
        walk->parts = walk->rows[0];
    }
    return walk->next != KN_NO_CHILD;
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
        global const kn_placed_mesh *placed = kn_current_placement(walk);
        kn_place_corners(placed->now, face->now);
        kn_place_corners(*(walk->swept ? &placed->before : &placed->now), face->before);
        face->id = placed->facts.y;
        face->mirrored = walk->flags & KN_PLACEMENT_MIRRORED;
    }
    return valid;
}

/* Takes the leaf's next item, if the walk is at a leaf. Returns whether that gave a triangle. */
static inline bool kn_visit_leaf(kn_tree_walk *walk, kn_tree_triangle *face)
{
    if (walk->next >= KN_NO_CHILD) return false;
    const uint4 item = kn_take_item(walk);
    if (walk->placements && !walk->placement) {
        kn_enter_placement(walk, item.w);
        return false;
    }
    return kn_load_triangle(walk, item, face);
}

/* ---- Walking -------------------------------------------------------------------------------- */

/* False after the last. */
static inline bool kn_next_triangle(kn_tree_walk *walk, int2 *stack, kn_tree_triangle *face)
{
    bool found = false;
    while (!found && kn_resume_walk(walk, stack)) {
        while (walk->next >= 0) {
            kn_open_node(walk, stack);
            kn_resume_walk(walk, stack);
        }
        found = kn_visit_leaf(walk, face);
    }
    return found;
}

/* Takes one step, which may give a triangle. In kn_next_triangle, a GPU's work items all wait until
 * each has one, which suits a costly test. For a cheap one this is quicker:
 *
 *     for (kn_tree_triangle face; kn_resume_walk(&walk, stack);)
 *         if (kn_step_walk(&walk, stack, &face)) {
 *         }
 */
static inline bool kn_step_walk(kn_tree_walk *walk, int2 *stack, kn_tree_triangle *face)
{
    if (walk->next >= 0) {
        kn_open_node(walk, stack);
        kn_resume_walk(walk, stack);
    }
    return kn_visit_leaf(walk, face);
}

#endif
