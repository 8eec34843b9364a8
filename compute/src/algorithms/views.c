/* Checks the caller's views. An output that shares bytes with another view is refused, as kernels
 * would race for them. */
#include "common.h"

#include <stdio.h>

typedef struct kn_checked_view checked_view;

void kn_take_view(kn_checked_views *views, kn_view *view, size_t element_size, const char *what)
{
    kn_call *call = views->call;
    if (call->status) return;
    char title[64];
    snprintf(title, sizeof title, "%s: %s", call->name, what);
    call->status = kn_check_view(call->kn, view, element_size, title);
    if (!call->status && (view->count > INT32_MAX || view->stride > UINT32_MAX))
        call->status = kn_fail(call->kn, KN_ERROR_RANGE,
                               "%s: the count must be below 2^31, and the stride 2^32", title);
    if (!call->status && view->count && views->count < KN_MOST_VIEWS)
        views->items[views->count++] = (checked_view){*view, element_size, what};
}

void kn_take_optional_view(kn_checked_views *views, kn_view *view, size_t element_size,
                           const char *what)
{
    if (view->buffer.id || view->count)
        kn_take_view(views, view, element_size, what);
    else
        *view = (kn_view){0};
}

kn_view kn_view_at(kn_checked_views *views, kn_address address, size_t size, const char *what)
{
    kn_view view = {address.buffer, address.offset, .count = address.buffer.id != 0};
    kn_take_optional_view(views, &view, size, what);
    return view;
}

static size_t end_of(const checked_view *it)
{
    return it->view.offset + (it->view.count - 1) * it->view.stride + it->element_size;
}

/* The greatest common divisor of the strides. A view of one element counts as having none. */
static size_t common_period(kn_view a, kn_view b)
{
    size_t period = a.count > 1 ? a.stride : 0;
    for (size_t other = b.count > 1 ? b.stride : 0; other;) {
        const size_t rest = period % other;
        period = other;
        other = rest;
    }
    return period;
}

/* Fields of one interleaved array do not overlap. It errs, towards true, only for views of
 * different strides that share a short stretch, and happen to step over each other there. */
static bool overlap(const checked_view *a, const checked_view *b)
{
    const checked_view *first = a->view.offset < b->view.offset ? a : b,
                       *second = first == a ? b : a;
    if (a->view.buffer.id != b->view.buffer.id || second->view.offset >= end_of(first))
        return false;
    const size_t period = common_period(a->view, b->view);
    if (!period) return true;
    const size_t phase = (second->view.offset - first->view.offset) % period;
    return phase < first->element_size || phase + second->element_size > period;
}

static const checked_view *find_view(const kn_checked_views *views, const char *what)
{
    for (size_t i = 0; i < views->count; i++)
        if (strcmp(views->items[i].what, what) == 0) return &views->items[i];
    return NULL;
}

void kn_expect_alone(const kn_checked_views *views, const char *output, const char *twin)
{
    kn_call *call = views->call;
    const checked_view *own = find_view(views, output);
    for (size_t i = 0; own && !call->status && i < views->count; i++) {
        const checked_view *other = &views->items[i];
        const bool is_twin = twin && strcmp(other->what, twin) == 0 &&
                             other->view.offset == own->view.offset &&
                             other->view.stride == own->view.stride;
        if (other != own && !is_twin && overlap(own, other))
            call->status = kn_fail(call->kn, KN_ERROR_USAGE, "%s: %s and %s overlap", call->name,
                                   output, other->what);
    }
}
