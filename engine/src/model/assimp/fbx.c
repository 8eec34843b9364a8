/* Finds in an FBX file what Assimp drops: shapes' weights, and how curves run between keys. Assimp
 * has read the file by now, so a record that makes no sense here is passed over. */
#include "../formats/bytes.h"
#include "assimp.h"

#include <stb_image.h>
#include <stdlib.h>

enum { MOST_VALUES = 5, STEPPED_KEY = 2, CUBIC_KEY = 8 };

/* A record of either form, with its first values. Each has its text, or its number. */
typedef struct record {
    kn_word name;
    size_t count;
    kn_word texts[MOST_VALUES];
    double numbers[MOST_VALUES];
    int64_t ids[MOST_VALUES];
} record;

typedef struct object {
    int64_t id;
    kn_word name;
    double percent;
} object;

typedef struct connection {
    int64_t child, parent;
} connection;

typedef struct fbx_reader {
    kn_importer *in;
    kn_fbx_facts *facts;
    KN_ARRAY(object) models, channels;
    KN_ARRAY(connection) connections;
    bool in_channel;
} fbx_reader;

/* "Class::name" in text, and "name\0\1Class" in binary. */
static kn_word name_of(kn_word text)
{
    const char *end = memchr(text.text, '\0', text.size),
               *colon = memchr(text.text, ':', text.size);
    if (end) return (kn_word){text.text, (size_t)(end - text.text)};
    if (!colon || colon + 2 > text.text + text.size) return text;
    return (kn_word){colon + 2, text.size - (size_t)(colon + 2 - text.text)};
}

static bool visit(fbx_reader *from, const record *each)
{
    if (kn_word_is(each->name, "c") && each->count >= 3) {
        connection *added = KN_APPEND(from->in, from->connections, 1);
        if (added) *added = (connection){each->ids[1], each->ids[2]};
        return added;
    }
    if (each->count == 3 && each->texts[1].text && each->texts[2].text && each->ids[0]) {
        from->in_channel = kn_word_is(each->texts[2], "blendshapechannel");
        if (!from->in_channel && !kn_word_is(each->name, "model")) return true;
        object *added = from->in_channel ? KN_APPEND(from->in, from->channels, 1)
                                         : KN_APPEND(from->in, from->models, 1);
        if (added) *added = (object){each->ids[0], .name = name_of(each->texts[1])};
        return added;
    }
    if (!from->in_channel) return true;
    double *percent = &from->channels.items[from->channels.count - 1].percent;
    if (kn_word_is(each->name, "deformpercent")) *percent = each->numbers[0];
    if (kn_word_is(each->name, "p") && kn_word_is(each->texts[0], "deformpercent"))
        *percent = each->numbers[4];
    return true;
}

static void note_key_flags(const fbx_reader *from, uint32_t flags)
{
    from->facts->has_steps |= (flags & STEPPED_KEY) != 0;
    from->facts->has_curves |= (flags & CUBIC_KEY) != 0;
}

static const char *read_text_value(const char *at, record *each)
{
    const size_t index = each->count++;
    const bool quoted = *at == '"';
    const kn_word word = {at + quoted, strcspn(at + quoted, quoted ? "\"" : ", \t\r\n{}")};
    if (index < MOST_VALUES && quoted) each->texts[index] = word;
    if (index < MOST_VALUES && !quoted && kn_parse_number(word, &each->numbers[index]))
        each->ids[index] = strtoll(at, NULL, 10);
    at = word.text + word.size;
    return at + (quoted && *at);
}

/* A record is "Name: value, value", and an array's numbers follow in one named "a". */
static bool read_text(fbx_reader *from)
{
    record each = {0};
    bool in_key_flags = false;
    for (const char *at = from->in->file.data;;) {
        at += strspn(at, ", \t\r\n{}");
        const size_t size = *at == '"' ? 0 : strcspn(at, ":, \t\r\n{}");
        if (*at == ';') {
            at += strcspn(at, "\r\n");
        } else if (!*at || at[size] == ':') {
            if (!visit(from, &each)) return false;
            if (!*at) return true;
            in_key_flags = kn_word_is(each.name, "keyattrflags") && size == 1;
            each = (record){.name = {at, size}};
            at += size + 1;
        } else {
            if (in_key_flags) note_key_flags(from, (uint32_t)strtoll(at, NULL, 10));
            at = read_text_value(at, &each);
        }
    }
}

/* After its type come its count, whether it is deflated, and its size. */
static void read_binary_key_flags(const fbx_reader *from, const char *array)
{
    int size = (int)kn_load_u32(array + 8);
    const bool deflated = kn_load_u32(array + 4);
    char *inflated = deflated ? stbi_zlib_decode_malloc(array + 12, size, &size) : NULL;
    const char *flags = deflated ? inflated : array + 12;
    for (int i = 0; flags && i + 4 <= size; i += 4) note_key_flags(from, kn_load_u32(flags + i));
    free(inflated);
}

static void read_binary_values(const fbx_reader *from, const char *at, const char *end,
                               record *each)
{
    for (; at < end; each->count++) {
        const char type = *at++;
        const size_t left = (size_t)(end - at), index = each->count;
        const size_t head = type >= 'a' ? 12 : type == 'S' || type == 'R' ? 4 : 0;
        if (head > left) return;
        const size_t size = head                         ? kn_load_u32(at + head - 4)
                            : type == 'D' || type == 'L' ? 8
                            : type == 'F' || type == 'I' ? 4
                            : type == 'Y'                ? 2
                                                         : 1;
        if (size > left - head) return;
        if (type == 'i' && kn_word_is(each->name, "keyattrflags")) read_binary_key_flags(from, at);
        if (index < MOST_VALUES && type == 'S') each->texts[index] = (kn_word){at + head, size};
        if (index < MOST_VALUES && type == 'L') memcpy(&each->ids[index], at, size);
        if (index < MOST_VALUES && (type == 'D' || type == 'F'))
            each->numbers[index] = kn_load_number(at, type == 'D' ? KN_NUMBER_F64 : KN_NUMBER_F32);
        at += head + size;
    }
}

/* A record has its end, its count of values, their size, its name and its values. Its children
 * follow, and then a record of zeros, so one walk meets them all. The file's footer ends it. */
static bool read_binary(fbx_reader *from)
{
    enum { VERSION = 23, FIRST_RECORD = 27, FIRST_WIDE_VERSION = 7500 };
    const char *bytes = from->in->file.data;
    const size_t size = from->in->file.size;
    const size_t width = kn_load_u32(bytes + VERSION) >= FIRST_WIDE_VERSION ? 8 : 4;
    for (size_t at = FIRST_RECORD; size - at > 3 * width;) {
        const size_t end = kn_load_u32(bytes + at), values = kn_load_u32(bytes + at + 2 * width);
        record each = {.name = {bytes + at + 3 * width + 1, (uint8_t)bytes[at + 3 * width]}};
        at += 3 * width + 1 + each.name.size;
        if (end > size || at > size || values > size - at) break;
        read_binary_values(from, bytes + at, bytes + at + values, &each);
        if (!visit(from, &each)) return false;
        at += values;
    }
    return true;
}

/* A channel hangs on a blend shape, that on a geometry, and that on each model which shows it. */
static bool add_shapes(const fbx_reader *from, const object *channel, int64_t id, int steps_left)
{
    for (size_t i = 0; steps_left && i < from->connections.count; i++)
        if (from->connections.items[i].child == id &&
            !add_shapes(from, channel, from->connections.items[i].parent, steps_left - 1))
            return false;
    for (size_t i = 0; !steps_left && i < from->models.count; i++) {
        if (from->models.items[i].id != id) continue;
        kn_fbx_shape *added = KN_APPEND(from->in, from->facts->shapes, 1);
        if (!added) return false;
        *added = (kn_fbx_shape){from->models.items[i].name, channel->name,
                                (float)(channel->percent / 100)};
    }
    return true;
}

bool kn_read_fbx_facts(kn_importer *in, kn_fbx_facts *facts)
{
    fbx_reader from = {in, .facts = facts};
    const bool is_binary =
        in->file.size > 27 && strncmp(in->file.data, "Kaydara FBX Binary", 18) == 0;
    bool read = is_binary ? read_binary(&from) : read_text(&from);
    for (size_t i = 0; read && i < from.channels.count; i++) {
        const object *channel = &from.channels.items[i];
        if (channel->percent != 0) read = add_shapes(&from, channel, channel->id, 3);
    }
    free(from.models.items);
    free(from.channels.items);
    free(from.connections.items);
    return read;
}
