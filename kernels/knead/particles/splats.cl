/* What kn_draw_splats runs for a source that is no kernel. Both give a point light in proportion to
 * its area on the screen, as the shaders do. */
#include <knead/particles/instance.cl>
#include <knead/splat.cl>

/* The shaders' power of 2.2, to within 1% of white, at a fraction of its cost on a CPU. */
static float3 to_linear(float3 c)
{
    return c * c * (0.75f + 0.25f * c);
}

/* A layout is an offset and a stride, in floats. */
static float3 load_xyz(global const float *floats, ulong2 layout, size_t index)
{
    global const float *at = floats + layout.x + index * layout.y;
    return (float3)(at[0], at[1], at[2]);
}

kernel void splat_points(global const float *positions, ulong2 position_layout,
                         global const float *colors, ulong2 color_layout, float diameter,
                         KN_SPLAT_ARGUMENTS)
{
    const size_t i = get_global_id(0);
    const kn_spot spot = kn_find_spot(&kn_view, kn_depth, load_xyz(positions, position_layout, i));
    if (!spot.visible) return;
    const float3 color = color_layout.y ? load_xyz(colors, color_layout, i) : (float3)(1);
    const float pixels = min(diameter * spot.scale, 24.0f);
    kn_add_light(kn_canvas, &kn_view, spot.pixel,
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
    kn_add_light(kn_canvas, &kn_view, spot.pixel, it->color.xyz * (fill * pixels * pixels), it->id);
}
