#include "context/context.h"
#include "share/gl_object.h"

/* Every byte is from 0x20 to 0x5f, so that no float or half is a NaN or a denormal, which a
 * driver may rightly change. */
static void make_pattern(unsigned char *bytes, size_t size, uint32_t seed)
{
    for (size_t i = 0; i < size; i++) {
        seed = seed * 1664525U + 1013904223U;
        bytes[i] = (unsigned char)(0x20 + (seed >> 26));
    }
}

/* In one hand-over, reads what CL sees into `seen` and then writes `reply`. */
static kn_status exchange(kn_context *kn, const kn_open_route *slot, kn_object *object, void *seen,
                          const void *reply, kn_problem *problem)
{
    const kn_objects objects = {&object, 1, 1};
    object->stale = object->written = true;
    KN_TRY(slot->route->acquire(kn, slot->state, &objects, problem));
    kn_status status = kn_read_mem(kn, object, object->mem, seen, problem);
    if (status == KN_OK) status = kn_write_mem(kn, object, object->mem, reply, problem);
    KN_TRY(slot->route->release(kn, slot->state, &objects, problem));
    return status;
}

static kn_status check_gl_sees(kn_context *kn, const kn_object *object, void *seen,
                               const void *written, kn_problem *problem)
{
    kn_gl_download(kn->sharing, object, 0, seen);
    if (memcmp(seen, written, object->size) == 0) return KN_OK;
    return kn_set_problem(problem, KN_ERROR_UNSUPPORTED,
                          "the self-test failed: GL did not see the bytes that OpenCL wrote");
}

static kn_status round_trip(kn_context *kn, const kn_open_route *slot, kn_object *object,
                            unsigned char *room, kn_problem *problem)
{
    const size_t size = object->size;
    unsigned char *sent = room, *reply = room + size, *seen = room + 2 * size;
    make_pattern(sent, size, 1);
    make_pattern(reply, size, 2);

    kn_gl_upload(kn->sharing, object, 0, sent);
    KN_TRY(exchange(kn, slot, object, seen, reply, problem));
    if (memcmp(seen, sent, size) != 0)
        return kn_set_problem(problem, KN_ERROR_UNSUPPORTED,
                              "the self-test failed: OpenCL did not see the bytes that GL wrote");
    KN_TRY(check_gl_sees(kn, object, seen, reply, problem));

    /* Again with no write from GL in between, since a driver may remember what it last read. */
    KN_TRY(exchange(kn, slot, object, seen, sent, problem));
    return check_gl_sees(kn, object, seen, sent, problem);
}

kn_status kn_test_object(kn_context *kn, const kn_open_route *route, kn_object *object, bool keep,
                         kn_problem *problem)
{
    unsigned char *room = kn_heap_zeroed(&kn->heap, keep ? 4 : 3, object->size);
    if (!room) return kn_set_out_of_memory(problem);
    unsigned char *kept = room + 3 * object->size;
    const kn_context_info counters = kn->counters;

    if (keep) kn_gl_download(kn->sharing, object, 0, kept);
    const kn_status status = round_trip(kn, route, object, room, problem);
    if (keep) kn_gl_upload(kn->sharing, object, 0, kept);

    kn->counters = counters;
    kn_heap_free(&kn->heap, room);
    return status;
}
