/* Assimp trusts a PLY file's header: past the end of the data it invents values, hangs or aborts.
 * This walks the data first. */
#include "model.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ELEMENTS = 16, MOST_PROPERTIES = 128 };

/* Sizes in a binary file. A property that is no list has a count_size of 0. */
typedef struct property {
    size_t count_size, size;
    bool is_corners;
} property;

typedef struct element {
    unsigned long long count;
    size_t property_count;
    property properties[MOST_PROPERTIES];
} element;

typedef struct reader {
    const char *at, *end;
    bool binary, big_endian;
    unsigned long long vertex_count;
    bool has_faces;
    size_t element_count;
    element elements[MOST_ELEMENTS];
} reader;

static size_t size_of_type(const char *name)
{
    static const char *const names[] = {" char uchar int8 uint8 ", " short ushort int16 uint16 ",
                                        " int uint float int32 uint32 float32 ",
                                        " double float64 "};
    char word[40];
    snprintf(word, sizeof word, " %s ", name);
    for (size_t i = 0; i < 4; i++)
        if (strstr(names[i], word)) return (size_t)1 << i;
    return 0;
}

/* These return what is wrong, or NULL. */

static const char *add_element(reader *in, const char *name, const char *count)
{
    if (in->element_count == MOST_ELEMENTS) return "its header has too many elements";
    if (!*count || count[strspn(count, "0123456789")]) return "its header has a bad count";
    element *added = &in->elements[in->element_count++];
    added->count = strtoull(count, NULL, 10);
    if (added->count > (size_t)(in->end - in->at)) return "it is cut short";
    if (!strcmp(name, "tristrips") && added->count)
        return "it is made of triangle strips; save it with plain faces, as MeshLab does";
    if (!strcmp(name, "vertex")) in->vertex_count = added->count;
    if (!strcmp(name, "face")) in->has_faces = added->count > 0;
    return NULL;
}

static const char *add_property(reader *in, char words[5][32])
{
    if (!in->element_count) return "its header has a property before any element";
    element *owner = &in->elements[in->element_count - 1];
    if (owner->property_count == MOST_PROPERTIES) return "its header has too many properties";
    const bool list = !strcmp(words[1], "list");
    const property added = {.count_size = list ? size_of_type(words[2]) : 0,
                            .size = size_of_type(words[list ? 3 : 1]),
                            .is_corners = list && !strncmp(words[4], "vertex_ind", 10)};
    if (!added.size || (list && !added.count_size)) return "its header has an unknown type";
    owner->properties[owner->property_count++] = added;
    return NULL;
}

static const char *read_header(reader *in)
{
    if (strncmp(in->at, "ply", 3) != 0) return "it does not start with 'ply'";
    for (;;) {
        const char *end = memchr(in->at, '\n', (size_t)(in->end - in->at));
        if (!end) return "it is cut short in its header";
        char line[256] = "", words[5][32] = {""};
        memcpy(line, in->at, end - in->at < 255 ? (size_t)(end - in->at) : 255);
        sscanf(line, "%31s %31s %31s %31s %31s", words[0], words[1], words[2], words[3], words[4]);
        in->at = end + 1;

        const char *fault = NULL;
        if (!strcmp(words[0], "end_header")) return in->vertex_count ? NULL : "it has no vertices";
        if (!strcmp(words[0], "format")) {
            in->big_endian = !strcmp(words[1], "binary_big_endian");
            in->binary = in->big_endian || !strcmp(words[1], "binary_little_endian");
        } else if (!strcmp(words[0], "element")) {
            fault = add_element(in, words[1], words[2]);
        } else if (!strcmp(words[0], "property")) {
            fault = add_property(in, words);
        }
        if (fault) return fault;
    }
}

/* `value` means something only for a whole number. A text value must be on the current line. */
static const char *read_value(reader *in, size_t size, uint64_t *value)
{
    *value = 0;
    if (in->binary) {
        if (size > (size_t)(in->end - in->at)) return "it is cut short";
        for (size_t i = 0; i < size; i++)
            *value = *value << 8 | (uint8_t)in->at[in->big_endian ? i : size - 1 - i];
        in->at += size;
        return NULL;
    }
    in->at += strspn(in->at, " \t");
    const size_t length = strspn(in->at, "0123456789+-.eE");
    if (in->at == in->end) return "it is cut short";
    if (!length || !strchr(" \t\r\n", in->at[length])) return "a value is missing or not a number";
    *value = strtoull(in->at, NULL, 10);
    in->at += length;
    return NULL;
}

static const char *read_property(reader *in, const property *which)
{
    uint64_t count = 1, value = 0;
    const char *fault = which->count_size ? read_value(in, which->count_size, &count) : NULL;
    if (!fault && which->is_corners && count < 3) return "a face has fewer than three corners";
    for (uint64_t i = 0; !fault && i < count; i++) {
        fault = read_value(in, which->size, &value);
        if (!fault && which->is_corners && value >= in->vertex_count)
            return "a face uses a vertex that is not there";
    }
    return fault;
}

static const char *read_element(reader *in, const element *which)
{
    for (uint64_t row = 0; row < which->count; row++) {
        if (!in->binary) in->at += strspn(in->at, " \t\r\n");
        for (size_t i = 0; i < which->property_count; i++) {
            const char *fault = read_property(in, &which->properties[i]);
            if (fault) return fault;
        }
        if (!in->binary) in->at += strcspn(in->at, "\r\n");
    }
    return NULL;
}

/* Assimp takes line ends at the start of binary data for the header's, in ways that differ between
 * its versions. So the data is made to start with an element that nothing reads. */
static bool start_with_spare_element(kn_bytes *bytes, size_t header_size)
{
    static const char spare[] = "\nelement edge 1\nproperty uchar spare";
    const size_t added = sizeof spare - 1;
    const char *first = strstr(bytes->data, "\nelement");
    const size_t at = first ? (size_t)(first - bytes->data) : header_size;
    if (at >= header_size || !memchr("\r\n", bytes->data[header_size], 2)) return true;
    char *data = realloc(bytes->data, bytes->size + added + 2);
    if (!data) return false;
    memmove(data + header_size + added + 1, data + header_size, bytes->size - header_size + 1);
    data[header_size + added] = 'x';
    memmove(data + at + added, data + at, header_size - at);
    memcpy(data + at, spare, added);
    *bytes = (kn_bytes){data, bytes->size + added + 1};
    return true;
}

bool kn_check_ply(const char *path, kn_bytes *bytes, bool *has_faces, kn_error *error)
{
    reader in = {.at = bytes->data, .end = bytes->data + bytes->size};
    const char *fault = read_header(&in);
    const size_t header_size = (size_t)(in.at - bytes->data);
    for (size_t i = 0; !fault && i < in.element_count; i++)
        fault = read_element(&in, &in.elements[i]);
    if (fault) return kn_set_error(error, "%s: cannot read the model: %s", path, fault);

    *has_faces = in.has_faces;
    if (in.binary)
        return start_with_spare_element(bytes, header_size) || kn_set_error(error, "out of memory");
    bytes->data[bytes->size++] = '\n';
    return true;
}
