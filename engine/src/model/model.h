/* What the files that build a model ask of each other. */
#ifndef KNEAD_ENGINE_MODEL_H
#define KNEAD_ENGINE_MODEL_H

#include "files.h"
#include "material.h"
#include "rig.h"

typedef struct kn_part_data {
    kn_part part;
    size_t material; /* plus one */
} kn_part_data;

/* A model, and what it owns that callers do not see. */
typedef struct kn_model_data {
    kn_model model;
    kn_part_data *parts;
    kn_material_data *materials;
    kn_model_image *images;
    size_t material_count, image_count;
    kn_material_vertex *material_vertices; /* NULL if no material needs them */
    kn_rig rig;
    char warning[1000];
    char *file_names; /* one after another, each with its NUL */
    size_t file_names_size;
} kn_model_data;

/* NULL if the caller made or copied the model. */
const kn_model_data *kn_loaded_model(const kn_model *model);

/* The whole of one of that model's own materials; else NULL. `data` may be NULL. */
const kn_material_data *kn_loaded_material(const kn_model_data *data, const kn_material *material);

/* The arrays that a model owns, but for its images' pixels and its lists of pointers. */
typedef struct kn_model_block {
    void *pointer; /* the address of the model's pointer to it */
    size_t size;
} kn_model_block;
enum { KN_MODEL_BLOCKS = 21 };
void kn_list_model_blocks(kn_model_data *data, kn_model_block blocks[KN_MODEL_BLOCKS]);

enum { KN_MOST_MODEL_VERTICES = 1 << 26, KN_MOST_MODEL_TRIANGLES = 1 << 27 };

/* It has no padding, so that equal vertices have equal bytes. */
typedef struct kn_vertex {
    float position[3], normal[3], uv[2], second_uv[2], color[4];
    float joint_weights[4];
    uint16_t joints[4];
    uint32_t mesh, source; /* with morph targets: its mesh plus one, and its index there */
} kn_vertex;

/* A mesh while it is read. A normal of zero has yet to be made. */
typedef struct kn_draft {
    kn_vertex *vertices;
    uint32_t *indices;
    size_t vertex_count, index_count;
} kn_draft;

/* A file on disk, or in memory if it has `bytes`. */
typedef struct kn_model_source {
    const char *path;
    const void *bytes;
    size_t size;
} kn_model_source;

/* A function without an `error` fails only when memory runs out. */

/* Makes the arrays of a model with that many vertices and indices. */
bool kn_allocate_model(kn_model *model, bool uvs, bool colors);

/* Adds a path to those that kn_model_file gives, unless it is there already. */
bool kn_add_model_file(kn_model_data *data, const char *path);

/* Gives each of `count` vertices the index of the first whose leading `size` bytes match. */
bool kn_find_twins(const kn_vertex *vertices, size_t count, size_t size, uint32_t *first);

/* Merges identical vertices. */
bool kn_weld(kn_draft *draft);

/* Makes the missing normals, and splits vertices along hard edges. */
bool kn_make_normals(kn_draft *draft);

void kn_make_tangents(kn_model *model);

/* Gives a vector length 1. False if it has no direction. */
bool kn_make_unit(float vector[3]);

bool kn_is_builtin_model(const char *name);
bool kn_make_builtin_model(kn_model_data *data, const char *name, kn_error *error);

#endif
