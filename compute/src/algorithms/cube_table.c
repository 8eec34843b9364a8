/* The surface crosses each face in a way that depends on that face's corners alone, so the two
 * cells that share it agree and there are no holes. The crossings join into loops, which are then
 * cut into triangles. */
#include "cube_table.h"

#include <stdbool.h>
#include <string.h>

enum { EDGES = 24, NO_EDGE = 255, LONGEST_LOOP = 12, COUNT = KN_CUBE_ROW - 1 };

static uint8_t edge_between(uint32_t a, uint32_t b)
{
    return (uint8_t)((a & b) + 8 * ((a ^ b) >> 1));
}

/* Goes round the face anticlockwise from outside, and cuts off each run of inside corners. */
static void cross_face(uint32_t inside, uint32_t axis, uint32_t side, uint8_t next[EDGES])
{
    const uint32_t u = 1U << (axis + 2 - side) % 3, v = 1U << (axis + 1 + side) % 3;
    const uint32_t base = side << axis, corners[4] = {base, base + u, base + u + v, base + v};
    for (uint32_t i = 0; i < 4; i++) {
        if (inside >> corners[i] & 1 || !(inside >> corners[(i + 1) % 4] & 1)) continue;
        uint32_t last = i + 1;
        while (inside >> corners[(last + 1) % 4] & 1) last++;
        next[edge_between(corners[i], corners[(i + 1) % 4])] =
            edge_between(corners[last % 4], corners[(last + 1) % 4]);
    }
}

static bool share_a_face(uint32_t a, uint32_t b)
{
    for (uint32_t axis = 0; axis < 3; axis++)
        if (a / 8 != axis && b / 8 != axis && !((a ^ b) >> axis & 1)) return true;
    return false;
}

/* A cut that lay in a face could meet the same cut from the next cell, and four triangles would
 * share an edge. Each loop has a corner from which no cut does. */
static bool can_fan_from(const uint8_t *loop, size_t length, size_t first)
{
    for (size_t i = 2; i + 1 < length; i++)
        if (share_a_face(loop[first], loop[(first + i) % length])) return false;
    return true;
}

static void add_loop(const uint8_t *loop, size_t length, uint8_t row[KN_CUBE_ROW])
{
    size_t first = 0;
    while (first + 1 < length && !can_fan_from(loop, length, first)) first++;
    for (size_t i = 1; i + 1 < length; i++) {
        uint8_t *triangle = row + 3 * (size_t)row[COUNT]++;
        triangle[0] = loop[first];
        triangle[1] = loop[(first + i) % length];
        triangle[2] = loop[(first + i + 1) % length];
    }
}

void kn_make_cube_table(uint8_t table[KN_CUBE_CASES][KN_CUBE_ROW])
{
    for (uint32_t inside = 0; inside < KN_CUBE_CASES; inside++) {
        uint8_t next[EDGES];
        memset(next, NO_EDGE, sizeof next);
        memset(table[inside], 0, KN_CUBE_ROW);
        for (uint32_t face = 0; face < 6; face++) cross_face(inside, face / 2, face % 2, next);
        for (size_t start = 0; start < EDGES; start++) {
            uint8_t loop[LONGEST_LOOP] = {0};
            size_t length = 0;
            for (size_t edge = start; next[edge] != NO_EDGE;) {
                loop[length++] = (uint8_t)edge;
                edge = next[edge];
                next[loop[length - 1]] = NO_EDGE;
            }
            add_loop(loop, length, table[inside]);
        }
    }
}
