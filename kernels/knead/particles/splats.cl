/* What kn_draw_splats runs for a source that is no kernel. Both give a point light in proportion to
 * its area on the screen, as the shaders do. */
#include <knead/deform/view.cl>
#include <knead/particles/instance.cl>
#define KN_SPLAT_SATURATE
#include <knead/splat.cl>

/* The shaders' power of 2.2, to within 1% of white, at a fraction of its cost on a CPU. */
static float3 to_linear(float3 c)
{
    return c * c * (0.75f + 0.25f * c);
}

kernel void splat_points(global const float *positions, ulong2 positions_at,
                         global const float *colors, ulong2 colors_at, float diameter,
                         KN_SPLAT_ARGUMENTS)
{
    const size_t i = get_global_id(0);
    const kn_spot spot = kn_find_spot(&kn_view, kn_depth, load_xyz(positions, positions_at, i));
    if (!spot.visible) return;
    const float3 color = colors_at.y ? load_xyz(colors, colors_at, i) : (float3)(1);
    const float pixels = min(diameter * spot.scale, 24.0f);
    kn_add_saturating_light(kn_canvas, kn_overflows, &kn_view, spot.pixel,
                            to_linear(max(color, 0.0f)) * (1.1f * pixels * pixels), (uint)i);
}

kernel void splat_particles(global const particle_instance *instances, KN_SPLAT_ARGUMENTS)
{
    global const particle_instance *it = instances + get_global_id(0);
    if (it->place.w == 0) return;
    const kn_spot spot = kn_find_spot(&kn_view, kn_depth, it->place.xyz);
    if (!spot.visible) return;
    /* sprite.frag's glow fills this much of its square. */
    const float pixels = it->place.w * spot.scale, fill = M_PI_F / 16;
    kn_add_saturating_light(kn_canvas, kn_overflows, &kn_view, spot.pixel,
                            it->color.xyz * (fill * pixels * pixels), it->id);
}

/* Follows a kernel whose light saturates. The first of `overflows` says whether any pixel has a
 * count, and the host clears it; this clears the counts. */
kernel void clamp_light(global ulong *canvas, global uint *overflows)
{
    if (!overflows[0]) return;
    const size_t i = get_global_id(0);
    const uint3 carries = vload3(i, overflows + 1);
    if (!(carries.x | carries.y | carries.z)) return;
    vstore3((uint3)(0), i, overflows + 1);
    const long most = (1 << 21) - 1, word = (long)canvas[i];
    const long3 out = convert_long3(carries), in = (long3)(0, out.xy);
    const long3 sums = min(((long3)(word, word >> 21, word >> 42) & most) + (out << 21) - in, most);
    canvas[i] = (ulong)(sums.x | sums.y << 21 | sums.z << 42);
}
