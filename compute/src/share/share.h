/* The ways to share. Each is one kn_route; nothing outside this folder knows which runs. */
#ifndef KN_SHARE_H
#define KN_SHARE_H

#include "device/device.h"
#include "memory/object.h"
#include "share/binding.h"

#include <glad/gl.h>

/* Shared objects that a batch uses, all on one route. */
typedef KN_ARRAY(kn_object *) kn_objects;

/* All of these run with the GL context current, and leave its state as it was. None calls
 * glGetError, which would take the game's errors. One that fails leaves nothing behind. */
typedef struct kn_route {
    kn_share share;

    /* Checks that the route can work, and may put something in `*state` for the calls below.
     * It calls kn_open_queue, as the properties of the CL context are the route's to choose. */
    kn_status (*open)(kn_context *kn, void **state, kn_problem *problem);
    void (*close)(kn_context *kn, void *state); /* the queue is idle, and still open */

    /* Sets `mem` and `zero_copy`. For an owned buffer it first makes the GL storage, and sets
     * `gl.name` and `gl.refuses_sub_data`. If it fails, the object falls back to `copy`. */
    kn_status (*attach)(kn_context *kn, void *state, kn_object *object, kn_problem *problem);
    void (*detach)(kn_context *kn, void *state, kn_object *object); /* the queue is idle */

    /* A hand-over. After `acquire`, commands on kn->queue see GL's earlier writes (a route that
     * copies fetches only `stale` objects). After `release`, GL commands see theirs (such a route
     * returns only `written` ones). */
    kn_status (*acquire)(kn_context *kn, void *state, const kn_objects *objects,
                         kn_problem *problem);
    kn_status (*release)(kn_context *kn, void *state, const kn_objects *objects,
                         kn_problem *problem);
} kn_route;

extern const kn_route kn_gl_route, kn_external_route, kn_mapped_route, kn_copy_route;

typedef struct kn_open_route {
    const kn_route *route;
    void *state;
    kn_objects used; /* by the batch being recorded */
} kn_open_route;

typedef struct kn_sharing {
    GladGLContext gl;
    kn_binding binding;
    const char *gl_vendor;
    bool gl_is_nvidia;
    GLuint scratch_buffer; /* for writing storage that refuses glBufferSubData */

    /* The chosen route, then `copy` for the objects that it refuses, once there are any. */
    kn_open_route routes[2];
    char reasons[KN_SHARE_NONE][256];
} kn_sharing;

/* For the context. */
kn_status kn_load_gl(kn_context *kn, kn_problem *problem);
kn_status kn_open_sharing(kn_context *kn, kn_problem *problem); /* and the queue, even without GL */
void kn_close_sharing(kn_context *kn);
bool kn_gl_is_current(const kn_sharing *sharing); /* if not, its names may be someone else's */
kn_status kn_require_gl(kn_context *kn, kn_problem *problem); /* that its context is current */

/* Whether the driver says that this device is the one behind the GL context. */
bool kn_drives_gl(const kn_context *kn, const kn_device *device);

/* The UUID of the device behind the GL context; false if GL does not tell. */
bool kn_gl_uuid(const kn_sharing *sharing, uint8_t uuid[KN_UUID_SIZE]);

/* For objects. `data` is an owned object's first contents, or NULL for zeros. */
kn_status kn_share_object(kn_context *kn, kn_object *object, const void *data, kn_problem *problem);
void kn_unshare_object(kn_context *kn, kn_object *object);

/* For frames. Ending a hand-over, or dropping one that did not start, empties its lists. */
bool kn_add_to_hand_over(kn_context *kn, kn_object *object);
kn_status kn_start_hand_over(kn_context *kn, kn_problem *problem);
kn_status kn_end_hand_over(kn_context *kn, kn_problem *problem);
void kn_drop_hand_over(kn_context *kn);

/* Sends a pattern that depends on position from GL to CL, and another back. With `keep`, the
 * object's contents are put back afterwards. */
kn_status kn_test_object(kn_context *kn, const kn_open_route *route, kn_object *object, bool keep,
                         kn_problem *problem);

#endif
