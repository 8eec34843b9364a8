// A point for each pixel of a picture of 2 by 2, from the bottom left.
// @object pixels points 4
#ifdef LINEAR
// @input picture srgb
#else
// @input picture
#endif

kernel void look(global float4 *pixels_position, read_only image2d_t picture)
{
    const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    int i = get_global_id(0);
    pixels_position[i] = read_imagef(picture, exact, (int2)(i % 2, i / 2));
}
