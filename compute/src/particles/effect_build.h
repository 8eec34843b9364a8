/* One reading of an effect's file. It is a kn_build with no program, so the build thread makes and
 * frees it as it does a program's. */
#ifndef KNEAD_PARTICLES_EFFECT_BUILD_H
#define KNEAD_PARTICLES_EFFECT_BUILD_H

#include "common/effect_file.h"
#include "compile/build.h"

/* Some text of the file, and where it stands. */
typedef struct kn_placed_text {
    const char *text;
    kn_place place;
} kn_placed_text;

typedef struct kn_effect_param {
    kn_placed_text name, value; /* the value as kn_set_text takes it */
} kn_effect_param;

/* The build's `contents`, if it has no mistake. Its paths are joined to the file's folder. */
typedef struct kn_effect_contents {
    kn_effect_file effect;
    kn_placed_text kernel_file, kernel_name; /* their text is NULL if it has no kernel */
    KN_ARRAY(kn_effect_param) params;
} kn_effect_contents;

/* As kn_make_build. */
kn_build *kn_make_effect_build(const kn_context *kn, const kn_recipe *recipe,
                               const kn_tuning *tuning, cl_context compiler);

#endif
