// Rings running over any mesh. Their source circles it, and Knead rebuilds the normals.
// @mesh sphere

kernel void ripple(global float *position, global float *color, global const float *rest_position,
                   global const float *rest_normal, global const float *rest_color,
                   float3 bounds_min, float3 bounds_max, float time,
                   float height,  // @param 0.04 [0, 0.2]
                   float rings,   // @param 4 [1, 12]
                   float speed,   // @param 3 [0, 10]
                   float3 trough, // @param 0.1,0.45,0.8 color
                   float3 crest)  // @param 0.85,1,0.95 color
{
    size_t i = get_global_id(0);
    float3 p = vload3(i, rest_position);
    float3 half_size = (bounds_max - bounds_min) / 2;
    float radius = fmax(half_size.x, fmax(half_size.y, half_size.z));

    float3 orbit = normalize((float3)(sin(0.4f * time), 0.9f, cos(0.4f * time)));
    float3 source = bounds_min + half_size * (1 + orbit);
    float wave = cos(2 * M_PI_F * rings * distance(p, source) / radius - speed * time);

    vstore3(p + vload3(i, rest_normal) * radius * height * wave, i, position);
    vstore3(vload3(i, rest_color) * mix(trough, crest, 0.5f + 0.5f * wave), i, color);
}
