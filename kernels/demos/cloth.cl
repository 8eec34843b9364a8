// A tartan, from where each vertex hangs at the start.
kernel void dye(global const float *position, global float *color)
{
    size_t i = get_global_id(0);
    float2 wave = cospi(4 * (vload3(i, position).xy - (float2)(0, 1.3f)));
    float2 broad = smoothstep(0.1f, 0.3f, wave), fine = smoothstep(0.88f, 0.96f, -wave);
    float3 ground =
        mix((float3)(0.8f, 0.13f, 0.12f), (float3)(0.13f, 0.1f, 0.26f), (broad.x + broad.y) / 2);
    vstore3(mix(ground, (float3)(0.98f, 0.82f, 0.45f), 0.7f * fmax(fine.x, fine.y)), i, color);
}
