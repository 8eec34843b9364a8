#ifndef READ
#define READ read_imagef
#endif

kernel void show_pixels(write_only image2d_t image, global const float4 *pixels)
{
    const size_t x = get_global_id(0), y = get_global_id(1);
    write_imagef(image, (int2)(x, y), pixels[y * get_image_width(image) + x]);
}

kernel void read_pixels(read_only image2d_t image, global float4 *pixels)
{
    const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    const size_t i = get_global_id(0), width = get_image_width(image);
    pixels[i] = convert_float4(READ(image, exact, (int2)(i % width, i / width)));
}
