/* Several small objects in one launch. Alone, each would cost the host a device command, and would
 * have a sliver of a GPU to itself while the others wait. */
#ifndef KN_KIT_LANES_H
#define KN_KIT_LANES_H

#include "kit/call.h"

/* As in knead/algorithms/lanes.cl. With more, a kernel would pass the 31 buffers that some drivers
 * allow, or the 1,024 bytes of arguments that OpenCL promises. */
enum { KN_LANES = 4, KN_MOST_LANE_SETTINGS = 256 };

/* One object's arguments. The kernel's first is KN_LANES of the settings, and then come KN_LANES of
 * each buffer in turn. */
typedef struct kn_lane {
    const void *settings;
    size_t settings_size;
    const kn_buffer *buffers; /* a null one is not used */
    size_t buffer_count;
} kn_lane;

/* Launches the chosen kernel, whose other arguments are buffers and have been passed. The second
 * dimension is the lane. It joins the batch's last command if that is a like launch with a lane to
 * spare, and neither writes a lane's buffer that the other uses. */
void kn_launch_lane(kn_call *call, const kn_lane *lane, size_t items);

#endif
