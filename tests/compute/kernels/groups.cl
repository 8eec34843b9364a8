size_t hidden_size(void)
{
    return get_global_size(0);
}

kernel void global_size(global uint *x)
{
    x[get_global_id(0)] += hidden_size();
}

kernel void shape(global uint *x)
{
    for (uint d = 0; d < 3; d++)
        if (get_global_id(d) != get_global_offset(d)) return;
    x[9] = get_work_dim();
    for (uint d = 0; d < 3; d++) {
        x[d] = get_global_size(d);
        x[3 + d] = get_global_offset(d);
        x[6 + d] = get_local_size(d);
    }
}

kernel __attribute__((reqd_work_group_size(64, 1, 1))) void whole_groups(global uint *x)
{
    x[get_global_id(0)] = get_local_size(0);
}

kernel void reverse(global uint *x, local uint *scratch)
{
    scratch[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = scratch[get_local_size(0) - 1 - get_local_id(0)];
}
