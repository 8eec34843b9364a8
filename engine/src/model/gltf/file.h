/* The bytes of a glTF file: its container, buffers, views and images, and the numbers in them.
 *
 * TinyGLTF reads the rest. It is not given these, because it refuses valid files for them: a buffer
 * that is compressed or padded, an image of a newer type, and indices without a view. */
#ifndef KNEAD_ENGINE_GLTF_FILE_H
#define KNEAD_ENGINE_GLTF_FILE_H

#include "../formats/bytes.h"
#include "../importer.h"

typedef struct kn_gltf_view {
    const char *bytes;
    size_t size, stride;
} kn_gltf_view;

typedef struct kn_gltf_image {
    char *file;        /* its name, or NULL if the model holds it */
    kn_gltf_view held; /* otherwise */
    bool is_loaded;
    size_t number; /* then the importer's, plus one */
} kn_gltf_image;

/* It starts as zeros. */
typedef struct kn_gltf_file {
    char *json; /* the rest, with each primitive's "indices" among its attributes */
    KN_ARRAY(kn_gltf_view) buffers, views;
    KN_ARRAY(kn_gltf_image) images;
    KN_ARRAY(char *) blocks; /* that those point into */
} kn_gltf_file;

/* Also refuses a file that requires an extension which Knead lacks, and warns of others. */
bool kn_open_gltf(kn_importer *in, kn_gltf_file *file);
void kn_close_gltf(kn_gltf_file *file);

/* Numbers in a view. */
typedef struct kn_gltf_array {
    kn_gltf_view view; /* without bytes, they are all 0 */
    size_t offset;
    kn_number_type type;
} kn_gltf_array;

typedef struct kn_gltf_accessor {
    int number; /* for errors */
    size_t count, lanes;
    bool normalized;
    kn_gltf_array values;
    size_t sparse_count;
    kn_gltf_array sparse_indices, sparse_values;
} kn_gltf_accessor;

/* Call this before the two below, which write `count` times `lanes` numbers. */
bool kn_check_accessor(kn_importer *in, const kn_gltf_accessor *accessor);
void kn_read_floats(const kn_gltf_accessor *accessor, float *numbers);

/* One that is negative becomes UINT32_MAX. */
void kn_read_indices(const kn_gltf_accessor *accessor, uint32_t *numbers);

#endif
