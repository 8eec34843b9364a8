/* An accessor's numbers, of any type, and with a sparse accessor's changes. */
#include "file.h"

#include <math.h>

static size_t stride_of(const kn_gltf_array *array, size_t lanes)
{
    return array->view.stride ? array->view.stride : lanes * kn_number_size(array->type);
}

static bool fits(const kn_gltf_array *array, size_t count, size_t lanes)
{
    const size_t size = lanes * kn_number_size(array->type);
    return !count ||
           (array->offset <= array->view.size && size <= array->view.size - array->offset &&
            count - 1 <= (array->view.size - array->offset - size) / stride_of(array, lanes));
}

static double load(const kn_gltf_array *array, size_t lanes, size_t index, size_t lane)
{
    if (!array->view.bytes) return 0;
    return kn_load_number(array->view.bytes + array->offset + index * stride_of(array, lanes) +
                              lane * kn_number_size(array->type),
                          array->type);
}

bool kn_check_accessor(kn_importer *in, const kn_gltf_accessor *accessor)
{
    const int number = accessor->number;
    if (accessor->values.type == KN_NUMBER_UNKNOWN ||
        accessor->sparse_indices.type == KN_NUMBER_UNKNOWN)
        return kn_refuse_damaged(in, "accessor %d has an unknown component type", number);
    if ((accessor->values.view.bytes &&
         !fits(&accessor->values, accessor->count, accessor->lanes)) ||
        !fits(&accessor->sparse_indices, accessor->sparse_count, 1) ||
        !fits(&accessor->sparse_values, accessor->sparse_count, accessor->lanes))
        return kn_refuse_damaged(in, "accessor %d runs past the end of its buffer view", number);
    if (accessor->count > 3 * (size_t)KN_MOST_MODEL_TRIANGLES / accessor->lanes)
        return kn_refuse(in, "the model is too large: accessor %d has %zu elements", number,
                         accessor->count);
    for (size_t i = 0; i < accessor->sparse_count; i++) {
        const double index = load(&accessor->sparse_indices, 1, i, 0);
        if (!(index >= 0 && index < (double)accessor->count))
            return kn_refuse_damaged(in, "sparse accessor %d changes an element that is not there",
                                     number);
    }
    return true;
}

/* Writes element `from` of the array as element `to` of whichever result is not NULL. */
static void convert(const kn_gltf_accessor *accessor, const kn_gltf_array *array, size_t from,
                    size_t to, float *floats, uint32_t *indices)
{
    static const double largest[] = {INT8_MAX,   UINT8_MAX, INT16_MAX,
                                     UINT16_MAX, INT32_MAX, UINT32_MAX};
    for (size_t lane = 0, at = to * accessor->lanes; lane < accessor->lanes; lane++, at++) {
        const double value = load(array, accessor->lanes, from, lane);
        if (indices)
            indices[at] = value >= 0 && value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
        else if (floats && accessor->normalized && array->type < KN_NUMBER_F32)
            floats[at] = (float)fmax(value / largest[array->type], -1);
        else if (floats)
            floats[at] = (float)value;
    }
}

static void read_numbers(const kn_gltf_accessor *accessor, float *floats, uint32_t *indices)
{
    for (size_t i = 0; i < accessor->count; i++)
        convert(accessor, &accessor->values, i, i, floats, indices);
    for (size_t i = 0; i < accessor->sparse_count; i++)
        convert(accessor, &accessor->sparse_values, i,
                (size_t)load(&accessor->sparse_indices, 1, i, 0), floats, indices);
}

void kn_read_floats(const kn_gltf_accessor *accessor, float *numbers)
{
    read_numbers(accessor, numbers, NULL);
}

void kn_read_indices(const kn_gltf_accessor *accessor, uint32_t *numbers)
{
    read_numbers(accessor, NULL, numbers);
}
