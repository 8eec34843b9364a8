/* Geometry in double precision, by other methods than the kernels'. */
#ifndef KNEAD_TEST_TREE_REFERENCE_H
#define KNEAD_TEST_TREE_REFERENCE_H

#include <stdbool.h>

typedef struct point {
    double x, y, z;
} point;

point point_of(const float xyz[3]);
point along(point start, point step, double times);
point minus(point a, point b);
double dot(point a, point b);
point cross(point a, point b);
double norm(point a);

point area_vector(const point corners[3]);
double distance_to_triangle(point p, const point corners[3]);

/* The least distance from a segment, or a lower bound on it that is above `enough`. */
double segment_to_triangle(point from, point to, const point corners[3], double enough);

/* How far along a ray it passes through the triangle, or INFINITY. One that is within `margin` of
 * an edge, or starts within it of the plane, does not count. */
double ray_through_triangle(point origin, point direction, const point corners[3], double margin);

bool segment_meets_box(point from, point step, point low, point high);

#endif
