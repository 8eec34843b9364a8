#include "looks.h"

#include "atlas.h"
#include "meshes.h"
#include "textures.h"

typedef struct look_row {
    float kind, facing, stretch, softness;
    float corner[2], frame[2]; /* in the atlas's texels; the frame is 0 without a texture */
    float columns, frames, cycles, random_frame;
    float mesh, unused[3];
} look_row;

/* A change of version has the textures' files read again, which a change of pool must not. */
typedef struct kn_seen_pool {
    struct kn_seen_pool *next;
    kn_particles pool;
    uint64_t version;
} kn_seen_pool;

static bool note_version(kn_drawer *drawer, kn_particles pool, uint64_t version)
{
    kn_seen_pool *seen = drawer->seen_pools;
    while (seen && seen->pool.id != pool.id) seen = seen->next;
    if (seen && seen->version == version) return true;
    if (!seen) {
        seen = kn_allocate(drawer->kn, 1, sizeof *seen);
        if (!seen) return false;
        *seen = (kn_seen_pool){drawer->seen_pools, pool, 0};
        drawer->seen_pools = seen;
    }
    seen->version = version;
    drawer->looks_pool = (kn_particles){0};
    kn_expire_textures(drawer);
    return true;
}

void kn_free_seen_pools(kn_drawer *drawer)
{
    for (kn_seen_pool *each = drawer->seen_pools, *next; each; each = next) {
        next = each->next;
        kn_free(drawer->kn, each);
    }
}

/* The row's place in the atlas holds only while the atlas is not stale. */
static bool write_row(kn_drawer *drawer, const kn_particle_look *look, look_row *row)
{
    *row = (look_row){(float)look->kind,
                      (float)look->facing,
                      look->stretch,
                      look->softness,
                      .columns = (float)look->columns,
                      .frames = (float)look->columns * (float)look->rows,
                      .cycles = look->cycles,
                      .random_frame = look->random_frame};
    if (look->kind == KN_LOOK_UNUSED) return true;
    if (look->kind == KN_LOOK_MESH) {
        kn_mesh *mesh = kn_find_mesh(drawer, *look->mesh ? look->mesh : "cube");
        if (!mesh) return false;
        mesh->used = drawer->has_mesh_looks = true;
        row->mesh = (float)mesh->number;
    }
    if (look->softness > 0) drawer->has_soft_looks = true;
    if (!*look->texture) return true;
    const kn_texture *texture = kn_find_texture(drawer, look->texture);
    if (!texture || !texture->in_atlas) return texture != NULL;
    row->corner[0] = (float)texture->x;
    row->corner[1] = (float)texture->y;
    row->frame[0] = (float)texture->width / (float)look->columns;
    row->frame[1] = (float)texture->height / (float)look->rows;
    return true;
}

static bool write_rows(kn_drawer *drawer, kn_particles pool, look_row *rows, size_t count)
{
    drawer->has_soft_looks = drawer->has_mesh_looks = false;
    for (kn_mesh *each = drawer->meshes; each; each = each->next) each->used = false;
    for (size_t i = 0; i < count; i++) {
        kn_particle_look look;
        if (kn_get_particle_look(drawer->kn, pool, i, &look) != KN_OK ||
            !write_row(drawer, &look, &rows[i]))
            return false;
    }
    return true;
}

static bool write_table(kn_drawer *drawer, kn_particles pool, size_t count)
{
    const GladGLContext *gl = &drawer->gl;
    drawer->looks_pool = (kn_particles){0};
    look_row *rows = kn_allocate(drawer->kn, count, sizeof *rows);
    bool written = rows && write_rows(drawer, pool, rows, count);
    const bool textures_move = drawer->atlas_is_stale;
    written = written && kn_update_atlas(drawer) &&
              (!textures_move || write_rows(drawer, pool, rows, count));
    if (written) {
        gl->BindBuffer(GL_ARRAY_BUFFER, drawer->looks_buffer);
        gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *rows), rows, GL_DYNAMIC_DRAW);
        gl->ActiveTexture(GL_TEXTURE0 + KN_LOOKS_UNIT);
        gl->BindTexture(GL_TEXTURE_BUFFER, drawer->looks_texture);
        gl->TexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, drawer->looks_buffer);
        drawer->looks_pool = pool;
    }
    kn_free(drawer->kn, rows);
    return written;
}

kn_status kn_bind_looks(kn_drawer *drawer, kn_particles pool, const kn_particles_info *info)
{
    const GladGLContext *gl = &drawer->gl;
    if (!note_version(drawer, pool, info->look_version) ||
        (drawer->looks_pool.id != pool.id && !write_table(drawer, pool, info->look_count)))
        return kn_last_status(drawer->kn);
    gl->ActiveTexture(GL_TEXTURE0 + KN_LOOKS_UNIT);
    gl->BindTexture(GL_TEXTURE_BUFFER, drawer->looks_texture);
    gl->ActiveTexture(GL_TEXTURE0 + KN_ATLAS_UNIT);
    gl->BindTexture(GL_TEXTURE_2D, drawer->atlas);
    return KN_OK;
}
