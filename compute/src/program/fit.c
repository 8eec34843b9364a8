/* Whether a value suits a parameter, and the bytes or object that the kernel then gets. */
#include "context/context.h"
#include "program/kernel.h"

#include <stdio.h>

enum { DESCRIPTION_SIZE = 160 };

const char *kn_declaration(const kn_parameter *parameter, char *text, size_t size)
{
    const bool pointer = parameter->kind == KN_ARG_BUFFER || parameter->kind == KN_ARG_LOCAL;
    const bool starred = pointer && !parameter->hides_star;
    const char *space = !starred ? "" : parameter->kind == KN_ARG_LOCAL ? "local " : "global ";
    snprintf(text, size, "%s%s%s%s", space,
             starred && parameter->access == KN_READ_ONLY ? "const " : "", parameter->type_name,
             starred ? " *" : "");
    return text;
}

static const char *setter_for(const kn_parameter *parameter)
{
    switch (parameter->kind) {
    case KN_ARG_BUFFER: return "use kn_set_buffer";
    case KN_ARG_LOCAL: return "use kn_set_local";
    case KN_ARG_IMAGE: return "use kn_set_image";
    case KN_ARG_OTHER: return "Knead cannot set one, so declare it in the source";
    case KN_ARG_VALUE: break;
    }
    const kn_scalar scalar = parameter->type.scalar;
    if (scalar == KN_STRUCT) return "use kn_set_bytes";
    if (parameter->type.lanes > 1) return "use kn_set_vector";
    return scalar == KN_FLOAT  ? "use kn_set_float"
           : scalar == KN_INT  ? "use kn_set_int"
           : scalar == KN_UINT ? "use kn_set_uint"
                               : "use kn_set_vector";
}

static kn_status mismatch(const kn_parameter *parameter, const kn_value *value, kn_problem *problem)
{
    static const char *const forms[] = {[KN_FORM_BUFFER] = "a buffer",
                                        [KN_FORM_IMAGE] = "an image",
                                        [KN_FORM_LOCAL] = "local memory",
                                        [KN_FORM_TEXT] = "text"};
    char wanted[DESCRIPTION_SIZE], given[DESCRIPTION_SIZE], size[DESCRIPTION_SIZE] = "";
    if (value->form == KN_FORM_VECTOR || value->form == KN_FORM_SLIDER)
        kn_type_name(value->type, given);
    else if (value->form == KN_FORM_MATRIX)
        snprintf(given, sizeof given, "a %ux%u matrix", value->columns, value->rows);
    else if (value->form == KN_FORM_BYTES)
        snprintf(given, sizeof given, "%zu bytes", value->size);
    else
        snprintf(given, sizeof given, "%s", forms[value->form]);
    if (parameter->kind == KN_ARG_VALUE &&
        (value->form == KN_FORM_BYTES || parameter->type.scalar == KN_STRUCT))
        snprintf(size, sizeof size, " (%zu bytes)", parameter->size);
    /* Text comes from a command line or a scene file, whose author calls no functions. */
    return kn_set_problem(problem, KN_ERROR_TYPE, "argument '%s' is %s%s, not %s; %s",
                          parameter->name, kn_declaration(parameter, wanted, sizeof wanted), size,
                          given,
                          value->form == KN_FORM_TEXT ? "only a number or a vector can be set so"
                                                      : setter_for(parameter));
}

static kn_status fit_object(kn_context *kn, const kn_parameter *parameter, const kn_value *value,
                            kn_argument *argument, kn_problem *problem)
{
    const bool is_image = value->form == KN_FORM_IMAGE;
    kn_object *object = kn_pool_find(is_image ? &kn->images : &kn->buffers, value->number);
    if (!object)
        return kn_set_problem(problem, KN_ERROR_HANDLE,
                              "the %s set for argument '%s' was destroyed",
                              is_image ? "image" : "buffer", parameter->name);
    argument->object = object;

    const bool reads_only = parameter->access == KN_READ_ONLY;
    if (object->access == (reads_only ? KN_WRITE_ONLY : KN_READ_ONLY))
        return kn_set_problem(problem, KN_ERROR_TYPE, "argument '%s' %s, but %s is %s",
                              parameter->name, reads_only ? "is only read" : "may be written",
                              object->title,
                              reads_only ? "write-only"
                              : is_image ? "read-only"
                                         : "read-only; declare the pointer const");
    if (is_image && parameter->has_shape && parameter->shape != object->shape) {
        static const char *const shapes[] = {"2D", "3D", "a 2D array"};
        return kn_set_problem(problem, KN_ERROR_TYPE, "argument '%s' is %s, but %s is %s",
                              parameter->name, parameter->type_name, object->title,
                              shapes[object->shape]);
    }
    if (!is_image && parameter->size && object->element_size % parameter->size)
        return kn_set_problem(
            problem, KN_ERROR_TYPE,
            "argument '%s' points to %s (%zu bytes), but %s has %zu-byte elements", parameter->name,
            parameter->type_name, parameter->size, object->title, object->element_size);
    return KN_OK;
}

static bool fit_matrix(const kn_parameter *parameter, const kn_value *value, kn_vector *room)
{
    if (parameter->type.scalar != KN_FLOAT && parameter->type.scalar != KN_STRUCT) return false;
    const size_t column = value->rows * sizeof(float);
    const size_t stride =
        parameter->size == value->size || value->rows != 3 ? column : 4 * sizeof(float);
    if (parameter->size != value->columns * stride) return false;
    for (size_t i = 0; i < value->columns; i++)
        memcpy(room->bytes + i * stride, (const char *)value->data + i * column, column);
    return true;
}

static kn_status fit_text(const kn_parameter *parameter, const char *text, kn_vector *room,
                          kn_problem *problem)
{
    const char *rest = text;
    kn_problem cause;
    if (kn_parse_vector(&rest, parameter->type, room, &cause) == KN_OK) {
        if (!*kn_skip_blanks(rest)) return KN_OK;
        kn_set_problem(&cause, KN_ERROR_TYPE, "'%s' follows the value", kn_skip_blanks(rest));
    }
    return kn_set_problem(problem, KN_ERROR_TYPE, "argument '%s' is %s, and cannot be '%s': %s",
                          parameter->name, parameter->type_name, text, cause.text);
}

static kn_status fit_bytes(const kn_parameter *parameter, const kn_value *value,
                           kn_argument *argument, kn_vector *room, kn_problem *problem)
{
    const kn_type type = parameter->type;
    memset(room, 0, KN_MIN(parameter->size, sizeof *room));
    *argument = (kn_argument){.bytes = room->bytes, .size = parameter->size};
    switch (value->form) {
    case KN_FORM_VECTOR:
    case KN_FORM_SLIDER:
        if (value->type.scalar != type.scalar || value->type.lanes != type.lanes) break;
        memcpy(room, value->data, type.lanes * kn_scalar_size(type.scalar));
        return KN_OK;
    case KN_FORM_MATRIX:
        if (!fit_matrix(parameter, value, room)) break;
        return KN_OK;
    case KN_FORM_TEXT:
        if (type.scalar == KN_STRUCT) break;
        return fit_text(parameter, value->data, room, problem);
    case KN_FORM_BYTES:
        if (value->size != parameter->size) break;
        argument->bytes = value->data;
        return KN_OK;
    default: break;
    }
    return mismatch(parameter, value, problem);
}

kn_status kn_fit(kn_context *kn, const kn_parameter *parameter, const kn_value *value,
                 kn_argument *argument, kn_vector *room, kn_problem *problem)
{
    if (parameter->kind == KN_ARG_VALUE)
        return fit_bytes(parameter, value, argument, room, problem);
    if ((parameter->kind == KN_ARG_BUFFER && value->form == KN_FORM_BUFFER) ||
        (parameter->kind == KN_ARG_IMAGE && value->form == KN_FORM_IMAGE))
        return fit_object(kn, parameter, value, argument, problem);
    if (parameter->kind != KN_ARG_LOCAL || value->form != KN_FORM_LOCAL)
        return mismatch(parameter, value, problem);
    *argument = (kn_argument){.size = (size_t)value->number, .follows_group = !value->number};
    return KN_OK;
}

kn_type kn_element_type(const kn_object *object, const kn_parameter *parameter)
{
    if (!object->is_image) return parameter->type;
    const kn_format_facts *format = kn_facts_of(object->format);
    const cl_channel_type channel = format->cl.image_channel_data_type;
    const kn_scalar scalar = channel == CL_FLOAT        ? KN_FLOAT
                             : channel == CL_HALF_FLOAT ? KN_HALF
                                                        : KN_UCHAR;
    return (kn_type){scalar, format->pixel_size / (uint32_t)kn_scalar_size(scalar)};
}
