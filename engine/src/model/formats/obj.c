/* Wavefront OBJ. One pass reads the numbers and a second the faces, which may come in any order. */
#include "mtl.h"

#include <math.h>
#include <stdlib.h>

enum { POSITION, UV, NORMAL, KINDS };

typedef struct point {
    float position[3], color[4];
    uint32_t latest; /* of the vertices made from it, plus one */
} point;

/* What a vertex was made from: numbers that count from 1, and are 0 if absent. */
typedef struct origin {
    uint32_t numbers[KINDS];
} origin;

typedef struct vector {
    float lanes[3];
} vector;

typedef struct obj_reader {
    kn_importer *in;
    KN_ARRAY(point) points;
    KN_ARRAY(vector) uvs, normals;
    KN_ARRAY(origin) origins;
    KN_ARRAY(uint32_t) corners;
    size_t passed[KINDS]; /* in the second pass, for numbers that count back */
    kn_mtl_library library;
    const kn_mtl_material *material;
    bool has_faces, has_elements, has_colors;
    float brightest;
} obj_reader;

/* A backslash continues a line, unless that is a comment. The line's end becomes a vertical tab,
 * which is a blank that an error still counts as a line. */
static void join_lines(char *text)
{
    for (char *slash = strchr(text, '\\'); slash; slash = strchr(slash + 1, '\\')) {
        char *end = slash + 1 + strspn(slash + 1, " \t");
        if (*end != '\r' && *end != '\n') continue;
        const char *before = slash;
        while (before > text && !strchr("#\r\n\v", before[-1])) before--;
        if (before > text && before[-1] == '#') continue;
        *slash = ' ';
        if (end[0] == '\r' && end[1] == '\n') *end++ = ' ';
        *end = '\v';
    }
}

/* A comment can follow a number with no blank between. */
static kn_word next_value(const char **at)
{
    kn_word word = kn_next_word(at);
    const char *comment = memchr(word.text, '#', word.size);
    if (!comment || (comment > word.text && comment[-1] == '.')) return word;
    word.size = (size_t)(comment - word.text);
    kn_rest_of_line(at);
    return word;
}

static bool read_numbers(obj_reader *from, const char *at, float numbers[7], size_t least,
                         size_t *count)
{
    *count = 0;
    for (kn_word word = next_value(&at); word.size && *count < 7; word = next_value(&at)) {
        double number;
        if (!kn_parse_number(word, &number))
            return kn_refuse_damaged(from->in, "a vertex needs three numbers, and '%.*s' is none",
                                     KN_QUOTED(word));
        numbers[(*count)++] = (float)number;
    }
    return *count >= least ||
           kn_refuse_damaged(from->in, "it is cut short, or a vertex lacks some of its %s numbers",
                             least == 3 ? "three" : "two");
}

/* A fourth number is a weight for curves. Three or four more are a colour. */
static bool read_point(obj_reader *from, const char *at)
{
    float numbers[7] = {0};
    size_t count;
    point *added = KN_APPEND(from->in, from->points, 1);
    if (!added || !read_numbers(from, at, numbers, 3, &count)) return false;
    memcpy(added->position, numbers, sizeof added->position);
    for (size_t i = 0; i < 4; i++) {
        added->color[i] = count >= 6 && 3 + i < count ? numbers[3 + i] : -1;
        if (added->color[i] > from->brightest) from->brightest = added->color[i];
    }
    from->has_colors |= count >= 6;
    return true;
}

static bool read_vector(obj_reader *from, const char *at, vector *added, size_t least)
{
    float numbers[7] = {0};
    size_t count;
    if (!added || !read_numbers(from, at, numbers, least, &count)) return false;
    for (size_t i = 0; i < 3; i++) added->lanes[i] = isfinite(numbers[i]) ? numbers[i] : 0;
    return true;
}

static bool read_definition(obj_reader *from, kn_word keyword, const char *at)
{
    kn_importer *in = from->in;
    if (kn_word_is(keyword, "v")) return read_point(from, at);
    if (kn_word_is(keyword, "vt")) return read_vector(from, at, KN_APPEND(in, from->uvs, 1), 1);
    if (kn_word_is(keyword, "vn")) return read_vector(from, at, KN_APPEND(in, from->normals, 1), 3);
    if (kn_word_is(keyword, "mtllib")) return kn_open_mtl_files(in, &from->library, at);
    from->has_faces |= kn_word_is(keyword, "f");
    from->has_elements |= kn_word_is(keyword, "p") || kn_word_is(keyword, "l") ||
                          kn_word_is(keyword, "surf") || kn_word_is(keyword, "curv");
    return true;
}

/* Colours go up to 1, or in some files to 255. */
static kn_vertex *add_vertex(obj_reader *from, const point *given)
{
    kn_vertex *vertex = kn_add_vertices(from->in, 1);
    if (!vertex) return NULL;
    memcpy(vertex->position, given->position, sizeof vertex->position);
    for (size_t i = 0; i < 4; i++)
        if (given->color[i] >= 0)
            vertex->color[i] = given->color[i] / (from->brightest > 2 ? 255.0f : 1.0f);
    return vertex;
}

/* "1", "1/2", "1//3" or "1/2/3". */
static bool parse_corner(obj_reader *from, kn_word word, origin *parsed)
{
    const size_t counts[KINDS] = {from->points.count, from->uvs.count, from->normals.count};
    const char *at = word.text, *end = word.text + word.size;
    *parsed = (origin){0};
    for (size_t kind = 0; kind < KINDS && at < end; kind++) {
        const bool counts_back = *at == '-';
        at += counts_back || *at == '+';
        const char *digits = at;
        int64_t number = 0;
        for (; *at >= '0' && *at <= '9' && number < UINT32_MAX; at++)
            number = 10 * number + (*at - '0');
        const bool is_given = at > digits;
        if (at < end && *at++ != '/') break;
        /* Some exporters number UVs and normals that they never write. */
        if (kind != POSITION && (!is_given || !counts[kind])) continue;
        if (counts_back && number) number = (int64_t)from->passed[kind] + 1 - number;
        if (number < 1 || (uint64_t)number > counts[kind])
            return kn_refuse_damaged(from->in,
                                     "a face's corner '%.*s' uses a vertex that is not there",
                                     KN_QUOTED(word));
        parsed->numbers[kind] = (uint32_t)number;
    }
    return (at == end && parsed->numbers[POSITION] &&
            (end[-1] == '/' || (end[-1] >= '0' && end[-1] <= '9'))) ||
           kn_refuse_damaged(from->in, "'%.*s' is not a face's corner", KN_QUOTED(word));
}

static void map_uv(const kn_mtl_material *material, size_t set, const float uv[2], float mapped[2])
{
    for (size_t i = 0; i < 2; i++)
        mapped[i] = material ? uv[i] * material->transforms[set].scale[i] +
                                   material->transforms[set].shift[i]
                             : uv[i];
}

/* Most corners repeat the latest vertex at their point. Welding finds the other repeats. */
static bool find_vertex(obj_reader *from, origin wanted, uint32_t *index)
{
    kn_importer *in = from->in;
    kn_mesh *mesh = &in->meshes.items[in->meshes.count - 1];
    point *given = &from->points.items[wanted.numbers[POSITION] - 1];
    if (given->latest <= mesh->vertices.first ||
        memcmp(&from->origins.items[given->latest - 1], &wanted, sizeof wanted) != 0) {
        origin *noted = KN_APPEND(in, from->origins, 1);
        kn_vertex *vertex = noted ? add_vertex(from, given) : NULL;
        if (!vertex) return false;
        *noted = wanted;
        given->latest = (uint32_t)in->vertices.count;
        if (wanted.numbers[NORMAL])
            memcpy(vertex->normal, &from->normals.items[wanted.numbers[NORMAL] - 1],
                   sizeof(vector));
        if (wanted.numbers[UV]) {
            const float *uv = from->uvs.items[wanted.numbers[UV] - 1].lanes;
            map_uv(from->material, 0, uv, vertex->uv);
            map_uv(from->material, 1, uv, vertex->second_uv);
            mesh->has_uvs = true;
        }
    }
    *index = (uint32_t)(given->latest - 1 - mesh->vertices.first);
    return true;
}

static bool read_face(obj_reader *from, const char *at)
{
    from->corners.count = 0;
    for (kn_word word = next_value(&at); word.size; word = next_value(&at)) {
        origin parsed;
        uint32_t *corner = KN_APPEND(from->in, from->corners, 1);
        if (!corner || !parse_corner(from, word, &parsed) || !find_vertex(from, parsed, corner))
            return false;
    }
    return kn_add_polygon(from->in, from->corners.items, from->corners.count);
}

static bool start_mesh(obj_reader *from)
{
    kn_mesh *mesh = kn_add_mesh(from->in, 0, from->material ? from->material->material : 0);
    if (mesh) mesh->has_colors = from->has_colors;
    return mesh;
}

static bool read_element(obj_reader *from, kn_word keyword, const char *at)
{
    if (kn_word_is(keyword, "f")) return read_face(from, at);
    from->passed[POSITION] += kn_word_is(keyword, "v");
    from->passed[UV] += kn_word_is(keyword, "vt");
    from->passed[NORMAL] += kn_word_is(keyword, "vn");
    if (kn_word_is(keyword, "l") || (kn_word_is(keyword, "p") && from->has_faces))
        kn_warn_of(from->in, from->has_faces ? "its points and lines are left out"
                                             : "its lines are drawn as points");
    if (kn_word_is(keyword, "surf") || kn_word_is(keyword, "curv"))
        kn_warn_of(from->in, "its free-form curves and surfaces are left out");
    if (!kn_word_is(keyword, "usemtl") || !from->has_faces) return true;
    const kn_word name = kn_rest_of_line(&at);
    if (!name.size) return true;
    from->material = kn_use_mtl_material(from->in, &from->library, name);
    return from->material && start_mesh(from);
}

static bool read_lines(obj_reader *from, bool (*read)(obj_reader *, kn_word, const char *))
{
    const char *at = from->in->file.data;
    do {
        from->in->place = at;
        const kn_word keyword = kn_next_word(&at);
        if (!read(from, keyword, at)) return false;
    } while (kn_next_line(&at));
    from->in->place = NULL;
    return true;
}

static bool read_file(obj_reader *from)
{
    kn_importer *in = from->in;
    if (!kn_convert_utf16(in, &in->file)) return false;
    while (in->file.size && !in->file.data[in->file.size - 1]) in->file.size--;
    if (strlen(in->file.data) != in->file.size) return kn_refuse_damaged(in, "it is not text");
    join_lines(in->file.data);
    in->repeats_vertices = true;
    if (!read_lines(from, read_definition) || !start_mesh(from) || !read_lines(from, read_element))
        return false;
    if (from->has_faces) return true;
    if (from->uvs.count && !from->has_elements)
        return kn_refuse(in, "the model is cut short: it ends before its faces");
    for (size_t i = 0; i < from->points.count; i++)
        if (!add_vertex(from, &from->points.items[i])) return false;
    return true;
}

bool kn_read_obj(kn_importer *in)
{
    obj_reader from = {.in = in};
    const bool read = read_file(&from);
    free(from.points.items);
    free(from.uvs.items);
    free(from.normals.items);
    free(from.origins.items);
    free(from.corners.items);
    kn_free_mtl_library(&from.library);
    return read;
}
