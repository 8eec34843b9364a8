// @object ground mesh grid:64
// @object rain points 1000
// @input heights heights.png

// @once @over ground
kernel void lift(global float *ground_position, global const float *ground_uv,
                 read_only image2d_t heights)
{
    const sampler_t smooth =
        CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    size_t i = get_global_id(0);
    ground_position[3 * i + 1] = read_imagef(heights, smooth, vload2(i, ground_uv)).x;
}

// @over rain
kernel void fall(global float4 *rain_position, float dt)
{
    rain_position[get_global_id(0)].y -= dt;
}
