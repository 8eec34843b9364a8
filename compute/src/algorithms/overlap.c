/* Refuses an output that shares bytes with another view, as kernels would then race for them. */
#include "toolkit.h"

#include <string.h>

static size_t end_of(const kn_taken *it)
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
static bool overlap(const kn_taken *a, const kn_taken *b)
{
    const kn_taken *first = a->view.offset < b->view.offset ? a : b, *second = first == a ? b : a;
    if (a->view.buffer.id != b->view.buffer.id || second->view.offset >= end_of(first))
        return false;
    const size_t period = common_period(a->view, b->view);
    if (!period) return true;
    const size_t phase = (second->view.offset - first->view.offset) % period;
    return phase < first->element_size || phase + second->element_size > period;
}

static const kn_taken *find_taken(const kn_work *call, const char *what)
{
    for (size_t i = 0; i < call->taken_count; i++)
        if (strcmp(call->taken[i].what, what) == 0) return &call->taken[i];
    return NULL;
}

void kn_expect_alone(kn_work *call, const char *output, const char *twin)
{
    const kn_taken *own = find_taken(call, output);
    for (size_t i = 0; own && !call->status && i < call->taken_count; i++) {
        const kn_taken *other = &call->taken[i];
        const bool is_twin = twin && strcmp(other->what, twin) == 0 &&
                             other->view.offset == own->view.offset &&
                             other->view.stride == own->view.stride;
        if (other != own && !is_twin && overlap(own, other))
            call->status = kn_fail(call->kn, KN_ERROR_USAGE, "%s: %s and %s overlap", call->name,
                                   output, other->what);
    }
}
