#include "inspect.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static size_t scalar_size(kn_scalar scalar)
{
    static const size_t sizes[] = {[KN_STRUCT] = 4, [KN_CHAR] = 1, [KN_UCHAR] = 1, [KN_SHORT] = 2,
                                   [KN_USHORT] = 2, [KN_INT] = 4,  [KN_UINT] = 4,  [KN_LONG] = 8,
                                   [KN_ULONG] = 8,  [KN_HALF] = 2, [KN_FLOAT] = 4, [KN_DOUBLE] = 8};
    return sizes[scalar];
}

static size_t add_buffer(kn_context *kn, const kn_arg_info *arg, panel_buffer *buffers,
                         size_t count)
{
    kn_buffer_info info;
    if (arg->kind != KN_ARG_BUFFER || !arg->buffer.id || count == PANEL_MOST_BUFFERS ||
        kn_get_buffer_info(kn, arg->buffer, &info) != KN_OK)
        return count;
    for (size_t i = 0; i < count; i++)
        if (buffers[i].handle.id == arg->buffer.id) return count;
    const size_t step = scalar_size(arg->scalar), stride = arg->size ? arg->size : step;
    panel_buffer *added = &buffers[count];
    *added = (panel_buffer){.handle = arg->buffer,
                            .scalar = stride < step ? KN_UCHAR : arg->scalar,
                            .elements = info.size / stride,
                            .stride = stride,
                            .columns = arg->scalar != KN_STRUCT ? arg->lanes
                                       : stride < step          ? stride
                                                                : stride / step};
    if (added->columns > PANEL_MOST_COLUMNS) added->columns = PANEL_MOST_COLUMNS;
    if (info.element_size) panel_regroup(added, info.size / info.element_size);
    snprintf(added->name, sizeof added->name, "%s", arg->name);
    snprintf(added->type, sizeof added->type, "%s", arg->type);
    return count + 1;
}

bool panel_regroup(panel_buffer *buffer, size_t count)
{
    const size_t each = count && buffer->elements % count == 0 ? buffer->elements / count : 0;
    const bool is_packed = buffer->stride == buffer->columns * scalar_size(buffer->scalar);
    if (each != 1 && (!each || !is_packed || each * buffer->columns > 16)) return false;
    buffer->elements = count;
    buffer->stride *= each;
    buffer->columns *= each;
    return true;
}

size_t panel_list_buffers(kn_context *kn, panel_buffer buffers[PANEL_MOST_BUFFERS])
{
    size_t count = 0;
    kn_kernel kernel;
    for (size_t k = 0; (kernel = kn_kernel_at(kn, k)).id; k++) {
        kn_kernel_info info;
        /* Knead's own kernels keep the bindings of work that is over. */
        if (kn_get_kernel_info(kn, kernel, &info) != KN_OK || info.built_in) continue;
        kn_arg_info arg;
        for (size_t i = 0; i < info.arg_count; i++)
            if (kn_get_arg_info(kn, kernel, i, &arg) == KN_OK)
                count = add_buffer(kn, &arg, buffers, count);
    }
    return count;
}

static double from_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double size = exponent == 31  ? (fraction ? NAN : INFINITY)
                        : exponent == 0 ? ldexp(fraction, -24)
                                        : ldexp(1024 + fraction, exponent - 25);
    return bits >> 15 ? -size : size;
}

static double read_scalar(const char *bytes, kn_scalar scalar)
{
    union {
        int8_t i8;
        uint8_t u8;
        int16_t i16;
        uint16_t u16;
        int32_t i32;
        uint32_t u32;
        int64_t i64;
        uint64_t u64;
        float f32;
        double f64;
    } value = {.u64 = 0};
    memcpy(&value, bytes, scalar_size(scalar));
    switch (scalar) {
    case KN_CHAR: return value.i8;
    case KN_UCHAR: return value.u8;
    case KN_SHORT: return value.i16;
    case KN_USHORT: return value.u16;
    case KN_INT: return value.i32;
    case KN_UINT: return value.u32;
    case KN_LONG: return (double)value.i64;
    case KN_ULONG: return (double)value.u64;
    case KN_HALF: return from_half(value.u16);
    case KN_DOUBLE: return value.f64;
    /* No one stores a float this small, whereas most integers look like one. */
    case KN_STRUCT: return fpclassify(value.f32) == FP_SUBNORMAL ? (double)value.i32 : value.f32;
    default: return value.f32;
    }
}

static double value_at(const panel_buffer *buffer, const char *bytes, size_t element, size_t column)
{
    return read_scalar(bytes + element * buffer->stride + column * scalar_size(buffer->scalar),
                       buffer->scalar);
}

/* It opens a pair, which `unmap` ends whether or not this failed. */
static const char *map(kn_context *kn, const panel_buffer *buffer, size_t first, size_t count)
{
    kn_begin(kn);
    return count ? kn_map(kn, buffer->handle, first * buffer->stride, count * buffer->stride,
                          KN_READ_ONLY)
                 : NULL;
}

static kn_status unmap(kn_context *kn, const panel_buffer *buffer, const char *bytes)
{
    if (bytes) kn_unmap(kn, buffer->handle);
    return kn_end(kn);
}

kn_status panel_inspect(kn_context *kn, const panel_buffer *buffer, panel_summary *summary)
{
    const char *bytes = map(kn, buffer, 0, buffer->elements);
    *summary = (panel_summary){.min = INFINITY, .max = -INFINITY};
    for (size_t element = 0; bytes && element < buffer->elements; element++)
        for (size_t column = 0; column < buffer->columns; column++) {
            const double value = value_at(buffer, bytes, element, column);
            if (isnan(value) && summary->nans++ == 0) summary->first_nan = element;
            if (isfinite(value) && value < summary->min) summary->min = value;
            if (isfinite(value) && value > summary->max) summary->max = value;
        }
    return unmap(kn, buffer, bytes);
}

kn_status panel_read_elements(kn_context *kn, const panel_buffer *buffer, size_t first,
                              size_t count, double *values)
{
    const char *bytes = map(kn, buffer, first, count);
    for (size_t i = 0; bytes && i < count * buffer->columns; i++)
        values[i] = value_at(buffer, bytes, i / buffer->columns, i % buffer->columns);
    return unmap(kn, buffer, bytes);
}

static double measure(const panel_buffer *buffer, const char *bytes, size_t element, size_t column)
{
    if (column < buffer->columns) return value_at(buffer, bytes, element, column);
    double square = 0;
    for (size_t i = 0; i < buffer->columns; i++) {
        const double value = value_at(buffer, bytes, element, i);
        square += value * value;
    }
    return sqrt(square);
}

static void ramp(double share, float color[3])
{
    static const float keys[3][3] = {{0.1f, 0.1f, 0.45f}, {0.1f, 0.62f, 0.58f}, {1, 0.92f, 0.2f}};
    static const float magenta[3] = {1, 0, 1};
    const size_t key = share > 0.5;
    for (size_t i = 0; i < 3; i++)
        color[i] = isfinite(share) ? keys[key][i] + (keys[key + 1][i] - keys[key][i]) *
                                                        (float)(2 * share - (double)key)
                                   : magenta[i];
}

kn_status panel_color_elements(kn_context *kn, const panel_buffer *buffer, size_t column,
                               float *colors, double range[2])
{
    const char *bytes = map(kn, buffer, 0, buffer->elements);
    range[0] = INFINITY;
    range[1] = -INFINITY;
    for (size_t i = 0; bytes && i < buffer->elements; i++) {
        const double value = measure(buffer, bytes, i, column);
        if (isfinite(value) && value < range[0]) range[0] = value;
        if (isfinite(value) && value > range[1]) range[1] = value;
    }
    const double extent = range[1] > range[0] ? range[1] - range[0] : 1;
    for (size_t i = 0; bytes && i < buffer->elements; i++)
        ramp((measure(buffer, bytes, i, column) - range[0]) / extent, colors + 3 * i);
    return unmap(kn, buffer, bytes);
}
