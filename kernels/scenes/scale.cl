// A mesh breathing. Each frame starts from the rest pose, so no error builds up.
// @mesh cube

kernel void scale(global float *position, global const float *rest_position, float3 bounds_min,
                  float3 bounds_max, float time,
                  float depth, // @param 0.2 [0, 0.9]
                  float speed) // @param 2 [0, 10]
{
    size_t i = get_global_id(0);
    float3 centre = (bounds_min + bounds_max) / 2;
    float factor = 1 + depth * sin(speed * time);
    vstore3(centre + (vload3(i, rest_position) - centre) * factor, i, position);
}
