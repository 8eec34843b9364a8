#include "trace.h"

#include "json_edit.h"
#include "outputs.h"

enum { PLAYER_TRACK = KN_TRACK_BUILD + 1 };

static const char *const track_names[] = {[KN_TRACK_HOST] = "host",
                                          [KN_TRACK_DEVICE] = "device",
                                          [KN_TRACK_BUILD] = "build",
                                          [PLAYER_TRACK] = "player"};

/* Once there is a file, the text goes there at once. */
static void pass_on(trace *out)
{
    if (!out->output.file) return;
    fputs(out->text->str, out->output.file);
    g_string_truncate(out->text, 0);
}

void trace_open(trace *out)
{
    *out = (trace){.origin = kn_now()};
    out->text = g_string_new(
        "{\"displayTimeUnit\": \"ms\", \"traceEvents\": [\n"
        "{\"ph\": \"M\", \"name\": \"process_name\", \"pid\": 1, \"args\": {\"name\": \"knead\"}}");
    for (int track = 0; track <= PLAYER_TRACK; track++)
        g_string_append_printf(
            out->text,
            ",\n{\"ph\": \"M\", \"name\": \"thread_name\", \"pid\": 1, \"tid\": %d, "
            "\"args\": {\"name\": \"%s\"}}",
            track + 1, track_names[track]);
}

bool trace_start_writing(trace *out, const char *path)
{
    if (!kn_open_output(&out->output, path)) return cannot_write(path);
    pass_on(out);
    return true;
}

static void write_span(trace *out, const char *name, int track, uint64_t start, uint64_t end)
{
    if (!out->text) return;
    char *quoted = json_quote(name);
    g_string_append_printf(
        out->text,
        ",\n{\"ph\": \"X\", \"name\": %s, \"cat\": \"%s\", \"pid\": 1, \"tid\": %d, "
        "\"ts\": %.3f, \"dur\": %.3f}",
        quoted, track_names[track], track + 1, (double)(int64_t)(start - out->origin) / 1e3,
        (double)(end - start) / 1e3);
    g_free(quoted);
    pass_on(out);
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
        fputs("\n]}\n", out->output.file);
        ok = kn_commit_output(&out->output) || cannot_write(path);
    }
    kn_discard_output(&out->output);
    if (out->text) g_string_free(out->text, TRUE);
    *out = (trace){0};
    return ok;
}
