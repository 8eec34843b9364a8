/* Checks on the views of a mesh's vertices. */
#ifndef KNEAD_DEFORM_VIEWS_H
#define KNEAD_DEFORM_VIEWS_H

#include <knead/deform.h>

#include "base/problem.h"
#include "kit/records.h"

enum { KN_XYZ = 3 * sizeof(float), KN_MOST_VERTICES = INT32_MAX };

/* kn_check_view, and that it has `count` elements. */
kn_status kn_check_vertex_view(kn_context *kn, kn_view *view, size_t element_size, size_t count,
                               const char *what);

/* The same for positions that hold one or more instances of `count` vertices. */
kn_status kn_check_instances(kn_context *kn, kn_view *positions, size_t count, const char *what);

#endif
