// Reaction-diffusion on an image; click to seed it.
// It is Gray and Scott's model: y feeds on x, and both spread.
#ifdef KN_CPU
// @image 384x216 rgba8
#else
// @image 960x540
#endif

#define PIXEL (int2)(get_global_id(0), get_global_id(1))

// The edges wrap around.
int cell(int2 pixel, int dx, int dy, int2 size)
{
    int2 p = pixel + (int2)(dx, dy);
    p += select((int2)0, size, p < 0) - select((int2)0, size, p >= size);
    return p.y * size.x + p.x;
}

// Scatters specks of y in rings.
// @once
kernel void sow(global float2 *mixture, int2 resolution)
{
    float2 p = convert_float2(PIXEL - resolution / 2);
    float radius = length(p);
    bool speck = sin(0.13f * radius) > 0.8f && sin(9 * atan2(p.y, p.x) + 0.06f * radius) > 0.2f;
    mixture[cell(PIXEL, 0, 0, resolution)] = speck ? (float2)(0.5f, 0.25f) : (float2)(1, 0);
}

// @repeat 16
kernel void react(global float2 *mixture, global const float2 *previous_mixture, int2 resolution,
                  float4 mouse,
                  float feed, // @param 0.037 [0.01, 0.07]
                  float kill) // @param 0.06 [0.05, 0.068]
{
    int i = cell(PIXEL, 0, 0, resolution);
    float2 m = previous_mixture[i];
    float2 spread = previous_mixture[cell(PIXEL, -1, 0, resolution)] +
                    previous_mixture[cell(PIXEL, 1, 0, resolution)] +
                    previous_mixture[cell(PIXEL, 0, -1, resolution)] +
                    previous_mixture[cell(PIXEL, 0, 1, resolution)] - 4 * m;
    float eaten = m.x * m.y * m.y;
    m += (float2)(0.21f, 0.105f) * spread +
         (float2)(feed * (1 - m.x) - eaten, eaten - (feed + kill) * m.y);

    float2 to_mouse = convert_float2(PIXEL) - mouse.xy * convert_float2(resolution);
    mixture[i] = mouse.z > 0 && dot(to_mouse, to_mouse) < 64 ? (float2)(0.5f, 0.25f) : m;
}

// Lights y as a relief, from the top left.
kernel void paint(write_only image2d_t image, global const float2 *mixture, int2 resolution,
                  float3 ground, // @param 0.03,0.07,0.15 color
                  float3 inner,  // @param 1,0.55,0.3 color
                  float3 outer)  // @param 0.15,0.75,0.75 color
{
    float y = mixture[cell(PIXEL, 0, 0, resolution)].y;
    float slope =
        mixture[cell(PIXEL, 1, -1, resolution)].y - mixture[cell(PIXEL, -1, 1, resolution)].y;
    float radius = length(convert_float2(PIXEL - resolution / 2)) / resolution.y;
    float3 coral = mix(inner, outer, smoothstep(0.15f, 0.75f, radius));
    float3 shade = mix(ground, coral, smoothstep(0.1f, 0.32f, y)) * (1 + 1.8f * slope);
    write_imagef(image, PIXEL, (float4)(shade, 1));
}
