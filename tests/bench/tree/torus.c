#include "torus.h"

#include <support/support.h>
#include <tree/reference.h>

#include <math.h>

/* How many pairs of a query and a triangle each check tries. */
static const size_t brute_force_pairs = (size_t)1 << 26;
static const double tolerance = 2e-6;

double uniform(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return ((double)(state >> 11) + 0.5) * 0x1p-53;
}

static void add_queries(const torus *shape)
{
    for (size_t i = 0; i < shape->query_count; i++) {
        const float *vertex = shape->points[(size_t)(uniform() * (double)shape->point_count)];
        const double z = 2 * uniform() - 1, turn = 2 * M_PI * uniform(), side = sqrt(1 - z * z);
        const double way[] = {side * cos(turn), side * sin(turn), z};
        for (size_t axis = 0; axis < 3; axis++) {
            shape->starts[i][axis] = (float)(vertex[axis] + 0.1 * uniform() - 0.05);
            shape->ways[i][axis] = (float)way[axis];
        }
    }
}

torus make_torus(uint32_t columns, size_t query_count)
{
    const uint32_t rows = 2 * columns, count = rows * columns;
    const torus shape = {calloc(count, sizeof(float[3])),
                         calloc(query_count, sizeof(float[3])),
                         calloc(query_count, sizeof(float[3])),
                         calloc(2 * (size_t)count, sizeof(uint32_t[3])),
                         count,
                         2 * (size_t)count,
                         query_count};
    if (!shape.points || !shape.starts || !shape.ways || !shape.triangles)
        test_die("out of memory");
    for (uint32_t a = 0; a < count; a++) {
        const uint32_t row = a / columns, column = a % columns;
        const double u = 2 * M_PI * row / rows, v = 2 * M_PI * column / columns;
        const double r = 0.3 + 0.03 * sin(12 * u) * sin(8 * v);
        shape.points[a][0] = (float)((0.7 + r * cos(v)) * cos(u));
        shape.points[a][1] = (float)(r * sin(v));
        shape.points[a][2] = (float)((0.7 + r * cos(v)) * sin(u));
        const uint32_t b = (a + columns) % count, c = row * columns + (column + 1) % columns;
        const uint32_t two[] = {a, c, b, b, c, (c + columns) % count};
        memcpy(shape.triangles + 2 * (size_t)a, two, sizeof two);
    }
    add_queries(&shape);
    return shape;
}

void free_torus(const torus *shape)
{
    free(shape->points);
    free(shape->starts);
    free(shape->ways);
    free(shape->triangles);
}

static void load_corners(const torus *shape, size_t triangle, point corners[3])
{
    if (triangle >= shape->triangle_count) test_die("there is no triangle %zu", triangle);
    for (size_t i = 0; i < 3; i++)
        corners[i] = point_of(shape->points[shape->triangles[triangle][i]]);
}

static double longest_edge(const torus *shape)
{
    double longest = 0;
    for (size_t triangle = 0; triangle < shape->triangle_count; triangle++) {
        point corners[3];
        load_corners(shape, triangle, corners);
        for (size_t i = 1; i < 3; i++) longest = fmax(longest, norm(minus(corners[i], corners[0])));
    }
    return longest;
}

/* Whether a triangle's first corner is beyond `limit` from a line, or with no `way` from a point.
 * It spares most triangles the exact test. */
static bool is_far(const torus *shape, size_t triangle, point start, point way, double limit)
{
    const float *p = shape->points[shape->triangles[triangle][0]];
    const double x = p[0] - start.x, y = p[1] - start.y, z = p[2] - start.z;
    const double ahead = x * way.x + y * way.y + z * way.z;
    return x * x + y * y + z * z - ahead * ahead > limit * limit + tolerance;
}

void check_closest(const torus *shape, const int32_t *found, double reach)
{
    const size_t every = shape->query_count * shape->triangle_count / brute_force_pairs + 1;
    const double edge = longest_edge(shape);
    for (size_t i = 0; i < shape->query_count; i++) {
        const point start = point_of(shape->starts[i]);
        point corners[3];
        if (found[i] >= 0) load_corners(shape, (size_t)found[i], corners);
        const double best = found[i] >= 0 ? distance_to_triangle(start, corners) : reach;
        if (best > reach + tolerance) test_die("point %zu: its triangle is out of reach", i);
        for (size_t other = 0; i % every == 0 && other < shape->triangle_count; other++) {
            if (is_far(shape, other, start, (point){0}, best + edge)) continue;
            load_corners(shape, other, corners);
            if (distance_to_triangle(start, corners) < best - tolerance)
                test_die("point %zu: triangle %zu is closer", i, other);
        }
    }
}

void check_rays(const torus *shape, const int32_t *found, double reach)
{
    const size_t every = shape->query_count * shape->triangle_count / brute_force_pairs + 1;
    const double edge = longest_edge(shape);
    for (size_t i = 0; i < shape->query_count; i++) {
        const point start = point_of(shape->starts[i]), way = point_of(shape->ways[i]);
        point corners[3];
        double best = reach;
        if (found[i] >= 0) {
            load_corners(shape, (size_t)found[i], corners);
            const point normal = area_vector(corners);
            best = dot(minus(corners[0], start), normal) / dot(way, normal);
            const double miss = distance_to_triangle(along(start, way, best), corners) +
                                fmax(fmax(-best, best - reach), 0);
            if (miss * fabs(dot(way, normal)) > tolerance * norm(normal))
                test_die("ray %zu misses its triangle", i);
        }
        for (size_t other = 0; i % every == 0 && other < shape->triangle_count; other++) {
            if (is_far(shape, other, start, way, edge)) continue;
            load_corners(shape, other, corners);
            if (ray_through_triangle(start, way, corners, tolerance) < best - 10 * tolerance)
                test_die("ray %zu meets triangle %zu first", i, other);
        }
    }
}
