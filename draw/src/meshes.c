#include "meshes.h"

#include "common/sized.h"
#include "names.h"
#include "shapes.h"

enum { MOST_ELEMENTS = 1 << 24 };

static kn_mesh *find_named(const kn_drawer *drawer, const char *name)
{
    kn_mesh *mesh = drawer->meshes;
    while (mesh && strcmp(mesh->name, name) != 0) mesh = mesh->next;
    return mesh;
}

static kn_mesh *add_mesh(kn_drawer *drawer, const char *name)
{
    kn_mesh *mesh = kn_allocate(drawer->kn, 1, sizeof *mesh + strlen(name) + 1);
    if (!mesh) return NULL;
    memcpy(mesh->name, name, strlen(name));
    mesh->next = drawer->meshes;
    mesh->number = mesh->next ? mesh->next->number + 1 : 0;
    drawer->gl.GenBuffers(1, &mesh->vertices);
    drawer->gl.GenBuffers(1, &mesh->indices);
    return drawer->meshes = mesh;
}

static void upload(const GladGLContext *gl, GLuint buffer, const void *bytes, size_t size)
{
    GLint bound = 0;
    gl->GetIntegerv(GL_ARRAY_BUFFER_BINDING, &bound);
    gl->BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    gl->BindBuffer(GL_ARRAY_BUFFER, (GLuint)bound);
}

static kn_mesh *set_mesh(kn_drawer *drawer, const char *name, const kn_mesh_desc *desc)
{
    kn_mesh_vertex *vertices = kn_allocate(drawer->kn, desc->vertex_count, sizeof *vertices);
    if (!vertices) return NULL;
    for (size_t i = 0; i < desc->vertex_count; i++) {
        memcpy(vertices[i].position, desc->positions + 3 * i, sizeof(float[3]));
        if (desc->normals) memcpy(vertices[i].normal, desc->normals + 3 * i, sizeof(float[3]));
        if (desc->uvs) memcpy(vertices[i].uv, desc->uvs + 2 * i, sizeof(float[2]));
    }
    kn_mesh *mesh = find_named(drawer, name);
    if (!mesh) mesh = add_mesh(drawer, name);
    if (mesh) {
        upload(&drawer->gl, mesh->vertices, vertices, desc->vertex_count * sizeof *vertices);
        upload(&drawer->gl, mesh->indices, desc->indices, desc->index_count * sizeof(uint32_t));
        mesh->index_count = (GLsizei)desc->index_count;
    }
    kn_free(drawer->kn, vertices);
    return mesh;
}

kn_mesh *kn_find_mesh(kn_drawer *drawer, const char *path)
{
    kn_mesh *best = NULL;
    for (kn_mesh *each = drawer->meshes; each; each = each->next)
        if (each->supplied && kn_path_ends_in(path, each->name) &&
            (!best || strlen(each->name) > strlen(best->name)))
            best = each;
    if (best) return best;

    kn_built_in_mesh shape;
    const char *built_in = kn_make_shape(path, &shape);
    best = find_named(drawer, built_in ? built_in : path);
    if (best) return best;
    if (!built_in) {
        kn_log(drawer->kn, KN_LOG_WARNING,
               "cannot use the mesh %s: it is not built in (cube, sphere, cylinder, rock, shard), "
               "and kn_supply_mesh has not given it; a cube is drawn instead",
               path);
        kn_make_shape("cube", &shape);
    }
    return set_mesh(drawer, built_in ? built_in : path, &shape.desc);
}

void kn_free_meshes(kn_drawer *drawer)
{
    for (kn_mesh *each = drawer->meshes, *next; each; each = next) {
        next = each->next;
        drawer->gl.DeleteBuffers(2, (const GLuint[]){each->vertices, each->indices});
        kn_free(drawer->kn, each);
    }
}

kn_status kn_supply_mesh_sized(kn_context *kn, const char *name, const kn_mesh_desc *given,
                               size_t desc_size)
{
    kn_mesh_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    if (!name || !*name || !desc.positions || !desc.indices || !desc.index_count ||
        desc.index_count % 3)
        return kn_fail(kn, KN_ERROR_USAGE,
                       "kn_supply_mesh needs a name, positions, and three indices a triangle");
    if (desc.vertex_count > MOST_ELEMENTS || desc.index_count > MOST_ELEMENTS)
        return kn_fail(kn, KN_ERROR_RANGE, "kn_supply_mesh: %s has over %d vertices or indices",
                       name, MOST_ELEMENTS);
    for (size_t i = 0; i < desc.index_count; i++)
        if (desc.indices[i] >= desc.vertex_count)
            return kn_fail(kn, KN_ERROR_RANGE,
                           "kn_supply_mesh: %s has the index %u, but only %u vertices", name,
                           desc.indices[i], (unsigned)desc.vertex_count);
    kn_drawer *drawer = kn_get_drawer(kn);
    kn_mesh *mesh = drawer ? set_mesh(drawer, name, &desc) : NULL;
    if (!mesh) return kn_last_status(kn);
    mesh->supplied = true;
    drawer->looks_pool = (kn_particles){0};
    return KN_OK;
}
