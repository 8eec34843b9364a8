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

enum { POSITION, VELOCITY, CANVAS, BUFFERS, PIXELS = WIDTH * HEIGHT };

typedef struct renderer {
    const stars *start;
    bool splats;
    gl_context gl;
    GLuint move, points, show, buffers[BUFFERS], glow, glow_texture, picture;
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

static GLuint make_texture(GLenum format)
{
    GLuint texture;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, format, WIDTH, HEIGHT);
    return texture;
}

static GLuint make_target(GLuint texture)
{
    GLuint framebuffer;
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
    return framebuffer;
}

static void prepare(void *user)
{
    const renderer *self = user;
    use_gl_context(self->gl);
    glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, 0, BUFFERS, self->buffers);
    glBindTextureUnit(0, self->glow_texture);
}

static void submit(void *user)
{
    const renderer *self = user;
    if (self->splats)
        glClearNamedBufferData(self->buffers[CANVAS], GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT,
                               NULL);
    glUseProgram(self->move);
    glDispatchCompute((GLuint)(self->start->count / GROUP), 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    glUseProgram(0);
    if (!self->splats) {
        glBindFramebuffer(GL_FRAMEBUFFER, self->glow);
        glClear(GL_COLOR_BUFFER_BIT);
        glBindProgramPipeline(self->points);
        glEnable(GL_BLEND);
        glDrawArrays(GL_POINTS, 0, (GLsizei)self->start->count);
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

contender open_shaders(const stars *start, bool splats)
{
    if (splats && !plain_gl_lists("GL_NV_shader_atomic_int64")) return (contender){0};
    const size_t size = start->count * sizeof(float[4]);
    renderer *self = zeroed(1, sizeof *self);
    *self =
        (renderer){start,
                   splats,
                   current_gl_context(),
                   plain_gl_program(GL_COMPUTE_SHADER, splats ? moves_and_splats : moves),
                   make_pipeline(point, glow),
                   make_pipeline(cover, splats ? show_splats : show_points),
                   {plain_gl_buffer(size, start->position), plain_gl_buffer(size, start->velocity),
                    plain_gl_buffer(PIXELS * sizeof(uint64_t), NULL)},
                   .glow_texture = make_texture(GL_RGBA16F),
                   .picture = make_target(make_texture(GL_RGBA8))};
    self->glow = make_target(self->glow_texture);
    GLuint vertex_array;
    glCreateVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glViewport(0, 0, WIDTH, HEIGHT);
    glBlendFunc(GL_ONE, GL_ONE);
    return (contender){self, submit, finish, .prepare = prepare};
}

/* The red of a framebuffer's pixels, to be freed. */
static float *read_red(GLuint framebuffer)
{
    float *red = zeroed(PIXELS, sizeof *red);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RED, GL_FLOAT, red);
    MUST(glGetError());
    return red;
}

/* The same of the canvas, where a star is 10. */
static float *read_canvas(GLuint canvas)
{
    uint64_t *words = zeroed(PIXELS, sizeof *words);
    float *red = zeroed(PIXELS, sizeof *red);
    plain_gl_read(canvas, PIXELS * sizeof *words, words);
    for (size_t i = 0; i < PIXELS; i++) red[i] = (float)(words[i] & 0x1fffff) / 1000;
    free(words);
    return red;
}

void close_shaders(const contender *shaders)
{
    renderer *self = shaders->self;
    if (!self) return;
    prepare(self);
    const char *whose = self->splats ? "the shader that splats" : "the shader with GL_POINTS";
    const size_t size = self->start->count * sizeof(float[4]);
    float *position = zeroed(1, size);
    plain_gl_read(self->buffers[POSITION], size, position);
    check_positions(whose, self->start, position, shaders->runs);

    float *light = self->splats ? read_canvas(self->buffers[CANVAS]) : read_red(self->glow);
    float *shown = read_red(self->picture);
    double sum = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        sum += light[i];
        if (!(fabsf(shown[i] - light[i] / (light[i] + 1)) < 0.02f))
            test_die("%s shows the wrong light at pixel %zu", whose, i);
    }
    /* Blending rounds each sum to a half float. */
    check_light(whose, self->start, sum, self->splats ? 0.01 : 0.05);
    glDeleteBuffers(BUFFERS, self->buffers);
    free(position);
    free(light);
    free(shown);
    free(self);
}
