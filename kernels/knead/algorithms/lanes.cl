/* A launch that serves several small objects, one in each row of its second dimension. Its first
 * arguments are as compute/src/kit/lanes.h describes. */
#ifndef KNEAD_ALGORITHMS_LANES_CL
#define KNEAD_ALGORITHMS_LANES_CL

enum { LANES = 4 };

#define LANE get_group_id(1)
#define EACH_LANE(type, name) type name##0, type name##1, type name##2, type name##3

/* Intel's GPU compiler crashes on the first form, which is the only one tried on NVIDIA's. */
#ifdef __NV_CL_C_VERSION
#define OF_LANE(type, name)                                                                        \
    (LANE == 0 ? name##0 : LANE == 1 ? name##1 : LANE == 2 ? name##2 : name##3)
#else
#define OF_LANE(type, name) ((type[]){name##0, name##1, name##2, name##3}[LANE])
#endif

#endif
