/* The game's meshes, which live in GL's buffers. */
#ifndef ARENA_SHAPES_H
#define ARENA_SHAPES_H

#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <cglm/struct.h>
#include <knead/layer.h>

typedef struct vertex {
    vec3s position, normal;
    float mark; /* the ground's soot, or a cape's trim */
} vertex;

typedef struct mesh {
    GLuint vertex_array, vertex_buffer, index_buffer;
    size_t vertex_count, index_count; /* of one copy */
    kn_view positions, normals;       /* of all */
    kn_buffer indices;
} mesh;

/* A grid of vertices, where u and v run from 0 to 1. */
typedef vertex surface(float u, float v);
mesh make_mesh(kn_context *kn, surface *at, uint32_t columns, uint32_t rows, size_t copies);

/* Each is 1 across, around the origin. */
typedef enum shape { BOX, BALL, COLUMN, SHAPES } shape;
mesh make_shape(kn_context *kn, shape which);

typedef struct piece {
    mat4s transform;
    vec3s color; /* linear; past 1 it glows */
    shape shape;
} piece;

piece make_piece(mat4s parent, shape which, vec3s centre, vec3s size, vec3s color);

/* Turned about +Y, so that +Z points at (sin, cos) of the heading. */
mat4s standing_at(vec3s position, float heading);

static inline vec3s xyz(float x, float y, float z)
{
    return (vec3s){{x, y, z}};
}

#endif
