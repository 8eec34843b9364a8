/* Setting arguments. */
#include "context/context.h"
#include "program/program.h"

#include <math.h>

enum { LARGEST_MATRIX_SIDE = 4 };

static kn_status set(kn_context *kn, kn_kernel handle, const char *name, const kn_value *value)
{
    kn_kernel_object *kernel = kn_kernel_of(kn, handle);
    if (!kernel) return kn_bad_handle(kn);
    KN_TRY(kn_require(kn, name, "the argument's name"));
    if (!kernel->program->running) return kn_assign(kn, kernel, name, value);
    KN_TRY(kn_require_entry(kn, kernel));

    const kn_parameter *parameter = kn_find_parameter(kernel->entry, name);
    kn_assignment *removed = parameter ? NULL : kn_find_assignment(kernel, name);
    if (removed) {
        if (!removed->warned)
            kn_log(kn, KN_LOG_WARNING,
                   "%s no longer has the argument '%s'; setting it does nothing", kernel->title,
                   name);
        removed->warned = true;
        return kn_assign(kn, kernel, name, value);
    }
    if (!parameter) {
        kn_require_parameter(kn, kernel, name);
        return KN_ERROR_NAME;
    }
    kn_vector room;
    kn_problem problem;
    if (kn_fit(kn, parameter, value, &(kn_argument){0}, &room, &problem) != KN_OK)
        return kn_report(kn, kernel->title, &problem);
    return kn_assign(kn, kernel, parameter->name, value);
}

kn_status kn_set_buffer(kn_context *kn, kn_kernel kernel, const char *arg, kn_buffer buffer)
{
    if (!kn_kernel_of(kn, kernel) || !kn_buffer_of(kn, buffer)) return kn_bad_handle(kn);
    return set(kn, kernel, arg, &(kn_value){KN_FORM_BUFFER, .number = buffer.id});
}

kn_status kn_set_image(kn_context *kn, kn_kernel kernel, const char *arg, kn_image image)
{
    if (!kn_kernel_of(kn, kernel) || !kn_image_of(kn, image)) return kn_bad_handle(kn);
    return set(kn, kernel, arg, &(kn_value){KN_FORM_IMAGE, .number = image.id});
}

kn_status kn_set_local(kn_context *kn, kn_kernel kernel, const char *arg, size_t size)
{
    return set(kn, kernel, arg, &(kn_value){KN_FORM_LOCAL, .number = size});
}

kn_status kn_set_vector(kn_context *kn, kn_kernel kernel, const char *arg, kn_scalar scalar,
                        uint32_t lanes, const void *values)
{
    KN_TRY(kn_require(kn, values, "values"));
    const kn_type type = {scalar, lanes};
    if (!kn_is_type(type))
        return kn_fail(kn, KN_ERROR_TYPE,
                       "OpenCL has no type with %u lanes of kn_scalar %d; vectors have 2, 3, 4, 8 "
                       "or 16",
                       lanes, (int)scalar);
    return set(kn, kernel, arg,
               &(kn_value){KN_FORM_VECTOR, .type = type, .data = values,
                           .size = lanes * kn_scalar_size(scalar)});
}

kn_status kn_set_float(kn_context *kn, kn_kernel kernel, const char *arg, float value)
{
    return kn_set_vector(kn, kernel, arg, KN_FLOAT, 1, &value);
}

kn_status kn_set_int(kn_context *kn, kn_kernel kernel, const char *arg, int32_t value)
{
    return kn_set_vector(kn, kernel, arg, KN_INT, 1, &value);
}

kn_status kn_set_uint(kn_context *kn, kn_kernel kernel, const char *arg, uint32_t value)
{
    return kn_set_vector(kn, kernel, arg, KN_UINT, 1, &value);
}

kn_status kn_set_matrix(kn_context *kn, kn_kernel kernel, const char *arg, uint32_t columns,
                        uint32_t rows, const float *values)
{
    KN_TRY(kn_require(kn, values, "values"));
    if (!columns || !rows || columns > LARGEST_MATRIX_SIDE || rows > LARGEST_MATRIX_SIDE)
        return kn_fail(kn, KN_ERROR_TYPE,
                       "a matrix has 1 to 4 columns and rows, not %u and %u; use kn_set_bytes",
                       columns, rows);
    return set(kn, kernel, arg,
               &(kn_value){KN_FORM_MATRIX, .columns = columns, .rows = rows, .data = values,
                           .size = sizeof(float) * columns * rows});
}

kn_status kn_set_bytes(kn_context *kn, kn_kernel kernel, const char *arg, const void *bytes,
                       size_t size)
{
    KN_TRY(kn_require(kn, bytes, "bytes"));
    if (size > KN_LARGEST_SOURCE)
        return kn_fail(kn, KN_ERROR_TYPE, "no argument takes %zu bytes; use a buffer", size);
    return set(kn, kernel, arg, &(kn_value){KN_FORM_BYTES, .data = bytes, .size = size});
}

kn_status kn_set_text(kn_context *kn, kn_kernel kernel, const char *arg, const char *text)
{
    KN_TRY(kn_require(kn, text, "text"));
    return set(kn, kernel, arg, &(kn_value){KN_FORM_TEXT, .data = text, .size = strlen(text) + 1});
}

static kn_status adjust(kn_context *kn, kn_kernel_object *kernel, const kn_parameter *parameter,
                        const double *values)
{
    const kn_assignment *old = kn_find_assignment(kernel, parameter->name);
    if (!values) {
        kn_unassign(kn, kernel, old);
        return KN_OK;
    }
    kn_slider slider = {.replaces = parameter->param->value, .saved = parameter->param->value};
    if (old && old->value.form == KN_FORM_SLIDER)
        slider.saved = ((const kn_slider *)old->value.data)->saved;
    for (size_t lane = 0; lane < parameter->type.lanes; lane++) {
        if (!isfinite(values[lane]))
            return kn_fail(kn, KN_ERROR_RANGE, "%s: argument '%s' cannot be adjusted to %f",
                           kernel->title, parameter->name, values[lane]);
        kn_set_lane(parameter->type, &slider.value, lane, values[lane]);
    }
    return kn_assign(kn, kernel, parameter->name,
                     &(kn_value){KN_FORM_SLIDER, .type = parameter->type, .data = &slider,
                                 .size = sizeof slider});
}

kn_status kn_adjust(kn_context *kn, kn_kernel handle, const char *arg, const double *values)
{
    kn_kernel_object *kernel = kn_kernel_of(kn, handle);
    if (!kernel) return kn_bad_handle(kn);
    KN_TRY(kn_require(kn, arg, "the argument's name"));
    const kn_parameter *parameter = kn_require_parameter(kn, kernel, arg);
    if (!parameter) return kn_last_status(kn);
    if (!parameter->param)
        return kn_fail(kn, KN_ERROR_TYPE, "%s: argument '%s' has no @param to adjust",
                       kernel->title, parameter->name);
    if (!parameter->param->is_shared) return adjust(kn, kernel, parameter, values);

    kn_kernel_object *other;
    for (size_t cursor = 0; (other = kn_pool_next(&kn->kernels, &cursor));)
        if (other->program == kernel->program && other->entry &&
            kn_find_parameter(other->entry, parameter->name))
            KN_TRY(adjust(kn, other, parameter, values));
    return KN_OK;
}
