/* OpenCL's declarations. With KN_LOAD_OPENCL each function is a pointer, found at run time. */
#ifndef KN_OPENCL_H
#define KN_OPENCL_H

#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>
#include <stdbool.h>

#ifdef KN_LOAD_OPENCL
#include <CL/cl_icd.h>

extern cl_icd_dispatch kn_opencl;
#include "opencl_names.h" /* made by the build: #define clFinish kn_opencl.clFinish, and so on */

/* Any thread may call it. False if the ICD loader is missing, or older than OpenCL 1.2. */
bool kn_load_opencl(void);
#else
static inline bool kn_load_opencl(void)
{
    return true;
}
#endif

#endif
