#include "materials.h"

#include <stdlib.h>
#include <string.h>

static GLuint upload_texture(const GladGLContext *gl, const kn_material *material)
{
    GLuint texture;
    gl->GenTextures(1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, (GLsizei)material->texture_width,
                   (GLsizei)material->texture_height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                   material->texture);
    gl->GenerateMipmap(GL_TEXTURE_2D);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return texture;
}

static GLuint texture_of_earlier_part(const kn_model *model, const kn_materials *materials,
                                      const uint8_t *pixels)
{
    for (size_t i = materials->part_count; i-- > 0;) {
        const kn_material *material = model->parts[i]->material;
        if (material && material->texture == pixels) return materials->parts[i].texture;
    }
    return 0;
}

static bool add_part(const GladGLContext *gl, const kn_model *model, kn_materials *materials,
                     kn_error *error)
{
    const kn_part *part = model->parts[materials->part_count];
    const kn_material *material = part->material;
    kn_drawn_part drawn = {.first_index = part->first_index, .index_count = part->index_count};
    if (material) {
        drawn.has_material = true;
        drawn.alpha_cutoff = material->alpha_cutoff;
        memcpy(drawn.color, material->color, sizeof drawn.color);
    }
    if (material && material->texture) {
        GLint largest = 0;
        gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
        if (material->texture_width > (uint32_t)largest ||
            material->texture_height > (uint32_t)largest)
            return kn_set_error(error, "a texture of %ux%u is too large: this GL takes %d a side",
                                material->texture_width, material->texture_height, largest);
        drawn.texture = texture_of_earlier_part(model, materials, material->texture);
        if (!drawn.texture) drawn.texture = upload_texture(gl, material);
    }
    materials->parts[materials->part_count++] = drawn;
    return true;
}

kn_materials *kn_upload_materials(kn_engine *engine, const kn_model *model, kn_error *error)
{
    kn_materials *materials =
        calloc(1, sizeof *materials + model->part_count * sizeof *materials->parts);
    if (!materials) {
        kn_set_error(error, "out of memory");
        return NULL;
    }
    while (materials->part_count < model->part_count)
        if (!add_part(&engine->gl, model, materials, error)) {
            kn_free_materials(engine, materials);
            return NULL;
        }
    return materials;
}

void kn_free_materials(kn_engine *engine, kn_materials *materials)
{
    /* GL ignores a name that is 0 or already deleted. */
    for (size_t i = 0; materials && i < materials->part_count; i++)
        engine->gl.DeleteTextures(1, &materials->parts[i].texture);
    free(materials);
}
