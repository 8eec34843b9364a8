#include "meshes.h"

#include "materials.h"
#include "pass.h"

static void draw_triangles(const GladGLContext *gl, size_t first, size_t count)
{
    gl->DrawElements(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_INT,
                     (const void *)(first * sizeof(uint32_t)));
}

static void draw_part(kn_pass in, const kn_geometry *geometry, const kn_drawn_part *part)
{
    static const float clay[4] = {0.93f, 0.62f, 0.42f, 1}, white[4] = {1, 1, 1, 1};
    if (part->first_index >= geometry->index_count) return;
    const float *plain = geometry->color.gl_buffer ? white : clay;
    in.gl->Uniform4fv(kn_uniform(in, "base_color"), 1, part->has_material ? part->color : plain);
    in.gl->Uniform1f(kn_uniform(in, "alpha_cutoff"), part->alpha_cutoff);
    in.gl->Uniform1i(kn_uniform(in, "textured"), part->texture && geometry->uv.gl_buffer);
    in.gl->BindTexture(GL_TEXTURE_2D, part->texture);
    const size_t left = geometry->index_count - part->first_index;
    draw_triangles(in.gl, part->first_index, part->index_count < left ? part->index_count : left);
}

static void draw_parts(kn_pass in, const kn_geometry *geometry)
{
    const kn_materials *materials = geometry->materials;
    if (materials && materials->part_count)
        for (size_t i = 0; i < materials->part_count; i++)
            draw_part(in, geometry, &materials->parts[i]);
    else
        draw_part(in, geometry, &(kn_drawn_part){.index_count = geometry->index_count});
}

static kn_attribute skip_vertices(kn_attribute attribute, size_t count)
{
    attribute.offset +=
        count * (attribute.stride ? attribute.stride : attribute.lanes * sizeof(float));
    return attribute;
}

void kn_draw_instances(const kn_pass *in, const kn_geometry *geometry)
{
    const GladGLContext *gl = in->gl;
    kn_bind_attribute(gl, KN_AT_UV, geometry->uv, 0);
    kn_bind_attribute(gl, KN_AT_COLOR, geometry->color, 1);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, geometry->gl_indices);
    for (size_t i = 0; i == 0 || i < geometry->instances; i++) {
        const size_t first = i * geometry->vertex_count;
        kn_bind_attribute(gl, KN_AT_POSITION, skip_vertices(geometry->position, first), 0);
        kn_bind_attribute(gl, KN_AT_NORMAL, skip_vertices(geometry->normal, first), 0);
        draw_parts(*in, geometry);
    }
}

void kn_draw_mesh(kn_engine *engine, const kn_geometry *geometry)
{
    const GladGLContext *gl = &engine->gl;
    kn_bind_solids(engine);
    const kn_pass in = kn_use_with_camera(engine, "mesh.vert", "mesh.frag");
    kn_use_stage(engine, &in);
    gl->Uniform1f(kn_uniform(in, "gloss"), geometry->gloss);
    gl->Uniform1i(kn_uniform(in, "under_lines"), geometry->wireframe);
    gl->Uniform1i(kn_uniform(in, "as_lines"), false);
    if (geometry->wireframe) gl->Enable(GL_POLYGON_OFFSET_FILL);
    gl->PolygonOffset(1.5f, 2);
    kn_draw_instances(&in, geometry);
    gl->Disable(GL_POLYGON_OFFSET_FILL);
    if (!geometry->wireframe) return;
    gl->Uniform1i(kn_uniform(in, "as_lines"), true);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    kn_draw_instances(&in, geometry);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}
