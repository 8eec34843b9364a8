#include "targets.h"

static GLsizei at_most(uint32_t value, GLsizei limit)
{
    return value < (uint32_t)limit ? (GLsizei)value : limit;
}

void kn_allocate_color(const GladGLContext *gl, const kn_target *target, GLint format,
                       GLsizei width, GLsizei height)
{
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    gl->BindTexture(GL_TEXTURE_2D, target->texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, GL_RGBA, GL_FLOAT, NULL);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->texture,
                             0);
}

static void allocate_depth(const GladGLContext *gl, const kn_targets *targets,
                           const kn_target *target, GLsizei samples)
{
    gl->BindRenderbuffer(GL_RENDERBUFFER, target->depth);
    gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, samples, GL_DEPTH_COMPONENT24,
                                       targets->width, targets->height);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                target->depth);
}

static void allocate_solids(const GladGLContext *gl, kn_targets *targets)
{
    const GLenum kind = GL_TEXTURE_2D_MULTISAMPLE;
    gl->BindFramebuffer(GL_FRAMEBUFFER, targets->solids.framebuffer);
    gl->BindTexture(kind, targets->solids.texture);
    gl->TexImage2DMultisample(kind, targets->samples, GL_RGBA8, targets->width, targets->height,
                              GL_TRUE);
    /* A driver may round the count up. */
    gl->GetTexLevelParameteriv(kind, 0, GL_TEXTURE_SAMPLES, &targets->samples);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, kind, targets->solids.texture,
                             0);
    allocate_depth(gl, targets, &targets->solids, targets->samples);
}

void kn_resize_targets(const GladGLContext *gl, kn_targets *targets, uint32_t width,
                       uint32_t height)
{
    const GLsizei across = at_most(width, targets->largest), up = at_most(height, targets->largest);
    if (across == targets->width && up == targets->height) return;
    targets->width = across;
    targets->height = up;
    allocate_solids(gl, targets);
    /* Half floats stop growing after about two thousand faint points on a pixel. */
    kn_allocate_color(gl, &targets->glow, GL_RGBA32F, across, up);
    allocate_depth(gl, targets, &targets->glow, 0);
    kn_allocate_color(gl, &targets->picture, GL_RGBA8, across, up);
    gl->ClearBufferfv(GL_COLOR, 0, (const GLfloat[]){0, 0, 0, 1});
}

bool kn_create_targets(const GladGLContext *gl, kn_targets *targets, uint32_t samples,
                       uint32_t width, uint32_t height, kn_error *error)
{
    GLint most_samples = 1;
    gl->GetIntegerv(GL_MAX_COLOR_TEXTURE_SAMPLES, &most_samples);
    gl->GetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &targets->largest);
    targets->samples = at_most(samples, most_samples);
    if (width > (uint32_t)targets->largest || height > (uint32_t)targets->largest)
        return kn_set_error(error, "a frame of %ux%u is too large: this GL draws at most %d a side",
                            width, height, targets->largest);

    kn_target *const all[] = {&targets->solids, &targets->glow, &targets->picture};
    for (size_t i = 0; i < 3; i++) {
        gl->GenFramebuffers(1, &all[i]->framebuffer);
        gl->GenTextures(1, &all[i]->texture);
    }
    gl->GenRenderbuffers(1, &targets->solids.depth);
    gl->GenRenderbuffers(1, &targets->glow.depth);
    kn_resize_targets(gl, targets, width, height);

    for (size_t i = 0; i < 3; i++) {
        gl->BindFramebuffer(GL_FRAMEBUFFER, all[i]->framebuffer);
        if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
            return kn_set_error(error,
                                "GL lacks the memory for a frame of %ux%u: try a smaller one",
                                width, height);
    }
    return true;
}
