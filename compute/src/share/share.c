/* Choosing a route, for the context and for each object, and handing objects over. */
#include "base/platform.h"
#include "context/context.h"
#include "share/gl_object.h"

#include <stdio.h>

enum { CHOSEN, FALLBACK, TEST_BUFFER_SIZE = 64 * 1024 + 12 };

static const kn_route *const routes_in_order[] = {&kn_gl_route, &kn_external_route,
                                                  &kn_mapped_route, &kn_copy_route};

const char *kn_share_name(kn_share share)
{
    static const char *const names[] = {"auto", "gl", "external", "mapped", "copy", "none"};
    return (uint32_t)share < KN_COUNT(names) ? names[share] : "";
}

const char *kn_share_reason(const kn_context *kn, kn_share share)
{
    return kn && (uint32_t)share < KN_SHARE_NONE ? kn->sharing->reasons[share] : "";
}

static kn_status open_route(kn_context *kn, kn_open_route *slot, const kn_route *route,
                            kn_problem *problem)
{
    slot->state = NULL;
    KN_TRY(route->open(kn, &slot->state, problem));
    slot->route = route;
    return KN_OK;
}

static void close_route(kn_context *kn, kn_open_route *slot)
{
    if (slot->route) slot->route->close(kn, slot->state);
    slot->route = NULL;
}

static kn_open_route *route_of(kn_context *kn, const kn_object *object)
{
    kn_open_route *routes = kn->sharing->routes;
    return &routes[object->route == routes[CHOSEN].route ? CHOSEN : FALLBACK];
}

static void detach(kn_context *kn, kn_object *object)
{
    clFinish(kn->queue);
    if (object->route) object->route->detach(kn, route_of(kn, object)->state, object);
    object->route = NULL;
    object->route_data = NULL;
    object->mem = NULL;
    /* An owned texture is not the route's, so it can outlive one that fails. */
    if (object->gl.owned && !object->is_image) kn_gl_delete(kn->sharing, object);
}

static kn_status attach(kn_context *kn, const kn_open_route *slot, kn_object *object,
                        kn_problem *problem)
{
    object->zero_copy = false;
    KN_TRY(slot->route->attach(kn, slot->state, object, problem));
    object->route = slot->route;
    return KN_OK;
}

static kn_status test_route(kn_context *kn, const kn_open_route *slot, kn_problem *problem)
{
    kn_object buffer = {.size = TEST_BUFFER_SIZE, .shared = true, .gl.owned = true};
    KN_TRY(attach(kn, slot, &buffer, problem));
    const kn_status status = kn_test_object(kn, slot, &buffer, false, problem);
    detach(kn, &buffer);
    return status;
}

static kn_status try_route(kn_context *kn, const kn_route *route, kn_problem *problem)
{
    kn_open_route *slot = &kn->sharing->routes[CHOSEN];
    if (open_route(kn, slot, route, problem) == KN_OK && test_route(kn, slot, problem) == KN_OK)
        return KN_OK;
    close_route(kn, slot);
    /* A CL context that could not share with GL is not trusted with anything else. */
    if (route->share == KN_SHARE_GL) kn_close_queue(kn);
    return problem->status;
}

kn_status kn_open_sharing(kn_context *kn, kn_problem *problem)
{
    if (!kn->desc.gl_loader) {
        kn->counters = (kn_context_info){KN_SHARE_NONE, .gl_renderer = "", .gl_binding = ""};
        return kn_open_queue(kn, NULL, problem);
    }
    kn_problem refusal = {0};
    kn_share tried = KN_SHARE_AUTO;
    for (size_t i = 0; i < KN_COUNT(routes_in_order); i++) {
        const kn_route *route = routes_in_order[i];
        if (kn->desc.share != KN_SHARE_AUTO && kn->desc.share != route->share) continue;
        tried = route->share;
        if (try_route(kn, route, &refusal) == KN_OK) {
            kn->counters.share = tried;
            return KN_OK;
        }
        snprintf(kn->sharing->reasons[tried], sizeof *kn->sharing->reasons, "%s", refusal.text);
    }
    return kn_set_problem(problem, refusal.status, "cannot share by '%s': %s", kn_share_name(tried),
                          refusal.text);
}

void kn_close_sharing(kn_context *kn)
{
    kn_sharing *sharing = kn->sharing;
    close_route(kn, &sharing->routes[FALLBACK]);
    close_route(kn, &sharing->routes[CHOSEN]);
    if (sharing->scratch_buffer && kn_gl_is_current(kn->sharing))
        sharing->gl.DeleteBuffers(1, &sharing->scratch_buffer);
    kn_library_close(sharing->binding.library);
}

/* Drivers that share buffers well have been seen to scramble or blank some images. */
static kn_status attach_tested(kn_context *kn, kn_object *object, kn_problem *problem)
{
    const kn_open_route *slot = &kn->sharing->routes[CHOSEN];
    KN_TRY(attach(kn, slot, object, problem));
    if (!object->is_image || !object->zero_copy) return KN_OK;
    const kn_status status = kn_test_object(kn, slot, object, !object->gl.owned, problem);
    if (status != KN_OK) detach(kn, object);
    return status;
}

static kn_status attach_or_fall_back(kn_context *kn, kn_object *object, kn_problem *problem)
{
    object->reason[0] = '\0';
    if (attach_tested(kn, object, problem) == KN_OK) return KN_OK;
    if (kn->counters.share == KN_SHARE_COPY) return problem->status;

    snprintf(object->reason, sizeof object->reason, "%s", problem->text);
    kn_open_route *fallback = &kn->sharing->routes[FALLBACK];
    if (!fallback->route) KN_TRY(open_route(kn, fallback, &kn_copy_route, problem));
    KN_TRY(attach(kn, fallback, object, problem));
    kn_log(kn, KN_LOG_INFO, "%s is shared by 'copy': %s", object->title, object->reason);
    return KN_OK;
}

static kn_status give_first_contents(kn_context *kn, const kn_object *object, const void *data,
                                     kn_problem *problem)
{
    if (data) {
        kn_gl_upload(kn->sharing, object, 0, data);
        return KN_OK;
    }
    return kn_gl_zero(kn->sharing, &kn->heap, object, problem);
}

kn_status kn_share_object(kn_context *kn, kn_object *object, const void *data, kn_problem *problem)
{
    if (object->gl.owned && object->is_image) KN_TRY(kn_gl_create(kn->sharing, object, problem));
    kn_status status = attach_or_fall_back(kn, object, problem);
    if (status == KN_OK && object->gl.owned)
        status = give_first_contents(kn, object, data, problem);
    if (status != KN_OK) kn_unshare_object(kn, object);
    object->stale = true;
    return status;
}

void kn_unshare_object(kn_context *kn, kn_object *object)
{
    detach(kn, object);
    if (object->gl.owned) kn_gl_delete(kn->sharing, object);
}

bool kn_add_to_hand_over(kn_context *kn, kn_object *object)
{
    kn_object **entry = KN_PUSH(&kn->arena, route_of(kn, object)->used);
    if (entry) *entry = object;
    object->stale |= !object->when_told;
    return entry;
}

kn_status kn_start_hand_over(kn_context *kn, kn_problem *problem)
{
    kn_open_route *chosen = &kn->sharing->routes[CHOSEN],
                  *fallback = &kn->sharing->routes[FALLBACK];
    if (!chosen->used.count && !fallback->used.count) return KN_OK;
    KN_TRY(kn_require_gl(kn, problem));
    kn->counters.hand_overs++;
    /* `copy` goes first, as it has nothing to undo if the other fails. */
    if (fallback->used.count)
        KN_TRY(fallback->route->acquire(kn, fallback->state, &fallback->used, problem));
    if (chosen->used.count)
        KN_TRY(chosen->route->acquire(kn, chosen->state, &chosen->used, problem));
    return KN_OK;
}

kn_status kn_end_hand_over(kn_context *kn, kn_problem *problem)
{
    kn_status status = KN_OK;
    for (size_t i = 0; i < KN_COUNT(kn->sharing->routes); i++) {
        kn_open_route *slot = &kn->sharing->routes[i];
        if (!slot->used.count) continue;
        if (slot->route->release(kn, slot->state, &slot->used, problem) != KN_OK)
            status = problem->status;
        for (size_t j = 0; j < slot->used.count; j++) slot->used.items[j]->stale = false;
    }
    kn_drop_hand_over(kn);
    return status;
}

void kn_drop_hand_over(kn_context *kn)
{
    kn->sharing->routes[CHOSEN].used.count = kn->sharing->routes[FALLBACK].used.count = 0;
}
