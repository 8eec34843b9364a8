// @object blob surface 64

// @over blob
kernel void ball(global float *blob_field)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    blob_field[(z * 64 + y) * 64 + x] = length((float3)(x, y, z) * (2.0f / 63) - 1) - 0.5f;
}
