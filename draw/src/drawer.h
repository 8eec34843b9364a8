/* What the library keeps in a context. */
#ifndef KNEAD_DRAW_DRAWER_H
#define KNEAD_DRAW_DRAWER_H

#include <glad/gl.h>
#include <knead/draw.h>

/* What a program is built for. Each is a define in the shaders. */
enum {
    KN_WITH_LOOKS = 1,
    KN_WITH_LINEAR = 2,
    KN_WITH_DEPTH = 4,
    KN_WITH_TEXTURE = 8,
    KN_VARIANTS = 16
};

typedef enum kn_stage { KN_SPRITE_STAGE, KN_SELECT_STAGE, KN_MESH_STAGE, KN_STAGES } kn_stage;

/* The texture units. The looks' is the only one with a GL_TEXTURE_BUFFER. */
enum { KN_ATLAS_UNIT, KN_DEPTH_UNIT, KN_SPRITE_UNIT, KN_LOOKS_UNIT, KN_UNITS };

typedef struct kn_drawer {
    kn_context *kn;
    GladGLContext gl;
    GLuint programs[KN_STAGES][KN_VARIANTS];
    GLuint command, depth_sampler;

    struct kn_texture *textures;
    GLuint atlas;
    uint32_t atlas_size[2];
    bool atlas_is_stale;

    struct kn_mesh *meshes;
    GLuint selected, selected_count, query; /* the particles that are meshes */
    size_t selected_capacity;

    /* The looks of the pool that was drawn last, as the shaders read them. */
    GLuint looks_buffer, looks_texture;
    kn_particles looks_pool; /* null if they must be written again */
    bool has_soft_looks, has_mesh_looks;
    struct kn_seen_pool *seen_pools;
} kn_drawer;

/* Makes it at the first call. NULL, with the context's error set, if it cannot. */
kn_drawer *kn_get_drawer(kn_context *kn);

#endif
