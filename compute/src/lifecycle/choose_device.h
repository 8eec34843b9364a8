/* Which of the machine's devices a context gets. */
#ifndef KN_CHOOSE_DEVICE_H
#define KN_CHOOSE_DEVICE_H

#include "base/problem.h"

/* Sets kn->device. The GL context, if any, is loaded already. */
kn_status kn_choose_device(kn_context *kn, kn_problem *problem);

#endif
