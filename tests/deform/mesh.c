#include "mesh.h"

/* In words. The spare ones stand for the game's other attributes. */
enum { LEAD = 5, POSITION = 1, NORMAL = 5, TANGENT = 8, UV = 12, STRIDE = 15, SPARE = 0x7fc12345 };

const tube *rest_tube(void)
{
    static tube made;
    uint32_t *corner = made.indices;
    for (uint32_t i = 0; i < VERTICES; i++) {
        const uint32_t column = i % COLUMNS, row = i / COLUMNS;
        const double angle = 2 * M_PI * (column % (COLUMNS - 1)) / (COLUMNS - 1);
        made.uvs[i][0] = (float)column / (COLUMNS - 1);
        made.uvs[i][1] = (float)row / (ROWS - 1);
        made.normals[i][0] = (float)sin(angle);
        made.normals[i][2] = (float)cos(angle);
        for (int axis = 0; axis < 3; axis++)
            made.positions[i][axis] =
                axis == 1 ? 2 * made.uvs[i][1] - 1 : made.normals[i][axis] / 2;
        if (column == COLUMNS - 1 || row == ROWS - 1) continue;
        const uint32_t quad[] = {i, i + 1, i + COLUMNS + 1, i, i + COLUMNS + 1, i + COLUMNS};
        memcpy(corner, quad, sizeof quad);
        corner += 6;
    }
    return &made;
}

kn_view upload_view(const void *data, size_t count, size_t element_size)
{
    return (kn_view){make_buffer((kn_buffer_desc){count * element_size, .data = data}),
                     .count = count};
}

static kn_view separate_view(const void *first, size_t count, size_t size)
{
    char *bytes = calloc(count, size);
    if (first) memcpy(bytes, first, VERTICES * size);
    const kn_buffer buffer =
        make_buffer((kn_buffer_desc){count * size, .data = bytes, .shared = true});
    free(bytes);
    return (kn_view){buffer, 0, size, count};
}

static mesh interleave(size_t count)
{
    static uint32_t words[LEAD + MOST_INSTANCES * VERTICES * STRIDE];
    const tube *rest = rest_tube();
    for (size_t i = 0; i < TEST_COUNT(words); i++) words[i] = SPARE;
    for (size_t i = 0; i < VERTICES; i++) {
        memcpy(words + LEAD + i * STRIDE + POSITION, rest->positions[i], 12);
        memcpy(words + LEAD + i * STRIDE + NORMAL, rest->normals[i], 12);
        memcpy(words + LEAD + i * STRIDE + UV, rest->uvs[i], 8);
    }
    const GLuint name = gl_counting_buffer(1, 0);
    glBufferData(GL_ARRAY_BUFFER, sizeof words, words, GL_DYNAMIC_DRAW);
    const kn_buffer buffer = kn_wrap_range(kn, &(kn_range_desc){name, .offset = 4 * LEAD});
    return (mesh){{buffer, 4 * POSITION, 4 * STRIDE, count},
                  {buffer, 4 * NORMAL, 4 * STRIDE, count},
                  {buffer, 4 * TANGENT, 4 * STRIDE, count},
                  .uvs = {buffer, 4 * UV, 4 * STRIDE, VERTICES}};
}

mesh make_mesh(bool interleaved, size_t instances)
{
    const tube *rest = rest_tube();
    const size_t count = VERTICES * instances;
    mesh made = interleaved ? interleave(count)
                            : (mesh){separate_view(rest->positions, count, 12),
                                     separate_view(rest->normals, count, 12),
                                     separate_view(NULL, count, 16),
                                     .uvs = separate_view(rest->uvs, VERTICES, 8)};
    made.instances = instances;
    uint16_t narrow[1 + CORNERS] = {0};
    for (size_t i = 0; i < CORNERS; i++) narrow[1 + i] = (uint16_t)rest->indices[i];
    kn_topology_desc desc = {made.positions, made.normals, .index_count = CORNERS};
    desc.positions.count = desc.normals.count = VERTICES;
    desc.indices = interleaved ? upload_view(narrow, 1 + CORNERS, 2).buffer
                               : upload_view(rest->indices, CORNERS, 4).buffer;
    desc.index_offset = desc.index_size = interleaved ? 2 : 0;
    assert_ok(kn_begin(kn));
    made.topology = kn_create_topology(kn, &desc);
    assert_ok(kn_end(kn));
    return made;
}

kn_stack make_stack(const mesh *of)
{
    assert_ok(kn_begin(kn));
    const kn_stack stack =
        kn_create_stack(kn, &(kn_stack_desc){of->positions, of->normals, of->tangents, of->uvs,
                                             of->instances, of->topology});
    assert_ok(kn_end(kn));
    return stack;
}

void deform(kn_stack stack, const kn_deformer *deformers, size_t count)
{
    assert_ok(kn_begin(kn));
    assert_ok(kn_deform(kn, stack, deformers, count));
    assert_ok(kn_end(kn));
}

const lanes *read_view(kn_view view, size_t lane_count)
{
    static lanes results[2][MOST_INSTANCES * VERTICES];
    static uint32_t words[LEAD + MOST_INSTANCES * VERTICES * STRIDE];
    static size_t turn;
    const bool interleaved = view.stride == 4 * STRIDE;
    const size_t lead = interleaved ? LEAD : 0;
    lanes *result = results[turn++ % 2];
    gl_read(kn_gl_buffer(kn, view.buffer), 0, 4 * lead + view.count * view.stride, words);
    for (size_t i = 0; i < lead; i++) assert_int_equal(words[i], SPARE);
    for (size_t i = 0; i < view.count; i++) {
        const uint32_t *vertex = words + lead + i * view.stride / 4;
        memcpy(result[i], vertex + view.offset / 4, 4 * lane_count);
        if (!interleaved) continue;
        assert_true(vertex[0] == SPARE && vertex[NORMAL - 1] == SPARE &&
                    vertex[STRIDE - 1] == SPARE);
        if (i < VERTICES) assert_memory_equal(vertex + UV, rest_tube()->uvs[i], 8);
    }
    return (const lanes *)result;
}
