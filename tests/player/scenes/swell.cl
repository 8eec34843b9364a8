// A ball in a field that gets more folds each frame, until its first room is far too little.
// @object blob surface 32

// @over blob
kernel void fold(global float *blob_field, uint frame)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    float3 p = (float3)(x, y, z) * (2.0f / 31) - 1;
    float folds = dot(sin(min(frame, 12u) * 2 * p + 0.3f), 1);
    blob_field[(z * 32 + y) * 32 + x] = fmax(length(p) - 0.95f, folds);
}

// @over blob vertices
kernel void paint(global const float *blob_position, global float *blob_color)
{
    vstore3(fabs(vload3(get_global_id(0), blob_position)), get_global_id(0), blob_color);
}
