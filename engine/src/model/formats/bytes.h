/* Numbers in binary files, at any alignment. */
#ifndef KNEAD_ENGINE_BYTES_H
#define KNEAD_ENGINE_BYTES_H

#include <stdint.h>
#include <string.h>

typedef enum kn_number_type {
    KN_NUMBER_I8,
    KN_NUMBER_U8,
    KN_NUMBER_I16,
    KN_NUMBER_U16,
    KN_NUMBER_I32,
    KN_NUMBER_U32,
    KN_NUMBER_F32,
    KN_NUMBER_F64,
    KN_NUMBER_UNKNOWN
} kn_number_type;

static inline size_t kn_number_size(kn_number_type type)
{
    return type == KN_NUMBER_F32 ? 4 : (size_t)1 << (type / 2);
}

#define KN_LOAD_AS(type)                                                                           \
    {                                                                                              \
        type value;                                                                                \
        memcpy(&value, bytes, sizeof value);                                                       \
        return value;                                                                              \
    }

/* Little-endian, as every machine that Knead runs on is. */
static inline double kn_load_number(const void *bytes, kn_number_type type)
{
    switch (type) {
    case KN_NUMBER_I8: KN_LOAD_AS(int8_t)
    case KN_NUMBER_U8: KN_LOAD_AS(uint8_t)
    case KN_NUMBER_I16: KN_LOAD_AS(int16_t)
    case KN_NUMBER_U16: KN_LOAD_AS(uint16_t)
    case KN_NUMBER_I32: KN_LOAD_AS(int32_t)
    case KN_NUMBER_U32: KN_LOAD_AS(uint32_t)
    case KN_NUMBER_F32: KN_LOAD_AS(float)
    default: KN_LOAD_AS(double)
    }
}

#undef KN_LOAD_AS

static inline uint32_t kn_load_u32(const void *bytes)
{
    return (uint32_t)kn_load_number(bytes, KN_NUMBER_U32);
}

#endif
