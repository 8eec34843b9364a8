// A Julia set in a shared texture, steered by the mouse.
#ifdef KN_CPU
// @image 640x360 rgba8
#else
// @image
#endif

kernel void julia(write_only image2d_t image, int2 resolution, float4 mouse, float time,
                  float zoom,     // @param 1 [0.5, 8]
                  float hue,      // @param 0.55 [0, 1]
                  int iterations) // @param 160 [16, 1000]
{
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float span = 2.1f / (zoom * resolution.y); // of one pixel
    float2 z = (convert_float2(pixel) + 0.5f - convert_float2(resolution) / 2) * span;
    float2 c = (float2)(-0.785f, 0.15f) + 0.012f * (float2)(cos(0.4f * time), sin(0.4f * time)) +
               (mouse.xy - 0.5f) * (float2)(1.2f, 1.4f);

    int n = 0;
    for (; n < iterations && dot(z, z) < 256; n++)
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;

    // How far past the limit it landed turns the whole count into a smooth one.
    float escape =
        n == iterations ? 1 : clamp((n + 2 - log2(log2(dot(z, z)))) / iterations, 0.0f, 1.0f);
    float depth = sqrt(escape);
    float3 shade = 0.5f + 0.5f * cospi(2 * (hue - 0.9f * depth + (float3)(0.3f, 0.42f, 0.55f)));
    float light = smoothstep(0, 0.45f, depth) * (1 - smoothstep(0.8f, 1, depth));
    write_imagef(image, pixel, (float4)(shade * light + (float3)(0.02f, 0.02f, 0.05f), 1));
}
