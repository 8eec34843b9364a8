/* Short forms for effects in the tests' pool, which assert success. */
#ifndef KNEAD_TEST_EFFECT_H
#define KNEAD_TEST_EFFECT_H

#include "pool.h"

/* Writes a file whose object holds a version and `members`, in which ' stands for ". */
const char *write_effect(const char *path, const char *members);

/* From a new file. The second takes only what stands between the brackets of "emitters". */
kn_effect load_effect(const char *members);
kn_effect effect_of(const char *emitters);

kn_playing play(kn_effect effect, kn_play_desc desc);
kn_effect_info effect_info(kn_effect effect);

/* Updates and waits until the play is over, and returns the seconds that took. */
double run_out(kn_playing playing, double dt);

/* Beside the instances of the latest look(), until the next call. */
const kn_particle_detail *look_at_details(void);

#define assert_vector(vector, x, y, z, tolerance)                                                  \
    assert_close(length_of((float[]){(vector)[0] - (float)(x), (vector)[1] - (float)(y),           \
                                     (vector)[2] - (float)(z)}),                                   \
                 0, tolerance)

#endif
