/* The particle update, written by hand in each way that Knead is compared with. */
#include "../particles.h"
#include "exporter.h"

typedef struct by_hand {
    updater base;
    const particles *start;
    plain_cl cl;
    cl_kernel kernel;
    cl_mem positions[MAX_BUFFERS], velocities[MAX_BUFFERS];
    void *host;
    exporter *exporter;
} by_hand;

static void close_by_hand(updater *base)
{
    by_hand *self = (by_hand *)base;
    MUST(clFinish(self->cl.queue));
    for (size_t i = 0; i < self->start->buffers; i++) {
        MUST(clReleaseMemObject(self->positions[i]));
        MUST(clReleaseMemObject(self->velocities[i]));
    }
    glDeleteBuffers((GLsizei)self->start->buffers, base->positions);
    if (self->exporter) exporter_close(self->exporter);
    MUST(clReleaseKernel(self->kernel));
    plain_close(&self->cl);
    free(self->host);
    free(self);
}

static by_hand *open_by_hand(const particles *start, plain_cl cl, void (*update)(updater *))
{
    by_hand *self = zeroed(1, sizeof *self);
    *self = (by_hand){.base = {.update = update, .close = close_by_hand},
                      .start = start,
                      .cl = cl,
                      .kernel = plain_kernel(&cl, move_kernel, "move")};
    for (size_t i = 0; i < start->buffers; i++)
        self->velocities[i] = plain_buffer(&cl, start->size, start->velocity);
    return self;
}

static void launch(const by_hand *self)
{
    const float dt = 1;
    const size_t group = GROUP_SIZE;
    MUST(clSetKernelArg(self->kernel, 2, sizeof dt, &dt));
    for (size_t i = 0; i < self->start->buffers; i++) {
        MUST(clSetKernelArg(self->kernel, 0, sizeof(cl_mem), &self->positions[i]));
        MUST(clSetKernelArg(self->kernel, 1, sizeof(cl_mem), &self->velocities[i]));
        MUST(clEnqueueNDRangeKernel(self->cl.queue, self->kernel, 1, NULL, &self->start->count,
                                    &group, 0, NULL, NULL));
    }
}

static void read_back(updater *base)
{
    const by_hand *self = (by_hand *)base;
    launch(self);
    for (size_t i = 0; i < self->start->buffers; i++) {
        MUST(clEnqueueReadBuffer(self->cl.queue, self->positions[i], CL_TRUE, 0, self->start->size,
                                 self->host, 0, NULL, NULL));
        glNamedBufferSubData(base->positions[i], 0, (GLsizeiptr)self->start->size, self->host);
    }
}

updater *by_reading_back(const particles *start, GLenum usage)
{
    by_hand *self = open_by_hand(start, plain_open(), read_back);
    self->host = zeroed(1, start->size);
    for (size_t i = 0; i < start->buffers; i++) {
        self->positions[i] = plain_buffer(&self->cl, start->size, start->position);
        glCreateBuffers(1, &self->base.positions[i]);
        glNamedBufferData(self->base.positions[i], (GLsizeiptr)start->size, NULL, usage);
    }
    return &self->base;
}

/* cl_khr_gl_event makes both waits implicit. */
static void share_with_gl(updater *base)
{
    const by_hand *self = (by_hand *)base;
    const cl_uint count = (cl_uint)self->start->buffers;
    MUST(clEnqueueAcquireGLObjects(self->cl.queue, count, self->positions, 0, NULL, NULL));
    launch(self);
    MUST(clEnqueueReleaseGLObjects(self->cl.queue, count, self->positions, 0, NULL, NULL));
}

updater *by_gl_sharing(const particles *start)
{
    plain_cl cl;
    if (!plain_open_shared(&cl)) return NULL;
    if (!plain_lists(&cl, "cl_khr_gl_event")) {
        plain_close(&cl);
        return NULL;
    }
    by_hand *self = open_by_hand(start, cl, share_with_gl);
    for (size_t i = 0; i < start->buffers; i++) {
        cl_int error;
        self->base.positions[i] = plain_gl_buffer(start->size, start->position);
        self->positions[i] =
            clCreateFromGLBuffer(cl.context, CL_MEM_READ_WRITE, self->base.positions[i], &error);
        MUST(error);
    }
    return &self->base;
}

static void share_external_memory(updater *base)
{
    const by_hand *self = (by_hand *)base;
    exporter_acquire(self->exporter, self->start->buffers, base->positions);
    launch(self);
    exporter_release(self->exporter, self->start->buffers, base->positions);
}

updater *by_external_memory(const particles *start)
{
    plain_cl cl = plain_open();
    exporter *vulkan = exporter_open(&cl);
    if (!vulkan) {
        plain_close(&cl);
        return NULL;
    }
    by_hand *self = open_by_hand(start, cl, share_external_memory);
    self->exporter = vulkan;
    exporter_allocate(vulkan, start->buffers, start->size, self->base.positions, self->positions);
    const GLuint first = plain_gl_buffer(start->size, start->position);
    for (size_t i = 0; i < start->buffers; i++)
        glCopyNamedBufferSubData(first, self->base.positions[i], 0, 0, (GLsizeiptr)start->size);
    glDeleteBuffers(1, &first);
    return &self->base;
}

typedef struct by_shader {
    updater base;
    const particles *start;
    GLuint program, velocities[MAX_BUFFERS];
} by_shader;

static void dispatch(updater *base)
{
    const by_shader *self = (by_shader *)base;
    const GLuint groups = (GLuint)(self->start->count / GROUP_SIZE);
    GLuint rows = 1; /* GL promises only 65,535 groups in a row */
    while (groups / rows > 65535 || groups % rows) rows++;
    glUseProgram(self->program);
    glUniform1f(0, 1);
    for (size_t i = 0; i < self->start->buffers; i++) {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, base->positions[i]);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, self->velocities[i]);
        glDispatchCompute(groups / rows, rows, 1);
    }
    glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
}

static void close_by_shader(updater *base)
{
    by_shader *self = (by_shader *)base;
    glDeleteBuffers((GLsizei)self->start->buffers, base->positions);
    glDeleteBuffers((GLsizei)self->start->buffers, self->velocities);
    glDeleteProgram(self->program);
    free(self);
}

updater *by_compute_shader(const particles *start)
{
    GLint64 limit = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &limit);
    if (start->size > (size_t)limit) return NULL;
    by_shader *self = zeroed(1, sizeof *self);
    *self = (by_shader){.base = {.update = dispatch, .close = close_by_shader},
                        .start = start,
                        .program = plain_gl_program(GL_COMPUTE_SHADER, move_shader)};
    for (size_t i = 0; i < start->buffers; i++) {
        self->base.positions[i] = plain_gl_buffer(start->size, start->position);
        self->velocities[i] = plain_gl_buffer(start->size, start->velocity);
    }
    return &self->base;
}
