#include "world.h"

#include "reference.h"

/* ---- The world as a list of triangles ------------------------------------------------------- */

typedef struct face {
    point now[3], before[3];
    uint32_t id, number, mask;
    bool mirrored;
} face;

typedef struct world {
    face *faces; /* those that are not skipped, by id and number */
    size_t count;
    double scale;
} world;

static point transformed(const float *m, const float p[3])
{
    return along(along(along(point_of(m + 12), point_of(m), p[0]), point_of(m + 4), p[1]),
                 point_of(m + 8), p[2]);
}

static bool is_valid(const float p[3])
{
    return fabsf(p[0]) <= 1e15f && fabsf(p[1]) <= 1e15f && fabsf(p[2]) <= 1e15f;
}

static bool place_face(const prop *owner, face *placed)
{
    const mesh *shape = owner->shape;
    for (size_t i = 0; i < 3; i++) {
        const uint32_t vertex = shape->indices[3 * placed->number + i];
        if (vertex >= shape->vertex_count || !is_valid(shape->now[vertex])) return false;
        const bool moved = owner->mesh_moved && is_valid(shape->before[vertex]);
        placed->now[i] = transformed(owner->now, shape->now[vertex]);
        placed->before[i] =
            transformed(owner->before, (moved ? shape->before : shape->now)[vertex]);
    }
    const float *m = owner->now;
    placed->mirrored = dot(cross(point_of(m), point_of(m + 4)), point_of(m + 8)) < 0;
    return norm(area_vector(placed->now)) > 0;
}

static world list_faces(const prop *props, size_t prop_count, double scale)
{
    size_t most = 0;
    for (size_t i = 0; i < prop_count; i++)
        most += props[i].shape ? props[i].shape->triangle_count : 0;
    world all = {zeros(most, sizeof(face)), 0, scale};
    for (uint32_t id = 0; id < prop_count; id++) {
        for (uint32_t i = 0; props[id].shape && i < props[id].shape->triangle_count; i++) {
            all.faces[all.count] = (face){.id = id, .number = i, .mask = props[id].mask};
            all.count += place_face(&props[id], &all.faces[all.count]);
        }
    }
    return all;
}

static int compare_faces(const void *left, const void *right)
{
    const face *a = left, *b = right;
    if (a->id != b->id) return a->id < b->id ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static const face *find_face(const world *all, uint32_t id, uint32_t number)
{
    const face key = {.id = id, .number = number};
    return bsearch(&key, all->faces, all->count, sizeof key, compare_faces);
}

static bool admits(uint32_t mask, const face *candidate)
{
    return !mask || !candidate->mask || (mask & candidate->mask);
}

/* ---- Queries -------------------------------------------------------------------------------- */

enum { SWEEP, CLOSEST, RAY };
enum { SEGMENT, SPHERE, BOX };

/* As in queries.cl. */
typedef struct query {
    kn_ray ray;
    float radius;
    uint32_t kind;
} query;

typedef struct visit {
    uint32_t id, triangle, mirrored;
    float now[3][3], before[3][3];
} visit;

static void store(float xyz[3], point p)
{
    xyz[0] = (float)p.x;
    xyz[1] = (float)p.y;
    xyz[2] = (float)p.z;
}

static point random_point(void)
{
    return (point){random_float(), random_float(), random_float()};
}

/* Most aim near a triangle. Some run along an axis, which is awkward for boxes. */
static query random_query(const world *all, uint32_t kind)
{
    point target = {0};
    if (all->count) {
        const point *corners = all->faces[random_word() % all->count].now;
        target = along(along(corners[0], minus(corners[1], corners[0]), random_float()),
                       minus(corners[2], corners[0]), random_float());
    }
    point away = along((point){0}, random_point(), all->scale);
    if (random_word() % 8 == 0) away.x = away.z = 0;
    query made = {.radius = kind == RAY ? 0 : (float)all->scale * 0.2f * fabsf(random_float()),
                  .kind = kind};
    store(made.ray.origin, minus(target, away));
    store(made.ray.direction, away);
    made.ray.reach = random_word() % 2 ? INFINITY : 1.01f + random_float();
    if (kind == CLOSEST) made.ray.reach *= (float)all->scale / 2;
    made.ray.mask = random_word() % 4;
    return made;
}

/* Floats keep about this much of the largest number that a query meets. */
static double tolerance_of(const query *asked, const face *met, double scale)
{
    double size = scale + norm(point_of(asked->ray.origin));
    for (size_t i = 0; met && i < 3; i++) size += norm(met->now[i]) + norm(met->before[i]);
    return 1e-6 * size;
}

/* That what it reports is so. */
static void check_hit(const world *all, const query *asked, const kn_tree_hit *hit)
{
    const face *met = find_face(all, hit->id, hit->triangle);
    if (!met) test_die("triangle %u of placement %u should be skipped", hit->triangle, hit->id);
    assert_true(admits(asked->ray.mask, met));
    assert_true(hit->distance >= 0 && hit->distance <= asked->ray.reach * 1.000001f);
    const double tolerance = tolerance_of(asked, met, all->scale);

    point mixed = {0};
    double perimeter = 0;
    for (size_t i = 0; i < 3; i++) {
        assert_true(hit->weights[i] >= 0);
        mixed = along(mixed, met->now[i], hit->weights[i]);
        perimeter += norm(minus(met->now[i], met->now[(i + 1) % 3]));
    }
    assert_close(hit->weights[0] + hit->weights[1] + hit->weights[2], 1, 1e-6);
    assert_close(norm(minus(mixed, point_of(hit->point))), 0, tolerance);
    const point area = area_vector(met->now), normal = point_of(hit->normal);
    assert_close(norm(normal), 1, 1e-5);
    assert_close(norm(along(normal, area, (met->mirrored ? 1 : -1) / norm(area))), 0,
                 1e-5 + tolerance * perimeter / norm(area));

    const point origin = point_of(asked->ray.origin);
    const point center = along(origin, point_of(asked->ray.direction), hit->distance);
    if (asked->kind == CLOSEST)
        assert_close(norm(minus(origin, mixed)), hit->distance, tolerance);
    else if (hit->distance > 0)
        assert_close(norm(minus(center, mixed)), asked->radius, tolerance);
    else
        assert_true(norm(minus(center, mixed)) <= asked->radius + tolerance);
}

/* That it passed over nothing nearer. */
static void check_first(const world *all, const query *asked, const kn_tree_hit *hit)
{
    const point origin = point_of(asked->ray.origin), step = point_of(asked->ray.direction);
    const double clear = hit->found ? hit->distance : asked->ray.reach;
    const point end = along(origin, step, fmin(clear, 1e3));
    const double least_tolerance = tolerance_of(asked, NULL, all->scale);
    for (const face *f = all->faces; clear > 0 && f < all->faces + all->count; f++) {
        if (!admits(asked->ray.mask, f)) continue;
        double depth = 0;
        if (asked->kind == CLOSEST)
            depth = clear - distance_to_triangle(origin, f->now);
        else if (asked->kind == SWEEP)
            depth = asked->radius - segment_to_triangle(origin, end, f->now, asked->radius);
        else if (ray_through_triangle(origin, step, f->now, least_tolerance) < clear)
            depth = clear < INFINITY ? distance_to_triangle(end, f->now) : INFINITY;
        if (depth > least_tolerance && depth > tolerance_of(asked, f, all->scale))
            test_die("a query of kind %u ends at %g, which is %g past triangle %u of placement %u",
                     asked->kind, clear, depth, f->number, f->id);
    }
}

kn_kernel query_kernel(const char *name)
{
    const kn_kernel kernel = kn_load_kernel(kn, KNEAD_SOURCE_DIR "/tests/tree/queries.cl", name);
    assert_made(kernel);
    return kernel;
}

static void run_queries(kn_kernel ask, const query *queries, size_t count, kn_tree_hit *hits)
{
    const kn_buffer in = buffer_of(queries, count, sizeof *queries);
    const kn_buffer out = buffer_of(NULL, count, sizeof *hits);
    assert_ok(kn_set_buffer(kn, ask, "queries", in));
    assert_ok(kn_set_buffer(kn, ask, "answers", out));
    /* One size of group, since PoCL compiles a kernel again for each. */
    assert_ok(kn_dispatch(kn, ask, &(kn_launch){.size = {count}, .group = {1}}));
    assert_ok(kn_read(kn, out, 0, count * sizeof *hits, hits));
    assert_ok(kn_destroy_buffer(kn, in));
    assert_ok(kn_destroy_buffer(kn, out));
}

kn_tree_hit closest_by(kn_kernel ask, const float at[3])
{
    kn_tree_hit hit;
    run_queries(ask, &(query){{{at[0], at[1], at[2]}, .reach = INFINITY}, .kind = CLOSEST}, 1,
                &hit);
    return hit;
}

kn_tree_hit cast(kn_tree tree, kn_ray ray)
{
    kn_tree_hit hit;
    assert_ok(kn_wait(kn, kn_cast_rays(kn, tree, &ray, 1, &hit), NULL));
    return hit;
}

static void check_queries(kn_tree tree, const world *all, size_t count)
{
    query *queries = zeros(3 * count, sizeof *queries);
    kn_ray *rays = zeros(count, sizeof *rays);
    kn_tree_hit *hits = zeros(3 * count, sizeof *hits);
    for (size_t i = 0; i < 3 * count; i++) queries[i] = random_query(all, (uint32_t)(i / count));
    for (size_t i = 0; i < count; i++) rays[i] = queries[RAY * count + i].ray;

    const kn_kernel ask = query_kernel("ask");
    assert_ok(kn_set_tree(kn, ask, "tree", tree));
    run_queries(ask, queries, RAY * count, hits);
    assert_ok(kn_wait(kn, kn_cast_rays(kn, tree, rays, count, hits + RAY * count), NULL));
    for (size_t i = 0; i < 3 * count; i++) {
        if (hits[i].found)
            check_hit(all, &queries[i], &hits[i]);
        else
            assert_memory_equal(&hits[i], &(kn_tree_hit){0}, sizeof *hits);
        check_first(all, &queries[i], &hits[i]);
    }
    free(queries);
    free(rays);
    free(hits);
}

/* ---- Walks ---------------------------------------------------------------------------------- */

static bool must_visit(const query *asked, const face *candidate)
{
    point low = candidate->now[0], high = low;
    for (size_t i = 1; i < 6; i++) {
        const point p = i < 3 ? candidate->now[i] : candidate->before[i - 3];
        low = (point){fmin(low.x, p.x), fmin(low.y, p.y), fmin(low.z, p.z)};
        high = (point){fmax(high.x, p.x), fmax(high.y, p.y), fmax(high.z, p.z)};
    }
    const point at = point_of(asked->ray.origin), ones = {1, 1, 1};
    const point nearest = {fmin(fmax(at.x, low.x), high.x), fmin(fmax(at.y, low.y), high.y),
                           fmin(fmax(at.z, low.z), high.z)};
    if (asked->kind == SPHERE) return norm(minus(nearest, at)) <= asked->radius;
    return segment_meets_box(at, asked->kind == BOX ? (point){0} : point_of(asked->ray.direction),
                             along(low, ones, -asked->radius), along(high, ones, asked->radius));
}

static void check_visits(const world *all, const query *asked, const visit *visits, size_t count)
{
    bool *seen = zeros(all->count, sizeof *seen);
    for (const visit *v = visits; v < visits + count; v++) {
        const face *met = find_face(all, v->id, v->triangle);
        if (!met) {
            const point corners[] = {point_of(v->now[0]), point_of(v->now[1]), point_of(v->now[2])};
            assert_close(norm(area_vector(corners)), 0, 0);
            continue;
        }
        assert_true(admits(asked->ray.mask, met) && !seen[met - all->faces]);
        assert_int_equal(v->mirrored, met->mirrored);
        seen[met - all->faces] = true;
        const double tolerance = tolerance_of(asked, met, all->scale);
        for (size_t i = 0; i < 3; i++) {
            assert_close(norm(minus(point_of(v->now[i]), met->now[i])), 0, tolerance);
            assert_close(norm(minus(point_of(v->before[i]), met->before[i])), 0, tolerance);
        }
    }
    for (size_t i = 0; i < all->count; i++)
        if (!seen[i] && admits(asked->ray.mask, &all->faces[i]))
            assert_false(must_visit(asked, &all->faces[i]));
    free(seen);
}

static void check_walks(kn_tree tree, const world *all, size_t count)
{
    const size_t room = 2 * all->count + 1000; /* some have no area */
    visit *visits = zeros(room, sizeof *visits);
    const kn_buffer listed = buffer_of(NULL, room, sizeof *visits), total = counting_buffer(1, 0);
    const kn_kernel list = query_kernel("list_near");
    assert_ok(kn_set_tree(kn, list, "tree", tree));
    assert_ok(kn_set_uint(kn, list, "room", (uint32_t)room));
    assert_ok(kn_set_buffer(kn, list, "visits", listed));
    assert_ok(kn_set_buffer(kn, list, "count", total));
    for (uint32_t i = 0; i < count; i++) {
        query asked = random_query(all, SWEEP);
        asked.kind = i % 3;
        if (asked.kind != SEGMENT) asked.radius *= 5;
        assert_ok(kn_set_bytes(kn, list, "q", &asked, sizeof asked));
        assert_ok(kn_run(kn, list, 1));
        const size_t visited = word_at(total, 0);
        assert_true(visited <= room);
        assert_ok(kn_read(kn, listed, 0, visited * sizeof *visits, visits));
        check_visits(all, &asked, visits, visited);
    }
    assert_ok(kn_destroy_buffer(kn, listed));
    free(visits);
}

void check_level(kn_tree tree, const prop *props, size_t prop_count, size_t count, double scale)
{
    const world all = list_faces(props, prop_count, scale);
    check_queries(tree, &all, count);
    check_walks(tree, &all, count / 4 + 3);
    free(all.faces);
}

void check_mesh(const mesh *shape, size_t count, double scale)
{
    const prop whole = {
        shape, {[0] = 1, [5] = 1, [10] = 1}, {[0] = 1, [5] = 1, [10] = 1}, .mesh_moved = true};
    check_level(shape->tree, &whole, 1, count, scale);
}

void check_watertight(kn_tree tree, const prop *closed, const float inside[3])
{
    enum { AIMS = 4 }; /* along each edge, from its first corner */
    const world all = list_faces(closed, 1, 1);
    const size_t count = all.count * 3 * AIMS;
    const point origin = transformed(closed->now, inside);
    kn_ray *rays = zeros(count, sizeof *rays);
    kn_tree_hit *hits = zeros(count, sizeof *hits);
    for (size_t i = 0; i < count; i++) {
        const point *corners = all.faces[i / AIMS / 3].now;
        const point start = corners[i / AIMS % 3], edge = minus(corners[(i / AIMS + 1) % 3], start);
        store(rays[i].origin, origin);
        store(rays[i].direction, minus(along(start, edge, i % AIMS ? fabsf(random_float()) : 0),
                                       point_of(rays[i].origin)));
    }
    assert_ok(kn_wait(kn, kn_cast_rays(kn, tree, rays, count, hits), NULL));
    for (size_t i = 0; i < count; i++) {
        assert_true(hits[i].found);
        assert_close(hits[i].distance, 1, 1e-3);
    }
    free(rays);
    free(hits);
    free(all.faces);
}
