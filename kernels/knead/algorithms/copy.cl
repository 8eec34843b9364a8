#include <knead/algorithms/common.cl>

/* One work item an element. */
kernel void copy_view(global const uint *from, ulong2 from_at, global uint *to, ulong2 to_at,
                      uint words, uint count, global const uint *limit, ulong2 limit_at)
{
    const uint i = get_global_id(0);
    if (i >= LIVE(count, limit)) return;
    for (uint word = 0; word < words; word++) (&AT(to, i))[word] = (&AT(from, i))[word];
}
