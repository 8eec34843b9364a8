// A Knead scene. Open it with `knead run`, then edit it and save: the window follows.
//
// The next line says what to work on. It could also be a model's file, grid:256 or cube.
// @mesh sphere

// Each kernel runs once a frame for each vertex. These argument names bind themselves, and a
// value with a param comment gets a slider.
kernel void shape(global float *position, global float *color, global const float *rest_position,
                  global const float *rest_normal, float time,
                  float height, // @param 0.12 [0, 0.4]
                  float lobes,  // @param 5 [1, 12]
                  float3 tint)  // @param 1,0.45,0.2 color
{
    size_t i = get_global_id(0);
    float3 p = vload3(i, rest_position);

    float3 waves = sin(lobes * p + time);
    float bump = waves.x * waves.y * waves.z;

    vstore3(p + vload3(i, rest_normal) * height * bump, i, position);
    vstore3(mix((float3)(0.95f, 0.88f, 0.76f), tint, smoothstep(-0.3f, 0.6f, bump)), i, color);
}
