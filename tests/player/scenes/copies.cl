// A square at each of two points, seen from above: one large and red, one small, turned and green.
// @object tile mesh grid:2  @object spots points 2  @instance tile spots
// @camera 0, 89, 6, 0, 0, 0

// @over spots
kernel void place(global float4 *spots_position, global float *spots_size,
                  global float4 *spots_rotation, global float4 *spots_color)
{
    size_t i = get_global_id(0);
    spots_position[i].xyz = (float3)(i ? 1 : -1, 0, 0);
    spots_size[i] = i ? 0.25f : 0.5f;
    spots_rotation[i] = i ? (float4)(0, M_SQRT1_2_F, 0, M_SQRT1_2_F) : (float4)(0, 0, 0, 1);
    spots_color[i].xyz = (float3)(1 - i, i, 0);
}
