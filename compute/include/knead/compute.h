/* Knead's compute module: OpenCL kernels that work in place on OpenGL's buffers and textures.
 *
 * These rules hold for every function; its own comment adds what is particular to it.
 *
 * Threads   One thread uses a context at a time. A call that makes, destroys or works on a
 *           shared object needs the GL context current on that thread. No hook calls Knead.
 * Errors    A call returns a kn_status or a null handle, and leaves a message for kn_last_error.
 *           Any call may give KN_ERROR_USAGE (a null context or pointer), KN_ERROR_HANDLE,
 *           KN_ERROR_MEMORY, KN_ERROR_DRIVER or KN_ERROR_DEVICE_LOST.
 * Structs   Zero means the default. Call the inline wrappers, which pass the struct's size to
 *           the *_sized functions so that later versions can append fields. A struct that is
 *           passed or held without its size never grows. A `reserved` field is never read.
 * Strings   They are UTF-8, and Knead copies those it is given. One that it returns lives as long
 *           as the object it describes; one about a program's source, until the next kn_begin,
 *           kn_poll, kn_tune or kn_accept_reload.
 * Sizes     Sizes and offsets are in bytes unless their name says otherwise.
 */
#ifndef KNEAD_COMPUTE_H
#define KNEAD_COMPUTE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KN_VERSION "0.2.0"

#ifndef KN_API
#if defined(__GNUC__) && !defined(_WIN32)
#define KN_API __attribute__((visibility("default")))
#else
#define KN_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Handles and statuses ------------------------------------------------------------------- */

typedef struct kn_context kn_context;

/* An id of 0 is the null handle. A stale one, or another context's, is KN_ERROR_HANDLE. */
/* clang-format off */
typedef struct kn_buffer  { uint64_t id; } kn_buffer;
typedef struct kn_image   { uint64_t id; } kn_image;
typedef struct kn_program { uint64_t id; } kn_program;
typedef struct kn_kernel  { uint64_t id; } kn_kernel;
typedef struct kn_ticket  { uint64_t id; } kn_ticket;
/* clang-format on */

typedef enum kn_status {
    KN_OK = 0,
    KN_ERROR_USAGE,       /* a null pointer, or a value that makes no sense */
    KN_ERROR_HANDLE,      /* a null, stale or foreign handle */
    KN_ERROR_STATE,       /* not now: a nested kn_begin, shared work outside a pair, ... */
    KN_ERROR_NAME,        /* no kernel or argument has that name */
    KN_ERROR_TYPE,        /* the value does not fit the argument */
    KN_ERROR_UNSET,       /* a launch lacks an argument */
    KN_ERROR_RANGE,       /* a range, index or size is out of bounds */
    KN_ERROR_FILE,        /* a file cannot be read or written */
    KN_ERROR_BUILD,       /* the source does not compile */
    KN_ERROR_NO_DEVICE,   /* no OpenCL driver, or no device that matches */
    KN_ERROR_UNSUPPORTED, /* this device or GL context cannot do it */
    KN_ERROR_MEMORY,      /* the host or the device lacks the memory */
    KN_ERROR_DRIVER,      /* the driver failed a call */
    KN_ERROR_DEVICE_LOST, /* the context can only be destroyed */
    KN_ERROR_VALIDATION   /* checked mode caught a kernel writing a NaN or past a buffer's end */
} kn_status;

/* The latest failure's message and status: "" and KN_OK before the first. Success does not clear
 * them. With a null context they say that there is none. */
KN_API const char *kn_last_error(const kn_context *kn);
KN_API kn_status kn_last_status(const kn_context *kn);

/* ---- Devices -------------------------------------------------------------------------------- */

typedef enum kn_device_type { KN_DEVICE_OTHER = 0, KN_DEVICE_CPU, KN_DEVICE_GPU } kn_device_type;

typedef struct kn_device_info {
    char name[256];
    char vendor[128];
    char platform[128];
    char version[128]; /* of OpenCL */
    char driver[128];
    kn_device_type type;
    uint32_t compute_units;
    uint32_t clock_mhz;
    bool little_endian; /* Knead refuses a device whose byte order is not the host's */
    bool host_memory;   /* it works in the host's memory */
    bool images;
    bool doubles;
    bool lists_gl_sharing;
    uint64_t memory;
    uint64_t max_buffer_size;
    uint64_t local_memory;
    uint64_t max_group_size; /* in work items */
} kn_device_info;

/* Fills up to `capacity` entries and returns how many devices there are: 0 with no driver.
 * Any thread may call it. */
KN_API size_t kn_list_devices_sized(kn_device_info *devices, size_t capacity, size_t info_size);
static inline size_t kn_list_devices(kn_device_info *devices, size_t capacity)
{
    return kn_list_devices_sized(devices, capacity, sizeof *devices);
}

/* ---- The context ---------------------------------------------------------------------------- */

typedef void (*kn_gl_function)(void);
typedef kn_gl_function (*kn_gl_loader)(const char *name);

/* Makes any `void *(*)(const char *)`, such as SDL_GL_GetProcAddress, a kn_gl_loader. */
#ifdef __cplusplus
#define KN_GL_LOADER(f) reinterpret_cast<kn_gl_loader>(reinterpret_cast<kn_gl_function>(f))
#else
#define KN_GL_LOADER(f) ((kn_gl_loader)(kn_gl_function)(f))
#endif

typedef enum kn_share {
    KN_SHARE_AUTO = 0, /* the first of these four that passes a self-test */
    KN_SHARE_GL,       /* cl_khr_gl_sharing */
    KN_SHARE_EXTERNAL, /* memory that Vulkan allocates and GL and CL import */
    KN_SHARE_MAPPED,   /* CL works in a persistently mapped GL buffer */
    KN_SHARE_COPY,     /* staged through the host */
    KN_SHARE_NONE      /* reported for a context without GL, and for an unshared object */
} kn_share;

/* When an object that is copied is fetched from GL. A zero-copy object never needs it. */
typedef enum kn_fetch {
    KN_FETCH_DEFAULT = 0, /* an object follows its context; a context uses KN_EACH_HAND_OVER */
    KN_EACH_HAND_OVER,    /* always right, since GL does not report its writes */
    KN_WHEN_TOLD          /* at first use, and after kn_touch */
} kn_fetch;

typedef enum kn_log_level { KN_LOG_ERROR = 0, KN_LOG_WARNING, KN_LOG_INFO } kn_log_level;

typedef enum kn_track { KN_TRACK_HOST = 0, KN_TRACK_DEVICE, KN_TRACK_BUILD } kn_track;

/* A stretch of work, in nanoseconds on kn_now's clock. */
typedef struct kn_span {
    const char *name;
    kn_track track;
    uint64_t start, end;
} kn_span;

typedef struct kn_desc {
    const char *device;     /* part of a device's or platform's name, in any case. By default
                               KNEAD_DEVICE, else the device behind GL, else the fastest */
    kn_gl_loader gl_loader; /* without one, Knead is a plain OpenCL module */
    kn_share share;         /* by default KNEAD_SHARE, else automatic */
    kn_fetch fetch;
    bool hot_reload;       /* watch programs and effects, and rebuild them on another thread */
    bool validate;         /* check each launch for NaNs and writes outside a buffer; slow */
    bool no_cache;         /* neither read nor write binaries and tuning results */
    const char *cache_dir; /* by default KNEAD_CACHE_DIR, else the platform's */
    const char *const *include_dirs; /* for every program; the list ends with NULL */

    void *user; /* passed to the hooks below */

    /* Gets every message, but not the same one twice in a row. By default errors and warnings go
     * to stderr. It runs on the thread that uses the context. */
    void (*log)(void *user, kn_log_level level, const char *message);

    /* Replaces the disk. Returns the file's size, or -1 if there is no such file, and copies it
     * to `text` if it fits; if not, it is asked again. It may run on the build thread. */
    int64_t (*read_file)(void *user, const char *path, char *text, size_t capacity);

    /* Replaces realloc; a size of 0 frees. It may run on the build thread. */
    void *(*reallocate)(void *user, void *memory, size_t size);

    /* Gets each hand-over, launch and build once it has ended. With it, every launch is timed.
     * It runs on the thread that uses the context. */
    void (*trace)(void *user, const kn_span *span);

    uint64_t cache_limit; /* for binaries; by default 256 MiB */

    /* For a crash report or a watchdog. It gets the names of your kernels that the device is about
     * to run, as "'a'" or "'a' or 'b'", and NULL once Knead has seen them end. To tell them apart,
     * Knead then waits between kernels: always on a CPU, and on a GPU around new code and after
     * each 0.1 s of work. It runs on the thread that uses the context. Since 0.2.0. */
    void (*running)(void *user, const char *kernels);
} kn_desc;

/* Returns NULL, with the cause in the log, if no device matches or the way to share that was
 * asked for cannot work. `desc` may be NULL. With a gl_loader, the GL context (3.3 or later) must
 * be current, and must outlive this one. */
KN_API kn_context *kn_create_sized(const kn_desc *desc, size_t desc_size);
static inline kn_context *kn_create(const kn_desc *desc)
{
    return kn_create_sized(desc, sizeof *desc);
}

/* Waits for submitted work, then releases everything the context made. */
KN_API void kn_destroy(kn_context *kn);

typedef struct kn_context_info {
    kn_share share;
    const char *gl_renderer; /* "" without GL */
    const char *gl_binding;  /* "GLX", "EGL", "WGL", "CGL" or "" */
    const char *cache_dir;   /* "" with no cache */
    uint64_t hand_overs;
    uint64_t bytes_fetched, bytes_returned; /* copied from GL and to GL; 0 if all is zero-copy */
    uint64_t cache_hits, cache_misses;
    uint64_t reloads_ok, reloads_failed;
    kn_gl_loader gl_loader; /* the descriptor's, for a layer that calls GL. Since 0.2.0 */
    bool hot_reload;        /* the same, for a layer that watches files */
    uint8_t reserved[7];
} kn_context_info;

KN_API kn_status kn_get_info_sized(kn_context *kn, kn_context_info *info, size_t info_size);
static inline kn_status kn_get_info(kn_context *kn, kn_context_info *info)
{
    return kn_get_info_sized(kn, info, sizeof *info);
}

KN_API kn_status kn_get_device_info_sized(kn_context *kn, kn_device_info *info, size_t info_size);
static inline kn_status kn_get_device_info(kn_context *kn, kn_device_info *info)
{
    return kn_get_device_info_sized(kn, info, sizeof *info);
}

/* Why the context passed over a way to share: "" if it is in use or was not tried. */
KN_API const char *kn_share_reason(const kn_context *kn, kn_share share);

/* "auto", "gl", "external", "mapped", "copy" or "none". Any thread may call it. */
KN_API const char *kn_share_name(kn_share share);

/* Nanoseconds on a steady clock. Any thread may call it. */
KN_API uint64_t kn_now(void);

/* ---- Frames --------------------------------------------------------------------------------- */

/* Work between kn_begin and kn_end is recorded with its arguments, then submitted in one
 * hand-over of the shared objects it uses. A call that must wait for recorded work submits it
 * early. Outside a pair, unshared work is submitted at once and shared work is KN_ERROR_STATE.
 *
 * kn_begin does what kn_poll does first. Pairs do not nest: KN_ERROR_STATE. */
KN_API kn_status kn_begin(kn_context *kn);

/* After it, GL commands see the results. Returns the first failure of any call since kn_begin;
 * the work that did not fail still runs. */
KN_API kn_status kn_end(kn_context *kn);

/* Swaps in rebuilt programs and gathers timings, without waiting. KN_ERROR_STATE in a pair. */
KN_API kn_status kn_poll(kn_context *kn);

/* Submits what is recorded and waits for all work. */
KN_API kn_status kn_finish(kn_context *kn);

/* A ticket needs no release. Polling never waits or submits; a bad ticket counts as done. */
KN_API bool kn_done(kn_context *kn, kn_ticket ticket);

/* Waits for the ticket's work. If `ms` is not NULL it gets the time that the device took, which
 * is kept for the latest 256 tickets; for an older one that is KN_ERROR_RANGE. */
KN_API kn_status kn_wait(kn_context *kn, kn_ticket ticket, double *ms);

/* ---- Buffers -------------------------------------------------------------------------------- */

/* What kernels may do with an object; the host may always do both. A read-only buffer fits only
 * a const or constant pointer, and a write-only one only other pointers. */
typedef enum kn_access { KN_READ_WRITE = 0, KN_READ_ONLY, KN_WRITE_ONLY } kn_access;

typedef struct kn_buffer_desc {
    size_t size;
    size_t element_size; /* if given, the buffer fits only pointers to a type that divides it */
    const void *data;    /* the first contents; by default zeros */
    void *memory;        /* or: work in this memory, which must outlive the buffer. Read and
                            write it between kn_map and kn_unmap */
    bool shared;         /* also make it a GL buffer: see kn_gl_buffer */
    kn_access access;
    kn_fetch fetch;
    const char *label; /* for messages */
} kn_buffer_desc;

/* KN_ERROR_MEMORY if it is too large for the device; KN_ERROR_UNSUPPORTED if shared without GL. */
KN_API kn_buffer kn_create_buffer_sized(kn_context *kn, const kn_buffer_desc *desc,
                                        size_t desc_size);
static inline kn_buffer kn_create_buffer(kn_context *kn, const kn_buffer_desc *desc)
{
    return kn_create_buffer_sized(kn, desc, sizeof *desc);
}

typedef struct kn_range_desc {
    uint32_t gl_buffer;
    size_t offset; /* a multiple of 4; a kernel's pointer starts here */
    size_t size;   /* by default, to the buffer's end */
    size_t element_size;
    kn_access access;
    kn_fetch fetch;
    const char *label;
} kn_range_desc;

/* Wraps a range of the game's GL buffer; only that range changes hands. Destroy the handle
 * before deleting the GL buffer. KN_ERROR_USAGE if it is no GL buffer or the range overlaps a
 * live handle's; KN_ERROR_RANGE if it lies outside the buffer. */
KN_API kn_buffer kn_wrap_range_sized(kn_context *kn, const kn_range_desc *desc, size_t desc_size);
static inline kn_buffer kn_wrap_range(kn_context *kn, const kn_range_desc *desc)
{
    return kn_wrap_range_sized(kn, desc, sizeof *desc);
}

/* kn_wrap_range, for the whole buffer. */
KN_API kn_buffer kn_wrap_buffer(kn_context *kn, uint32_t gl_buffer);

/* Call it after glBufferData, even of the same size. The handle and its bindings stay, and one
 * call renews every range of that GL buffer. KN_ERROR_RANGE if a range no longer fits; work on
 * it then fails until a later call succeeds. KN_ERROR_STATE if the open pair has used it. */
KN_API kn_status kn_rewrap(kn_context *kn, kn_buffer buffer);

/* Under KN_WHEN_TOLD, says that GL has written the buffer. */
KN_API kn_status kn_touch(kn_context *kn, kn_buffer buffer);

/* The GL name, or 0 for an unshared buffer. If Knead made it, the game may draw from it and
 * write it with shaders or glCopyBufferSubData, but never maps, respecifies or deletes it. */
KN_API uint32_t kn_gl_buffer(kn_context *kn, kn_buffer buffer);

/* Work that was recorded or submitted still runs. A null handle is ignored. */
KN_API kn_status kn_destroy_buffer(kn_context *kn, kn_buffer buffer);

typedef struct kn_buffer_info {
    const char *label;
    size_t size, element_size;
    kn_access access;
    kn_share share;     /* this object's route, which may be a fallback from the context's */
    const char *reason; /* why it fell back, or "" */
    bool zero_copy;
    uint32_t gl_buffer;
    size_t gl_offset;
    void *memory; /* the caller's, or NULL */
} kn_buffer_info;

KN_API kn_status kn_get_buffer_info_sized(kn_context *kn, kn_buffer buffer, kn_buffer_info *info,
                                          size_t info_size);
static inline kn_status kn_get_buffer_info(kn_context *kn, kn_buffer buffer, kn_buffer_info *info)
{
    return kn_get_buffer_info_sized(kn, buffer, info, sizeof *info);
}

/* The transfers give KN_ERROR_RANGE outside a buffer, and KN_ERROR_STATE while it is mapped. A
 * size of 0 does nothing. kn_read waits. kn_write is done with `data` when it returns, and waits
 * only for more than 1 MiB. */
KN_API kn_status kn_read(kn_context *kn, kn_buffer buffer, size_t offset, size_t size, void *data);
KN_API kn_status kn_write(kn_context *kn, kn_buffer buffer, size_t offset, size_t size,
                          const void *data);

/* These never wait. Leave `data` alone until the ticket is done. */
KN_API kn_ticket kn_read_async(kn_context *kn, kn_buffer buffer, size_t offset, size_t size,
                               void *data);
KN_API kn_ticket kn_write_async(kn_context *kn, kn_buffer buffer, size_t offset, size_t size,
                                const void *data);

/* Within one buffer, the two ranges must not overlap: KN_ERROR_RANGE. */
KN_API kn_status kn_copy(kn_context *kn, kn_buffer to, size_t to_offset, kn_buffer from,
                         size_t from_offset, size_t size);

/* Repeats a pattern of any size that divides `size`; if not, KN_ERROR_USAGE. */
KN_API kn_status kn_fill(kn_context *kn, kn_buffer buffer, size_t offset, size_t size,
                         const void *pattern, size_t pattern_size);

/* Waits, and returns the range's bytes, or NULL. Here `access` is what the host will do; under
 * KN_WRITE_ONLY it must write the whole range. Over the caller's memory it returns that memory.
 * A buffer has one mapping at a time, and no other use until kn_unmap: KN_ERROR_STATE. */
KN_API void *kn_map(kn_context *kn, kn_buffer buffer, size_t offset, size_t size, kn_access access);
KN_API kn_status kn_unmap(kn_context *kn, kn_buffer buffer);

/* ---- Images --------------------------------------------------------------------------------- */

typedef enum kn_format {
    KN_RGBA8 = 0, /* without a suffix, channels read as 0 to 1 */
    KN_RG8,
    KN_R8,
    KN_RGBA16,
    KN_RG16,
    KN_R16,
    KN_RGBA16F,
    KN_RG16F,
    KN_R16F,
    KN_RGBA32F,
    KN_RG32F,
    KN_R32F,
    KN_RGBA8UI,
    KN_R8UI,
    KN_RGBA16UI,
    KN_R16UI,
    KN_RGBA32UI,
    KN_RG32UI,
    KN_R32UI,
    KN_RGBA32I,
    KN_RG32I,
    KN_R32I
} kn_format;

/* "rgba8", "r32f" and so on, or NULL past the last format. Any thread may call it. */
KN_API const char *kn_format_name(kn_format format);

typedef enum kn_shape { KN_IMAGE_2D = 0, KN_IMAGE_3D, KN_IMAGE_2D_ARRAY } kn_shape;

typedef struct kn_image_desc {
    uint32_t width, height;
    uint32_t depth; /* or layers */
    kn_shape shape;
    kn_format format;
    const void *data; /* tightly packed rows, from y = 0; by default zeros */
    bool shared;      /* also make it a GL texture: see kn_gl_texture */
    kn_access access;
    kn_fetch fetch;
    const char *label;
} kn_image_desc;

/* KN_ERROR_UNSUPPORTED if the device lacks the format; KN_ERROR_RANGE if it is too large. */
KN_API kn_image kn_create_image_sized(kn_context *kn, const kn_image_desc *desc, size_t desc_size);
static inline kn_image kn_create_image(kn_context *kn, const kn_image_desc *desc)
{
    return kn_create_image_sized(kn, desc, sizeof *desc);
}

typedef struct kn_texture_desc {
    uint32_t gl_name;
    uint32_t gl_target; /* GL_TEXTURE_2D (the default), _RECTANGLE, _3D, _2D_ARRAY, one face such
                           as GL_TEXTURE_CUBE_MAP_POSITIVE_X, or GL_RENDERBUFFER */
    uint32_t level;
    kn_access access;
    kn_fetch fetch;
    const char *label;
} kn_texture_desc;

/* Wraps one level of a texture, or a renderbuffer. RGB appears as RGBA, and sRGB as its stored
 * bytes. KN_ERROR_USAGE if there is no such level or it is wrapped already;
 * KN_ERROR_UNSUPPORTED for depth, compressed, multisampled and other formats. */
KN_API kn_image kn_wrap_texture_sized(kn_context *kn, const kn_texture_desc *desc,
                                      size_t desc_size);
static inline kn_image kn_wrap_texture(kn_context *kn, const kn_texture_desc *desc)
{
    return kn_wrap_texture_sized(kn, desc, sizeof *desc);
}

/* As for buffers. Re-wrap after glTexImage*, glGenerateMipmap or glRenderbufferStorage. */
KN_API kn_status kn_rewrap_image(kn_context *kn, kn_image image);
KN_API kn_status kn_touch_image(kn_context *kn, kn_image image);
KN_API uint32_t kn_gl_texture(kn_context *kn, kn_image image);
KN_API kn_status kn_destroy_image(kn_context *kn, kn_image image);

typedef struct kn_image_info {
    const char *label;
    uint32_t width, height, depth;
    kn_shape shape;
    kn_format format;
    kn_access access;
    kn_share share;
    const char *reason;
    bool zero_copy;
    uint32_t gl_name;
    size_t size; /* of all its pixels, tightly packed */
} kn_image_info;

KN_API kn_status kn_get_image_info_sized(kn_context *kn, kn_image image, kn_image_info *info,
                                         size_t info_size);
static inline kn_status kn_get_image_info(kn_context *kn, kn_image image, kn_image_info *info)
{
    return kn_get_image_info_sized(kn, image, info, sizeof *info);
}

/* Pixels. A width, height or depth of 0 reaches to the image's edge. This struct never grows. */
typedef struct kn_box {
    uint32_t x, y, z, width, height, depth;
} kn_box;

/* They wait as kn_read and kn_write do. A null box is the whole image. KN_ERROR_RANGE if the box
 * lies outside it, or `size` is not that of its tightly packed pixels. */
KN_API kn_status kn_read_image(kn_context *kn, kn_image image, const kn_box *box, size_t size,
                               void *pixels);
KN_API kn_status kn_write_image(kn_context *kn, kn_image image, const kn_box *box, size_t size,
                                const void *pixels);

/* Copies a whole image. KN_ERROR_TYPE unless both have one size and format. */
KN_API kn_status kn_copy_image(kn_context *kn, kn_image to, kn_image from);

/* ---- Programs and kernels ------------------------------------------------------------------- */

typedef struct kn_program_desc {
    const char *path;   /* found as given, then in the include folders, then among Knead's own
                           knead/ files. With `source`, only its name and its includes' base */
    const char *source; /* instead of a file */
    const char *const *defines;      /* "NAME" or "NAME=VALUE"; the list ends with NULL */
    const char *const *include_dirs; /* searched before the context's; ends with NULL */
    bool fast_math;                  /* -cl-fast-relaxed-math */
    bool review_reloads;             /* nothing swaps until kn_accept_reload */
    const char *label;               /* for messages; by default the path */
} kn_program_desc;

/* KN_ERROR_FILE, or KN_ERROR_BUILD with the first error as FILE:LINE:COL: error: TEXT; the log
 * gets every one. With hot_reload, a file that does not compile still gives a live handle, whose
 * kernels fail to run until it is mended. */
KN_API kn_program kn_load_program_sized(kn_context *kn, const kn_program_desc *desc,
                                        size_t desc_size);
static inline kn_program kn_load_program(kn_context *kn, const kn_program_desc *desc)
{
    return kn_load_program_sized(kn, desc, sizeof *desc);
}

/* The program lives on until its last kernel is destroyed. */
KN_API kn_status kn_destroy_program(kn_context *kn, kn_program program);

/* Each handle has its own arguments and timings. KN_ERROR_NAME if there is no such kernel. */
KN_API kn_kernel kn_create_kernel(kn_context *kn, kn_program program, const char *name);

/* kn_load_program, then kn_create_kernel. Kernels loaded from one path share one program. */
KN_API kn_kernel kn_load_kernel(kn_context *kn, const char *path, const char *name);

KN_API kn_status kn_destroy_kernel(kn_context *kn, kn_kernel kernel);

/* ---- Arguments ------------------------------------------------------------------------------ */

/* `arg` is an argument's name, or its index in digits: "0". A value stays set, across reloads
 * too, and outranks a @param default. KN_ERROR_NAME or KN_ERROR_TYPE says what was expected. */

typedef enum kn_scalar {
    KN_STRUCT = 0, /* or anything else that is only bytes to Knead */
    KN_CHAR,
    KN_UCHAR,
    KN_SHORT,
    KN_USHORT,
    KN_INT,
    KN_UINT,
    KN_LONG, /* 64 bits */
    KN_ULONG,
    KN_HALF,
    KN_FLOAT,
    KN_DOUBLE
} kn_scalar;

KN_API kn_status kn_set_buffer(kn_context *kn, kn_kernel kernel, const char *arg, kn_buffer buffer);
KN_API kn_status kn_set_image(kn_context *kn, kn_kernel kernel, const char *arg, kn_image image);
KN_API kn_status kn_set_float(kn_context *kn, kn_kernel kernel, const char *arg, float value);
KN_API kn_status kn_set_int(kn_context *kn, kn_kernel kernel, const char *arg, int32_t value);
KN_API kn_status kn_set_uint(kn_context *kn, kn_kernel kernel, const char *arg, uint32_t value);

/* Any scalar (1 lane) or vector, from `lanes` packed values: a float3 is KN_FLOAT, 3. */
KN_API kn_status kn_set_vector(kn_context *kn, kn_kernel kernel, const char *arg, kn_scalar scalar,
                               uint32_t lanes, const void *values);

/* A matrix of packed float columns, as cglm and GLM store it. It fits a float vector or a struct
 * of that size, or one whose three-row columns are padded as float3 is. */
KN_API kn_status kn_set_matrix(kn_context *kn, kn_kernel kernel, const char *arg, uint32_t columns,
                               uint32_t rows, const float *values);

/* A struct, or any value; only its size is checked. */
KN_API kn_status kn_set_bytes(kn_context *kn, kn_kernel kernel, const char *arg, const void *bytes,
                              size_t size);

/* A scalar or vector as a person types it: "0.5", "1,0.5,0", "true". One number fills every
 * lane. The decimal mark is a point in any locale. */
KN_API kn_status kn_set_text(kn_context *kn, kn_kernel kernel, const char *arg, const char *text);

/* Local memory for each group. KN_LOCAL_AUTO follows the argument's @size at each launch, or
 * gives one element a work item of the group. */
#define KN_LOCAL_AUTO ((size_t)0)
KN_API kn_status kn_set_local(kn_context *kn, kn_kernel kernel, const char *arg, size_t size);

/* ---- Launches ------------------------------------------------------------------------------- */

/* Runs exactly `count` work items, so the kernel needs no bounds check; 0 runs none. A kernel
 * with reqd_work_group_size is the exception: it gets whole groups, and checks the count itself.
 * KN_ERROR_UNSET if an argument has no value; KN_ERROR_BUILD while the program has never built. */
KN_API kn_status kn_run(kn_context *kn, kn_kernel kernel, size_t count);

/* Where a value lives on the device. As a descriptor's `limit` it is optional, and holds a
 * uint32_t, such as the count that an earlier kernel left: elements from that index on are left
 * out. This struct never grows. */
typedef struct kn_address {
    kn_buffer buffer;
    size_t offset; /* a multiple of 4 */
} kn_address;

typedef struct kn_launch {
    uint32_t dimensions; /* by default, up to the last size that is not 0 */
    size_t size[3];      /* in work items, as are the next two */
    size_t offset[3];
    size_t group[3];   /* by default Knead's choice; if given, it must divide `size` */
    kn_ticket *ticket; /* if not NULL, gets the launch's ticket */

    /* Takes the count from the device: only work items whose get_global_id(0) is below it run, and
     * `size` is the most that there can be. The kernel must not change it. A program's first such
     * launch builds it once more. Since 0.2.0. */
    kn_address limit;
} kn_launch;

/* As kn_run. KN_ERROR_RANGE if the group or the local memory does not fit, or the limit lies
 * outside its buffer. KN_ERROR_USAGE for a limit on a kernel that works in groups, as with barriers
 * or local memory: it has to read the count itself. */
KN_API kn_status kn_dispatch_sized(kn_context *kn, kn_kernel kernel, const kn_launch *launch,
                                   size_t launch_size);
static inline kn_status kn_dispatch(kn_context *kn, kn_kernel kernel, const kn_launch *launch)
{
    return kn_dispatch_sized(kn, kernel, launch, sizeof *launch);
}

typedef struct kn_native_handles {
    void *platform, *device, *context, *queue; /* cl_platform_id, cl_device_id, ... */
    void *const *buffers;                      /* a cl_mem for each one in the descriptor */
    void *const *images;
} kn_native_handles;

typedef struct kn_native_desc {
    /* Enqueues on the queue, and returns an OpenCL error code. The cl_mems hold for this call. */
    int32_t (*run)(void *user, const kn_native_handles *handles);
    void *user;
    size_t user_size;         /* if given, `run` gets a copy of that many bytes of `user` */
    const kn_buffer *buffers; /* all count as written, unless they are KN_READ_ONLY */
    size_t buffer_count;
    const kn_image *images;
    size_t image_count;
    kn_ticket *ticket;
    const char *label;
} kn_native_desc;

/* Runs the caller's own OpenCL calls in order with the other work, when that is submitted. */
KN_API kn_status kn_native_sized(kn_context *kn, const kn_native_desc *desc, size_t desc_size);
static inline kn_status kn_native(kn_context *kn, const kn_native_desc *desc)
{
    return kn_native_sized(kn, desc, sizeof *desc);
}

/* ---- Reflection ----------------------------------------------------------------------------- */

/* A function that takes an index gives KN_ERROR_RANGE past the count in the matching info. */

/* A place in the file that a person edits. Lines and columns start at 1. It never grows. */
typedef struct kn_place {
    const char *file;
    uint32_t line, column;
} kn_place;

/* The context's live programs and kernels; null, and no error, past the last. */
KN_API kn_program kn_program_at(kn_context *kn, size_t index);
KN_API kn_kernel kn_kernel_at(kn_context *kn, size_t index);

typedef struct kn_program_info {
    const char *label;
    uint32_t version; /* 1 once it has built, and one more at each swap */
    bool building;    /* an edit is being built */
    bool broken;      /* the latest edit was refused: the diagnostics say why */
    bool from_cache;
    size_t kernel_count, note_count, diagnostic_count;
    double build_ms; /* what the driver took for the running version */
} kn_program_info;

KN_API kn_status kn_get_program_info_sized(kn_context *kn, kn_program program,
                                           kn_program_info *info, size_t info_size);
static inline kn_status kn_get_program_info(kn_context *kn, kn_program program,
                                            kn_program_info *info)
{
    return kn_get_program_info_sized(kn, program, info, sizeof *info);
}

/* The program's kernels in file order, included ones too; NULL, and no error, past the last. */
KN_API const char *kn_kernel_name(kn_context *kn, kn_program program, size_t index);

/* The full path of each file on disk that the program is made from: those of the running version,
 * then those of a refused edit, so one may come twice. NULL, and no error, past the last. Since
 * 0.2.0. */
KN_API const char *kn_program_file(kn_context *kn, kn_program program, size_t index);

/* An error or warning about the program's latest text. */
typedef struct kn_diagnostic {
    kn_log_level level;
    kn_place place;
    const char *text;
} kn_diagnostic;

KN_API kn_status kn_get_diagnostic_sized(kn_context *kn, kn_program program, size_t index,
                                         kn_diagnostic *diagnostic, size_t diagnostic_size);
static inline kn_status kn_get_diagnostic(kn_context *kn, kn_program program, size_t index,
                                          kn_diagnostic *diagnostic)
{
    return kn_get_diagnostic_sized(kn, program, index, diagnostic, sizeof *diagnostic);
}

/* An `@tag text` that starts a comment's line, follows another there, or stands in a comment
 * after an argument. Those under a false #if are left out. They are listed in file order. */
typedef struct kn_note {
    const char *tag; /* without the @ */
    const char *text;
    const char *kernel; /* the one that it stands directly above or in the signature of, or "" */
    const char *arg;    /* the one that it follows, or "" */
    kn_place place;
} kn_note;

KN_API kn_status kn_get_note_sized(kn_context *kn, kn_program program, size_t index, kn_note *note,
                                   size_t note_size);
static inline kn_status kn_get_note(kn_context *kn, kn_program program, size_t index, kn_note *note)
{
    return kn_get_note_sized(kn, program, index, note, sizeof *note);
}

/* The device's time for one launch, over the latest 64 that were timed. Knead times about
 * one launch a frame, and never waits for the answer. This struct never grows. */
typedef struct kn_timing {
    double median_ms;
    double spread_ms; /* between the quartiles */
    uint64_t samples;
} kn_timing;

typedef enum kn_change {
    KN_CHANGE_UNKNOWN = 0, /* no reload yet, or too few samples */
    KN_CHANGE_NOISE,
    KN_CHANGE_FASTER,
    KN_CHANGE_SLOWER
} kn_change;

typedef struct kn_kernel_info {
    const char *name;
    kn_program program;
    kn_place place;
    size_t arg_count;
    size_t required_group[3]; /* zeros without reqd_work_group_size */
    size_t max_group_size;
    uint64_t launches;
    kn_timing timing;
    kn_timing before; /* the latest reload that changed the code */
    kn_change change;
    size_t last_group[3]; /* of the latest launch */
    bool built_in;        /* it is one of Knead's own, such as a layer's. Since 0.2.0 */
} kn_kernel_info;

KN_API kn_status kn_get_kernel_info_sized(kn_context *kn, kn_kernel kernel, kn_kernel_info *info,
                                          size_t info_size);
static inline kn_status kn_get_kernel_info(kn_context *kn, kn_kernel kernel, kn_kernel_info *info)
{
    return kn_get_kernel_info_sized(kn, kernel, info, sizeof *info);
}

typedef enum kn_arg_kind {
    KN_ARG_VALUE = 0,
    KN_ARG_BUFFER, /* a global or constant pointer */
    KN_ARG_LOCAL,
    KN_ARG_IMAGE,
    KN_ARG_OTHER /* a sampler, say: declare it in the source instead */
} kn_arg_kind;

typedef enum kn_origin {
    KN_UNSET = 0,
    KN_FROM_DEFAULT, /* its @param */
    KN_FROM_SLIDER,  /* kn_adjust */
    KN_FROM_CODE     /* a kn_set_* call */
} kn_origin;

typedef struct kn_arg_info {
    const char *name;
    const char *type; /* as declared, without qualifiers or the star: "float4", "particle" */
    kn_place place;
    kn_arg_kind kind;
    kn_scalar scalar; /* of the value, or of what it points to, seen through typedefs */
    uint32_t lanes;
    size_t size;      /* of the same; 0 for void */
    kn_access access; /* what the kernel may do with a pointer or image */
    kn_shape shape;
    kn_origin origin;
    bool is_param, is_color, has_range; /* from its @param */
    bool has_size;                      /* it has a @size */
    double min, max;
    double default_value[16], value[16]; /* one a lane */
    kn_buffer buffer;                    /* what is bound */
    kn_image image;

    /* Since 0.2.0: */
    bool is_shared; /* its @param is a @slider, which every argument of this name follows */
    bool is_log;    /* its slider is logarithmic */
    uint8_t reserved[6];
} kn_arg_info;

KN_API kn_status kn_get_arg_info_sized(kn_context *kn, kn_kernel kernel, size_t index,
                                       kn_arg_info *info, size_t info_size);
static inline kn_status kn_get_arg_info(kn_context *kn, kn_kernel kernel, size_t index,
                                        kn_arg_info *info)
{
    return kn_get_arg_info_sized(kn, kernel, index, info, sizeof *info);
}

/* How many elements a pointer's @size asks for in this launch; without one, its work items.
 * KN_ERROR_RANGE if the expression divides by zero, overflows or is negative. */
KN_API kn_status kn_count_elements_sized(kn_context *kn, kn_kernel kernel, const char *arg,
                                         const kn_launch *launch, size_t launch_size,
                                         size_t *elements);
static inline kn_status kn_count_elements(kn_context *kn, kn_kernel kernel, const char *arg,
                                          const kn_launch *launch, size_t *elements)
{
    return kn_count_elements_sized(kn, kernel, arg, launch, sizeof *launch, elements);
}

/* ---- Editing and tuning --------------------------------------------------------------------- */

/* Sets a @param as a slider does, from one number a lane: it holds until the default is edited.
 * NULL goes back to the default. A @slider changes in all of the program's kernels. KN_ERROR_TYPE
 * if the argument has no @param. */
KN_API kn_status kn_adjust(kn_context *kn, kn_kernel kernel, const char *arg, const double *values);

/* Writes the values from kn_adjust into the program's @param comments, and changes no other
 * byte. KN_ERROR_FILE, with nothing written, if a file has changed since the running version was
 * read, or is not on disk. */
KN_API kn_status kn_save_params(kn_context *kn, kn_program program);

/* Rebuilds, on another thread, the programs and effects that use this file; NULL means any file. It
 * is for files that `read_file` serves, and needs no hot_reload. Unchanged text builds nothing. */
KN_API kn_status kn_file_changed(kn_context *kn, const char *path);

/* With review_reloads: the rebuilt program that waits for a verdict, or null and no error. It is
 * for reflection, kn_create_kernel and kn_set_*. It and its kernels end with the verdict, or when
 * a newer edit replaces it in kn_begin or kn_poll. */
KN_API kn_program kn_pending_reload(kn_context *kn, kn_program program);

/* Swaps it in. Values that no longer fit are dropped, and a vanished kernel's handle can only be
 * destroyed. KN_ERROR_STATE in a pair, or if nothing is pending. */
KN_API kn_status kn_accept_reload(kn_context *kn, kn_program program);

/* Keeps the running version, and reports `why` as the program's error. */
KN_API kn_status kn_reject_reload(kn_context *kn, kn_program program, kn_place place,
                                  const char *why);

typedef enum kn_verdict {
    KN_TRIAL_BASELINE = 0, /* what was in use */
    KN_TRIAL_MEASURED,
    KN_TRIAL_DIFFERS, /* rejected: its output is not the baseline's */
    KN_TRIAL_FAILED,  /* rejected: it does not build or launch */
    KN_TRIAL_WINNER   /* reported once more, at the end of its subject's trials */
} kn_verdict;

typedef struct kn_trial {
    const char *subject; /* a kernel's name for its group size, or a define's */
    const char *setting; /* "128", "16x8", "16" */
    const char *detail;  /* why it was rejected, or "" */
    kn_verdict verdict;
    double ms;          /* of the subject's launches, together */
    size_t done, total; /* trials */
} kn_trial;

typedef struct kn_tune_desc {
    /* Gets each trial. Returning false stops the search, and keeps the winners so far. */
    bool (*report)(void *user, const kn_trial *trial);
    void *user;
    double tolerance; /* for floats, relative to a buffer's largest value; by default 1e-5 */

    /* Since 0.2.0. Puts the search off until just before the next kn_end, which then returns its
     * failure. That reaches a pair that a call such as kn_draw_splats opens itself. If there is no
     * launch to replay then, it is dropped with no error. `user` must last until that kn_end. */
    bool at_next_end;
    uint8_t reserved[7];
} kn_tune_desc;

/* Call it before kn_end. It replays the work recorded so far on copies, to search each @tune
 * value and each group size that is Knead's to choose. The winners are used from the next pair
 * on, and by later runs on this device. KN_ERROR_STATE if no launch is recorded, and
 * KN_ERROR_FILE, after the whole search, if the cache cannot be written. */
KN_API kn_status kn_tune_sized(kn_context *kn, const kn_tune_desc *desc, size_t desc_size);
static inline kn_status kn_tune(kn_context *kn, const kn_tune_desc *desc)
{
    return kn_tune_sized(kn, desc, sizeof *desc);
}

#ifdef __cplusplus
}
#endif

#endif
