/* Assimp reads as much of an OBJ or STL file as it can, and says nothing of the rest. */
#include "model.h"

#include <string.h>

static bool starts_with_word(const char *line, const char *word)
{
    const size_t length = strlen(word);
    return strncmp(line, word, length) == 0 && strchr(" \t\r\n", line[length]);
}

/* How many numbers follow the first word; a line that ends in a backslash has any number. */
static size_t count_values(const char *line)
{
    size_t count = 0;
    for (line += strspn(line, " \t"); !strchr("#\r\n", *line); line += strspn(line, " \t")) {
        count += strchr("0123456789+-.", *line) != NULL;
        line += strcspn(line, " \t\r\n");
        if (line[-1] == '\\') return SIZE_MAX;
    }
    return count;
}

static char *next_line(char *line)
{
    line += strcspn(line, "\r\n");
    line += *line == '\r';
    line += *line == '\n';
    return line + strspn(line, " \t");
}

/* Assimp finds a file's loose vertices only if it names no object, group or material. */
static void keep_only_vertices(char *text)
{
    for (char *line = text; *line; line = next_line(line))
        if (!starts_with_word(line, "v") && !strchr("\r\n", *line)) *line = '#';
}

/* Assimp can miss a last line that has no end. */
static void end_last_line(kn_bytes *bytes)
{
    bytes->data[bytes->size++] = '\n';
}

bool kn_check_obj(const char *path, kn_bytes *bytes, bool *has_faces, kn_error *error)
{
    if (strlen(bytes->data) != bytes->size)
        return kn_set_error(error, "%s: the model is damaged: it is not UTF-8 text", path);
    char *const text = bytes->data + strspn(bytes->data, " \t");
    bool has_vertices = false, has_uvs = false;
    size_t number = 1;
    *has_faces = false;
    for (char *line = text; *line; line = next_line(line), number++) {
        const bool face = starts_with_word(line, "f"), vertex = starts_with_word(line, "v");
        if ((face || vertex) && count_values(line) < 3)
            return kn_set_error(
                error, "%s:%zu: the model is damaged or cut short: a %s needs three %s", path,
                number, face ? "face" : "vertex", face ? "corners" : "numbers");
        *has_faces |= face;
        has_vertices |= vertex;
        has_uvs |= starts_with_word(line, "vt");
    }
    if (!has_vertices) return kn_set_error(error, "%s: the model has no vertices", path);
    if (has_uvs && !*has_faces)
        return kn_set_error(error, "%s: the model is cut short: it ends before its faces", path);
    if (!*has_faces) keep_only_vertices(text);
    end_last_line(bytes);
    return true;
}

static bool is_whole_binary_stl(const kn_bytes *bytes)
{
    enum { HEADER = 84, TRIANGLE = 50 };
    uint32_t count = 0;
    for (size_t i = 1; bytes->size >= HEADER && i <= 4; i++)
        count = count << 8 | (uint8_t)bytes->data[HEADER - i];
    return bytes->size == HEADER + (uint64_t)count * TRIANGLE;
}

bool kn_check_stl(const char *path, kn_bytes *bytes, bool *has_faces, kn_error *error)
{
    *has_faces = true;
    if (is_whole_binary_stl(bytes)) return true;
    const char *last = "";
    for (char *line = bytes->data; *line; line = next_line(line))
        if (!strchr("\r\n", *line)) last = line;
    if (strncmp(last, "endsolid", 8) == 0) return true;
    return kn_set_error(error, "%s: the model is damaged or cut short: it %s", path,
                        strlen(bytes->data) == bytes->size
                            ? "does not end with 'endsolid'"
                            : "does not hold as many triangles as it says");
}
