#include "trace.h"

#include <stdlib.h>

#include "json.h"
#include "outputs.h"
#include "report.h"

enum { PLAYER_TRACK = KN_TRACK_BUILD + 1 };

static const char *const track_names[] = {[KN_TRACK_HOST] = "host",
                                          [KN_TRACK_DEVICE] = "device",
                                          [KN_TRACK_BUILD] = "build",
                                          [PLAYER_TRACK] = "player"};

bool trace_open(trace *out)
{
    *out = (trace){.origin = kn_now()};
    out->file = open_memstream(&out->early, &out->early_size);
    if (!out->file) return report("there is no memory for a trace");
    fputs(
        "{\"displayTimeUnit\": \"ms\", \"traceEvents\": [\n"
        "{\"ph\": \"M\", \"name\": \"process_name\", \"pid\": 1, \"args\": {\"name\": \"knead\"}}",
        out->file);
    for (int track = 0; track <= PLAYER_TRACK; track++)
        fprintf(out->file,
                ",\n{\"ph\": \"M\", \"name\": \"thread_name\", \"pid\": 1, \"tid\": %d, "
                "\"args\": {\"name\": \"%s\"}}",
                track + 1, track_names[track]);
    return true;
}

bool trace_start_writing(trace *out, const char *path)
{
    if (fflush(out->file) != 0 || !kn_open_output(&out->output, path)) return cannot_write(path);
    fwrite(out->early, 1, out->early_size, out->output.file);
    fclose(out->file);
    out->file = out->output.file;
    return true;
}

static void write_span(trace *out, const char *name, int track, uint64_t start, uint64_t end)
{
    if (!out->file) return;
    json_text(out->file, ",\n{\"ph\": \"X\", \"name\": ", name);
    fprintf(out->file, ", \"cat\": \"%s\", \"pid\": 1, \"tid\": %d, \"ts\": %.3f, \"dur\": %.3f}",
            track_names[track], track + 1, (double)(int64_t)(start - out->origin) / 1e3,
            (double)(end - start) / 1e3);
}

void trace_span(trace *out, const kn_span *span)
{
    write_span(out, span->name, (int)span->track, span->start, span->end);
}

uint64_t trace_since(trace *out, const char *name, uint64_t start)
{
    const uint64_t now = kn_now();
    write_span(out, name, PLAYER_TRACK, start, now);
    return now;
}

bool trace_close(trace *out, const char *path)
{
    bool ok = true;
    if (out->output.file && path) {
        fputs("\n]}\n", out->file);
        ok = kn_commit_output(&out->output) || cannot_write(path);
    } else if (out->output.file) {
        kn_discard_output(&out->output);
    } else if (out->file) {
        fclose(out->file);
    }
    free(out->early);
    *out = (trace){0};
    return ok;
}
