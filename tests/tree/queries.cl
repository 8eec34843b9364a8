#include <knead/tree.cl>

/* As in world.c. */
typedef struct query {
    float origin[3], reach, direction[3];
    uint mask;
    float radius;
    uint kind;
} query;

typedef struct answer {
    uint found, id, triangle;
    float distance, weights[3], point[3], normal[3];
} answer;

typedef struct visit {
    uint id, triangle, mirrored;
    float now[9], before[9];
} visit;

static float3 xyz(const float *values)
{
    return (float3)(values[0], values[1], values[2]);
}

kernel void ask(global const kn_tree *tree, global const query *queries, global answer *answers)
{
    const query q = queries[get_global_id(0)];
    const kn_tree_hit hit =
        q.kind ? kn_closest_point(tree, xyz(q.origin), q.reach, q.mask)
               : kn_sweep_sphere(tree, xyz(q.origin), xyz(q.direction), q.radius, q.reach, q.mask);
    global answer *out = answers + get_global_id(0);
    out->found = hit.found;
    out->id = hit.id;
    out->triangle = hit.triangle;
    out->distance = hit.distance;
    vstore3(hit.weights, 0, out->weights);
    vstore3(hit.point, 0, out->point);
    vstore3(hit.normal, 0, out->normal);
}

kernel void list_near(global const kn_tree *tree, query q, uint room, global visit *visits,
                      global uint *count)
{
    kn_tree_stack stack;
    kn_tree_walk walk = kn_walk_segment(tree, xyz(q.origin), xyz(q.direction), q.radius, q.mask);
    if (q.kind == 1) walk = kn_walk_sphere(tree, xyz(q.origin), q.radius, q.mask);
    if (q.kind == 2) walk = kn_walk_box(tree, xyz(q.origin), (float3)(q.radius), q.mask);
    uint n = 0;
    for (kn_tree_triangle face; kn_next_triangle(&walk, stack, &face); n++) {
        global visit *out = visits + min(n, room - 1);
        out->id = face.id;
        out->triangle = face.number;
        out->mirrored = face.mirrored;
        for (uint i = 0; i < 3; i++) {
            vstore3(face.now[i], i, out->now);
            vstore3(face.before[i], i, out->before);
        }
    }
    *count = n;
}
