/* The host defines SUBGROUPS where it may use them, and HAS_SUBGROUPS says that the device has
 * them. They can have any width. */
#ifndef KNEAD_ALGORITHMS_SUBGROUPS_CL
#define KNEAD_ALGORITHMS_SUBGROUPS_CL

#if defined SUBGROUPS && defined cl_intel_subgroups
#define HAS_SUBGROUPS
#elif defined SUBGROUPS && defined cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#define HAS_SUBGROUPS
#endif

/* This work item's number in its group, counted so that each subgroup's are consecutive. */
static inline uint own_item(void)
{
#ifdef HAS_SUBGROUPS
    return get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id();
#else
    return get_local_id(0);
#endif
}

#endif
