#include "data.h"

enum { GAP = 0x5a5a5a5a };

bool under_oclgrind(void)
{
    return strstr(device_info().name, "Oclgrind");
}

const size_t *awkward_sizes(void)
{
    static const size_t few[] = {0, 1, 3, 255, 257, 4099, SIZE_MAX};
    static const size_t all[] = {0,    1,    2,     3,     5,     31,     32,      33,
                                 255,  256,  257,   1021,  4095,  4096,   4097,    8191,
                                 8192, 8193, 65535, 65536, 65537, 100003, SIZE_MAX};
    return under_oclgrind() ? few : all;
}

size_t large_size(void)
{
    return under_oclgrind() ? 1031 : device_info().type == KN_DEVICE_GPU ? 5000011 : 300007;
}

uint32_t random_word(void)
{
    static uint64_t state = 20240229;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 32);
}

float random_float(void)
{
    return (float)(random_word() >> 8) * 0x1p-23f - 1;
}

static void *allocate(size_t count)
{
    void *memory = calloc(count + 1, sizeof(word));
    if (!memory) test_die("out of memory");
    return memory;
}

static size_t word_of(const array *values, size_t element)
{
    return (values->view.offset + element * values->view.stride) / 4;
}

static size_t stored_words(const array *values)
{
    return word_of(values, values->view.count) + 1;
}

array make_array(size_t count, size_t lanes, bool spread)
{
    array made = {
        {.offset = spread ? 12 : 0, .stride = 4 * (lanes + (spread ? 2 : 0)), .count = count},
        lanes,
        allocate(count * lanes)};
    made.view.buffer = make_buffer((kn_buffer_desc){.size = 4 * stored_words(&made)});
    for (size_t i = 0; i < count * lanes; i++) made.host[i].u = random_word();
    upload(&made);
    return made;
}

void fill_with_floats(const array *values, float scale)
{
    for (size_t i = 0; i < values->view.count * values->lanes; i++)
        values->host[i].f = random_float() * scale;
    upload(values);
}

void upload(const array *values)
{
    const size_t count = stored_words(values);
    word *stored = allocate(count);
    for (size_t i = 0; i < count; i++) stored[i].u = GAP;
    for (size_t i = 0; i < values->view.count; i++)
        memcpy(stored + word_of(values, i), values->host + i * values->lanes, 4 * values->lanes);
    assert_ok(kn_write(kn, values->view.buffer, 0, 4 * count, stored));
    free(stored);
}

void download(const array *values)
{
    const size_t count = stored_words(values);
    word *stored = allocate(count);
    assert_ok(kn_read(kn, values->view.buffer, 0, 4 * count, stored));
    for (size_t i = 0; i < values->view.count; i++)
        for (size_t lane = 0; lane < values->lanes; lane++) {
            values->host[i * values->lanes + lane] = stored[word_of(values, i) + lane];
            stored[word_of(values, i) + lane].u = GAP;
        }
    for (size_t i = 0; i < count; i++)
        if (stored[i].u != GAP) fail_msg("word %zu, which is no element's, was written", i);
    free(stored);
}

void free_array(const array *values)
{
    assert_ok(kn_destroy_buffer(kn, values->view.buffer));
    free(values->host);
}

kn_address address_of(const array *values)
{
    return (kn_address){values->view.buffer, values->view.offset};
}

array word_array(uint32_t value)
{
    const array made = make_array(1, 1, true);
    made.host->u = value;
    upload(&made);
    return made;
}

float *evaluate(const char *includes, const char *body, size_t count, const float *in,
                size_t in_lanes, size_t out_lanes)
{
    char source[4096];
    snprintf(source, sizeof source,
             "%s\nkernel void k(global const float *in, global float *out) {\n"
             "uint i = get_global_id(0); in += i * %zu; out += i * %zu;\n%s\n}\n",
             includes, in_lanes, out_lanes, body);
    const kn_kernel kernel = kernel_of(load((kn_program_desc){.source = source}), "k");
    const size_t size = count * out_lanes * sizeof(float);
    const kn_buffer out = make_buffer((kn_buffer_desc){.size = size});
    assert_ok(kn_set_buffer(kn, kernel, "out", out));
    assert_ok(kn_set_buffer(
        kn, kernel, "in",
        in ? make_buffer((kn_buffer_desc){.size = count * in_lanes * sizeof *in, .data = in})
           : out));
    assert_ok(kn_run(kn, kernel, count));
    float *results = allocate(count * out_lanes);
    assert_ok(kn_read(kn, out, 0, size, results));
    return results;
}

void check_close(double value, double expected, double tolerance, const char *file, int line)
{
    if (value == expected || fabs(value - expected) <= tolerance) return;
    print_error("%.9g is not within %g of %.9g\n", value, tolerance, expected);
    _fail(file, line);
}
