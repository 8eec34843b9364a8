/* A file while it becomes a model. The reader of its format fills a kn_importer with what the file
 * says, and kn_flatten makes one mesh of that. A call that fails has set the error. */
#ifndef KNEAD_ENGINE_IMPORTER_H
#define KNEAD_ENGINE_IMPORTER_H

#include "model.h"

/* It starts as zeros. Free `items`. */
#define KN_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Adds zeroed items, and gives the first of them or NULL. Earlier items may move. */
#define KN_APPEND(in, array, added) kn_append(in, &(array), added, sizeof *(array).items)

/* A node that moves a skin's vertices. */
typedef struct kn_bone {
    size_t node;
    float offset[16]; /* from the mesh's own space to the node's */
} kn_bone;

/* How a morph target changes a vertex. */
typedef struct kn_morph_offset {
    float position[3], normal[3];
} kn_morph_offset;

/* One use of a mesh by a node. Its vertices are in its own space, its indices count from its first
 * vertex, and its vertices' joints from its first bone. Without indices it is points. */
typedef struct kn_mesh {
    size_t node;
    size_t material; /* plus one */
    kn_range vertices, indices, bones;
    kn_range targets;    /* a node's meshes share them */
    size_t first_offset; /* one for each vertex, target after target */
    bool has_uvs, has_colors, has_lines;
} kn_mesh;

typedef struct kn_importer {
    const char *path;
    kn_bytes file;
    const char *place; /* in `file`, if an error should give its line */
    kn_model_data *data;
    kn_error *error;
    bool repeats_vertices; /* the format cannot share a vertex between faces, so they are welded */
    bool needs_assimp;     /* the reader failed only because it leaves this file to Assimp */

    KN_ARRAY(kn_mesh) meshes;
    KN_ARRAY(kn_vertex) vertices;
    KN_ARRAY(uint32_t) indices;
    KN_ARRAY(kn_material_data) materials;
    KN_ARRAY(kn_model_image) images;
    KN_ARRAY(char *) image_paths; /* for each image; NULL if it is inside the model's file */
    KN_ARRAY(kn_node) nodes;      /* starts with a root that never moves */
    KN_ARRAY(kn_bone) bones;
    KN_ARRAY(float) target_weights;
    KN_ARRAY(kn_morph_offset) offsets;
    KN_ARRAY(kn_clip_data) clips;
    KN_ARRAY(kn_channel) channels;
    KN_ARRAY(kn_key) keys;
} kn_importer;

/* ---- Readers -------------------------------------------------------------------------------- */

typedef bool kn_model_reader(kn_importer *in);
kn_model_reader kn_read_gltf, kn_read_obj, kn_read_ply, kn_read_stl;

/* Reads the file with that reader, or with Assimp if that is NULL or leaves it to Assimp. */
bool kn_import_model(kn_model_data *data, const kn_model_source *source, kn_model_reader *reader,
                     kn_error *error);
bool kn_import_with_assimp(kn_model_data *data, const kn_model_source *source, kn_error *error);

/* ---- What readers call ---------------------------------------------------------------------- */

/* These two return false. kn_refuse_damaged is for a file that breaks its format's rules. */
bool kn_refuse(kn_importer *in, const char *format, ...) KN_PRINTF(2, 3);
bool kn_refuse_damaged(kn_importer *in, const char *format, ...) KN_PRINTF(2, 3);

/* Adds to the model's warning, unless that says so already. */
void kn_warn_of(kn_importer *in, const char *format, ...) KN_PRINTF(2, 3);

void *kn_append(kn_importer *in, void *array, size_t added, size_t item_size);

/* Refuses a model with more vertices or triangles than Knead reads. */
bool kn_check_model_size(kn_importer *in, uint64_t vertices, uint64_t triangles);

/* The calls after kn_add_mesh add to the latest mesh. Vertices start white. */
kn_mesh *kn_add_mesh(kn_importer *in, size_t node, size_t material);
kn_vertex *kn_add_vertices(kn_importer *in, size_t count);
bool kn_add_triangle(kn_importer *in, uint32_t a, uint32_t b, uint32_t c);
kn_morph_offset *kn_add_targets(kn_importer *in, kn_range targets);

/* Cuts a face, which may be concave, into triangles. Its vertices must have their positions. */
bool kn_add_polygon(kn_importer *in, const uint32_t *corners, size_t count);

/* A vertex keeps its four strongest bones, and the loss of another is a warning. */
void kn_add_influence(kn_importer *in, kn_vertex *vertex, uint16_t bone, float weight);

/* Give the transform, the matrix, or both. */
bool kn_add_node(kn_importer *in, size_t parent, const kn_transform *transform,
                 const float matrix[16]);

/* A clip without a name gets its number. kn_add_channel adds to the latest, and gives the keys. */
kn_clip *kn_add_clip(kn_importer *in, const char *name);
kn_key *kn_add_channel(kn_importer *in, size_t subject, kn_property property,
                       kn_interpolation interpolation, size_t key_count);

/* White, opaque and without textures. */
kn_material_data *kn_add_material(kn_importer *in);

/* ---- Side files and images ------------------------------------------------------------------ */

/* Finds a file that the model names, and lists it for kn_model_file. `path` is "" if it is missing.
 * `named_by` is the file that holds the name. */
bool kn_find_side_file(kn_importer *in, const char *named_by, const char *name,
                       char path[KN_PATH_SIZE]);

/* These give the image's number plus one. If it cannot be read they give 0, and warn. */
bool kn_load_image(kn_importer *in, const char *named_by, const char *name, size_t *image);
bool kn_decode_image(kn_importer *in, const char *name, const void *bytes, size_t size,
                     size_t *image);

/* ---- From the importer to the model --------------------------------------------------------- */

bool kn_flatten(kn_importer *in);

/* Where a mesh's vertices are put. */
typedef struct kn_node_placement {
    float to_model[16];
    bool is_fixed; /* no clip moves it */
} kn_node_placement;

/* Call these in order: before the meshes are placed, before the vertices are welded, and once the
 * model has its vertices. The last two do nothing for a file in which nothing can move. */
bool kn_find_placements(kn_importer *in, kn_node_placement *placements);
bool kn_bind_joints(kn_importer *in, const kn_node_placement *placements);
bool kn_finish_rig(kn_importer *in, const kn_vertex *vertices);

/* Checks the clips, and moves them into the model. */
bool kn_finish_clips(kn_importer *in);

#endif
