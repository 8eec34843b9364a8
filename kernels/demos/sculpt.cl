// Lengths are shares of the model's size.

kernel void touch(global const float *clay, global float *pressure, float3 centre, float size,
                  float brush) // @param 0.14 [0.02, 0.5]
{
    size_t i = get_global_id(0);
    pressure[i] = 1 - smoothstep(0, brush * size, distance(vload3(i, clay), centre));
}

// One shift serves the whole brush, so hard edges and seams hold together.
kernel void push(global float *position, global const float *clay, global const float *pressure,
                 float3 shift, float size,
                 float strength) // @param 0.2 [0, 1]
{
    size_t i = get_global_id(0);
    vstore3(vload3(i, clay) + shift * pressure[i] * strength * size, i, position);
}
