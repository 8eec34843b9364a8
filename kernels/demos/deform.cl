// The first deformer in the stack. Edit it, and the others still apply on top.
kernel void inflate(global float *position, global const float *rest_normal, float size,
                    float puff) // @param 0 [-0.05, 0.15]
{
    size_t i = get_global_id(0);
    vstore3(vload3(i, position) + vload3(i, rest_normal) * puff * size, i, position);
}
