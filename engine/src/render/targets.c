#include "targets.h"

#include <string.h>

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

/* To the framebuffer that is bound. */
static void attach(const GladGLContext *gl, const kn_targets *targets, GLenum attachment,
                   GLuint renderbuffer, GLsizei samples)
{
    const GLenum format = attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT24 : GL_RGBA8;
    gl->BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    /* Only 0 means one sample: a driver may round 1 up, as llvmpipe does to 4. */
    gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, format,
                                       targets->width, targets->height);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

void kn_resize_targets(const GladGLContext *gl, kn_targets *targets, uint32_t width,
                       uint32_t height)
{
    const GLsizei across = at_most(width, targets->largest), up = at_most(height, targets->largest);
    if (across == targets->width && up == targets->height) return;
    targets->width = across;
    targets->height = up;
    gl->BindFramebuffer(GL_FRAMEBUFFER, targets->solids.framebuffer);
    attach(gl, targets, GL_COLOR_ATTACHMENT0, targets->solids_color, targets->samples);
    attach(gl, targets, GL_DEPTH_ATTACHMENT, targets->solids.depth, targets->samples);
    /* Half floats stop growing after about two thousand faint points on a pixel. */
    kn_allocate_color(gl, &targets->glow, GL_RGBA32F, across, up);
    /* A texture, which soft particles read. */
    gl->BindTexture(GL_TEXTURE_2D, targets->glow.depth);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, across, up, 0, GL_DEPTH_COMPONENT,
                   GL_UNSIGNED_INT, NULL);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D,
                             targets->glow.depth, 0);
    kn_allocate_color(gl, &targets->picture, GL_RGBA8, across, up);
    gl->ClearBufferfv(GL_COLOR, 0, (const GLfloat[]){0, 0, 0, 1});
}

/* A GL that draws on the CPU takes about twice as long over a multisampled frame. */
static uint32_t default_samples(const GladGLContext *gl)
{
    const char *renderer = (const char *)gl->GetString(GL_RENDERER);
    return strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe") ? 1 : 4;
}

bool kn_create_targets(const GladGLContext *gl, kn_targets *targets, uint32_t samples,
                       uint32_t width, uint32_t height, kn_error *error)
{
    GLint most_samples = 1;
    gl->GetIntegerv(GL_MAX_SAMPLES, &most_samples);
    gl->GetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &targets->largest);
    targets->samples = at_most(samples ? samples : default_samples(gl), most_samples);
    if (width > (uint32_t)targets->largest || height > (uint32_t)targets->largest)
        return kn_set_error(error, "a frame of %ux%u is too large: this GL draws at most %d a side",
                            width, height, targets->largest);

    kn_target *const all[] = {&targets->solids, &targets->glow, &targets->picture};
    for (size_t i = 0; i < 3; i++) gl->GenFramebuffers(1, &all[i]->framebuffer);
    gl->GenTextures(1, &targets->glow.texture);
    gl->GenTextures(1, &targets->picture.texture);
    gl->GenRenderbuffers(1, &targets->solids_color);
    gl->GenRenderbuffers(1, &targets->solids.depth);
    gl->GenTextures(1, &targets->glow.depth);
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
