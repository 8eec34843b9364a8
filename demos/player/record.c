#include "record.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "options.h"
#include "report.h"

extern char **environ;

/* Browsers slow down a GIF that is faster than 50 frames a second. H.264 needs even sides. */
#define GIF_PALETTE "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer"
static const char gif_filter[] = GIF_PALETTE;
static const char fast_gif_filter[] = "fps=50," GIF_PALETTE;
static const char mp4_filter[] = "pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p";

/* It gets a process group of its own, so that Ctrl+C ends the player and the player ends it. */
static int spawn_ffmpeg(recorder *self, const char *const *arguments, int input)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int failure = posix_spawnp(&self->ffmpeg, arguments[0], &actions, &attributes,
                                     (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool start_recording(recorder *self, const char *path, const kn_input *input, double dt)
{
    *self = (recorder){.path = path, .width = input->width, .height = input->height};
    char size[32], rate[32], output[4200];
    snprintf(size, sizeof size, "%ux%u", self->width, self->height);
    snprintf(rate, sizeof rate, "%.9g", dt > 0 ? 1 / dt : 60);
    /* Without "file:", ffmpeg would take some names for options or protocols. */
    snprintf(output, sizeof output, "file:%s", path);
    const char *filter = !has_extension(path, ".gif") ? mp4_filter
                         : dt < 0.02                  ? fast_gif_filter
                                                      : gif_filter;
    /* clang-format off */
    const char *const arguments[] = {
        "ffmpeg", "-loglevel", "error", "-y",
        "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", size, "-framerate", rate,
        "-use_wallclock_as_timestamps", dt > 0 ? "0" : "1", "-i", "pipe:0",
        "-vf", filter, output, NULL};
    /* clang-format on */

    int ends[2];
    if (pipe(ends) != 0) return report("cannot start ffmpeg: %s", strerror(errno));
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    int failure = spawn_ffmpeg(self, arguments, ends[0]);
    close(ends[0]);
    if (!failure && !(self->pipe = fdopen(ends[1], "w"))) failure = errno;
    if (!failure) return true;
    close(ends[1]);
    if (failure == ENOENT)
        return report("--record needs ffmpeg, which is not on the PATH; install ffmpeg");
    return report("cannot start ffmpeg: %s", strerror(failure));
}

bool record_frame(recorder *self, kn_engine *engine, const kn_input *input)
{
    if (!self->pipe) return true;
    const size_t row = (size_t)input->width * 4, film_row = (size_t)self->width * 4;
    const size_t size = row * input->height;
    if (size > self->capacity) {
        free(self->pixels);
        self->capacity = size;
        if (!(self->pixels = malloc(size))) return report("there is no memory to record a frame");
    }
    kn_error error;
    if (!kn_read_frame(engine, size, self->pixels, &error)) return report("%s", error.text);
    for (uint32_t y = 0; y < self->height; y++) {
        const size_t kept = y >= input->height ? 0 : row < film_row ? row : film_row;
        if (kept) fwrite(self->pixels + y * row, 1, kept, self->pipe);
        for (size_t x = kept; x < film_row; x += 4) fwrite("\0\0\0\xff", 1, 4, self->pipe);
    }
    /* finish_recording says why. */
    return fflush(self->pipe) == 0;
}

bool finish_recording(recorder *self)
{
    if (!self->pipe) return true;
    const bool sent = !ferror(self->pipe);
    fclose(self->pipe);
    free(self->pixels);
    self->pipe = NULL;
    int status = 0;
    const bool ended_well = waitpid(self->ffmpeg, &status, 0) == self->ffmpeg && status == 0;
    return (sent && ended_well) || report("ffmpeg failed to write %s", self->path);
}
