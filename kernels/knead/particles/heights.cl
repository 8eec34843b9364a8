/* A height field, in its own space. Between its samples it is bilinear.
 *
 * A ball is taken as a point on raised ground. Keeping its distance from the cell under it instead
 * would put a step at each crease, which it would fall off for ever. */
#include <knead/particles/flight.cl>

static float2 count_cells(const step_args *step)
{
    return (float2)(step->height_columns - 1, step->height_rows - 1);
}

/* A tiny field's place can be NaN, which fmin and fmax keep from becoming an index. */
static float2 cell_of(const step_args *step, float2 place)
{
    return floor(fmax(fmin(place, count_cells(step) - 1), 0.0f));
}

static float load_height(const step_args *step, global const float *heights, uint2 at)
{
    return heights[step->height_offset +
                   ((size_t)at.y * step->height_columns + at.x) * step->height_stride];
}

/* How high above a sample a ball of radius 1 rests. The gentler slope on each axis counts, so that
 * a cliff does not raise the level ground beside it. */
static float find_raise(const step_args *step, global const float *heights, uint2 at,
                        float2 density)
{
    const uint2 last = (uint2)(step->height_columns - 1, step->height_rows - 1);
    const uint2 low = select(at - 1, at + 1, at == 0), high = select(at + 1, at - 1, at == last);
    const float4 rises = fabs((float4)(load_height(step, heights, (uint2)(low.x, at.y)),
                                       load_height(step, heights, (uint2)(at.x, low.y)),
                                       load_height(step, heights, (uint2)(high.x, at.y)),
                                       load_height(step, heights, (uint2)(at.x, high.y))) -
                              load_height(step, heights, at));
    const float2 slope = fmin(rises.xy, rises.zw) * density;
    return sqrt(1 + dot(slope, slope));
}

/* The cell's raised heights: the two at the lesser z, then the two at the greater. */
static float4 load_cell(const step_args *step, global const float *heights, float2 cell,
                        float2 density, float radius)
{
    const uint2 at = convert_uint2(cell);
    float4 corners =
        (float4)(load_height(step, heights, at), load_height(step, heights, at + (uint2)(1, 0)),
                 load_height(step, heights, at + (uint2)(0, 1)),
                 load_height(step, heights, at + 1));
    /* The lanes rotate, so that the code is there once. */
#pragma unroll 1
    for (uint i = 0; radius > 0 && i < 4; i++)
        corners = (float4)(corners.yzw,
                           corners.x + radius * find_raise(step, heights,
                                                           at + (uint2)(i % 2, i / 2), density));
    return corners;
}

/* The height at a place in a cell, then its slopes. */
static float3 sample_cell(float4 corners, float2 f)
{
    const float2 sides = corners.xy + (corners.zw - corners.xy) * f.y;
    return (float3)(mix(sides.x, sides.y, f.x), sides.y - sides.x,
                    mix(corners.z - corners.x, corners.w - corners.y, f.x));
}

static float4 tangent_plane(float3 sample, float2 density, float y)
{
    const float2 slope = density * sample.yz;
    const float3 normal = direction_and_length((float3)(-slope.x, 1, -slope.y)).xyz;
    return (float4)(normal, (y - sample.x) * normal.y);
}

/* The normal above or below p, then the distance to the raised ground's tangent plane there. */
static float4 height_surface(const step_args *step, global const float *heights, float3 p,
                             float2 half_size, float radius)
{
    if (!(fabs(p.x) <= half_size.x && fabs(p.z) <= half_size.y)) return (float4)(0, 1, 0, FLT_MAX);
    const float2 density = count_cells(step) / (2 * half_size),
                 place = (p.xz + half_size) * density;
    const float2 cell = cell_of(step, place);
    return tangent_plane(sample_cell(load_cell(step, heights, cell, density, radius), place - cell),
                         density, p.y);
}

/* Where gap + rate * t + curve * t^2 first falls through 0, or infinity. */
static float first_fall(float gap, float rate, float curve)
{
    const float square = rate * rate - 4 * curve * max(gap, 0.0f);
    if (!(square >= 0) || (rate >= 0 && curve >= 0)) return INFINITY;
    return rate < 0 ? 2 * max(gap, 0.0f) / (sqrt(square) - rate)
                    : (rate + sqrt(square)) / (-2 * curve);
}

/* Walks the cells under a way, after Amanatides and Woo, to where it first sinks below the
 * raised ground, or below where it started if that is lower. Returns the normal there and the
 * distance of the way's end from that tangent plane. If there is no such place, it is the end. */
static float4 sweep_heights(const step_args *step, global const float *heights, float3 from,
                            float3 to, float2 half_size, float radius)
{
    const float2 cells = count_cells(step), density = cells / (2 * half_size);
    const float2 start = (from.xz + half_size) * density, way = (to.xz - from.xz) * density;
    const float2 pace = 1 / copysign(fmax(fabs(way), 1e-30f), way);
    const float2 near = -start * pace, far = (cells - start) * pace;
    float t = fmax(fmax(fmin(near.x, far.x), fmin(near.y, far.y)), 0.0f);
    const float last = fmin(fmin(fmax(near.x, far.x), fmax(near.y, far.y)), 1.0f);

    float2 cell = cell_of(step, start + way * t);
    float level = NAN;
    while (t <= last && all(cell >= 0 && cell < cells)) {
        const float4 corners = load_cell(step, heights, cell, density, radius);
        const float2 f = start + way * t - cell;
        const float3 sample = sample_cell(corners, f);
        const float rise = to.y - from.y, above = from.y + rise * t - sample.x;
        const float2 exits = (cell + select((float2)(0), (float2)(1), pace > 0) - start) * pace;
        const float exit = fmin(exits.x, exits.y);
        level = isnan(level) ? fmin(above, 0.0f) : level;
        const float twist = corners.x - corners.y - corners.z + corners.w;
        const float until =
            first_fall(above - level, rise - dot(sample.yz, way), -twist * way.x * way.y);
        if (t + until <= fmin(exit, last)) {
            const float4 plane = tangent_plane(sample_cell(corners, f + way * until), density,
                                               from.y + rise * (t + until));
            return (float4)(plane.xyz, plane.w + dot3(to - from, plane.xyz) * (1 - t - until));
        }
        cell += exits.x < exits.y ? (float2)(sign(pace.x), 0) : (float2)(0, sign(pace.y));
        t = exit > t ? exit : t;
        if (!(exit < last)) t = INFINITY;
    }
    return height_surface(step, heights, to, half_size, radius);
}
