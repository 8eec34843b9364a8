/* Rebuilds normals and tangents, for any number of instances of `count` vertices. */
#include <knead/deform/fans.cl>

kernel void rebuild_normals(global const uint2 *spans, global const uint2 *fans, uint count,
                            global const float *positions, ulong2 positions_at,
                            global float *normals, ulong2 normals_at)
{
    const uint id = get_global_id(0), vertex = id % count;
    const fan around = {fans, spans[vertex], positions, positions_at, id - vertex, vertex};
    store_xyz(fan_normal(around), normals, normals_at, id);
}

kernel void rebuild_tangents(global const uint2 *spans, global const uint2 *fans, uint count,
                             global const float *positions, ulong2 positions_at,
                             global const float *normals, ulong2 normals_at,
                             global const float *uvs, ulong2 uvs_at, global float *tangents,
                             ulong2 tangents_at)
{
    const uint id = get_global_id(0), vertex = id % count;
    const fan around = {fans, spans[vertex], positions, positions_at, id - vertex, vertex};
    vstore4(fan_tangent(around, load_xyz(normals, normals_at, id), uvs, uvs_at), 0,
            tangents + word_of(tangents_at, id));
}
