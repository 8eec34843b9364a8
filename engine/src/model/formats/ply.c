/* Stanford PLY, as text or binary. */
#include "bytes.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>

typedef enum role { IGNORED, VERTEX_FIELD, CORNERS, CORNER_UVS } role;

typedef struct property {
    kn_number_type type, count_type;
    bool is_list;
    role role;
    size_t field;  /* its offset in kn_vertex */
    double factor; /* that takes a colour to 0 to 1 */
} property;

typedef enum element_kind { VERTICES, FACES, STRIPS, OTHERS } element_kind;

typedef struct element {
    element_kind kind;
    uint64_t count;
    kn_range properties;
} element;

typedef struct ply_reader {
    kn_importer *in;
    kn_mesh *mesh;
    const char *at, *end;
    bool is_binary, is_big_endian;
    bool faces_come_first;
    size_t vertex_count; /* as the header gives it */
    KN_ARRAY(element) elements;
    KN_ARRAY(property) properties;
    KN_ARRAY(uint32_t) corners; /* of the latest row */
    KN_ARRAY(float) uvs;        /* the same */
    KN_ARRAY(uint32_t) latest;  /* for each vertex, it or its latest copy with UVs, plus one */
} ply_reader;

static bool is_among(kn_word word, const char *names)
{
    for (kn_word name = kn_next_word(&names); name.size; name = kn_next_word(&names))
        if (name.size == word.size && memcmp(name.text, word.text, word.size) == 0) return true;
    return false;
}

static kn_number_type find_type(kn_word word)
{
    static const char *const names[] = {"char int8",     "uchar uint8",   "short int16",
                                        "ushort uint16", "int int32",     "uint uint32",
                                        "float float32", "double float64"};
    kn_number_type type = 0;
    while (type < KN_NUMBER_UNKNOWN && !is_among(word, names[type])) type++;
    return type;
}

static bool add_element(ply_reader *from)
{
    const kn_word name = kn_next_word(&from->at), digits = kn_next_word(&from->at);
    double count;
    if (!kn_parse_number(digits, &count) || !(count >= 0) || count != floor(count))
        return kn_refuse_damaged(from->in, "its header has a bad count");
    if (count > (double)(from->end - from->at))
        return kn_refuse_damaged(from->in, "it is cut short");
    element *added = KN_APPEND(from->in, from->elements, 1);
    if (!added) return false;
    *added = (element){OTHERS, (uint64_t)count, {from->properties.count, 0}};
    if (kn_word_is(name, "vertex") && !from->vertex_count) added->kind = VERTICES;
    if (kn_word_is(name, "face")) added->kind = FACES;
    if (kn_word_is(name, "tristrips")) added->kind = STRIPS;
    if (added->kind == VERTICES)
        from->vertex_count = (size_t)count;
    else if (added->kind == OTHERS && added->count)
        kn_warn_of(from->in, "its '%.*s' elements are left out", KN_QUOTED(name));
    else if (added->count && !from->vertex_count)
        from->faces_come_first = true;
    return true;
}

static void find_field(ply_reader *from, kn_word name, property *added)
{
    /* In the order of kn_vertex's floats. */
    static const char *const fields[] = {"x",
                                         "y",
                                         "z",
                                         "nx normal_x",
                                         "ny normal_y",
                                         "nz normal_z",
                                         "u s tx texture_u texture_s",
                                         "v t ty texture_v texture_t",
                                         "",
                                         "",
                                         "red r diffuse_red",
                                         "green g diffuse_green",
                                         "blue b diffuse_blue",
                                         "alpha a diffuse_alpha"};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        if (!is_among(name, fields[i])) continue;
        added->role = VERTEX_FIELD;
        added->field = i * sizeof(float);
        const bool is_color = added->field >= offsetof(kn_vertex, color);
        from->mesh->has_colors |= is_color;
        from->mesh->has_uvs |= added->field == offsetof(kn_vertex, uv);
        if (is_color && added->type < KN_NUMBER_F32)
            added->factor = added->type == KN_NUMBER_U16 ? 1.0 / 65535 : 1.0 / 255;
    }
}

static bool add_property(ply_reader *from)
{
    if (!from->elements.count)
        return kn_refuse_damaged(from->in, "its header has a property before any element");
    element *owner = &from->elements.items[from->elements.count - 1];
    property *added = KN_APPEND(from->in, from->properties, 1);
    if (!added) return false;
    owner->properties.count++;
    kn_word type = kn_next_word(&from->at);
    added->factor = 1;
    added->is_list = kn_word_is(type, "list");
    if (added->is_list) {
        added->count_type = find_type(kn_next_word(&from->at));
        type = kn_next_word(&from->at);
    }
    added->type = find_type(type);
    if (added->type == KN_NUMBER_UNKNOWN || added->count_type == KN_NUMBER_UNKNOWN)
        return kn_refuse_damaged(from->in, "its header has an unknown type");

    const kn_word name = kn_next_word(&from->at);
    if (owner->kind == OTHERS || !owner->count) return true;
    if (owner->kind == VERTICES && !added->is_list) find_field(from, name, added);
    if (owner->kind != VERTICES && added->is_list) {
        if (is_among(name, "vertex_indices vertex_index")) added->role = CORNERS;
        if (owner->kind == FACES && is_among(name, "texcoord")) added->role = CORNER_UVS;
    }
    if (added->role == IGNORED)
        kn_warn_of(from->in, "its %s' '%.*s' is left out",
                   owner->kind == VERTICES ? "vertices" : "faces", KN_QUOTED(name));
    return true;
}

/* MeshLab's way to name a texture. */
static bool read_comment(ply_reader *from)
{
    if (!kn_word_is(kn_next_word(&from->at), "texturefile")) return true;
    char name[KN_PATH_SIZE], path[KN_PATH_SIZE];
    const kn_word word = kn_rest_of_line(&from->at);
    snprintf(name, sizeof name, "%.*s", (int)word.size, word.text);
    if (from->mesh->material) {
        kn_warn_of(from->in, "all its textures but the first are left out");
        return kn_find_side_file(from->in, from->in->path, name, path);
    }
    size_t image;
    if (!kn_load_image(from->in, from->in->path, name, &image)) return false;
    if (!image) return true;
    kn_material_data *material = kn_add_material(from->in);
    if (material) material->maps[KN_COLOR_MAP].image = image;
    from->mesh->material = 1;
    return material;
}

static bool read_format(ply_reader *from)
{
    const kn_word name = kn_next_word(&from->at);
    from->is_big_endian = kn_word_is(name, "binary_big_endian");
    from->is_binary = from->is_big_endian || kn_word_is(name, "binary_little_endian");
    return from->is_binary || kn_word_is(name, "ascii") ||
           kn_refuse_damaged(from->in, "its header has an unknown format");
}

static bool read_header(ply_reader *from)
{
    if (!kn_word_is(kn_rest_of_line(&from->at), "ply"))
        return kn_refuse_damaged(from->in, "it does not start with 'ply'");
    const bool lines_end_in_return = from->at[0] == '\r' && from->at[1] != '\n';
    for (bool read = true; read;) {
        if (!kn_next_line(&from->at))
            return kn_refuse_damaged(from->in, "it is cut short in its header");
        const kn_word keyword = kn_next_word(&from->at);
        if (kn_word_is(keyword, "format"))
            read = read_format(from);
        else if (kn_word_is(keyword, "element"))
            read = add_element(from);
        else if (kn_word_is(keyword, "property"))
            read = add_property(from);
        else if (kn_word_is(keyword, "comment"))
            read = read_comment(from);
        else if (keyword.size && !is_among(keyword, "obj_info end_header"))
            kn_warn_of(from->in, "the header's line that starts with '%.*s' is left out",
                       KN_QUOTED(keyword));
        if (!kn_word_is(keyword, "end_header")) continue;

        /* Binary data can start with any byte, so only this line's own end is passed. */
        kn_rest_of_line(&from->at);
        from->at += *from->at == '\r';
        from->at += *from->at == '\n' && !lines_end_in_return;
        return true;
    }
    return false;
}

/* A value in text must be on its row's line. */
static bool read_value(ply_reader *from, kn_number_type type, double *value)
{
    if (!from->is_binary) {
        if (kn_parse_number(kn_next_word(&from->at), value)) return true;
        return kn_refuse_damaged(from->in, from->at == from->end
                                               ? "it is cut short"
                                               : "a value is missing or not a number");
    }
    const size_t size = kn_number_size(type);
    if (size > (size_t)(from->end - from->at))
        return kn_refuse_damaged(from->in, "it is cut short");
    char swapped[8];
    for (size_t i = 0; from->is_big_endian && i < size; i++) swapped[i] = from->at[size - 1 - i];
    *value = kn_load_number(from->is_big_endian ? swapped : from->at, type);
    from->at += size;
    return true;
}

/* A corner of -1, which ends a strip, becomes UINT32_MAX. */
static bool keep_list_value(ply_reader *from, const element *owner, role kind, double value)
{
    if (kind == CORNER_UVS) {
        float *uv = KN_APPEND(from->in, from->uvs, 1);
        if (uv) *uv = (float)value;
        return uv;
    }
    if (kind != CORNERS) return true;
    const bool ends_strip = owner->kind == STRIPS && (value == -1 || value == UINT32_MAX);
    if (!ends_strip && !(value >= 0 && value < (double)from->vertex_count && value == floor(value)))
        return kn_refuse_damaged(from->in, "a face uses vertex %g, which is not there", value);
    uint32_t *corner = KN_APPEND(from->in, from->corners, 1);
    if (corner) *corner = ends_strip ? UINT32_MAX : (uint32_t)value;
    return corner;
}

static bool read_list(ply_reader *from, const element *owner, const property *list)
{
    /* Some exporters declare a list for the vertices, and then write none. */
    const char *rest = from->at;
    if (!from->is_binary && owner->kind == VERTICES && !kn_next_word(&rest).size) return true;
    double count = 0, value = 0;
    if (!read_value(from, list->count_type, &count)) return false;
    if (!(count >= 0 && count <= UINT32_MAX) || count != floor(count))
        return kn_refuse_damaged(from->in, "a list has %g values", count);
    for (uint32_t i = 0; i < (uint32_t)count; i++)
        if (!read_value(from, list->type, &value) ||
            !keep_list_value(from, owner, list->role, value))
            return false;
    return true;
}

static bool read_row(ply_reader *from, const element *owner, kn_vertex *vertex)
{
    from->corners.count = from->uvs.count = 0;
    if (!from->is_binary) from->in->place = from->at += strspn(from->at, " \t\r\n");
    for (size_t i = 0; i < owner->properties.count; i++) {
        const property *each = &from->properties.items[owner->properties.first + i];
        double value = 0;
        if (each->is_list ? !read_list(from, owner, each) : !read_value(from, each->type, &value))
            return false;
        if (each->role == VERTEX_FIELD && vertex)
            memcpy((char *)vertex + each->field, &(float){(float)(value * each->factor)},
                   sizeof(float));
    }
    if (!from->is_binary) kn_next_line(&from->at);
    return true;
}

/* Faces that give one vertex different UVs each get a copy of it. */
static bool give_uv(ply_reader *from, uint32_t *corner, const float uv[2])
{
    kn_importer *in = from->in;
    if (!from->latest.count && !KN_APPEND(in, from->latest, from->vertex_count)) return false;
    uint32_t *latest = &from->latest.items[*corner];
    const float *has = *latest ? in->vertices.items[*latest - 1].uv : NULL;
    if (!has) {
        *latest = *corner + 1;
    } else if (has[0] != uv[0] || has[1] != uv[1]) {
        kn_vertex *copy = kn_add_vertices(in, 1);
        if (!copy) return false;
        *copy = in->vertices.items[*corner];
        *latest = (uint32_t)in->vertices.count;
    }
    *corner = *latest - 1;
    memcpy(in->vertices.items[*corner].uv, uv, sizeof(float[2]));
    from->mesh->has_uvs = true;
    return true;
}

static bool add_face(ply_reader *from)
{
    const size_t count = from->corners.count;
    for (size_t i = 0; from->uvs.count == 2 * count && i < count; i++)
        if (!give_uv(from, &from->corners.items[i], &from->uvs.items[2 * i])) return false;
    return kn_add_polygon(from->in, from->corners.items, count);
}

/* Every other triangle winds the other way. One that repeats a corner only joins two strips. */
static bool add_strips(ply_reader *from)
{
    const uint32_t *corners = from->corners.items;
    for (size_t i = 0, length = 0; i < from->corners.count; i++) {
        length = corners[i] == UINT32_MAX ? 0 : length + 1;
        if (length < 3) continue;
        const uint32_t a = corners[i - 1 - length % 2], b = corners[i - 2 + length % 2];
        if (a != b && b != corners[i] && a != corners[i] &&
            !kn_add_triangle(from->in, a, b, corners[i]))
            return false;
    }
    return true;
}

static bool read_elements(ply_reader *from, bool with_vertices, bool with_faces)
{
    for (size_t i = 0; i < from->elements.count; i++) {
        const element *each = &from->elements.items[i];
        for (uint64_t row = 0; each->properties.count && row < each->count; row++) {
            const bool is_vertex = each->kind == VERTICES && with_vertices;
            kn_vertex *vertex = is_vertex ? kn_add_vertices(from->in, 1) : NULL;
            if ((is_vertex && !vertex) || !read_row(from, each, vertex) ||
                (with_faces && each->kind == FACES && !add_face(from)) ||
                (with_faces && each->kind == STRIPS && !add_strips(from)))
                return false;
        }
    }
    return true;
}

static bool read_file(ply_reader *from)
{
    if (!read_header(from)) return false;
    bool has_position = false;
    for (size_t i = 0; i < from->properties.count; i++)
        has_position |= from->properties.items[i].role == VERTEX_FIELD &&
                        from->properties.items[i].field < offsetof(kn_vertex, normal);
    if (!has_position) return kn_refuse(from->in, "the model has no vertices with x, y or z");
    const char *data = from->at;
    if (!read_elements(from, true, !from->faces_come_first)) return false;
    from->at = data;
    return !from->faces_come_first || read_elements(from, false, true);
}

bool kn_read_ply(kn_importer *in)
{
    if (!kn_convert_utf16(in, &in->file)) return false;
    ply_reader from = {in, kn_add_mesh(in, 0, 0), in->file.data,
                       .end = in->file.data + in->file.size};
    const bool read = from.mesh && read_file(&from);
    free(from.elements.items);
    free(from.properties.items);
    free(from.corners.items);
    free(from.uvs.items);
    free(from.latest.items);
    return read;
}
