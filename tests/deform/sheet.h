/* Level squares of cloth, and a count of the device's commands. */
#ifndef KNEAD_TEST_SHEET_H
#define KNEAD_TEST_SHEET_H

#include "mesh.h"

enum { STRAYS = 2100 }; /* too many vertices for one group */

typedef float point[3];

/* It lies at y = 0, from 0 to 1 in x and z, in rows along x. */
typedef struct sheet {
    size_t side, count; /* of an instance's vertices */
    kn_view positions, normals;
    kn_topology topology;
    point *rest, *now;
    uint32_t *indices, *first_row;
    size_t index_count;
} sheet;

/* `strays` more vertices, in no triangle, make it as large a mesh as a test needs. */
sheet make_sheet(size_t side, size_t strays, size_t instances);
void free_sheet(const sheet *of);

/* Fills `now`, with every instance. */
void read_sheet(const sheet *of);

double apart(const float *a, const float *b);

/* Reopens the context with a trace. The second then counts commands since it was last called. */
void start_counting(void);
size_t commands_run(void);

#endif
