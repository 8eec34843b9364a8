#include "inspect.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static size_t add_buffer(const kn_arg_info *arg, panel_buffer *buffers, size_t count)
{
    if (arg->kind != KN_ARG_BUFFER || !arg->buffer.id || count == PANEL_MOST_BUFFERS) return count;
    for (size_t i = 0; i < count; i++)
        if (buffers[i].handle.id == arg->buffer.id) return count;
    panel_buffer *added = &buffers[count];
    *added = (panel_buffer){.handle = arg->buffer,
                            .scalar = arg->scalar,
                            .lanes = arg->lanes,
                            .element_size = arg->size};
    snprintf(added->name, sizeof added->name, "%s", arg->name);
    snprintf(added->type, sizeof added->type, "%s", arg->type);
    return count + 1;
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
                count = add_buffer(&arg, buffers, count);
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

static size_t scalar_size(kn_scalar scalar)
{
    static const size_t sizes[] = {[KN_STRUCT] = 4, [KN_CHAR] = 1, [KN_UCHAR] = 1, [KN_SHORT] = 2,
                                   [KN_USHORT] = 2, [KN_INT] = 4,  [KN_UINT] = 4,  [KN_LONG] = 8,
                                   [KN_ULONG] = 8,  [KN_HALF] = 2, [KN_FLOAT] = 4, [KN_DOUBLE] = 8};
    return sizes[scalar];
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
    default: return value.f32;
    }
}

static void summarise(const panel_buffer *buffer, const char *bytes, size_t size,
                      panel_summary *summary)
{
    const size_t step = scalar_size(buffer->scalar);
    const size_t stride = buffer->element_size ? buffer->element_size : step;
    const size_t lanes = buffer->scalar == KN_STRUCT ? stride / step : buffer->lanes;
    *summary = (panel_summary){.elements = size / stride, .min = INFINITY, .max = -INFINITY};
    for (size_t element = 0; element < summary->elements; element++)
        for (size_t lane = 0; lane < lanes; lane++) {
            const double value =
                read_scalar(bytes + element * stride + lane * step, buffer->scalar);
            if (summary->value_count < PANEL_FIRST_VALUES)
                summary->first[summary->value_count] = value;
            summary->value_count++;
            summary->nans += isnan(value) != 0;
            if (value < summary->min) summary->min = value;
            if (value > summary->max) summary->max = value;
        }
}

kn_status panel_inspect(kn_context *kn, const panel_buffer *buffer, panel_summary *summary)
{
    kn_buffer_info info;
    kn_status status = kn_get_buffer_info(kn, buffer->handle, &info);
    if (status == KN_OK) status = kn_begin(kn);
    if (status != KN_OK) return status;
    const char *bytes = kn_map(kn, buffer->handle, 0, info.size, KN_READ_ONLY);
    if (bytes) {
        summarise(buffer, bytes, info.size, summary);
        kn_unmap(kn, buffer->handle);
    }
    return kn_end(kn);
}
