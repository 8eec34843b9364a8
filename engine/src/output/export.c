/* Geometry as OBJ or PLY text. */
#include "read_back.h"

#include <math.h>
#include <stb_sprintf.h>
#include <stdlib.h>

typedef struct object_list {
    kn_host_geometry *first, *end;
} object_list;

/* Each after a space. Unlike the C library's, stb's decimal mark ignores the locale. */
static char *print_floats(char *line, const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) line += stbsp_sprintf(line, " %.9g", (double)values[i]);
    return line;
}

/* OBJ numbers each kind of row apart, through the whole file. */
typedef enum obj_row { POSITION_ROW, UV_ROW, NORMAL_ROW, ROW_KINDS } obj_row;

static void write_obj_rows(FILE *file, const kn_host_geometry *object, obj_row kind)
{
    static const char *const tags[] = {"v", "vt", "vn"};
    for (size_t i = 0; i < object->vertex_count; i++) {
        const kn_host_vertex vertex = kn_vertex_at(object, i);
        const float *const values[] = {vertex.position, vertex.uv, vertex.normal};
        char line[256];
        char *end = print_floats(line, values[kind], kind == UV_ROW ? 2 : 3);
        if (kind == POSITION_ROW && object->has_colors) print_floats(end, vertex.color, 3);
        fprintf(file, "%s%s\n", tags[kind], line);
    }
}

static bool write_obj(FILE *file, const void *user)
{
    const object_list *list = user;
    size_t first[ROW_KINDS] = {1, 1, 1};
    for (const kn_host_geometry *object = list->first; object < list->end; object++) {
        const bool has[ROW_KINDS] = {true, object->triangle_count && object->has_uvs,
                                     object->triangle_count && object->has_normals};
        if (object->name && *object->name) fprintf(file, "o %s\n", object->name);
        for (obj_row kind = 0; kind < ROW_KINDS; kind++)
            if (has[kind]) write_obj_rows(file, object, kind);
        for (size_t i = 0; i < 3 * object->triangle_count; i++) {
            const size_t vertex = kn_corner_at(object, i);
            fprintf(file, "%s %zu", i % 3 == 0 ? "f" : "", first[POSITION_ROW] + vertex);
            if (has[UV_ROW]) fprintf(file, "/%zu", first[UV_ROW] + vertex);
            if (has[NORMAL_ROW])
                fprintf(file, "%s/%zu", has[UV_ROW] ? "" : "/", first[NORMAL_ROW] + vertex);
            if (i % 3 == 2) fputc('\n', file);
        }
        for (obj_row kind = 0; kind < ROW_KINDS; kind++)
            first[kind] += has[kind] ? object->vertex_count : 0;
    }
    return true;
}

/* PLY has one list of vertices, which gets each attribute that any object has. */
static kn_host_geometry totals_of(const object_list *list)
{
    kn_host_geometry all = {0};
    for (const kn_host_geometry *object = list->first; object < list->end; object++) {
        all.vertex_count += object->vertex_count;
        all.triangle_count += object->triangle_count;
        all.has_normals |= object->has_normals;
        all.has_uvs |= object->has_uvs;
        all.has_colors |= object->has_colors;
    }
    return all;
}

static void write_ply_header(FILE *file, const kn_host_geometry *all)
{
    fprintf(file, "ply\nformat ascii 1.0\nelement vertex %zu\n", all->vertex_count);
    fputs("property float x\nproperty float y\nproperty float z\n", file);
    if (all->has_normals) fputs("property float nx\nproperty float ny\nproperty float nz\n", file);
    if (all->has_uvs) fputs("property float s\nproperty float t\n", file);
    if (all->has_colors)
        fputs("property uchar red\nproperty uchar green\nproperty uchar blue\n", file);
    if (all->triangle_count)
        fprintf(file, "element face %zu\nproperty list uchar uint vertex_indices\n",
                all->triangle_count);
    fputs("end_header\n", file);
}

static void write_ply_vertex(FILE *file, const kn_host_geometry *all, kn_host_vertex vertex)
{
    char line[256];
    char *end = print_floats(line, vertex.position, 3);
    if (all->has_normals) end = print_floats(end, vertex.normal, 3);
    if (all->has_uvs) end = print_floats(end, vertex.uv, 2);
    for (size_t lane = 0; all->has_colors && lane < 3; lane++)
        end +=
            stbsp_sprintf(end, " %d", (int)lroundf(255 * fminf(fmaxf(vertex.color[lane], 0), 1)));
    fprintf(file, "%s\n", line + 1);
}

static bool write_ply(FILE *file, const void *user)
{
    const object_list *list = user;
    const kn_host_geometry all = totals_of(list);
    write_ply_header(file, &all);
    for (const kn_host_geometry *object = list->first; object < list->end; object++)
        for (size_t i = 0; i < object->vertex_count; i++)
            write_ply_vertex(file, &all, kn_vertex_at(object, i));
    size_t first = 0;
    for (const kn_host_geometry *object = list->first; object < list->end; object++) {
        for (size_t i = 0; i < 3 * object->triangle_count; i += 3)
            fprintf(file, "3 %zu %zu %zu\n", first + kn_corner_at(object, i),
                    first + kn_corner_at(object, i + 1), first + kn_corner_at(object, i + 2));
        first += object->vertex_count;
    }
    return true;
}

static void warn_of_bad_positions(const object_list *list, const char *path, kn_error *warning)
{
    size_t count = 0;
    for (const kn_host_geometry *object = list->first; object < list->end; object++)
        for (size_t i = 0; i < object->vertex_count; i++) {
            const kn_host_vertex vertex = kn_vertex_at(object, i);
            count += !isfinite(vertex.position[0]) || !isfinite(vertex.position[1]) ||
                     !isfinite(vertex.position[2]);
        }
    if (count)
        kn_set_error(warning, "%s: warning: %zu of its %zu positions are NaN or infinite", path,
                     count, totals_of(list).vertex_count);
}

bool kn_export_drawables(kn_engine *engine, const kn_drawable *drawables, size_t count,
                         const char *path, kn_error *error)
{
    const bool obj = kn_has_extension(path, ".obj");
    if (!obj && !kn_has_extension(path, ".ply"))
        return kn_set_error(error, "cannot export %s: name an .obj or .ply file", path);
    object_list list = {.first = calloc(count + 1, sizeof *list.first)};
    if (!list.first) return kn_set_error(error, "cannot export %s: out of memory", path);
    bool ok = true;
    for (list.end = list.first; ok && list.end < list.first + count; list.end++)
        ok = kn_read_back(&engine->gl, drawables++, list.end, error);
    if (ok && !totals_of(&list).vertex_count)
        ok = kn_set_error(error, "cannot export %s: there are no vertices", path);
    ok = ok && kn_write_whole_file(path, obj ? write_obj : write_ply, &list, error);
    if (ok) warn_of_bad_positions(&list, path, error);
    while (list.end > list.first) kn_free_host_geometry(--list.end);
    free(list.first);
    return ok;
}

bool kn_export_sized(kn_engine *engine, const kn_geometry *given, size_t geometry_size,
                     const char *path, kn_error *error)
{
    kn_drawable drawable = {0};
    kn_copy_struct(&drawable.geometry, sizeof drawable.geometry, given, geometry_size);
    return kn_export_drawables(engine, &drawable, drawable.geometry.position.gl_buffer ? 1 : 0,
                               path, error);
}
