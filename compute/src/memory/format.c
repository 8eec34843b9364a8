#include "base/heap.h"
#include "memory/object.h"

#include <glad/gl.h>

static const kn_format_facts formats[] = {
    [KN_RGBA8] = {"rgba8", {CL_RGBA, CL_UNORM_INT8}, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
    [KN_RG8] = {"rg8", {CL_RG, CL_UNORM_INT8}, GL_RG8, GL_RG, GL_UNSIGNED_BYTE, 2},
    [KN_R8] = {"r8", {CL_R, CL_UNORM_INT8}, GL_R8, GL_RED, GL_UNSIGNED_BYTE, 1},
    [KN_RGBA16] = {"rgba16", {CL_RGBA, CL_UNORM_INT16}, GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT, 8},
    [KN_RG16] = {"rg16", {CL_RG, CL_UNORM_INT16}, GL_RG16, GL_RG, GL_UNSIGNED_SHORT, 4},
    [KN_R16] = {"r16", {CL_R, CL_UNORM_INT16}, GL_R16, GL_RED, GL_UNSIGNED_SHORT, 2},
    [KN_RGBA16F] = {"rgba16f", {CL_RGBA, CL_HALF_FLOAT}, GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 8},
    [KN_RG16F] = {"rg16f", {CL_RG, CL_HALF_FLOAT}, GL_RG16F, GL_RG, GL_HALF_FLOAT, 4},
    [KN_R16F] = {"r16f", {CL_R, CL_HALF_FLOAT}, GL_R16F, GL_RED, GL_HALF_FLOAT, 2},
    [KN_RGBA32F] = {"rgba32f", {CL_RGBA, CL_FLOAT}, GL_RGBA32F, GL_RGBA, GL_FLOAT, 16},
    [KN_RG32F] = {"rg32f", {CL_RG, CL_FLOAT}, GL_RG32F, GL_RG, GL_FLOAT, 8},
    [KN_R32F] = {"r32f", {CL_R, CL_FLOAT}, GL_R32F, GL_RED, GL_FLOAT, 4},
    [KN_RGBA8UI] =
        {"rgba8ui", {CL_RGBA, CL_UNSIGNED_INT8}, GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, 4},
    [KN_R8UI] = {"r8ui", {CL_R, CL_UNSIGNED_INT8}, GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, 1},
    [KN_RGBA16UI] = {"rgba16ui",
                     {CL_RGBA, CL_UNSIGNED_INT16},
                     GL_RGBA16UI,
                     GL_RGBA_INTEGER,
                     GL_UNSIGNED_SHORT,
                     8},
    [KN_R16UI] =
        {"r16ui", {CL_R, CL_UNSIGNED_INT16}, GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT, 2},
    [KN_RGBA32UI] = {"rgba32ui",
                     {CL_RGBA, CL_UNSIGNED_INT32},
                     GL_RGBA32UI,
                     GL_RGBA_INTEGER,
                     GL_UNSIGNED_INT,
                     16},
    [KN_RG32UI] =
        {"rg32ui", {CL_RG, CL_UNSIGNED_INT32}, GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT, 8},
    [KN_R32UI] = {"r32ui", {CL_R, CL_UNSIGNED_INT32}, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, 4},
    [KN_RGBA32I] = {"rgba32i", {CL_RGBA, CL_SIGNED_INT32}, GL_RGBA32I, GL_RGBA_INTEGER, GL_INT, 16},
    [KN_RG32I] = {"rg32i", {CL_RG, CL_SIGNED_INT32}, GL_RG32I, GL_RG_INTEGER, GL_INT, 8},
    [KN_R32I] = {"r32i", {CL_R, CL_SIGNED_INT32}, GL_R32I, GL_RED_INTEGER, GL_INT, 4},
};

/* Other GL formats that one of ours carries without loss. */
static const struct {
    GLenum internal_format;
    kn_format format;
    bool converted;
} stand_ins[] = {
    {GL_RGBA, KN_RGBA8, false},
    {GL_RG, KN_RG8, false},
    {GL_RED, KN_R8, false},
    {GL_RGB, KN_RGBA8, true},
    {GL_RGB8, KN_RGBA8, true},
    {GL_SRGB, KN_RGBA8, true},
    {GL_SRGB8, KN_RGBA8, true},
    {GL_SRGB_ALPHA, KN_RGBA8, true},
    {GL_SRGB8_ALPHA8, KN_RGBA8, true},
    {GL_RGB16, KN_RGBA16, true},
    {GL_RGB16F, KN_RGBA16F, true},
    {GL_R11F_G11F_B10F, KN_RGBA16F, true},
    {GL_RGB32F, KN_RGBA32F, true},
};

const kn_format_facts *kn_facts_of(kn_format format)
{
    return (uint32_t)format < KN_COUNT(formats) ? &formats[format] : NULL;
}

const char *kn_format_name(kn_format format)
{
    return kn_facts_of(format) ? formats[format].name : NULL;
}

bool kn_format_from_gl(uint32_t internal_format, kn_format *format, bool *converted)
{
    for (size_t i = 0; i < KN_COUNT(formats); i++) {
        if (formats[i].gl_internal_format != internal_format) continue;
        *format = (kn_format)i;
        *converted = false;
        return true;
    }
    for (size_t i = 0; i < KN_COUNT(stand_ins); i++) {
        if (stand_ins[i].internal_format != internal_format) continue;
        *format = stand_ins[i].format;
        *converted = stand_ins[i].converted;
        return true;
    }
    return false;
}

size_t kn_pixel_bytes(const kn_object *image, const size_t region[3])
{
    return region[0] * region[1] * region[2] * formats[image->format].pixel_size;
}
