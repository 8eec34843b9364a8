#include "splats.h"

#include <math.h>

#define MOVE                                                                                       \
    "layout(local_size_x = 256) in;\n"                                                             \
    "layout(std430, binding = 0) buffer P { vec4 position[]; };\n"                                 \
    "layout(std430, binding = 1) buffer V { vec4 velocity[]; };\n"                                 \
    "vec4 move(uint i) {\n"                                                                        \
    "    vec4 v = velocity[i] - position[i] / 60.0, p = position[i] + v / 60.0;\n"                 \
    "    velocity[i] = v; position[i] = p; return p;\n"                                            \
    "}\n"

static const char moves[] =
    "#version 450\n" MOVE "void main() { move(gl_GlobalInvocationID.x); }\n";
static const char moves_and_splats[] =
    "#version 450\n#extension GL_NV_gpu_shader5 : require\n#extension GL_NV_shader_atomic_int64 : "
    "require\n" MOVE "layout(std430, binding = 2) buffer C { uint64_t canvas[]; };\n"
    "void main() {\n"
    "    vec4 p = move(gl_GlobalInvocationID.x);\n"
    "    ivec2 at = ivec2(p.xy / (2.0 - p.z) * 1080.0 + vec2(960, 540));\n"
    "    if (all(lessThan(uvec2(at), uvec2(1920, 1080))))\n"
    "        atomicAdd(canvas[at.y * 1920 + at.x], packUint2x32(uvec2(10u | 10u << 21, 10u << "
    "10)));\n"
    "}\n";
static const char point[] = "#version 450\nlayout(std430, binding = 0) readonly buffer P { vec4 "
                            "position[]; };\nout gl_PerVertex { vec4 gl_Position; };\n"
                            "void main() { vec4 p = position[gl_VertexID]; gl_Position = vec4(p.xy "
                            "* vec2(1.125, 2), 0, 2.0 - p.z); }\n";
static const char glow[] = "#version 450\nout vec4 pixel;\nvoid main() { pixel = vec4(0.01); }\n";
static const char cover[] = "#version 450\nout gl_PerVertex { vec4 gl_Position; };\n"
                            "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> "
                            "1) * 4.0 - 1.0, 0, 1); }\n";
static const char show_points[] = "#version 450\nuniform sampler2D glow;\nout vec4 pixel;\n"
                                  "void main() { vec4 l = texelFetch(glow, ivec2(gl_FragCoord.xy), "
                                  "0); pixel = l / (l + 1.0); }\n";
static const char show_splats[] =
    "#version 450\nlayout(std430, binding = 2) readonly buffer C { uvec2 canvas[]; };\nout vec4 "
    "pixel;\n"
    "void main() {\n"
    "    uvec2 w = canvas[int(gl_FragCoord.y) * 1920 + int(gl_FragCoord.x)];\n"
    "    vec3 l = vec3(uvec3(w.x, w.x >> 21 | w.y << 11, w.y >> 10) & 0x1fffffu) / 1024.0;\n"
    "    pixel = vec4(l / (l + 1.0), 1);\n"
    "}\n";

typedef struct renderer {
    size_t count;
    bool splats;
    GLuint move, points, show, canvas, glow, picture;
} renderer;

static GLuint make_pipeline(const char *vertex, const char *fragment)
{
    GLuint pipeline;
    glCreateProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, plain_gl_program(GL_VERTEX_SHADER, vertex));
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT,
                       plain_gl_program(GL_FRAGMENT_SHADER, fragment));
    return pipeline;
}

/* Leaves its texture bound. */
static GLuint make_target(GLenum format)
{
    GLuint texture, framebuffer;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, format, WIDTH, HEIGHT);
    glBindTextureUnit(0, texture);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
    return framebuffer;
}

static void submit(void *user)
{
    const renderer *self = user;
    if (self->splats)
        glClearNamedBufferData(self->canvas, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    glUseProgram(self->move);
    glDispatchCompute((GLuint)(self->count / GROUP), 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    glUseProgram(0);
    if (!self->splats) {
        glBindFramebuffer(GL_FRAMEBUFFER, self->glow);
        glClear(GL_COLOR_BUFFER_BIT);
        glBindProgramPipeline(self->points);
        glEnable(GL_BLEND);
        glDrawArrays(GL_POINTS, 0, (GLsizei)self->count);
        glDisable(GL_BLEND);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, self->picture);
    glBindProgramPipeline(self->show);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void finish(void *user)
{
    (void)user;
    glFinish();
}

double time_shaders(const stars *start, bool splats)
{
    if (splats && !plain_gl_lists("GL_NV_shader_atomic_int64")) return NAN;
    const size_t size = start->count * sizeof(float[4]);
    const GLuint buffers[] = {plain_gl_buffer(size, start->position),
                              plain_gl_buffer(size, start->velocity),
                              plain_gl_buffer(WIDTH * HEIGHT * sizeof(uint64_t), NULL)};
    renderer self = {start->count,
                     splats,
                     plain_gl_program(GL_COMPUTE_SHADER, splats ? moves_and_splats : moves),
                     make_pipeline(point, glow),
                     make_pipeline(cover, splats ? show_splats : show_points),
                     .canvas = buffers[2]};
    self.picture = make_target(GL_RGBA8);
    self.glow = make_target(GL_RGBA16F);
    GLuint vertex_array;
    glCreateVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, 0, 3, buffers);
    glViewport(0, 0, WIDTH, HEIGHT);
    glBlendFunc(GL_ONE, GL_ONE);

    contender frame = {&self, submit, .finish = finish};
    race(&frame, 1);
    uint8_t middle[32 * 32] = {0}, brightest = 0;
    glReadPixels(WIDTH / 2, HEIGHT / 2, 32, 32, GL_RED, GL_UNSIGNED_BYTE, middle);
    for (size_t i = 0; i < sizeof middle; i++) brightest |= middle[i];
    if (glGetError() || !brightest) test_die("the shaders drew nothing");
    glDeleteBuffers(3, buffers);
    return frame.total_ms;
}
