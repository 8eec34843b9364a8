/* Scalars and vectors: their types, and their values as text and as a kernel's bytes. */
#ifndef KN_VALUES_H
#define KN_VALUES_H

#include "base/problem.h"

enum { KN_MOST_LANES = 16, KN_LARGEST_VECTOR = KN_MOST_LANES * 8, KN_TYPE_NAME_SIZE = 24 };

typedef struct kn_type {
    kn_scalar scalar;
    uint32_t lanes;
} kn_type;

typedef struct kn_vector {
    _Alignas(8) unsigned char bytes[KN_LARGEST_VECTOR];
} kn_vector;

bool kn_is_type(kn_type type); /* a scalar or vector that OpenCL has */
size_t kn_scalar_size(kn_scalar scalar);
size_t kn_type_size(kn_type type); /* three lanes take the room of four */
const char *kn_type_name(kn_type type, char name[KN_TYPE_NAME_SIZE]);
kn_type kn_type_named(const char *name); /* KN_STRUCT if it is none */

double kn_get_lane(kn_type type, const void *bytes, size_t lane);
void kn_set_lane(kn_type type, kn_vector *vector, size_t lane,
                 double value); /* rounds and clamps */

/* Whether the text starts as a value does; Doxygen's `@param name` does not. */
bool kn_starts_value(const char *text);

/* Reads one number, or one a lane with commas between, and moves `*text` past them. */
kn_status kn_parse_vector(const char **text, kn_type type, kn_vector *vector, kn_problem *problem);

/* The shortest text that reads back as the same bytes. */
void kn_format_vector(kn_type type, const kn_vector *vector, const char *separator, char *text,
                      size_t size);

/* What a @param says. */
typedef struct kn_param {
    bool is_color, has_range, is_log;
    bool is_shared; /* it comes from a @slider */
    double min, max;
    kn_vector value;
    size_t value_size; /* of the value's text, which comes first */
} kn_param;

kn_status kn_parse_param(const char *text, kn_type type, kn_param *param, kn_problem *problem);

/* Evaluates a @size. `lookup` gives a name's value, or returns false. With `dry`, it only checks
 * the form and visits the names. */
typedef struct kn_names {
    bool (*lookup)(void *data, const char *name, size_t size, int64_t *value);
    void *data;
    bool dry;
} kn_names;

kn_status kn_evaluate(const char *expression, const kn_names *names, int64_t *value,
                      kn_problem *problem);

#endif
