/* For a kernel that kn_draw_splats runs, so that it can draw what it moves in the same pass:
 *
 *     kernel void fall(global float4 *position, KN_SPLAT_ARGUMENTS)
 *     {
 *         const size_t i = get_global_id(0);
 *         position[i].y -= 0.01f;
 *         KN_SPLAT(position[i].xyz, (float3)(0.2f, 0.1f, 0.05f), i);
 *     }
 *
 * Light is linear, and 1 is white. A pixel holds up to 2048 of it in steps of 1/1024, as three
 * 21-bit sums in one word, so a point costs one atomic add and their order does not matter. A sum
 * that passes 2048 wraps and carries into the next channel: dim dense points, and raise exposure.
 *
 * Since 0.2.0, `#define KN_SPLAT_SATURATE` before the include makes KN_SPLAT's sums stop at 2048
 * instead. Each point then waits for its add, to see whether it overflowed, which is slower.
 */
#ifndef KNEAD_SPLAT_CL
#define KNEAD_SPLAT_CL

#define KN_SPLAT_STEPS 1024.0f

typedef struct kn_splat_view {
    float4 columns[4]; /* from a point to its pixel and depth, times its distance w */
    int2 size;         /* in pixels */
    float scale;       /* the pixels that a length of 1 covers at a distance of 1 */
    float brightness;
    uint hides; /* whether there are meshes */
} kn_splat_view;

/* The engine sets these. */
#ifdef KN_SPLAT_SATURATE
#define KN_SPLAT_ARGUMENTS                                                                         \
    global ulong *kn_canvas, global const float *kn_depth, kn_splat_view kn_view,                  \
        global uint *kn_overflows
#else
#define KN_SPLAT_ARGUMENTS                                                                         \
    global ulong *kn_canvas, global const float *kn_depth, kn_splat_view kn_view
#endif

typedef struct kn_spot {
    int2 pixel;   /* from the bottom left */
    float scale;  /* the pixels that a length of 1 covers there */
    bool visible; /* in the frame, and behind no mesh */
} kn_spot;

static inline kn_spot kn_find_spot(const kn_splat_view *view, global const float *depth, float3 p)
{
    const float4 clip =
        view->columns[0] * p.x + view->columns[1] * p.y + view->columns[2] * p.z + view->columns[3];
    const float nearness = native_recip(clip.w);
    const float x = clip.x * nearness, y = clip.y * nearness, z = clip.z * nearness;
    /* A NaN fails each of these. */
    const bool framed = clip.w > 0 && x >= 0 && y >= 0 && z >= 0 && x < (float)view->size.x &&
                        y < (float)view->size.y && z <= 1;
    kn_spot spot = {(int2)((int)x, (int)y), view->scale * nearness, framed};
    if (framed && view->hides) spot.visible = z < depth[spot.pixel.y * view->size.x + spot.pixel.x];
    return spot;
}

/* `pixel` must be in the frame. Light is rounded up or down by chance, which `item` decides, so
 * that points far fainter than a step still add up to the right amount. `overflows` is
 * kn_overflows, or 0 to let the sums wrap. Since 0.2.0. */
static inline void kn_add_saturating_light(global ulong *canvas, global uint *overflows,
                                           const kn_splat_view *view, int2 pixel, float3 light,
                                           uint item)
{
    const float chance = (float)(item * 0x9e3779b9u >> 8) * 0x1p-24f;
    const float3 exact = light * (view->brightness * KN_SPLAT_STEPS) + chance;
    const ulong steps = (ulong)(uint)min(exact.x > 0 ? exact.x : 0, 0x1p20f) |
                        (ulong)(uint)min(exact.y > 0 ? exact.y : 0, 0x1p20f) << 21 |
                        (ulong)(uint)min(exact.z > 0 ? exact.z : 0, 0x1p20f) << 42;
    if (!steps) return;
    const int index = pixel.y * view->size.x + pixel.x;
    global ulong *sum = canvas + index;
#if defined(cl_khr_int64_base_atomics) && !defined(KN_SPLAT_32_BIT)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
    const ulong old = atom_add(sum, steps);
#else
    const uint low = (uint)steps, old_low = atomic_add((global uint *)sum, low);
    const uint high = (uint)(steps >> 32) + (old_low > ~low);
    const ulong old = upsample(atomic_add((global uint *)sum + 1, high), old_low);
#endif
    /* The engine uses the counts of carries to take them back, and to clamp what overflowed. */
    const ulong carries = old ^ steps ^ (old + steps);
    if (!overflows || !(carries & (1ul << 21 | 1ul << 42 | 1ul << 63))) return;
    overflows[0] = 1;
    for (int channel = 0; channel < 3; channel++)
        if (carries >> 21 * (channel + 1) & 1) atomic_inc(overflows + 1 + 3 * index + channel);
}

static inline void kn_add_light(global ulong *canvas, const kn_splat_view *view, int2 pixel,
                                float3 light, uint item)
{
    kn_add_saturating_light(canvas, 0, view, pixel, light, item);
}

static inline void kn_splat(global ulong *canvas, global const float *depth,
                            const kn_splat_view *view, float3 position, float3 light, uint item)
{
    const kn_spot spot = kn_find_spot(view, depth, position);
    if (spot.visible) kn_add_light(canvas, view, spot.pixel, light, item);
}

#ifndef KN_SPLAT_SATURATE
#define KN_SPLAT(position, light, item)                                                            \
    kn_splat(kn_canvas, kn_depth, &kn_view, position, light, (uint)(item))
#else
static inline void kn_saturating_splat(KN_SPLAT_ARGUMENTS, float3 position, float3 light, uint item)
{
    const kn_spot spot = kn_find_spot(&kn_view, kn_depth, position);
    if (spot.visible)
        kn_add_saturating_light(kn_canvas, kn_overflows, &kn_view, spot.pixel, light, item);
}

#define KN_SPLAT(position, light, item)                                                            \
    kn_saturating_splat(kn_canvas, kn_depth, kn_view, kn_overflows, position, light, (uint)(item))
#endif

#endif
