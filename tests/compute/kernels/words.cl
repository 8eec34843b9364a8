kernel void add(global uint *x, uint amount)
{
    x[get_global_id(0)] += amount;
}

kernel void count_up(global uint *x, uint first)
{
    x[get_global_id(0)] = first + get_global_id(0);
}

kernel void copy(global uint *to, global const uint *from)
{
    to[get_global_id(0)] = from[get_global_id(0)];
}

kernel void scale(global float *position, float factor)
{
    size_t i = get_global_id(0);
    vstore3(vload3(i, position) * factor, i, position);
}

kernel void churn(global uint *x, uint rounds)
{
    uint value = x[get_global_id(0)];
    for (uint i = 0; i < rounds; i++) value = (value ^ (value >> 15)) * 2246822519u + i;
    x[get_global_id(0)] = value;
}
