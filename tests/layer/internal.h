#ifndef KNEAD_TEST_LAYER_INTERNAL_H
#define KNEAD_TEST_LAYER_INTERNAL_H

#include "control.h"

#include <glad/gl.h>

#include <CL/cl_layer.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

extern EXPORTED layer_control knead_test_layer;
extern const cl_icd_dispatch *driver;

/* ---- layer.c -------------------------------------------------------------------------------- */

/* Loses the device if the kernel is LAYER_LOSING_KERNEL. */
void note_launch(cl_kernel kernel);

/* Counts a call, and returns the error that it is to fail with, or CL_SUCCESS. */
cl_int injected(const char *function);

/* Reports a breach of the specification, and returns CL_INVALID_OPERATION. */
cl_int violation(const char *function, const char *what);

/* Stores the error, if there is a place for it, and returns NULL. */
void *refuse(cl_int *error, cl_int code);

void *allocate(size_t size);

/* Gives the answer to a clGet*Info call. */
cl_int answer(const void *bytes, size_t length, size_t capacity, void *value, size_t *size);

/* ---- gl_data.c: the bytes of a GL object ---------------------------------------------------- */

typedef struct gl_storage {
    GLuint name;
    GLenum target; /* GL_BUFFER, GL_RENDERBUFFER or a texture's */
    GLint level;
    GLint width, height, depth;
    GLenum internal_format, format, type;
    cl_image_format cl_format;
    size_t pixel_size, size;
    bool mipmapped;
} gl_storage;

/* Fills in the rest from the name, target and level. */
cl_int describe_storage(gl_storage *storage);
void read_storage(const gl_storage *storage, void *bytes);
void write_storage(const gl_storage *storage, const void *bytes);

/* ---- objects.c: what the caller holds ------------------------------------------------------- */

#define MAX_ARGUMENTS 64

typedef struct shared shared;

typedef struct binding {
    cl_mem memory;
    uint64_t serial;
} binding;

typedef struct object {
    struct object *next;
    void *handle;
    layer_kind kind;
    long references;
    uint64_t serial;            /* rises with each object, so it also orders a queue's events */
    cl_command_queue queue;     /* an event's */
    binding *bindings;          /* a kernel's */
    shared *shared;             /* for a GL object and its sub-buffers */
    bool shares_gl, watches_gl; /* a context's */
    bool busy;                  /* a queue's: it has had a command since the last wait for it */
    bool from_binary;           /* a program's, and its kernels' */
} object;

/* Both ignore a null handle. An entry lasts until its last reference is released. */
object *track(void *handle, layer_kind kind);
object *find(const void *handle);

void *tracked(void *handle, layer_kind kind); /* returns the handle */

uint64_t next_serial(void);

/* Checks that a command may use this now. */
cl_int check_use(const char *function, cl_mem memory);

/* Tracks the event of a command that was enqueued, and returns `error`. */
cl_int enqueued(cl_int error, cl_command_queue queue, const cl_event *event);

/* ---- sharing.c ------------------------------------------------------------------------------ */

bool is_acquired(const shared *item);
void retain_shared(shared *item);
void release_shared(shared *item);

/* The caller has waited for the queue's work up to this serial, so GL may see what it released. */
void waited(cl_command_queue queue, uint64_t serial);

/* Reports a GL object that is deleted while CL still holds it. */
void check_deletion(GLenum target, GLuint name);

/* ---- gl_watch.c ----------------------------------------------------------------------------- */

layer_function watch_gl(const char *name, layer_function function);

/* The same, but with external/ in front of it where that is wanted. */
layer_function simulate_external_gl(const char *name, layer_function function);

/* Whether watch_gl was used since the last call. */
bool take_gl_watch(void);

bool gl_has_finished(void);
void gl_may_be_busy(void);

/* ---- Each file's part of the table ---------------------------------------------------------- */

void add_devices(cl_icd_dispatch *table);
void add_objects(cl_icd_dispatch *table);
void add_creation(cl_icd_dispatch *table);
void add_commands(cl_icd_dispatch *table);
void add_sharing(cl_icd_dispatch *table);
void add_external(cl_icd_dispatch *table); /* on top of add_devices */
void add_native(cl_icd_dispatch *table);

#endif
