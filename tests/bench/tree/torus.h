/* The benchmark's mesh and queries, and their answers by brute force. */
#ifndef BENCH_TORUS_H
#define BENCH_TORUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A rippled torus, and queries that start within 0.05 of its vertices, in random order. */
typedef struct torus {
    float (*points)[3], (*starts)[3], (*ways)[3];
    uint32_t (*triangles)[3];
    size_t point_count, triangle_count, query_count;
} torus;

/* It has 4 * columns^2 triangles. */
torus make_torus(uint32_t columns, size_t query_count);
void free_torus(const torus *shape);

double uniform(void); /* from 0 to 1 */

/* `found` is a triangle or -1 for each query. These end the program unless each triangle is in
 * reach, and a sample of the queries have no better one. */
void check_closest(const torus *shape, const int32_t *found, double reach);
void check_rays(const torus *shape, const int32_t *found, double reach);

#endif
