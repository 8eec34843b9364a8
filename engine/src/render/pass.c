#include "pass.h"

GLint kn_uniform(kn_pass in, const char *name)
{
    return in.gl->GetUniformLocation(in.program, name);
}

static kn_pass use(kn_engine *engine, const char *vertex, const char *fragment, const char *defines)
{
    const GladGLContext *gl = &engine->gl;
    const kn_pass in = {gl, kn_find_program(gl, &engine->shaders, vertex, fragment, defines)};
    gl->UseProgram(in.program);
    gl->Uniform2f(kn_uniform(in, "frame_size"), (float)engine->targets.width,
                  (float)engine->targets.height);
    return in;
}

kn_pass kn_use(kn_engine *engine, const char *vertex, const char *fragment)
{
    return use(engine, vertex, fragment, "");
}

kn_pass kn_use_with_camera(kn_engine *engine, const char *vertex, const char *fragment)
{
    return kn_use_variant(engine, vertex, fragment, "");
}

kn_pass kn_use_variant(kn_engine *engine, const char *vertex, const char *fragment,
                       const char *defines)
{
    const kn_pass in = use(engine, vertex, fragment, defines);
    const kn_lens lens =
        kn_camera_lens(&engine->drawing.camera, engine->input.width, engine->input.height);
    in.gl->UniformMatrix4fv(kn_uniform(in, "view"), 1, GL_FALSE, lens.view);
    in.gl->UniformMatrix4fv(kn_uniform(in, "projection"), 1, GL_FALSE, lens.projection);
    return in;
}

void kn_bind_target(const kn_engine *engine, const kn_target *target, bool clear)
{
    const GladGLContext *gl = &engine->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    gl->Viewport(0, 0, engine->targets.width, engine->targets.height);
    gl->BindVertexArray(engine->vertex_array);
    gl->ActiveTexture(GL_TEXTURE0);
    if (!clear) return;
    /* Only the glow is laid over something else. */
    gl->ClearColor(0, 0, 0, target == &engine->targets.glow ? 0 : 1);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void kn_bind_attribute(const GladGLContext *gl, GLuint location, kn_attribute attribute,
                       float absent)
{
    if (!attribute.gl_buffer) {
        gl->VertexAttrib3f(location, absent, absent, absent);
        return;
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, attribute.gl_buffer);
    gl->VertexAttribPointer(location, (GLint)attribute.lanes, GL_FLOAT, GL_FALSE,
                            (GLsizei)attribute.stride, (const void *)attribute.offset);
    gl->EnableVertexAttribArray(location);
}

void kn_forget_buffers(const GladGLContext *gl)
{
    gl->BindBuffer(GL_ARRAY_BUFFER, 0);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    for (GLuint location = KN_AT_POSITION; location < KN_AT_COUNT; location++) {
        gl->DisableVertexAttribArray(location);
        gl->VertexAttribDivisor(location, 0);
        gl->VertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    }
}

bool kn_bind_command(kn_engine *engine, kn_draw_command command, GLuint count_buffer, size_t offset)
{
    const GladGLContext *gl = &engine->gl;
    const GLuint words[5] = {command.vertices, command.instances, command.first};
    if (!count_buffer || !gl->DrawArraysIndirect) return false;
    if (!engine->draw_command) gl->GenBuffers(1, &engine->draw_command);
    gl->BindBuffer(GL_DRAW_INDIRECT_BUFFER, engine->draw_command);
    gl->BufferData(GL_DRAW_INDIRECT_BUFFER, sizeof words, words, GL_STREAM_DRAW);
    gl->BindBuffer(GL_ARRAY_BUFFER, count_buffer);
    gl->CopyBufferSubData(GL_ARRAY_BUFFER, GL_DRAW_INDIRECT_BUFFER, (GLintptr)offset,
                          command.vertices ? sizeof *words : 0, sizeof *words);
    return true;
}

void kn_cover_frame(const GladGLContext *gl)
{
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
}

void kn_bind_solids(kn_engine *engine)
{
    kn_bind_target(engine, &engine->targets.solids, !engine->drawing.has_solids);
    engine->drawing.has_solids = true;
    engine->gl.Enable(GL_DEPTH_TEST);
}
