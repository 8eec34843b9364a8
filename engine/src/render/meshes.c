#include "meshes.h"

#include "materials.h"
#include "pass.h"

/* One pass over a mesh, with the program in use. */
typedef struct mesh_job {
    kn_engine *engine;
    kn_pass in;
    const kn_drawable *mesh;
    kn_mesh_pass pass;
} mesh_job;

static void draw_triangles(const mesh_job *job, size_t first, size_t count)
{
    const GladGLContext *gl = job->in.gl;
    const GLsizei copies = (GLsizei)job->mesh->copies.count;
    const kn_draw_command command = {copies ? (GLuint)count : 0, !copies, (GLuint)first};
    const void *start = (const void *)(first * sizeof(uint32_t));
    if (kn_bind_command(job->engine, command, job->mesh->gl_count, 0))
        gl->DrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, NULL);
    else if (copies)
        gl->DrawElementsInstanced(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_INT, start, copies);
    else
        gl->DrawElements(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_INT, start);
}

/* Unit 1 is the shadow map's. */
static const GLint units[KN_MAP_COUNT] = {0, 2, 3};

static void bind_maps(const GladGLContext *gl, const kn_drawn_part *part, size_t count)
{
    for (size_t map = count; map-- > 0;) {
        gl->ActiveTexture(GL_TEXTURE0 + (GLuint)units[map]);
        gl->BindTexture(GL_TEXTURE_2D, part->textures[map]);
        gl->BindSampler((GLuint)units[map], part->samplers[map]);
    }
}

/* For each map, 0 if it is absent, else its set of UVs from 1. */
static void set_rich_material(kn_pass in, const kn_geometry *geometry, const kn_drawn_part *part)
{
    const kn_material_data *data = &part->data;
    GLint sets[KN_MAP_COUNT];
    for (size_t map = 0; map < KN_MAP_COUNT; map++)
        sets[map] =
            part->textures[map] && geometry->uv.gl_buffer ? 1 + data->maps[map].second_uvs : 0;
    in.gl->Uniform1i(kn_uniform(in, "emission_map"), units[KN_EMISSION_MAP]);
    in.gl->Uniform1i(kn_uniform(in, "normal_map"), units[KN_NORMAL_MAP]);
    in.gl->Uniform1i(kn_uniform(in, "emission_uvs"), sets[KN_EMISSION_MAP]);
    in.gl->Uniform1i(kn_uniform(in, "normal_uvs"), sets[KN_NORMAL_MAP]);
    in.gl->Uniform3fv(kn_uniform(in, "emission"), 1, data->emission);
    in.gl->Uniform1f(kn_uniform(in, "normal_scale"), data->normal_scale);
    in.gl->Uniform1i(kn_uniform(in, "unlit"), data->unlit);
}

/* Many files mark a whole figure as blended for the sake of its hair. So the texels of a blended
 * part that are opaque go with the solids, and hide what is behind them. */
static float cutoff_for(const kn_material_data *data, kn_mesh_pass pass)
{
    if (pass == KN_LINE_PASS && data->blended) return 0;
    if (pass == KN_SHADOW_PASS || !data->blended) return data->material.alpha_cutoff;
    return pass == KN_SOLID_PASS ? 0.995f : 0.002f;
}

static kn_drawn_part with_own_texture(kn_drawn_part part, const kn_own_texture *texture)
{
    if (!texture->gl_texture) return part;
    part.textures[KN_COLOR_MAP] = texture->gl_texture;
    part.samplers[KN_COLOR_MAP] = 0;
    part.has_material = true;
    part.data.material = (kn_material){{1, 1, 1, 1}, .alpha_cutoff = texture->has_holes ? 0.5f : 0};
    return part;
}

static void draw_part(const mesh_job *job, const kn_drawn_part *given)
{
    static const float clay[4] = {0.93f, 0.62f, 0.42f, 1}, white[4] = {1, 1, 1, 1};
    const kn_drawn_part textured = with_own_texture(*given, &job->mesh->texture), *part = &textured;
    const kn_geometry *geometry = &job->mesh->geometry;
    const kn_pass in = job->in;
    const kn_mesh_pass pass = job->pass;
    const bool is_painted = geometry->color.gl_buffer || job->mesh->copies.color.gl_buffer;
    const float *plain = is_painted ? white : clay;
    const float *color = part->has_material ? part->data.material.color : plain;
    const float cutoff = cutoff_for(&part->data, pass);
    if (part->first_index >= geometry->index_count || (part->data.blended && color[3] < cutoff) ||
        (pass == KN_BLENDED_PASS && !part->data.blended))
        return;
    const bool is_rich = geometry->materials && geometry->materials->is_rich;
    in.gl->Uniform4fv(kn_uniform(in, "base_color"), 1, color);
    in.gl->Uniform1f(kn_uniform(in, "alpha_cutoff"), cutoff);
    in.gl->Uniform1i(kn_uniform(in, "textured"),
                     part->textures[KN_COLOR_MAP] && geometry->uv.gl_buffer);
    if (is_rich) set_rich_material(in, geometry, part);
    bind_maps(in.gl, part, is_rich ? KN_MAP_COUNT : 1);
    const size_t left = geometry->index_count - part->first_index;
    draw_triangles(job, part->first_index, part->index_count < left ? part->index_count : left);
}

static void draw_parts(const mesh_job *job)
{
    const kn_materials *materials = job->mesh->geometry.materials;
    if (materials && materials->part_count)
        for (size_t i = 0; i < materials->part_count; i++) draw_part(job, &materials->parts[i]);
    else
        draw_part(job, &(kn_drawn_part){.index_count = job->mesh->geometry.index_count});
}

static kn_attribute skip_vertices(kn_attribute attribute, size_t count)
{
    attribute.offset +=
        count * (attribute.stride ? attribute.stride : attribute.lanes * sizeof(float));
    return attribute;
}

/* An absent rotation is (0, 0, 0, 1), which turns nothing. */
static void bind_copies(const GladGLContext *gl, const kn_copies *copies)
{
    const kn_attribute attributes[] = {copies->position, copies->rotation, copies->color,
                                       copies->size};
    for (GLuint i = 0; i < 4; i++) {
        kn_bind_attribute(gl, KN_AT_COPY + i, attributes[i], i < 2 ? 0 : 1);
        gl->VertexAttribDivisor(KN_AT_COPY + i, 1);
    }
}

void kn_draw_instances(kn_engine *engine, const kn_pass *in, const kn_drawable *mesh,
                       kn_mesh_pass pass)
{
    const GladGLContext *gl = in->gl;
    const kn_geometry *geometry = &mesh->geometry;
    if (mesh->copies.count) bind_copies(gl, &mesh->copies);
    kn_bind_attribute(gl, KN_AT_UV, geometry->uv, 0);
    kn_bind_attribute(gl, KN_AT_COLOR, geometry->color, 1);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, geometry->gl_indices);
    for (size_t i = 0; i == 0 || i < geometry->instances; i++) {
        const size_t first = i * geometry->vertex_count;
        kn_bind_attribute(gl, KN_AT_POSITION, skip_vertices(geometry->position, first), 0);
        kn_bind_attribute(gl, KN_AT_NORMAL, skip_vertices(geometry->normal, first), 0);
        draw_parts(&(mesh_job){engine, *in, mesh, pass});
    }
    bind_maps(gl, &(kn_drawn_part){0}, KN_MAP_COUNT);
}

static kn_pass use_mesh_program(kn_engine *engine, const kn_drawable *mesh)
{
#define VARIANTS(first)                                                                            \
    {                                                                                              \
        first "", first "#define RICH\n", first "#define RICH\n#define RICH_VERTICES\n"            \
    }
    static const char *const defines[2][3] = {VARIANTS(""), VARIANTS("#define COPIES\n")};
    const kn_materials *materials = mesh->geometry.materials;
    size_t richness = materials && materials->is_rich;
    if (materials && materials->vertices &&
        mesh->geometry.vertex_count <= materials->vertex_count) {
        richness = 2;
        kn_bind_attribute(&engine->gl, KN_AT_MATERIAL,
                          (kn_attribute){materials->vertices, .lanes = 3}, 0);
    }
    return kn_use_variant(engine, "mesh.vert", "mesh.frag",
                          defines[mesh->copies.count > 0][richness]);
}

/* The triangles are not sorted, but the far sides go first. The target's alpha keeps the share of
 * the background that will show through, since that is drawn last. */
static void draw_blended(kn_engine *engine, const kn_pass *in, const kn_drawable *mesh)
{
    const GladGLContext *gl = in->gl;
    engine->drawing.has_blended = true;
    gl->Uniform1i(kn_uniform(*in, "blended"), true);
    gl->Enable(GL_BLEND);
    gl->BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE_MINUS_SRC_ALPHA);
    gl->DepthMask(GL_FALSE);
    gl->Enable(GL_CULL_FACE);
    gl->CullFace(GL_FRONT);
    kn_draw_instances(engine, in, mesh, KN_BLENDED_PASS);
    gl->CullFace(GL_BACK);
    kn_draw_instances(engine, in, mesh, KN_BLENDED_PASS);
    gl->Disable(GL_CULL_FACE);
    gl->DepthMask(GL_TRUE);
    gl->Disable(GL_BLEND);
    gl->Uniform1i(kn_uniform(*in, "blended"), false);
}

void kn_draw_mesh(kn_engine *engine, const kn_drawable *mesh)
{
    const kn_geometry *geometry = &mesh->geometry;
    const GladGLContext *gl = &engine->gl;
    kn_bind_solids(engine);
    const kn_pass in = use_mesh_program(engine, mesh);
    kn_use_stage(engine, &in);
    gl->Uniform1f(kn_uniform(in, "gloss"), geometry->gloss);
    gl->Uniform1i(kn_uniform(in, "texels"), (GLint)mesh->texture.texels);
    gl->Uniform1i(kn_uniform(in, "under_lines"), geometry->wireframe);
    gl->Uniform1i(kn_uniform(in, "as_lines"), false);
    if (geometry->wireframe) gl->Enable(GL_POLYGON_OFFSET_FILL);
    gl->PolygonOffset(1.5f, 2);
    kn_draw_instances(engine, &in, mesh, KN_SOLID_PASS);
    if (geometry->materials && geometry->materials->is_blended) draw_blended(engine, &in, mesh);
    gl->Disable(GL_POLYGON_OFFSET_FILL);
    if (!geometry->wireframe) return;
    gl->Uniform1i(kn_uniform(in, "as_lines"), true);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    kn_draw_instances(engine, &in, mesh, KN_LINE_PASS);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}
