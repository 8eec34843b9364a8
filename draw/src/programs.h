#ifndef KNEAD_DRAW_PROGRAMS_H
#define KNEAD_DRAW_PROGRAMS_H

#include "drawer.h"

/* Uses a stage's program, which is built at its first use. 0, with the context's error set, if the
 * driver refuses it. */
GLuint kn_use_program(kn_drawer *drawer, kn_stage stage, unsigned variant);

#endif
