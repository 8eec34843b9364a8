/* Geometry, read back from GL, as OBJ or PLY text. */
#include "state.h"

#include <math.h>
#include <stb_sprintf.h>
#include <stdlib.h>
#include <string.h>

/* An attribute's bytes as GL holds them; `floats` is NULL if it is left out. */
typedef struct column {
    float *floats;
    size_t lanes, stride; /* in floats */
    size_t count;         /* after which it repeats, since instances share uvs and colours */
} column;

typedef struct table {
    size_t vertex_count, triangle_count; /* of all instances */
    column position, normal, uv, color;
    uint32_t *indices;
    size_t vertices_each, indices_each;
} table;

static void *read_gl_buffer(const GladGLContext *gl, GLuint buffer, size_t offset, size_t size,
                            const char *what, kn_error *error)
{
    GLint64 held = 0;
    if (gl->IsBuffer(buffer)) {
        gl->BindBuffer(GL_COPY_READ_BUFFER, buffer);
        gl->GetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &held);
    }
    const bool fits = offset <= (size_t)held && size <= (size_t)held - offset;
    void *bytes = fits && size ? malloc(size) : NULL;
    if (bytes)
        gl->GetBufferSubData(GL_COPY_READ_BUFFER, (GLintptr)offset, (GLsizeiptr)size, bytes);
    else
        kn_set_error(error, "cannot export the %s: %s", what,
                     fits ? "out of memory" : "their GL buffer is too small");
    gl->BindBuffer(GL_COPY_READ_BUFFER, 0);
    return bytes;
}

static bool read_column(const GladGLContext *gl, kn_attribute attribute, size_t count,
                        const char *what, column *out, kn_error *error)
{
    if (!attribute.gl_buffer) return true;
    if (attribute.lanes < 1 || attribute.lanes > 4 || attribute.stride % sizeof(float))
        return kn_set_error(error, "cannot export the %s: they must be 1 to 4 whole floats", what);
    out->count = count;
    out->lanes = attribute.lanes;
    out->stride = attribute.stride ? attribute.stride / sizeof(float) : attribute.lanes;
    const size_t size = ((count - 1) * out->stride + out->lanes) * sizeof(float);
    out->floats = read_gl_buffer(gl, attribute.gl_buffer, attribute.offset, size, what, error);
    return out->floats;
}

static float cell(const column *from, size_t vertex, size_t lane)
{
    return lane < from->lanes ? from->floats[vertex % from->count * from->stride + lane] : 0;
}

static unsigned long long corner(const table *mesh, size_t i)
{
    return mesh->indices[i % mesh->indices_each] + i / mesh->indices_each * mesh->vertices_each;
}

static bool is_white(const column *color, size_t count)
{
    for (size_t i = 0; i < 3 * count; i++)
        if (cell(color, i / 3, i % 3) != 1) return false;
    return true;
}

static bool read_table(const GladGLContext *gl, const kn_geometry *geometry, table *out,
                       kn_error *error)
{
    const size_t instances = geometry->gl_indices && geometry->instances ? geometry->instances : 1;
    const size_t count = out->vertices_each = geometry->vertex_count;
    const size_t all = out->vertex_count = count * instances;
    if (!read_column(gl, geometry->position, all, "positions", &out->position, error) ||
        !read_column(gl, geometry->normal, all, "normals", &out->normal, error) ||
        !read_column(gl, geometry->uv, count, "uvs", &out->uv, error) ||
        !read_column(gl, geometry->color, count, "colours", &out->color, error))
        return false;
    if (out->color.floats && is_white(&out->color, count)) {
        free(out->color.floats);
        out->color.floats = NULL;
    }
    out->indices_each = geometry->gl_indices ? geometry->index_count / 3 * 3 : 0;
    out->triangle_count = out->indices_each / 3 * instances;
    if (!out->triangle_count) return true;
    out->indices = read_gl_buffer(gl, geometry->gl_indices, 0, out->indices_each * sizeof(uint32_t),
                                  "indices", error);
    return out->indices;
}

/* Each after a space. Unlike the C library's, stb's decimal mark ignores the locale. */
static char *print_floats(char *line, const column *from, size_t vertex, size_t lanes)
{
    for (size_t lane = 0; from->floats && lane < lanes; lane++)
        line += stbsp_sprintf(line, " %.9g", (double)cell(from, vertex, lane));
    return line;
}

static void write_obj_rows(FILE *file, const table *mesh, const char *tag, const column *from,
                           size_t lanes)
{
    for (size_t i = 0; from->floats && i < mesh->vertex_count; i++) {
        char line[256];
        char *end = print_floats(line, from, i, lanes);
        if (from == &mesh->position) print_floats(end, &mesh->color, i, 3);
        fprintf(file, "%s%s\n", tag, line);
    }
}

static bool write_obj(FILE *file, const void *user)
{
    const table *mesh = user;
    write_obj_rows(file, mesh, "v", &mesh->position, 3);
    if (!mesh->triangle_count) return true;
    write_obj_rows(file, mesh, "vt", &mesh->uv, 2);
    write_obj_rows(file, mesh, "vn", &mesh->normal, 3);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        const unsigned long long number = corner(mesh, i) + 1;
        fprintf(file, "%s %llu", i % 3 == 0 ? "f" : "", number);
        if (mesh->uv.floats) fprintf(file, "/%llu", number);
        if (mesh->normal.floats) fprintf(file, "%s/%llu", mesh->uv.floats ? "" : "/", number);
        if (i % 3 == 2) fputc('\n', file);
    }
    return true;
}

static void write_ply_header(FILE *file, const table *mesh)
{
    fprintf(file, "ply\nformat ascii 1.0\nelement vertex %zu\n", mesh->vertex_count);
    fputs("property float x\nproperty float y\nproperty float z\n", file);
    if (mesh->normal.floats)
        fputs("property float nx\nproperty float ny\nproperty float nz\n", file);
    if (mesh->uv.floats) fputs("property float s\nproperty float t\n", file);
    if (mesh->color.floats)
        fputs("property uchar red\nproperty uchar green\nproperty uchar blue\n", file);
    if (mesh->triangle_count)
        fprintf(file, "element face %zu\nproperty list uchar uint vertex_indices\n",
                mesh->triangle_count);
    fputs("end_header\n", file);
}

static bool write_ply(FILE *file, const void *user)
{
    const table *mesh = user;
    write_ply_header(file, mesh);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        char line[256] = " ";
        char *end = print_floats(line, &mesh->position, i, 3);
        end = print_floats(end, &mesh->normal, i, 3);
        end = print_floats(end, &mesh->uv, i, 2);
        for (size_t lane = 0; mesh->color.floats && lane < 3; lane++) {
            const float level = fminf(fmaxf(cell(&mesh->color, i, lane), 0), 1);
            end += stbsp_sprintf(end, " %d", (int)lroundf(255 * level));
        }
        fprintf(file, "%s\n", line + 1);
    }
    for (size_t i = 0; i < 3 * mesh->triangle_count; i += 3)
        fprintf(file, "3 %llu %llu %llu\n", corner(mesh, i), corner(mesh, i + 1),
                corner(mesh, i + 2));
    return true;
}

static void warn_of_bad_positions(const table *mesh, const char *path, kn_error *warning)
{
    size_t count = 0;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        count += !isfinite(cell(&mesh->position, i, 0)) || !isfinite(cell(&mesh->position, i, 1)) ||
                 !isfinite(cell(&mesh->position, i, 2));
    if (count)
        kn_set_error(warning, "%s: warning: %zu of its %zu positions are NaN or infinite", path,
                     count, mesh->vertex_count);
}

bool kn_export_sized(kn_engine *engine, const kn_geometry *given, size_t geometry_size,
                     const char *path, kn_error *error)
{
    kn_geometry geometry;
    kn_copy_struct(&geometry, sizeof geometry, given, geometry_size);
    const bool obj = kn_has_extension(path, ".obj");
    if (!obj && !kn_has_extension(path, ".ply"))
        return kn_set_error(error, "cannot export %s: name an .obj or .ply file", path);
    if (!geometry.position.gl_buffer || !geometry.vertex_count)
        return kn_set_error(error, "cannot export %s: there are no vertices", path);

    table mesh = {0};
    const bool exported = read_table(&engine->gl, &geometry, &mesh, error) &&
                          kn_write_whole_file(path, obj ? write_obj : write_ply, &mesh, error);
    if (exported) warn_of_bad_positions(&mesh, path, error);
    free(mesh.position.floats);
    free(mesh.normal.floats);
    free(mesh.uv.floats);
    free(mesh.color.floats);
    free(mesh.indices);
    return exported;
}
