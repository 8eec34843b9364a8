// @points 300

kernel void start(global const float4 *position, global float *key, global uint *amount)
{
    key[get_global_id(0)] = position[get_global_id(0)].x;
    amount[get_global_id(0)] = get_global_id(0);
}

// @sort key order  @scan amount before  @reduce max key greatest  @reduce bounds position box
kernel void show(global float4 *color, global const float *key, global const uint *order,
                 global const uint *before, global const float *greatest, global const float *box)
{
    size_t i = get_global_id(0);
    color[i].xyz = (float3)(key[i], order[i], i == 0 ? *greatest : i == 1 ? box[1] : before[i]);
}
