// @object levels image 3x2 r16ui  @object light image 3x2 rgba32f
#define AT (int2)(get_global_id(0), get_global_id(1))

// @over levels
kernel void count(write_only image2d_t levels_image)
{
    write_imageui(levels_image, AT, (uint4)(1000 * AT.y + AT.x));
}

// @over light
kernel void shine(global float4 *light_image, float power) // @param 0.25
{
    light_image[3 * AT.y + AT.x] = (float4)(power * AT.x, power * AT.y, 0, 1);
}
