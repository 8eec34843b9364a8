kernel void mark(global uint *x)
{
    atomic_inc(x + get_global_id(0));
}

kernel void mark_3d(global uint *x, uint width, uint height)
{
    atomic_inc(x + (get_global_id(2) * height + get_global_id(1)) * width + get_global_id(0));
}
