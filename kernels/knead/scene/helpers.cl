/* What the engine itself runs for a scene file. */
#include "knead/random.cl"

/* Places each point in the unit ball or, for `normals`, gives its direction from the centre. */
kernel void seed_points(global float *out, uint lanes, int normals)
{
    const size_t i = get_global_id(0);
    const uint4 bits = kn_random(0x5ce4e, (uint)i, (uint)((ulong)i >> 32));
    vstore3(normals ? kn_on_sphere(bits.xy) : kn_in_ball(bits.xyz), 0, out + i * lanes);
    if (lanes == 4) out[i * 4 + 3] = !normals;
}

#ifdef __IMAGE_SUPPORT__
kernel void show_pixels(write_only image2d_t image, global const float4 *pixels, uint width)
{
    const size_t x = get_global_id(0), y = get_global_id(1);
    write_imagef(image, (int2)(x, y), pixels[y * width + x]);
}
#endif
