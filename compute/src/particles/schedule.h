/* How some time is cut into steps. */
#ifndef KNEAD_PARTICLES_SCHEDULE_H
#define KNEAD_PARTICLES_SCHEDULE_H

#include <math.h>

#define KN_NO_TIME 1e-9 /* an update of at most this many seconds counts as a pause */

/* Of a prewarm, and of one update's own. */
enum { KN_MOST_STEPS = 10000 };

typedef struct kn_schedule {
    double count, dt;
    double lead; /* the system's, after it */
} kn_schedule;

/* `step` is kn_particles_desc's. The slack lets a dt that was rounded, or held in a float, still
 * count as whole steps. */
static inline kn_schedule kn_schedule_steps(double step, double lead, double seconds)
{
    const double slack = 1e-4;
    if (step > 0) {
        const double behind = seconds / step - lead, count = fmax(ceil(behind - slack), 0);
        return (kn_schedule){count, step, count - behind};
    }
    const double count = seconds > KN_NO_TIME ? fmax(ceil(seconds * 30 - slack), 1) : 0;
    return (kn_schedule){count, seconds / fmax(count, 1), 0};
}

#endif
