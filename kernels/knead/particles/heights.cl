/* A height field, in its own space. Between its samples it is bilinear. */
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

/* The cell's heights: the two at the lesser z, then the two at the greater. */
static float4 load_cell(const step_args *step, global const float *heights, float2 cell)
{
    const size_t column = step->height_stride, row = column * step->height_columns;
    global const float *at =
        heights + step->height_offset + (uint)cell.y * row + (uint)cell.x * column;
    return (float4)(at[0], at[column], at[row], at[row + column]);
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

/* The normal above or below p, then the distance to the tangent plane there. */
static float4 height_surface(const step_args *step, global const float *heights, float3 p,
                             float2 half_size)
{
    if (!(fabs(p.x) <= half_size.x && fabs(p.z) <= half_size.y)) return (float4)(0, 1, 0, FLT_MAX);
    const float2 density = count_cells(step) / (2 * half_size),
                 place = (p.xz + half_size) * density;
    const float2 cell = cell_of(step, place);
    return tangent_plane(sample_cell(load_cell(step, heights, cell), place - cell), density, p.y);
}

/* Where gap + rate * t + curve * t^2 first falls through 0, or infinity. */
static float first_fall(float gap, float rate, float curve)
{
    const float square = rate * rate - 4 * curve * max(gap, 0.0f);
    if (!(square >= 0) || (rate >= 0 && curve >= 0)) return INFINITY;
    return rate < 0 ? 2 * max(gap, 0.0f) / (sqrt(square) - rate)
                    : (rate + sqrt(square)) / (-2 * curve);
}

/* Walks the cells under a way, after Amanatides and Woo, to where it first sinks below `radius`
 * above the ground, or below where it started if that is lower. Returns the normal there and the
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
        const float4 corners = load_cell(step, heights, cell);
        const float2 f = start + way * t - cell;
        const float3 sample = sample_cell(corners, f);
        const float rise = to.y - from.y, above = from.y + rise * t - sample.x;
        const float2 exits = (cell + select((float2)(0), (float2)(1), pace > 0) - start) * pace;
        const float exit = fmin(exits.x, exits.y);
        level = isnan(level) ? fmin(above, radius) : level;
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
    return height_surface(step, heights, to, half_size);
}
