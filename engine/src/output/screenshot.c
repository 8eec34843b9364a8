#include "state.h"

#include <stb_image_write.h>
#include <stdlib.h>

typedef struct picture {
    int width, height;
    uint8_t *pixels;
} picture;

static size_t frame_size(const kn_engine *engine)
{
    return (size_t)engine->targets.width * (size_t)engine->targets.height * 4;
}

bool kn_read_frame(kn_engine *engine, size_t size, uint8_t *pixels, kn_error *error)
{
    const kn_targets *targets = &engine->targets;
    if (!pixels || size != frame_size(engine))
        return kn_set_error(error, "a frame of %dx%d needs %zu bytes, not %zu", targets->width,
                            targets->height, frame_size(engine), pixels ? size : 0);
    engine->gl.BindFramebuffer(GL_READ_FRAMEBUFFER, targets->picture.framebuffer);
    engine->gl.ReadPixels(0, 0, targets->width, targets->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    kn_flip_rows(pixels, (size_t)targets->width * 4, (size_t)targets->height);
    return true;
}

static void append(void *file, void *bytes, int size)
{
    fwrite(bytes, 1, (size_t)size, file);
}

static bool write_png(FILE *file, const void *user)
{
    const picture *frame = user;
    return stbi_write_png_to_func(append, file, frame->width, frame->height, 4, frame->pixels, 0);
}

bool kn_save_screenshot(kn_engine *engine, const char *path, kn_error *error)
{
    picture frame = {engine->targets.width, engine->targets.height, malloc(frame_size(engine))};
    if (!frame.pixels) return kn_set_error(error, "cannot write %s: out of memory", path);
    const bool saved = kn_read_frame(engine, frame_size(engine), frame.pixels, error) &&
                       kn_write_whole_file(path, write_png, &frame, error);
    free(frame.pixels);
    return saved;
}
