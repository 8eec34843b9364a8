/* Marching cubes on one bit a sample. A word holds the signs of 32 samples along x, so a few bit
 * operations find the crossed edges and the cut cells of all 32, and most words need no more.
 *
 * A vertex lies on an edge that starts at a sample. A word's vertices are those on its x edges,
 * then y, then z. `starts` has each word's first vertex, then each word's first triangle, then the
 * end: one scan makes them all. `table` is as cube_table.h describes. `shape` is the samples along
 * each axis, and then the words in a row. */
#include <knead/algorithms/common.cl>

#define ROW 16

static inline uint3 first_sample(uint4 shape, uint word)
{
    const uint row = word / shape.w;
    return (uint3)(word % shape.w * 32, row % shape.y, row / shape.y);
}

static inline uint sample_index(uint4 shape, uint3 at)
{
    return (at.z * shape.y + at.y) * shape.x + at.x;
}

static inline uint lowest_bits(uint count)
{
    return count >= 32 ? ~0u : (1u << count) - 1;
}

static inline uint lowest_set(uint bits)
{
    return popcount((bits & -bits) - 1);
}

kernel void find_signs(global const float *field, ulong2 field_at, uint4 shape, global uint *signs)
{
    const uint word = get_global_id(0);
    const uint3 at = first_sample(shape, word);
    const uint count = min(shape.x - at.x, 32u), stride = field_at.y;
    global const float *samples = &AT(field, sample_index(shape, at));
    uint bits = 0;
    if (count == 32 && stride == 1) {
#pragma unroll
        for (uint i = 0; i < 8; i++) {
            const uint4 set = as_uint4(vload4(i, samples) < 0) & (uint4)(1, 2, 4, 8);
            bits |= (set.x | set.y | set.z | set.w) << 4 * i;
        }
    } else {
        for (uint i = 0; i < count; i++) bits |= (uint)(samples[(ulong)i * stride] < 0) << i;
    }
    signs[word] = bits;
}

/* The signs in a word's row and in the next rows along y, z and both, and the same one step along
 * x. */
typedef struct word_signs {
    uint4 near, far;
    uint3 edges; /* those that are crossed, along each axis */
    uint cells;  /* those that are cut */
} word_signs;

static inline word_signs read_signs(global const uint *signs, uint4 shape, uint word)
{
    const uint3 at = first_sample(shape, word);
    /* Past the border a row stands for its own neighbour, so no edge there is crossed. */
    const uint y = at.y + 1 < shape.y ? shape.w : 0, z = at.z + 1 < shape.z ? shape.w * shape.y : 0;
    global const uint *own = signs + word;
    word_signs s;
    s.near = (uint4)(own[0], own[y], own[z], own[y + z]);
    s.far = s.near >> 1;
    if (at.x + 32 < shape.x) s.far |= (uint4)(own[1], own[y + 1], own[z + 1], own[y + z + 1]) << 31;
    const uint with_next = lowest_bits(shape.x - 1 - at.x);
    s.edges = (uint3)((s.near.x ^ s.far.x) & with_next, s.near.x ^ s.near.y, s.near.x ^ s.near.z);
    const uint4 differ = (s.near ^ s.near.x) | (s.far ^ s.near.x);
    s.cells = y && z ? (differ.x | differ.y | differ.z | differ.w) & with_next : 0;
    return s;
}

static inline uint case_of(const word_signs *s, uint bit)
{
    const uint4 pairs = ((s->near >> bit & 1) | (s->far >> bit & 1) << 1) << (uint4)(0, 2, 4, 6);
    return pairs.x | pairs.y | pairs.z | pairs.w;
}

kernel void count_words(global const uint *signs, uint4 shape, uint words,
                        global const uchar *table, global uint4 *edges, global uint *starts)
{
    const uint word = get_global_id(0);
    const word_signs s = read_signs(signs, shape, word);
    const uint3 crossed = popcount(s.edges);
    uint triangles = 0;
    for (uint cells = s.cells; cells; cells &= cells - 1)
        triangles += table[case_of(&s, lowest_set(cells)) * ROW + ROW - 1];
    if (any(s.edges != 0)) edges[word] = (uint4)(s.edges, 0);
    starts[word] = crossed.x + crossed.y + crossed.z;
    starts[words + word] = triangles;
}

/* Leaves in each vertex and triangle a note of where it belongs, so that the next two kernels can
 * give every work item the same amount to do. */
kernel void list_words(global const uint *signs, uint4 shape, uint words, global const uchar *table,
                       global const uint *starts, uint2 room, global uint *positions,
                       ulong2 positions_at, global uint *indices, ulong2 indices_at,
                       global uint *counts, ulong2 counts_at)
{
    const uint word = get_global_id(0), vertices = starts[words];
    const uint2 needed = (uint2)(3 * (starts[2 * words] - vertices), vertices);
    const bool fits = all(needed <= room);
    if (word == 0) vstore4((uint4)(fits ? needed : (uint2)(0), needed), 0, &AT(counts, 0));
    if (!fits) return;

    const word_signs s = read_signs(signs, shape, word);
    const uint first = sample_index(shape, first_sample(shape, word));
    uint vertex = starts[word], index = 3 * (starts[words + word] - vertices);
#pragma unroll
    for (uint axis = 0; axis < 3; axis++)
        for (uint bits = axis == 0   ? s.edges.x
                         : axis == 1 ? s.edges.y
                                     : s.edges.z;
             bits; bits &= bits - 1)
            AT(positions, vertex++) = (first + lowest_set(bits)) << 2 | axis;
    for (uint cells = s.cells; cells; cells &= cells - 1) {
        const uint bit = lowest_set(cells), row = case_of(&s, bit) * ROW;
        for (uint i = 0; i < table[row + ROW - 1]; i++, index += 3) {
            AT(indices, index) = word;
            AT(indices, index + 1) = (row + 3 * i) << 5 | bit;
        }
    }
}

/* By central differences, in samples; one-sided at the border. */
static inline float3 slope_at(global const float *field, ulong2 field_at, uint4 shape, uint3 at)
{
    const uint3 steps = (uint3)(1, shape.x, shape.x * shape.y);
    const uint3 back = min(at, 1u), on = min(shape.xyz - 1 - at, 1u);
    const uint3 low = sample_index(shape, at) - back * steps;
    const uint3 high = sample_index(shape, at) + on * steps;
    return ((float3)(AT(field, high.x), AT(field, high.y), AT(field, high.z)) -
            (float3)(AT(field, low.x), AT(field, low.y), AT(field, low.z))) /
           convert_float3(back + on);
}

/* The count is on the device, so a fixed number of work items take turns, here and below. */
kernel void place_vertices(global const float *field, ulong2 field_at, uint4 shape, float4 origin,
                           float4 spacing, global const uint *counts, ulong2 counts_at, uint items,
                           global float *positions, ulong2 positions_at, global float *normals,
                           ulong2 normals_at)
{
    const uint count = (&AT(counts, 0))[1];
    for (uint vertex = get_global_id(0); vertex < count; vertex += items) {
        const uint note = as_uint(AT(positions, vertex)), sample = note >> 2,
                   row = sample / shape.x;
        const uint3 from = (uint3)(sample % shape.x, row % shape.y, row / shape.y);
        const uint3 along = (uint3)(1 << (note & 3)) >> (uint3)(0, 1, 2) & 1;
        const float a = AT(field, sample), b = AT(field, sample_index(shape, from + along));
        const float ratio = a / (a - b), t = isnan(ratio) ? 0.5f : ratio;
        const float3 way = convert_float3(along);
        vstore3(origin.xyz + (convert_float3(from) + t * way) * spacing.xyz, 0,
                &AT(positions, vertex));
        if (!PRESENT(normals)) continue;

        float3 normal = mix(slope_at(field, field_at, shape, from),
                            slope_at(field, field_at, shape, from + along), t) /
                        spacing.xyz;
        normal /= fmax(fmax(fabs(normal.x), fabs(normal.y)), fabs(normal.z));
        /* Where the field is rough or not finite, only the edge itself tells which side is out. */
        const float3 out = a < 0 ? way : -way;
        vstore3(dot(normal, out) > 0 ? normal * rsqrt(dot(normal, normal)) : out, 0,
                &AT(normals, vertex));
    }
}

static inline uint vertex_on(global const uint4 *edges, global const uint *starts, uint4 shape,
                             uint word, uint bit, uint edge)
{
    bit += edge & 1;
    word += bit / 32 + (edge >> 1 & 1) * shape.w + (edge >> 2 & 1) * shape.w * shape.y;
    const uint axis = edge / 8, before = lowest_bits(bit % 32);
    const uint3 earlier = (uint3)(axis > 0 ? ~0u : before,
                                  axis > 1 ? ~0u
                                  : axis   ? before
                                           : 0,
                                  axis > 1 ? before : 0);
    const uint3 counted = popcount(edges[word].xyz & earlier);
    return starts[word] + counted.x + counted.y + counted.z;
}

kernel void join_triangles(global const uint4 *edges, global const uint *starts, uint4 shape,
                           global const uchar *table, global const uint *counts, ulong2 counts_at,
                           uint items, global uint *indices, ulong2 indices_at)
{
    const uint count = AT(counts, 0) / 3;
    for (uint triangle = get_global_id(0); triangle < count; triangle += items) {
        const uint word = AT(indices, 3 * triangle), note = AT(indices, 3 * triangle + 1);
#pragma unroll
        for (uint corner = 0; corner < 3; corner++)
            AT(indices, 3 * triangle + corner) =
                vertex_on(edges, starts, shape, word, note & 31, table[(note >> 5) + corner]);
    }
}
