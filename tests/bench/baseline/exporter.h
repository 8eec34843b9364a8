/* Memory and semaphores that Vulkan makes and both GL and OpenCL import, written by hand. */
#ifndef BENCH_EXPORTER_H
#define BENCH_EXPORTER_H

#include "plain.h"

typedef struct exporter exporter;

/* NULL if OpenCL or GL lacks the extensions. */
exporter *exporter_open(const plain_cl *cl);
void exporter_close(exporter *self);

/* Call it once. It cuts `count` buffers, which the caller releases, from one allocation. */
void exporter_allocate(exporter *self, size_t count, size_t size, GLuint *gl, cl_mem *cl);

/* Pass the buffers to OpenCL and back, without waiting on the host. */
void exporter_acquire(exporter *self, size_t count, const GLuint *gl);
void exporter_release(exporter *self, size_t count, const GLuint *gl);

#endif
