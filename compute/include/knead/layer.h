/* For code that builds on the compute module, as Knead's own layers do: it can then report
 * errors, allocate and be cleaned up like the core. The rules atop compute.h hold here too. */
#ifndef KNEAD_LAYER_H
#define KNEAD_LAYER_H

#include <knead/compute.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define KN_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define KN_PRINTF(text, first)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Elements spread through a buffer, such as one attribute of interleaved vertices. This struct
 * never grows. */
typedef struct kn_view {
    kn_buffer buffer;
    size_t offset; /* a multiple of 4, as the stride is */
    size_t stride; /* 0: packed */
    size_t count;
} kn_view;

/* Checks that the view's elements lie in its buffer, and makes a stride of 0 `element_size`.
 * `what` names it in the message: KN_ERROR_HANDLE, KN_ERROR_USAGE or KN_ERROR_RANGE. */
KN_API kn_status kn_check_view(kn_context *kn, kn_view *view, size_t element_size,
                               const char *what);

/* Records a failure as a core call would, for kn_last_error, kn_end and the log. Returns it. */
KN_API kn_status kn_fail(kn_context *kn, kn_status status, const char *format, ...) KN_PRINTF(3, 4);

/* Sends a message to the log. */
KN_API void kn_log(kn_context *kn, kn_log_level level, const char *format, ...) KN_PRINTF(3, 4);

/* Zeroed memory from the context's allocator; NULL, with KN_ERROR_MEMORY, if there is none. */
KN_API void *kn_allocate(kn_context *kn, size_t count, size_t size);
KN_API void kn_free(kn_context *kn, void *memory);

/* Finds and reads a file of at most 16 MiB as kn_load_program does, so through the game's read_file
 * if it has one. The bytes are followed by a zero, and go to kn_free. If it cannot be read, that is
 * no failure: the call returns NULL, and only then sets `reason`. Since 0.2.0. */
KN_API char *kn_load_file(kn_context *kn, const char *path, size_t *size, const char **reason);

/* Gives the context something to keep under `key`, the address of a variable that the layer owns.
 * It must not be const, since a linker may merge equal constants. kn_destroy calls `release` (which
 * may call Knead), newest first, before it ends any object. KN_ERROR_STATE if the key is taken. */
KN_API kn_status kn_attach(kn_context *kn, const void *key, void *data,
                           void (*release)(kn_context *kn, void *data));

/* The data under `key`; NULL, and no error, if there is none. */
KN_API void *kn_attached(kn_context *kn, const void *key);

/* Calls the key's `release` now, and forgets it. KN_ERROR_HANDLE if there is no such key. */
KN_API kn_status kn_detach(kn_context *kn, const void *key);

#ifdef __cplusplus
}
#endif

#endif
