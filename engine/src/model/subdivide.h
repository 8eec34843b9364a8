/* A model with finer triangles of about one size, for kernels that need many vertices. */
#ifndef KNEAD_ENGINE_SUBDIVIDE_H
#define KNEAD_ENGINE_SUBDIVIDE_H

#include <knead/engine.h>

/* Halves long edges until there are about `triangles`. The shape stays, and seams stay shut. `fine`
 * gets only the vertices' attributes, the indices and the bounds; free it even after a failure.
 * `starts` holds places in the indices, in rising order, which are moved to the same triangles in
 * the result. False for lack of memory. */
bool kn_subdivide(const kn_model *model, size_t triangles, kn_model *fine, size_t *starts,
                  size_t start_count);
void kn_free_subdivided(const kn_model *fine);

#endif
