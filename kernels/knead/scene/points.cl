#include <knead/random.cl>

/* Places each point in the unit ball or, for `normals`, gives its direction from the centre. */
kernel void seed_points(global float *out, uint lanes, uint normals)
{
    const size_t i = get_global_id(0);
    const uint4 bits = kn_random(0x5ce4e, (uint)i, (uint)((ulong)i >> 32));
    vstore3(normals ? kn_on_sphere(bits.xy) : kn_in_ball(bits.xyz), 0, out + i * lanes);
    if (lanes == 4) out[i * 4 + 3] = !normals;
}

kernel void copy_xyz(global const float *from, global float *to, uint lanes)
{
    vstore3(vload3(get_global_id(0), from), 0, to + get_global_id(0) * lanes);
}
