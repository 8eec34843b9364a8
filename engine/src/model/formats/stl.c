/* STL, as text or binary. Its normals say nothing of which edges are hard, so they are not read. */
#include "bytes.h"
#include "text.h"

#include <stdlib.h>

enum { TITLE = 80, HEADER = 84, TRIANGLE = 50, HAS_COLOR = 0x8000 };

/* Materialise's files give a default colour after "COLOR=" in their title. */
static const uint8_t *find_default_color(const char *title)
{
    for (size_t i = 0; i + 10 <= TITLE; i++)
        if (memcmp(title + i, "COLOR=", 6) == 0) return (const uint8_t *)title + i + 6;
    return NULL;
}

/* Five bits a channel. Materialise's start with red and clear the top bit; others' start with
 * blue and set it. Returns whether the triangle has a colour of its own. */
static bool read_color(uint32_t bits, const uint8_t *default_color, float color[3])
{
    const bool own = default_color ? bits && !(bits & HAS_COLOR) : (bits & HAS_COLOR) != 0;
    for (size_t i = 0; i < 3; i++) {
        const float usual = default_color ? (float)default_color[i] / 255 : 0.6f;
        color[i] = own ? (float)(bits >> 5 * (default_color ? i : 2 - i) & 31) / 31 : usual;
    }
    return own;
}

static bool read_binary(kn_importer *in, kn_mesh *mesh, uint32_t count)
{
    const uint8_t *default_color = find_default_color(in->file.data);
    kn_vertex *vertices = kn_add_vertices(in, 3 * (size_t)count);
    if (!vertices) return false;
    for (uint32_t i = 0; i < 3 * count; i += 3) {
        const char *triangle = in->file.data + HEADER + (size_t)(i / 3) * TRIANGLE;
        const uint32_t bits = (uint32_t)kn_load_number(triangle + 48, KN_NUMBER_U16);
        for (size_t k = 0; k < 3; k++) {
            memcpy(vertices[i + k].position, triangle + 12 * (k + 1), sizeof(float[3]));
            mesh->has_colors |= read_color(bits, default_color, vertices[i + k].color);
        }
        if (!kn_add_triangle(in, i, i + 1, i + 2)) return false;
    }
    return true;
}

static bool read_text(kn_importer *in)
{
    KN_ARRAY(uint32_t) corners = {0};
    bool read = true, ended = false;
    for (const char *at = in->file.data; read;) {
        const kn_word word = kn_next_word(&at);
        in->place = word.text;
        if (!word.size) {
            if (!kn_next_line(&at)) break;
        } else if (kn_word_is(word, "vertex")) {
            uint32_t *corner = KN_APPEND(in, corners, 1);
            kn_vertex *vertex = corner ? kn_add_vertices(in, 1) : NULL;
            if (vertex) *corner = (uint32_t)in->vertices.count - 1;
            read = vertex && (kn_next_numbers(&at, vertex->position, 3) == 3 ||
                              kn_refuse_damaged(in, "it is cut short, or a vertex lacks a number"));
            ended = false;
        } else if (kn_word_is(word, "endloop") || (kn_word_is(word, "endfacet") && corners.count)) {
            read = kn_add_polygon(in, corners.items, corners.count);
            corners.count = 0;
        } else if (kn_word_is(word, "solid") || strncmp(word.text, "endsolid", 8) == 0 ||
                   kn_word_is(word, "endsolid")) {
            /* A name follows, which can be any words. */
            ended = word.size > 5 && !corners.count;
            kn_rest_of_line(&at);
        }
    }
    free(corners.items);
    if (read) in->place = NULL;
    return read && (ended || kn_refuse_damaged(in, "it is cut short, before its 'endsolid'"));
}

bool kn_read_stl(kn_importer *in)
{
    kn_mesh *mesh = kn_add_mesh(in, 0, 0);
    if (!mesh) return false;
    in->repeats_vertices = true;

    /* A binary file's title may start with "solid" too. Four bytes of text would be a count that
     * no file of 1 GiB could hold. */
    const uint32_t count = in->file.size >= HEADER ? kn_load_u32(in->file.data + TITLE) : 0;
    const uint64_t size = HEADER + (uint64_t)count * TRIANGLE;
    if (count ? size <= in->file.size : size == in->file.size) return read_binary(in, mesh, count);
    if (!kn_convert_utf16(in, &in->file)) return false;
    while (in->file.size && !in->file.data[in->file.size - 1]) in->file.size--;
    if (strlen(in->file.data) == in->file.size) return read_text(in);
    return kn_refuse_damaged(in, "it is cut short, and holds fewer triangles than it says");
}
