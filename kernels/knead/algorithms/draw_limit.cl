#include <knead/algorithms/common.cl>

/* One work item an element, and at least one. */
kernel void limit_draw(global const uint *limit, ulong2 limit_at, global uint *command,
                       ulong2 command_at, uint instance_vertices, global uint *elements,
                       ulong2 elements_at, uint count, uint words, uint blank)
{
    const uint i = get_global_id(0), drawn = AT(limit, 0);
    if (i >= drawn && i < count)
        for (uint word = 0; word < words; word++) (&AT(elements, i))[word] = blank;
    if (i > 0 || !PRESENT(command)) return;
    global uint *out = &AT(command, 0);
    out[0] = instance_vertices ? instance_vertices : drawn;
    out[1] = instance_vertices ? drawn : 1;
    out[2] = out[3] = out[4] = 0;
}
