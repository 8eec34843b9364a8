/* Reading a comment's text, a word at a time. */
#include "planner.h"

#include "common/parse.h"
#include "common/path.h"
#include "model/formats/text.h"
#include "model/model.h"

#include <math.h>

static void skip(note_reader *reader, size_t length)
{
    reader->at += length;
    reader->at += strspn(reader->at, " \t");
}

bool kn_is_plain_name(const char *text)
{
    return !text[strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
}

bool kn_note_misused(const note_reader *reader)
{
    const kn_note *note = reader->note;
    return kn_plan_fail(reader->planner, note->place, "@%s takes %s, not '%s'", note->tag,
                        reader->usage, note->text);
}

bool kn_note_end(const note_reader *reader)
{
    return !*reader->at || kn_note_misused(reader);
}

bool kn_note_word(note_reader *reader, char word[NAME_SIZE])
{
    const size_t length = strcspn(reader->at, " \t");
    snprintf(word, NAME_SIZE, "%.*s", (int)length, reader->at);
    skip(reader, length);
    return length > 0;
}

bool kn_note_count(note_reader *reader, uint64_t most, uint64_t *count)
{
    char word[NAME_SIZE];
    kn_note_word(reader, word);
    return kn_parse_count(word, most, count) || kn_note_misused(reader);
}

bool kn_note_sides(note_reader *reader, uint64_t sides[3], size_t *count)
{
    char word[NAME_SIZE];
    kn_note_word(reader, word);
    const char *at = word;
    sides[1] = sides[2] = 0;
    *count = 1;
    for (size_t axis = 0; axis < 3 && (at = kn_read_count(at, INT32_MAX, &sides[axis])); axis++) {
        if (sides[axis] > SIZE_MAX / 4 / *count) break;
        *count *= (size_t)sides[axis];
        if (!*at) return true;
        if (*at != 'x' && *at != 'X') break;
        at++;
    }
    return kn_note_misused(reader);
}

size_t kn_note_numbers(note_reader *reader, float *numbers, size_t most)
{
    size_t count = 0;
    for (double number = 0; count < most; numbers[count++] = (float)number) {
        const size_t length = strcspn(reader->at, " \t,");
        if (!kn_parse_number((kn_word){reader->at, length}, &number) || !isfinite((float)number))
            break;
        skip(reader, length);
        skip(reader, *reader->at == ',');
    }
    return count;
}

scene_object *kn_note_object(note_reader *reader)
{
    const scene_version *version = &reader->planner->next;
    note_reader after = *reader;
    char word[NAME_SIZE], names[256] = "";
    scene_object *object = kn_note_word(&after, word) ? kn_scene_find_object(version, word) : NULL;
    if (object) *reader = after;
    if (object || (object = kn_scene_usual_object(version))) return object;
    EACH (const scene_object, other, version->objects, version->object_count)
        kn_append_name(names, sizeof names, other->name);
    kn_plan_fail(reader->planner, reader->note->place,
                 "@%s needs an object's name first, not '%s' (the scene has: %s)",
                 reader->note->tag, word, names);
    return NULL;
}

bool kn_note_path(note_reader *reader, char path[PATH_SIZE])
{
    const char *name = reader->at, *file = reader->note->place.file;
    size_t length = strlen(name);
    reader->at += length;
    if (length >= 2 && name[0] == '"' && name[length - 1] == '"') {
        name++;
        length -= 2;
    }
    if (length == 0) return kn_note_misused(reader);

    /* A built-in shape is no file, and a flag's path has no comment to start from. */
    const bool is_relative = file && !kn_is_absolute_path(name) && memchr(name, '.', length) &&
                             !kn_is_builtin_model(name);
    return snprintf(path, PATH_SIZE, "%.*s%.*s", is_relative ? (int)kn_folder_size(file) : 0,
                    is_relative ? file : "", (int)length, name) < PATH_SIZE ||
           kn_plan_fail(reader->planner, reader->note->place, "the path is too long");
}
