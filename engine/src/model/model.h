/* What the files that build a model ask of each other. */
#ifndef KNEAD_ENGINE_MODEL_H
#define KNEAD_ENGINE_MODEL_H

#include "files.h"
#include "rig.h"

struct aiScene;

typedef struct kn_material_data {
    kn_material material;
    bool authored;   /* not one that Assimp made up */
    uint8_t *pixels; /* NULL if it has no texture, or shares another material's */
    size_t owner;    /* the material that holds its pixels */
} kn_material_data;

/* A model, and what it owns that callers do not see. */
typedef struct kn_model_data {
    kn_model model;
    kn_part *parts;
    kn_material_data *materials;
    size_t material_count;
    kn_rig rig;
    kn_error warning;
    char *file_names; /* one after another, each with its NUL */
    size_t file_names_size;
} kn_model_data;

/* The arrays that a model owns, but for its textures and its lists of pointers. */
typedef struct kn_model_block {
    void *pointer; /* the address of the model's pointer to it */
    size_t size;
} kn_model_block;
enum { KN_MODEL_BLOCKS = 20 };
void kn_list_model_blocks(kn_model_data *data, kn_model_block blocks[KN_MODEL_BLOCKS]);

enum { KN_MOST_MODEL_VERTICES = 1 << 26, KN_MOST_MODEL_TRIANGLES = 1 << 27 };

typedef struct kn_vertex {
    float position[3], normal[3], uv[2], color[4];
    float joint_weights[4];
    uint16_t joints[4];
    uint32_t instance, source; /* with morph targets: its instance plus one, and its index there */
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

/* A file on disk, or in memory if it has `bytes`. */
typedef struct kn_model_source {
    const char *path;
    const kn_model_format *format;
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

bool kn_is_builtin_model(const char *name);
bool kn_make_builtin_model(kn_model_data *data, const char *name, kn_error *error);

/* Runs kn_import_model in a child process, and takes the model from it. */
bool kn_import_in_child(kn_model_data *data, const kn_model_source *source, kn_error *error);

/* These are for that child. Assimp's scene ends with it. */
bool kn_import_model(kn_model_data *data, const kn_model_source *source, kn_error *error);
const struct aiScene *kn_read_scene_file(kn_model_data *data, const kn_model_source *source,
                                         kn_error *error);

/* Ends the child if it takes far more time or memory than files of that many bytes need. */
void kn_limit_import(size_t bytes);
void kn_lift_import_limits(void);

/* A texture that cannot be read is a warning. */
bool kn_import_materials(kn_model_data *data, const struct aiScene *scene, const char *path,
                         const kn_model_format *format);

float kn_linear_to_srgb(float linear);

bool kn_check_obj(const char *path, kn_bytes *bytes, bool *has_faces, kn_error *error);
bool kn_check_ply(const char *path, kn_bytes *bytes, bool *has_faces, kn_error *error);
bool kn_check_stl(const char *path, kn_bytes *bytes, bool *has_faces, kn_error *error);

#endif
