/* Follows the births and deaths of points. An element is `units` of type UNIT. */
#ifndef UNIT
#define UNIT uint
#endif

/* The words of the host's point_counts. */
#define LIVING 0
#define EARLIER 3

kernel void flag_living(global uint *counts, global const float *life, global uint *spare)
{
    const uint i = get_global_id(0);
    if (i < counts[LIVING]) spare[i] = life[i] > 0;
    if (i == 0) counts[EARLIER] = counts[LIVING];
}

kernel void gather_living(global const uint *counts, global const uint *survivors,
                          global const UNIT *elements, uint units, global UNIT *spare)
{
    const size_t i = get_global_id(0);
    if (i >= counts[LIVING] || counts[LIVING] == counts[EARLIER]) return;
    for (uint k = 0; k < units; k++)
        spare[i * units + k] = elements[(size_t)survivors[i] * units + k];
}

kernel void put_back(global const uint *counts, global const UNIT *spare, uint units, uint4 first,
                     global UNIT *elements)
{
    const size_t i = get_global_id(0);
    if (i >= counts[EARLIER] || counts[LIVING] == counts[EARLIER]) return;
    for (uint k = 0; k < units; k++)
        elements[i * units + k] = i < counts[LIVING] ? spare[i * units + k]
                                  : k == 3           ? first.w
                                                     : first.x;
}

kernel void copy_newborn(global const uint *counts, global const UNIT *elements, uint units,
                         global UNIT *copy)
{
    const size_t i = get_global_id(0);
    if (i < counts[EARLIER] || i >= counts[LIVING]) return;
    for (uint k = 0; k < units; k++) copy[i * units + k] = elements[i * units + k];
}
