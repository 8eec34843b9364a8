/* The triangles of marching cubes (Lorensen and Cline, 1987), for each way that a cell's eight
 * corners can lie inside or outside. */
#ifndef KN_CUBE_TABLE_H
#define KN_CUBE_TABLE_H

#include <stdint.h>

/* A corner's number has x in bit 0, y in bit 1 and z in bit 2, and a case has a bit for each corner
 * that is inside. An edge is its lower corner plus 8 times its axis. A case's row holds three edges
 * for each triangle, and the count of triangles in its last byte. */
enum { KN_CUBE_CASES = 256, KN_CUBE_ROW = 16 };

void kn_make_cube_table(uint8_t table[KN_CUBE_CASES][KN_CUBE_ROW]);

#endif
