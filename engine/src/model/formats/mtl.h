/* The materials that an OBJ file's MTL files define. */
#ifndef KNEAD_ENGINE_MTL_H
#define KNEAD_ENGINE_MTL_H

#include "text.h"

/* A scale and then a shift. */
typedef struct kn_uv_transform {
    float scale[2], shift[2];
} kn_uv_transform;

typedef struct kn_mtl_file {
    char *path;
    kn_bytes bytes;
} kn_mtl_file;

typedef struct kn_mtl_material {
    kn_word name;
    size_t file;
    size_t material;               /* the importer's plus one, once a face uses it */
    kn_uv_transform transforms[2]; /* that make a vertex's `uv` and `second_uv` */
} kn_mtl_material;

/* It starts as zeros. */
typedef struct kn_mtl_library {
    KN_ARRAY(kn_mtl_file) files;
    KN_ARRAY(kn_mtl_material) materials;
    bool is_sorted, lacks_a_file;
    kn_mtl_material unknown; /* stands for each that no file defines */
} kn_mtl_library;

/* `at` is past the word "mtllib". A missing file is a warning. */
bool kn_open_mtl_files(kn_importer *in, kn_mtl_library *library, const char *at);

/* Reads a material at its first use. NULL after an error. */
const kn_mtl_material *kn_use_mtl_material(kn_importer *in, kn_mtl_library *library, kn_word name);

void kn_free_mtl_library(kn_mtl_library *library);

#endif
