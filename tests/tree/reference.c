#include "reference.h"

#include <math.h>

point point_of(const float xyz[3])
{
    return (point){xyz[0], xyz[1], xyz[2]};
}

point along(point start, point step, double times)
{
    return (point){start.x + step.x * times, start.y + step.y * times, start.z + step.z * times};
}

point minus(point a, point b)
{
    return along(a, b, -1);
}

double dot(point a, point b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

point cross(point a, point b)
{
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

double norm(point a)
{
    return sqrt(dot(a, a));
}

point area_vector(const point corners[3])
{
    return cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]));
}

double distance_to_triangle(point p, const point corners[3])
{
    const point normal = area_vector(corners);
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        const point edge = minus(corners[(i + 1) % 3], corners[i]), away = minus(p, corners[i]);
        if (dot(cross(edge, away), normal) >= 0) continue;
        const double part = dot(away, edge) / dot(edge, edge);
        const double distance = norm(along(away, edge, part < 0 ? 0 : part > 1 ? -1 : -part));
        if (distance < least) least = distance;
    }
    return least < INFINITY ? least : fabs(dot(minus(p, corners[0]), normal)) / norm(normal);
}

double segment_to_triangle(point from, point to, const point corners[3], double enough)
{
    const point step = minus(to, from), away = minus(corners[0], from);
    const double part = fmin(fmax(dot(away, step) / dot(step, step), 0), 1);
    const double bound = norm(along(away, step, -part)) - norm(minus(corners[1], corners[0])) -
                         norm(minus(corners[2], corners[0]));
    if (bound > enough) return bound;
    /* The distance to a convex set is convex along a line. */
    double low = 0, high = 1;
    for (int round = 0; round < 32; round++) {
        const double middle = (low + high) / 2, nudge = (high - low) / 64;
        const double a = distance_to_triangle(along(from, step, middle - nudge), corners);
        const double b = distance_to_triangle(along(from, step, middle + nudge), corners);
        if (a - (high - low) * norm(step) > enough) return a - (high - low) * norm(step);
        if (a < b)
            high = middle + nudge;
        else
            low = middle - nudge;
    }
    return distance_to_triangle(along(from, step, low), corners);
}

double ray_through_triangle(point origin, point direction, const point corners[3], double margin)
{
    const point normal = area_vector(corners);
    const double height = dot(minus(corners[0], origin), normal);
    const double distance = height / dot(direction, normal);
    if (!(distance > 0 && distance < INFINITY)) return INFINITY;
    for (int i = 0; i < 3; i++) {
        const point edge = minus(corners[(i + 1) % 3], corners[i]), side = cross(direction, edge);
        const double inside = dot(side, minus(origin, corners[i])) * dot(direction, normal);
        if (inside <= 0 || inside <= margin * norm(side) * fabs(dot(direction, normal)))
            return INFINITY;
    }
    return fabs(height) > margin * norm(normal) ? distance : INFINITY;
}

static void clip(double from, double step, double low, double high, double range[2])
{
    if (step == 0) {
        if (from < low || from > high) range[0] = INFINITY;
        return;
    }
    range[0] = fmax(range[0], ((step > 0 ? low : high) - from) / step);
    range[1] = fmin(range[1], ((step > 0 ? high : low) - from) / step);
}

bool segment_meets_box(point from, point step, point low, point high)
{
    double range[] = {0, 1};
    clip(from.x, step.x, low.x, high.x, range);
    clip(from.y, step.y, low.y, high.y, range);
    clip(from.z, step.z, low.z, high.z, range);
    return range[0] <= range[1];
}
