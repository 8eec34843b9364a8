/* FBX and glTF 1.0, through Assimp. All this runs in a child process, and Assimp's scene ends with
 * that. */
#ifndef KNEAD_ENGINE_ASSIMP_H
#define KNEAD_ENGINE_ASSIMP_H

#include "../formats/text.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

kn_model_reader kn_read_with_assimp;

/* NULL after an error. */
const struct aiScene *kn_run_assimp(kn_importer *in);

/* Ends the child if it takes far more time or memory than files of that many bytes need. */
void kn_limit_import(size_t bytes);
void kn_lift_import_limits(void);

/* An FBX shape's weight in the file's own pose, if that is not 0. */
typedef struct kn_fbx_shape {
    kn_word node, name;
    float weight;
} kn_fbx_shape;

/* What an FBX file says that Assimp does not pass on. The names point into the file. */
typedef struct kn_fbx_facts {
    KN_ARRAY(kn_fbx_shape) shapes;
    bool has_curves, has_steps;
} kn_fbx_facts;

bool kn_read_fbx_facts(kn_importer *in, kn_fbx_facts *facts);

typedef struct kn_assimp_node {
    const struct aiNode *node;
    size_t number;    /* the importer's */
    kn_range targets; /* its meshes share them */
} kn_assimp_node;

typedef struct kn_assimp_reader {
    kn_importer *in;
    const struct aiScene *scene;
    bool is_fbx;
    kn_fbx_facts facts;
    KN_ARRAY(kn_assimp_node) nodes; /* in the importer's order, after its root */
    kn_assimp_node **by_name;
} kn_assimp_reader;

/* NULL if there is none. It warns if there are several. */
const kn_assimp_node *kn_find_assimp_node(const kn_assimp_reader *from, const char *name);

/* Gives the importer's number for the material plus one, or 0 for one that Assimp made up. */
bool kn_read_assimp_materials(const kn_assimp_reader *from, size_t *numbers);

bool kn_read_assimp_clips(const kn_assimp_reader *from);

#endif
