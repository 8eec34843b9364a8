/* An Assimp scene while it becomes a model. */
#ifndef KNEAD_ENGINE_IMPORTER_H
#define KNEAD_ENGINE_IMPORTER_H

#include "model.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

typedef struct kn_placed_node {
    const struct aiNode *node;
    size_t parent;
    struct aiMatrix4x4 to_model;
    kn_range targets; /* its meshes share them */
} kn_placed_node;

/* One use of a mesh by a node. */
typedef struct kn_mesh_instance {
    const struct aiMesh *mesh;
    size_t node, first_vertex;
    struct aiMatrix4x4 to_model;
    struct aiMatrix3x3 turn; /* the same, for normals */
} kn_mesh_instance;

typedef struct kn_importer {
    const struct aiScene *scene;
    const char *path;
    const kn_model_format *format;
    kn_model_data *data;
    kn_draft draft;
    bool points; /* no mesh has a triangle; otherwise those without one are left out */
    kn_placed_node *nodes;
    const kn_placed_node **by_name;
    kn_mesh_instance *instances;
    size_t node_count, instance_count;
} kn_importer;

void kn_place_position(const kn_mesh_instance *instance, struct aiVector3D position,
                       float placed[3]);

/* Leaves `placed` alone if the normal has no direction. */
void kn_place_normal(const kn_mesh_instance *instance, struct aiVector3D normal, float placed[3]);

/* These three do nothing for a scene in which nothing can move. Call them before the instances are
 * read, before the draft is welded, and once the model has its vertices. */
bool kn_start_rig(kn_importer *in);
bool kn_bind_joints(kn_importer *in, kn_error *error);
bool kn_finish_rig(kn_importer *in, kn_error *error);

/* NULL if there is none. It warns if there are several. */
const kn_placed_node *kn_find_node(const kn_importer *in, const char *name);

bool kn_import_clips(kn_importer *in, kn_error *error);

#endif
