/* What the files that build a model ask of each other. */
#ifndef KNEAD_ENGINE_MODEL_H
#define KNEAD_ENGINE_MODEL_H

#include "files.h"

struct aiScene;

typedef struct kn_material_data {
    kn_material material;
    bool authored;   /* not one that Assimp made up */
    uint8_t *pixels; /* NULL if it has no texture, or shares another material's */
} kn_material_data;

/* A model, and what it owns that callers do not see. */
typedef struct kn_model_data {
    kn_model model;
    kn_part *parts;
    kn_material_data *materials;
    size_t material_count;
    kn_error warning;
} kn_model_data;

typedef struct kn_vertex {
    float position[3], normal[3], uv[2], color[4];
} kn_vertex;

/* A mesh while it is read. A normal of zero has yet to be made. */
typedef struct kn_draft {
    kn_vertex *vertices;
    uint32_t *indices;
    size_t vertex_count, index_count;
    bool has_uvs, has_colors;
} kn_draft;

typedef struct kn_model_format {
    const char *extension;
    /* Refuses what Assimp would misread, mends the bytes where that is enough, and says whether
     * there are faces. May be NULL. */
    bool (*check)(const char *path, kn_bytes *bytes, bool *has_faces, kn_error *error);
    bool repeats_vertices; /* Assimp gives each face its own */
    bool flat_normals;     /* they say nothing of which edges are hard */
    bool has_materials;
    bool is_gltf;
} kn_model_format;

/* A function without an `error` fails only when memory runs out. */

/* Makes the arrays of a model with that many vertices and indices. */
bool kn_allocate_model(kn_model *model, bool uvs, bool colors);

/* Gives each of `count` vertices the index of the first whose leading `size` bytes match. */
bool kn_find_twins(const kn_vertex *vertices, size_t count, size_t size, uint32_t *first);

/* Merges identical vertices. */
bool kn_weld(kn_draft *draft);

/* Makes the missing normals, and splits vertices along hard edges. */
bool kn_make_normals(kn_draft *draft);

void kn_make_tangents(kn_model *model);

bool kn_is_builtin_model(const char *name);
bool kn_make_builtin_model(kn_model_data *data, const char *name, kn_error *error);
bool kn_import_model(kn_model_data *data, const char *path, const kn_model_format *format,
                     kn_error *error);

/* Release it with aiReleaseImport. */
const struct aiScene *kn_read_scene_file(const char *path, const kn_model_format *format,
                                         kn_error *error);

/* A texture that cannot be read is a warning. */
bool kn_import_materials(kn_model_data *data, const struct aiScene *scene, const char *path,
                         const kn_model_format *format);

float kn_linear_to_srgb(float linear);

bool kn_check_obj(const char *path, kn_bytes *bytes, bool *has_faces, kn_error *error);
bool kn_check_ply(const char *path, kn_bytes *bytes, bool *has_faces, kn_error *error);
bool kn_check_stl(const char *path, kn_bytes *bytes, bool *has_faces, kn_error *error);

#endif
