#include "materials.h"

#include "model/model.h"

#include <stdlib.h>
#include <string.h>

/* The images of one model, as they are uploaded. */
typedef struct uploader {
    const GladGLContext *gl;
    const kn_model *model;
    const kn_model_data *loaded; /* NULL if the caller made the model */
    kn_materials *materials;
    kn_error *error;
} uploader;

static kn_model_image image_of(const uploader *self, const kn_material_data *data, size_t map)
{
    const kn_material *plain = &data->material;
    if (map == KN_COLOR_MAP)
        return (kn_model_image){(uint8_t *)plain->texture, plain->texture_width,
                                plain->texture_height};
    const size_t number = data->maps[map].image;
    return number && self->loaded ? self->loaded->images[number - 1] : (kn_model_image){0};
}

static GLuint upload_texture(const GladGLContext *gl, kn_model_image image, size_t map)
{
    GLuint texture;
    gl->GenTextures(1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, map == KN_NORMAL_MAP ? GL_RGBA8 : GL_SRGB8_ALPHA8,
                   (GLsizei)image.width, (GLsizei)image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                   image.pixels);
    gl->GenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

static GLuint make_sampler(const GladGLContext *gl, kn_sampler given)
{
    GLuint sampler;
    gl->GenSamplers(1, &sampler);
    gl->SamplerParameteri(sampler, GL_TEXTURE_WRAP_S, given.wrap_u ? given.wrap_u : GL_REPEAT);
    gl->SamplerParameteri(sampler, GL_TEXTURE_WRAP_T, given.wrap_v ? given.wrap_v : GL_REPEAT);
    gl->SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER,
                          given.minify ? given.minify : GL_LINEAR_MIPMAP_LINEAR);
    gl->SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER,
                          given.magnify ? given.magnify : GL_LINEAR);
    return sampler;
}

static bool add_map(const uploader *self, kn_drawn_part *part, size_t map)
{
    const kn_model_image image = image_of(self, &part->data, map);
    if (!image.pixels) return true;
    GLint largest = 0;
    self->gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    if (image.width > (uint32_t)largest || image.height > (uint32_t)largest)
        return kn_set_error(self->error, "a texture of %ux%u is too large: this GL takes %d a side",
                            image.width, image.height, largest);
    for (const kn_drawn_part *other = part; !part->textures[map] && other > self->materials->parts;)
        if (image_of(self, &(--other)->data, map).pixels == image.pixels)
            part->textures[map] = other->textures[map];
    if (!part->textures[map]) part->textures[map] = upload_texture(self->gl, image, map);
    part->samplers[map] = make_sampler(self->gl, part->data.maps[map].sampler);
    return true;
}

static bool is_rich(const kn_material_data *data)
{
    return data->blended || data->unlit || data->maps[KN_NORMAL_MAP].image ||
           data->emission[0] + data->emission[1] + data->emission[2] > 0 ||
           (data->material.alpha_cutoff > 0 && data->material.color[3] < 1);
}

static bool add_part(const uploader *self)
{
    kn_materials *materials = self->materials;
    const kn_part *given = self->model->parts[materials->part_count];
    kn_drawn_part *part = &materials->parts[materials->part_count++];
    *part = (kn_drawn_part){given->first_index, given->index_count,
                            .has_material = given->material != NULL};
    if (!given->material) return true;
    const kn_material_data *loaded = kn_loaded_material(self->loaded, given->material);
    if (loaded) {
        part->data = *loaded;
        materials->is_rich |= is_rich(loaded);
        materials->is_blended |= loaded->blended;
    } else {
        /* A caller's own has only the fields of 0.1.0, and its colour's alpha means nothing. */
        memcpy(&part->data.material, given->material,
               offsetof(kn_material, alpha_cutoff) + sizeof(float));
        part->data.material.color[3] = 1;
    }
    for (size_t map = 0; map < KN_MAP_COUNT; map++)
        if (!add_map(self, part, map)) return false;
    return true;
}

static void upload_vertices(const uploader *self)
{
    const GladGLContext *gl = self->gl;
    kn_materials *materials = self->materials;
    if (!self->loaded || !self->loaded->material_vertices) return;
    materials->is_rich = true;
    materials->vertex_count = self->model->vertex_count;
    gl->GenBuffers(1, &materials->vertices);
    gl->BindBuffer(GL_ARRAY_BUFFER, materials->vertices);
    gl->BufferData(GL_ARRAY_BUFFER,
                   (GLsizeiptr)(materials->vertex_count * sizeof(kn_material_vertex)),
                   self->loaded->material_vertices, GL_STATIC_DRAW);
    gl->BindBuffer(GL_ARRAY_BUFFER, 0);
}

kn_materials *kn_upload_materials(kn_engine *engine, const kn_model *model, kn_error *error)
{
    kn_materials *materials =
        calloc(1, sizeof *materials + model->part_count * sizeof *materials->parts);
    if (!materials) {
        kn_set_error(error, "out of memory");
        return NULL;
    }
    const uploader self = {&engine->gl, model, kn_loaded_model(model), materials, error};
    while (materials->part_count < model->part_count)
        if (!add_part(&self)) {
            kn_free_materials(engine, materials);
            return NULL;
        }
    upload_vertices(&self);
    return materials;
}

void kn_free_materials(kn_engine *engine, kn_materials *materials)
{
    if (!materials) return;
    /* GL ignores a name that is 0 or already deleted. */
    for (size_t i = 0; i < materials->part_count; i++) {
        engine->gl.DeleteTextures(KN_MAP_COUNT, materials->parts[i].textures);
        engine->gl.DeleteSamplers(KN_MAP_COUNT, materials->parts[i].samplers);
    }
    engine->gl.DeleteBuffers(1, &materials->vertices);
    free(materials);
}
