/* The draws: one that selects the particles that are meshes, one for each mesh, and one for every
 * sprite and ribbon. */
#include "common/sized.h"
#include "gl_state.h"
#include "looks.h"
#include "meshes.h"
#include "programs.h"

/* The words of an indirect command, and the first attribute of each kind. */
enum { VERTICES_WORD, INSTANCES_WORD, COMMAND_WORDS = 5 };
enum { AT_INSTANCE = 0, AT_DETAIL = 4, AT_SELECTED = 0, AT_VERTEX = 5, SELECTED_VECTORS = 5 };

typedef struct job {
    kn_drawer *drawer;
    kn_draw_desc desc;
    GLuint instances, details, command;
    GLsizei capacity;
    unsigned variant;
} job;

static void bind_floats(const GladGLContext *gl, GLuint location, GLint lanes, size_t stride,
                        size_t offset, GLuint divisor)
{
    gl->VertexAttribPointer(location, lanes, GL_FLOAT, GL_FALSE, (GLsizei)stride,
                            (const void *)offset);
    gl->VertexAttribDivisor(location, divisor);
    gl->EnableVertexAttribArray(location);
}

/* Structs of `count` vectors. The one at `mixed` holds integers too, so it goes as its bits. */
static void bind_structs(const GladGLContext *gl, GLuint buffer, GLuint first, GLuint count,
                         GLuint mixed, GLuint divisor)
{
    const size_t size = sizeof(float[4]);
    gl->BindBuffer(GL_ARRAY_BUFFER, buffer);
    for (GLuint i = 0; i < count; i++)
        bind_floats(gl, first + i, 4, count * size, i * size, divisor);
    gl->VertexAttribIPointer(first + mixed, 4, GL_UNSIGNED_INT, (GLsizei)(count * size),
                             (const void *)(mixed * size));
}

static void bind_particles(const job *self, GLuint divisor)
{
    const GladGLContext *gl = &self->drawer->gl;
    bind_structs(gl, self->instances, AT_INSTANCE, 4, 3, divisor);
    if (self->details) bind_structs(gl, self->details, AT_DETAIL, 4, 0, divisor);
}

/* Binds a command whose `word` is the second word of `counts`, and whose other count is `other`. */
static void bind_command(const kn_drawer *drawer, GLuint counts, size_t word, GLsizei other)
{
    const GladGLContext *gl = &drawer->gl;
    const GLuint words[COMMAND_WORDS] = {(GLuint)other, (GLuint)other};
    gl->BindBuffer(GL_DRAW_INDIRECT_BUFFER, drawer->command);
    gl->BufferData(GL_DRAW_INDIRECT_BUFFER, sizeof words, words, GL_STREAM_DRAW);
    gl->BindBuffer(GL_ARRAY_BUFFER, counts);
    gl->CopyBufferSubData(GL_ARRAY_BUFFER, GL_DRAW_INDIRECT_BUFFER, sizeof *words,
                          (GLintptr)(word * sizeof *words), sizeof *words);
}

static GLuint use_with_camera(const job *self, kn_stage stage, unsigned variant)
{
    const GladGLContext *gl = &self->drawer->gl;
    const GLuint program = kn_use_program(self->drawer, stage, variant);
    if (!program) return 0;
    gl->UniformMatrix4fv(gl->GetUniformLocation(program, "view"), 1, GL_FALSE, self->desc.view);
    gl->UniformMatrix4fv(gl->GetUniformLocation(program, "projection"), 1, GL_FALSE,
                         self->desc.projection);
    return program;
}

/* Copies the particles that are meshes into a buffer of their own, and counts them in the query.
 * Without it, each mesh's every vertex would run for each sprite too. */
static bool select_meshes(const job *self)
{
    kn_drawer *drawer = self->drawer;
    const GladGLContext *gl = &drawer->gl;
    if (!kn_use_program(drawer, KN_SELECT_STAGE, KN_WITH_LOOKS)) return false;
    gl->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, drawer->selected);
    if (drawer->selected_capacity < (size_t)self->capacity) {
        drawer->selected_capacity = (size_t)self->capacity;
        gl->BufferData(GL_TRANSFORM_FEEDBACK_BUFFER,
                       (GLsizeiptr)(drawer->selected_capacity * sizeof(float[SELECTED_VECTORS][4])),
                       NULL, GL_DYNAMIC_COPY);
    }
    bind_particles(self, 0);
    if (gl->DrawArraysIndirect) bind_command(drawer, self->command, VERTICES_WORD, 1);
    gl->Enable(GL_RASTERIZER_DISCARD);
    gl->BeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, drawer->query);
    gl->BeginTransformFeedback(GL_POINTS);
    if (gl->DrawArraysIndirect)
        gl->DrawArraysIndirect(GL_POINTS, NULL);
    else
        gl->DrawArrays(GL_POINTS, 0, self->capacity);
    gl->EndTransformFeedback();
    gl->EndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    gl->Disable(GL_RASTERIZER_DISCARD);
    gl->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
    return true;
}

static void bind_mesh(const GladGLContext *gl, const kn_mesh *mesh)
{
    const size_t size = sizeof(kn_mesh_vertex);
    gl->BindBuffer(GL_ARRAY_BUFFER, mesh->vertices);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->indices);
    bind_floats(gl, AT_VERTEX, 3, size, offsetof(kn_mesh_vertex, position), 0);
    bind_floats(gl, AT_VERTEX + 1, 3, size, offsetof(kn_mesh_vertex, normal), 0);
    bind_floats(gl, AT_VERTEX + 2, 2, size, offsetof(kn_mesh_vertex, uv), 0);
}

static bool draw_meshes(const job *self)
{
    const kn_drawer *drawer = self->drawer;
    const GladGLContext *gl = &drawer->gl;
    if (!select_meshes(self)) return false;

    /* An older GL can only give the count to the host, which waits for it. */
    const bool indirect =
        gl->DrawArraysIndirect && (gl->VERSION_4_4 || gl->ARB_query_buffer_object);
    GLuint count = 0;
    if (indirect) {
        gl->BindBuffer(GL_QUERY_BUFFER, drawer->selected_count);
        gl->BufferData(GL_QUERY_BUFFER, 2 * sizeof count, NULL, GL_STREAM_COPY);
    }
    gl->GetQueryObjectuiv(drawer->query, GL_QUERY_RESULT,
                          indirect ? (GLuint *)sizeof count : &count);

    const GLuint program = use_with_camera(self, KN_MESH_STAGE, self->variant);
    if (!program) return false;
    gl->Uniform3fv(gl->GetUniformLocation(program, "to_light"), 1, self->desc.to_light);
    gl->DepthMask(GL_TRUE);
    bind_structs(gl, drawer->selected, AT_SELECTED, SELECTED_VECTORS, SELECTED_VECTORS - 1, 1);
    for (const kn_mesh *mesh = drawer->meshes; mesh; mesh = mesh->next) {
        if (!mesh->used) continue;
        bind_mesh(gl, mesh);
        gl->Uniform1f(gl->GetUniformLocation(program, "mesh"), (float)mesh->number);
        if (indirect) {
            bind_command(drawer, drawer->selected_count, INSTANCES_WORD, mesh->index_count);
            gl->DrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, NULL);
        } else {
            gl->DrawElementsInstanced(GL_TRIANGLES, mesh->index_count, GL_UNSIGNED_INT, NULL,
                                      (GLsizei)count);
        }
    }
    return true;
}

/* Sets the scale and offset that turn the depth texture's values into clip space's z / w. */
static void bind_depth(const job *self, GLuint program)
{
    const GladGLContext *gl = &self->drawer->gl;
    GLfloat range[2];
    GLint mode = GL_NEGATIVE_ONE_TO_ONE;
    gl->GetFloatv(GL_DEPTH_RANGE, range);
    if (gl->ClipControl) gl->GetIntegerv(GL_CLIP_DEPTH_MODE, &mode);
    const float lowest = mode == GL_ZERO_TO_ONE ? 0.0f : -1.0f;
    const float scale = (1 - lowest) / (range[1] - range[0]);
    gl->Uniform2f(gl->GetUniformLocation(program, "depth_to_clip"), scale,
                  lowest - range[0] * scale);
    gl->ActiveTexture(GL_TEXTURE0 + KN_DEPTH_UNIT);
    gl->BindTexture(GL_TEXTURE_2D, self->desc.gl_depth_texture);
    gl->BindSampler(KN_DEPTH_UNIT, self->drawer->depth_sampler);
}

static bool draw_sprites(const job *self)
{
    const GladGLContext *gl = &self->drawer->gl;
    const kn_draw_desc *desc = &self->desc;
    const bool soft = self->details && desc->gl_depth_texture && self->drawer->has_soft_looks;
    const GLuint program = use_with_camera(self, KN_SPRITE_STAGE,
                                           self->variant | (soft ? KN_WITH_DEPTH : 0U) |
                                               (desc->gl_texture ? KN_WITH_TEXTURE : 0U));
    if (!program) return false;
    GLint viewport[4];
    gl->GetIntegerv(GL_VIEWPORT, viewport);
    gl->Uniform1f(gl->GetUniformLocation(program, "frame_height"), (float)viewport[3]);
    gl->Uniform1f(gl->GetUniformLocation(program, "stretch"), desc->stretch);
    gl->Uniform1ui(gl->GetUniformLocation(program, "emitters"), desc->emitters);
    if (soft) bind_depth(self, program);
    gl->ActiveTexture(GL_TEXTURE0 + KN_SPRITE_UNIT);
    gl->BindTexture(GL_TEXTURE_2D, desc->gl_texture);
    gl->Enablei(GL_BLEND, 0);
    gl->DepthMask(GL_FALSE);
    bind_particles(self, 1);
    if (gl->DrawArraysIndirect) {
        bind_command(self->drawer, self->command, INSTANCES_WORD, 4);
        gl->DrawArraysIndirect(GL_TRIANGLE_STRIP, NULL);
    } else {
        gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, self->capacity);
    }
    return true;
}

/* Whether depth grows with distance, as it does unless the game has reversed it for precision. */
static bool depth_grows(const GladGLContext *gl, const float projection[16])
{
    GLfloat range[2];
    gl->GetFloatv(GL_DEPTH_RANGE, range);
    return ((projection[11] != 0 ? projection[14] : projection[10]) < 0) == (range[0] < range[1]);
}

static bool draw_parts(const job *self)
{
    const GladGLContext *gl = &self->drawer->gl;
    const kn_draw_desc *desc = &self->desc;
    const bool has_meshes =
        self->details && self->drawer->has_mesh_looks && desc->emitters >> KN_MAX_EMITTERS & 1;
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthFunc(depth_grows(gl, desc->projection) ? GL_LESS : GL_GREATER);
    if (desc->linear) gl->Enable(GL_FRAMEBUFFER_SRGB);

    /* A vertex array that lasted would keep a destroyed pool's buffers alive. */
    GLuint vertex_array = 0;
    gl->GenVertexArrays(1, &vertex_array);
    gl->BindVertexArray(vertex_array);
    const bool drawn = (desc->part == KN_DRAW_SPRITES || !has_meshes || draw_meshes(self)) &&
                       (desc->part == KN_DRAW_MESHES || draw_sprites(self));
    gl->DeleteVertexArrays(1, &vertex_array);
    return drawn;
}

kn_status kn_draw_effects_sized(kn_context *kn, kn_particles particles, const kn_draw_desc *desc,
                                size_t desc_size)
{
    job self = {0};
    kn_particles_info info;
    kn_copy_struct(&self.desc, sizeof self.desc, desc, desc_size);
    if (!self.desc.view || !self.desc.projection)
        return kn_fail(kn, KN_ERROR_USAGE, "kn_draw_effects needs a view and a projection");
    if ((uint32_t)self.desc.part > KN_DRAW_SPRITES)
        return kn_fail(kn, KN_ERROR_USAGE, "kn_draw_desc.part (%d) is no kn_draw_part",
                       (int)self.desc.part);
    if (kn_get_particles_info(kn, particles, &info) != KN_OK) return kn_last_status(kn);
    self.drawer = kn_get_drawer(kn);
    if (!self.drawer) return kn_last_status(kn);
    if (!self.desc.emitters) self.desc.emitters = UINT32_MAX;
    self.instances = kn_gl_buffer(kn, info.instances);
    self.command = kn_gl_buffer(kn, info.command);
    self.details = info.details.id ? kn_gl_buffer(kn, info.details) : 0;
    self.capacity = (GLsizei)info.capacity;
    self.variant = (self.details ? KN_WITH_LOOKS : 0U) | (self.desc.linear ? KN_WITH_LINEAR : 0U);

    kn_gl_state saved;
    kn_save_gl_state(&self.drawer->gl, &saved);
    const bool drawn = (!self.details || kn_bind_looks(self.drawer, particles, &info) == KN_OK) &&
                       draw_parts(&self);
    kn_restore_gl_state(&self.drawer->gl, &saved);
    return drawn ? KN_OK : kn_last_status(kn);
}
