#include "record.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "outputs.h"
#include "report.h"

extern char **environ;

/* Browsers slow down a GIF that is faster than 50 frames a second. Rounding the end up gives the
 * shortest run one frame. H.264 needs even sides. */
#define GIF_PALETTE "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer"
static const char gif_filter[] = GIF_PALETTE;
static const char fast_gif_filter[] = "fps=50:eof_action=pass," GIF_PALETTE;
static const char mp4_filter[] = "pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p";

/* It gets a process group of its own, so that Ctrl+C ends the player and the player ends it. */
static int spawn_ffmpeg(recorder *self, const char *const *arguments, int input, int errors)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(self->output.file), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int failure = posix_spawnp(&self->ffmpeg, arguments[0], &actions, &attributes,
                                     (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static bool open_pipe(int ends[2])
{
    return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

/* Returns 0, or the cause of a failure. */
static int connect_ffmpeg(recorder *self, const char *const *arguments)
{
    int frames[2] = {-1, -1}, messages[2] = {-1, -1};
    /* Its messages are read only at the end, so it must never wait to send one. */
    const bool piped =
        open_pipe(frames) && open_pipe(messages) && fcntl(messages[1], F_SETFL, O_NONBLOCK) == 0;
    int failure = piped ? spawn_ffmpeg(self, arguments, frames[0], messages[1]) : errno;
    if (!failure && !(self->pipe = fdopen(frames[1], "w"))) failure = errno;
    close(frames[0]);
    close(messages[1]);
    self->messages = messages[0];
    if (!failure) return 0;
    close(frames[1]);
    close(messages[0]);
    return failure;
}

bool start_recording(recorder *self, const char *path, const kn_input *input, double dt)
{
    *self = (recorder){.width = input->width, .height = input->height};
    if (!kn_open_output(&self->output, path)) return cannot_write(path);
    char size[32], rate[32];
    snprintf(size, sizeof size, "%ux%u", self->width, self->height);
    snprintf(rate, sizeof rate, "%.9g", dt > 0 ? 1 / dt : 60);
    const bool is_gif = has_extension(path, ".gif"), is_stream = self->output.is_stream;
    const char *filter = !is_gif ? mp4_filter : dt < 0.02 ? fast_gif_filter : gif_filter;
    /* Without -xerror, ffmpeg exits with 0 when it cannot write a file's end. It seeks only in what
     * it opens as a file, and where it cannot seek an MP4 has to come in fragments. */
    /* clang-format off */
    const char *const arguments[] = {
        "ffmpeg", "-loglevel", "error", "-xerror", "-y",
        "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", size, "-framerate", rate,
        "-use_wallclock_as_timestamps", dt > 0 ? "0" : "1", "-i", "pipe:0",
        "-vf", filter, "-f", is_gif ? "gif" : "mp4",
        is_gif ? "-loop" : "-movflags", is_stream && !is_gif ? "frag_keyframe+empty_moov" : "0",
        is_stream ? "pipe:1" : "file:/dev/stdout", NULL};
    /* clang-format on */

    const int failure = connect_ffmpeg(self, arguments);
    if (!failure) return true;
    kn_discard_output(&self->output);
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
    self->has_frames = true;
    /* finish_recording says why. */
    return fflush(self->pipe) == 0;
}

static bool report_ffmpeg(const recorder *self, const char *path, int status)
{
    if (WIFSIGNALED(status))
        return report("cannot write %s: ffmpeg was stopped: %s", path, strsignal(WTERMSIG(status)));
    char said[512] = "";
    if (read(self->messages, said, sizeof said - 1) <= 0)
        return report("cannot write %s: ffmpeg ended early", path);
    return report("cannot write %s: ffmpeg says: %.*s", path, (int)strcspn(said, "\n"), said);
}

bool finish_recording(recorder *self, const char *path)
{
    if (!self->pipe) return true;
    const bool sent = !ferror(self->pipe);
    fclose(self->pipe);
    free(self->pixels);
    self->pipe = NULL;
    int status = 0;
    const bool ended_well = waitpid(self->ffmpeg, &status, 0) == self->ffmpeg && status == 0;
    bool ok = true;
    if (path && self->has_frames)
        ok = sent && ended_well ? kn_commit_output(&self->output) || cannot_write(path)
                                : report_ffmpeg(self, path, status);
    kn_discard_output(&self->output);
    close(self->messages);
    return ok;
}
