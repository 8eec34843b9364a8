#include "shapes.h"

#include <stdlib.h>

static GLuint upload(GLenum target, const void *data, size_t size)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_DYNAMIC_DRAW);
    return buffer;
}

static void point_attribute(GLuint location, GLint lanes, size_t offset)
{
    glVertexAttribPointer(location, lanes, GL_FLOAT, GL_FALSE, sizeof(vertex), (void *)offset);
    glEnableVertexAttribArray(location);
}

mesh make_mesh(kn_context *kn, surface *at, uint32_t columns, uint32_t rows, size_t copies)
{
    mesh made = {.vertex_count = (size_t)columns * rows};
    const size_t total = made.vertex_count * copies;
    vertex *vertices = calloc(total, sizeof *vertices);
    uint32_t *indices = calloc(6 * made.vertex_count, sizeof *indices);
    if (!vertices || !indices) abort();
    for (uint32_t i = 0; i < total; i++) {
        const uint32_t column = i % columns, row = i / columns % rows;
        vertices[i] = at((float)column / (float)(columns - 1), (float)row / (float)(rows - 1));
        if (i >= made.vertex_count || column == columns - 1 || row == rows - 1) continue;
        const uint32_t corners[] = {0, columns, 1, 1, columns, columns + 1};
        for (size_t k = 0; k < 6; k++) indices[made.index_count++] = i + corners[k];
    }

    glGenVertexArrays(1, &made.vertex_array);
    glBindVertexArray(made.vertex_array);
    made.vertex_buffer = upload(GL_ARRAY_BUFFER, vertices, total * sizeof *vertices);
    made.index_buffer =
        upload(GL_ELEMENT_ARRAY_BUFFER, indices, made.index_count * sizeof *indices);
    point_attribute(0, 3, offsetof(vertex, position));
    point_attribute(1, 3, offsetof(vertex, normal));
    point_attribute(2, 1, offsetof(vertex, mark));

    const kn_buffer shared = kn_wrap_buffer(kn, made.vertex_buffer);
    made.positions = (kn_view){shared, offsetof(vertex, position), sizeof(vertex), total};
    made.normals = (kn_view){shared, offsetof(vertex, normal), sizeof(vertex), total};
    made.indices = kn_create_buffer(
        kn, &(kn_buffer_desc){made.index_count * sizeof *indices, .data = indices});
    free(vertices);
    free(indices);
    return made;
}

static vertex on_ball(float u, float v)
{
    const float around = 2 * GLM_PIf * u, down = GLM_PIf * v;
    const vec3s out = xyz(sinf(down) * sinf(around), cosf(down), sinf(down) * cosf(around));
    return (vertex){glms_vec3_scale(out, 0.5f), out, 0};
}

/* Six rings, from the middle of the top to that of the bottom. Each rim is there twice, with the
 * normals of its two faces. */
static vertex on_prism(float v, float corner, float face, float radius)
{
    const long ring = lroundf(5 * v);
    const float up = ring < 3 ? 1 : -1, out = ring == 0 || ring == 5 ? 0 : radius;
    return (vertex){xyz(out * sinf(corner), up / 2, out * cosf(corner)),
                    ring == 2 || ring == 3 ? xyz(sinf(face), 0, cosf(face)) : xyz(0, up, 0), 0};
}

static vertex on_column(float u, float v)
{
    return on_prism(v, 2 * GLM_PIf * u, 2 * GLM_PIf * u, 0.5f);
}

/* Two columns of vertices for each side. */
static vertex on_box(float u, float v)
{
    const ldiv_t side = ldiv(lroundf(7 * u), 2);
    const float face = GLM_PI_2f * (float)side.quot;
    return on_prism(v, face + (side.rem ? GLM_PI_4f : -GLM_PI_4f), face, GLM_SQRT1_2f);
}

mesh make_shape(kn_context *kn, shape which)
{
    if (which == BOX) return make_mesh(kn, on_box, 8, 6, 1);
    return which == BALL ? make_mesh(kn, on_ball, 11, 7, 1) : make_mesh(kn, on_column, 11, 6, 1);
}

piece make_piece(mat4s parent, shape which, vec3s centre, vec3s size, vec3s color)
{
    return (piece){glms_scale(glms_translate(parent, centre), size), color, which};
}

mat4s standing_at(vec3s position, float heading)
{
    return glms_rotate_y(glms_translate_make(position), heading);
}
