#include "common.h"
#include "fft_plan.h"

typedef struct kept_plan {
    kn_fft_shape shape;
    kn_fft_plan *plan;
} kept_plan;

typedef struct plans {
    kept_plan *items;
    size_t count, capacity;
} plans;

static char plans_key;

static void release_plans(kn_context *kn, void *state)
{
    plans *kept = state;
    for (size_t i = 0; i < kept->count; i++) kn_free_fft_plan(kn, kept->items[i].plan);
    kn_free(kn, kept->items);
    kn_free(kn, kept);
}

static kn_fft_plan *plan_for(kn_context *kn, kn_fft_shape shape)
{
    plans *kept = kn_layer_state(kn, &plans_key, sizeof *kept, release_plans);
    if (!kept) return NULL;
    for (size_t i = 0; i < kept->count; i++)
        if (memcmp(&kept->items[i].shape, &shape, sizeof shape) == 0) return kept->items[i].plan;
    if (kn_reserve_array(kn, &kept->items, &kept->capacity, kept->count + 1, sizeof *kept->items))
        return NULL;
    kn_fft_plan *plan = kn_make_fft_plan(kn, shape);
    if (plan) kept->items[kept->count++] = (kept_plan){shape, plan};
    return plan;
}

static kn_fft_shape take_shape(kn_call *call, kn_fft_desc *desc)
{
    const size_t count = desc->data.count;
    kn_fft_shape shape = {desc->width ? desc->width : KN_MAX(count, 1), KN_MAX(desc->height, 1),
                          .element_size = desc->scalar == KN_DOUBLE ? 16 : 8};
    kn_expect(call, !desc->scalar || desc->scalar == KN_FLOAT || desc->scalar == KN_DOUBLE,
              "scalar must be KN_FLOAT or KN_DOUBLE");
    kn_take_view(&(kn_checked_views){.call = call}, &desc->data, shape.element_size, "data");
    kn_expect(call, count % shape.width == 0 && count / shape.width % shape.height == 0,
              "the count must be a multiple of width * height");
    shape.batch = count / shape.width / shape.height;
    if (shape.width > 1) return shape;
    return (kn_fft_shape){shape.height, 1, shape.batch, shape.element_size};
}

kn_status kn_fft_sized(kn_context *kn, const kn_fft_desc *given, size_t desc_size)
{
    kn_fft_desc desc;
    kn_call call = kn_start_algorithm(kn, "kn_fft", &desc, sizeof desc, given, desc_size);
    const kn_fft_shape shape = take_shape(&call, &desc);
    kn_device_info device;
    kn_buffer_info buffer;
    if (call.status || !shape.batch || shape.width == 1) return call.status;
    if (kn_get_device_info(kn, &device) || kn_get_buffer_info(kn, desc.data.buffer, &buffer))
        return kn_last_status(kn);
    if (desc.scalar == KN_DOUBLE && !device.doubles)
        return kn_fail(kn, KN_ERROR_UNSUPPORTED, "kn_fft: %s has no doubles", device.name);
    if (buffer.access != KN_READ_WRITE)
        return kn_fail(kn, KN_ERROR_TYPE,
                       "kn_fft: it works in place, so data must be KN_READ_WRITE");
    kn_fft_plan *plan = plan_for(kn, shape);
    if (!plan) return kn_last_status(kn);

    const size_t size = shape.element_size, count = desc.data.count;
    if (desc.data.offset == 0 && desc.data.stride == size)
        return kn_run_fft_plan(kn, plan, desc.data.buffer, desc.inverse);
    const kn_view packed = {kn_scratch_words(&call, "packed spectrum", count * size / 4).buffer, 0,
                            size, count};
    kn_copy_view(&call, packed, desc.data, size, (kn_view){0});
    if (!call.status) call.status = kn_run_fft_plan(kn, plan, packed.buffer, desc.inverse);
    kn_copy_view(&call, desc.data, packed, size, (kn_view){0});
    return call.status;
}
