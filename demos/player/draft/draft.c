#include "draft.h"

#include <string.h>

#include "common/json.h"
#include "common/output.h"

/* An editor may write a file in several steps, so it counts once it has been still this long. */
enum { SETTLING_MICROSECONDS = 100000, MOST_UNDOS = 256 };

struct draft {
    char *path;
    GString *text;
    GString *base;    /* the file's text, from which the edits started */
    GString *on_disk; /* as last read */
    GQueue undos;     /* of GString; the head is the text as the latest edit ended */
    uint64_t stamp, read_stamp;
    int64_t stamp_time;

    GMutex lock; /* for these two, which the build thread uses */
    GString *published;
    GPtrArray *files;
};

static GString *copy_of(const GString *text)
{
    return g_string_new_len(text->str, (gssize)text->len);
}

static void assign(GString *text, const GString *other)
{
    g_string_append_len(g_string_truncate(text, 0), other->str, (gssize)other->len);
}

static void free_text(void *text)
{
    g_string_free(text, TRUE);
}

static bool read_effect(const char *path, GString *text, GError **error)
{
    char *bytes = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &bytes, &size, error)) return false;
    /* Of a file that is too large, just enough is kept for the reader to refuse. */
    g_string_append_len(g_string_truncate(text, 0), bytes,
                        (gssize)MIN(size, (size_t)KN_LARGEST_JSON + 1));
    g_free(bytes);
    return true;
}

draft *draft_open(const char *path, GError **error)
{
    GString *text = g_string_new("");
    if (!read_effect(path, text, error)) {
        free_text(text);
        return NULL;
    }
    draft *self = g_new(draft, 1);
    *self = (draft){g_strdup(path),
                    text,
                    copy_of(text),
                    copy_of(text),
                    .published = copy_of(text),
                    .files = g_ptr_array_new_with_free_func(g_free)};
    g_mutex_init(&self->lock);
    draft_note_file(self, path);
    draft_end_edit(self);
    return self;
}

void draft_close(draft *self)
{
    if (!self) return;
    g_queue_clear_full(&self->undos, free_text);
    GString *const texts[] = {self->text, self->base, self->on_disk, self->published};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) free_text(texts[i]);
    g_ptr_array_unref(self->files);
    g_mutex_clear(&self->lock);
    g_free(self->path);
    g_free(self);
}

void draft_note_file(draft *self, const char *path)
{
    g_mutex_lock(&self->lock);
    if (!g_ptr_array_find_with_equal_func(self->files, path, g_str_equal, NULL))
        g_ptr_array_add(self->files, g_strdup(path));
    g_mutex_unlock(&self->lock);
}

const char *draft_file(draft *self, size_t index)
{
    g_mutex_lock(&self->lock);
    const char *path = index < self->files->len ? self->files->pdata[index] : NULL;
    g_mutex_unlock(&self->lock);
    return path;
}

static int64_t serve(const char *bytes, size_t size, char *text, size_t capacity)
{
    if (size && size <= capacity) memcpy(text, bytes, size);
    return (int64_t)size;
}

int64_t draft_serve(draft *self, const char *path, char *text, size_t capacity)
{
    if (kn_is_same_file(path, self->path)) {
        g_mutex_lock(&self->lock);
        const int64_t size = serve(self->published->str, self->published->len, text, capacity);
        g_mutex_unlock(&self->lock);
        return size;
    }
    draft_note_file(self, path);
    char *bytes = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &bytes, &size, NULL)) return -1;
    const int64_t served = serve(bytes, size, text, capacity);
    g_free(bytes);
    return served;
}

GString *draft_text(draft *self)
{
    return self->text;
}

/* It changes when any of the files does. */
static uint64_t stamp_files(draft *self)
{
    uint64_t stamp = 1;
    const char *path = NULL;
    for (size_t i = 0; (path = draft_file(self, i)); i++) {
        const kn_file_facts facts = kn_examine_file(path);
        stamp = stamp * 31 + facts.number + facts.size + facts.changed;
    }
    return stamp;
}

static bool has_settled_change(draft *self)
{
    const uint64_t stamp = stamp_files(self);
    if (stamp != self->stamp) self->stamp_time = g_get_monotonic_time();
    self->stamp = stamp;
    if (stamp == self->read_stamp ||
        g_get_monotonic_time() - self->stamp_time < SETTLING_MICROSECONDS)
        return false;
    self->read_stamp = stamp;
    return true;
}

static void take_disk_text(draft *self)
{
    draft_end_edit(self);
    assign(self->text, self->on_disk);
    assign(self->base, self->on_disk);
    draft_end_edit(self);
}

bool draft_poll(draft *self)
{
    const bool disk_changed = has_settled_change(self);
    if (disk_changed) read_effect(self->path, self->on_disk, NULL);
    if (!g_string_equal(self->base, self->on_disk) &&
        (!draft_is_edited(self) || g_string_equal(self->text, self->on_disk)))
        take_disk_text(self);
    if (g_string_equal(self->text, self->published)) return disk_changed;
    g_mutex_lock(&self->lock);
    assign(self->published, self->text);
    g_mutex_unlock(&self->lock);
    return true;
}

bool draft_is_edited(const draft *self)
{
    return !g_string_equal(self->text, self->base);
}

bool draft_has_conflict(const draft *self)
{
    GString *now = copy_of(self->base);
    read_effect(self->path, now, NULL);
    const bool conflicts = draft_is_edited(self) && !g_string_equal(now, self->base);
    free_text(now);
    return conflicts;
}

bool draft_save(draft *self)
{
    if (!draft_is_edited(self)) return true;
    kn_output output;
    if (!kn_open_output(&output, self->path)) return false;
    fwrite(self->text->str, 1, self->text->len, output.file);
    if (!kn_commit_output(&output)) return false;
    assign(self->base, self->text);
    assign(self->on_disk, self->text);
    return true;
}

void draft_revert(draft *self)
{
    read_effect(self->path, self->on_disk, NULL);
    take_disk_text(self);
}

void draft_end_edit(draft *self)
{
    if (self->undos.length && g_string_equal(self->text, g_queue_peek_head(&self->undos))) return;
    g_queue_push_head(&self->undos, copy_of(self->text));
    if (self->undos.length > MOST_UNDOS) free_text(g_queue_pop_tail(&self->undos));
}

void draft_undo(draft *self)
{
    draft_end_edit(self);
    if (self->undos.length > 1) free_text(g_queue_pop_head(&self->undos));
    assign(self->text, g_queue_peek_head(&self->undos));
}
