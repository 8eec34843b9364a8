/* Positions are packed: three floats a vertex. */
kernel void scale(global float *position, float factor)
{
    size_t i = get_global_id(0);
    vstore3(vload3(i, position) * factor, i, position);
}
