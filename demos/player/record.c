#include "record.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "outputs.h"
#include "report.h"

/* Browsers slow down a GIF that is faster than 50 frames a second. Rounding the end up gives the
 * shortest run one frame. H.264 needs even sides. */
#define GIF_PALETTE "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer"
static const char gif_filter[] = GIF_PALETTE;
static const char fast_gif_filter[] = "fps=50:eof_action=pass," GIF_PALETTE;
static const char mp4_filter[] = "pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p";

bool start_recording(recorder *self, const char *path, const kn_input *input, double dt)
{
    *self = (recorder){.width = input->width, .height = input->height};
    if (!kn_open_output(&self->output, path)) return cannot_write(path);
    char size[32], rate[32];
    snprintf(size, sizeof size, "%ux%u", self->width, self->height);
    snprintf(rate, sizeof rate, "%.9g", dt > 0 ? 1 / dt : 60);
    const bool is_gif = has_extension(path, ".gif"), is_stream = self->output.is_stream;
    const char *filters = !is_gif ? mp4_filter : dt < 0.02 ? fast_gif_filter : gif_filter;
    /* Without -xerror, ffmpeg exits with 0 when it cannot write a file's end. It seeks only in what
     * it opens as a file, and where it cannot seek an MP4 has to come in fragments. */
    char file[KN_OUTPUT_PATH_SIZE + 8];
    snprintf(file, sizeof file, "file:%s", name_for_filter(&self->output));
    /* clang-format off */
    const char *const arguments[] = {
        "ffmpeg", "-loglevel", "error", "-xerror", "-y",
        "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", size, "-framerate", rate,
        "-use_wallclock_as_timestamps", dt > 0 ? "0" : "1", "-i", "pipe:0",
        "-vf", filters, "-f", is_gif ? "gif" : "mp4",
        is_gif ? "-loop" : "-movflags", is_stream && !is_gif ? "frag_keyframe+empty_moov" : "0",
        is_stream ? "pipe:1" : file, NULL};
    /* clang-format on */

    if (start_filter(&self->ffmpeg, arguments, self->output.file)) return true;
    const int failure = errno;
    kn_discard_output(&self->output);
    if (failure == ENOENT)
        return report("--record needs ffmpeg, which is not on the PATH; install ffmpeg");
    return report("cannot start ffmpeg: %s", strerror(failure));
}

bool record_frame(recorder *self, kn_engine *engine, const kn_input *input)
{
    if (!self->ffmpeg.input) return true;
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
        if (kept) fwrite(self->pixels + y * row, 1, kept, self->ffmpeg.input);
        for (size_t x = kept; x < film_row; x += 4) fwrite("\0\0\0\xff", 1, 4, self->ffmpeg.input);
    }
    self->has_frames = true;
    /* finish_recording says why. */
    return fflush(self->ffmpeg.input) == 0;
}

bool finish_recording(recorder *self, const char *path)
{
    if (!self->ffmpeg.input) return true;
    char said[512];
    const bool sent = !ferror(self->ffmpeg.input);
    const process_end end = finish_filter(&self->ffmpeg, said, sizeof said);
    free(self->pixels);
    bool ok;
    if (!path || !self->has_frames)
        ok = true;
    else if (sent && end.code == 0)
        ok = kn_commit_output(&self->output) || cannot_write(path);
    else if (end.cause)
        ok = report("cannot write %s: ffmpeg was stopped: %s", path, end.cause);
    else if (!*said)
        ok = report("cannot write %s: ffmpeg ended early", path);
    else
        ok = report("cannot write %s: ffmpeg says: %.*s", path, (int)strcspn(said, "\r\n"), said);
    kn_discard_output(&self->output);
    return ok;
}
