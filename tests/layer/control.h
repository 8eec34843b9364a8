/* What a test can ask of the OpenCL test layer, which adds a strict cl_khr_gl_sharing to a driver
 * that has none. With KNEAD_TEST_LAYER=native it leaves sharing to the driver and shows no faults,
 * but still counts objects, holds builds and fails calls. */
#ifndef KNEAD_TEST_LAYER_CONTROL_H
#define KNEAD_TEST_LAYER_CONTROL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define LAYER_STALE_BYTE 0xCD /* what CL sees in an object acquired before GL had finished */

/* Once a kernel of this name has been launched, the process's calls fail as on a lost device. */
#define LAYER_LOSING_KERNEL "lose_the_device"

/* Ways in which real drivers misbehave. Set them before the objects they affect are made. */
typedef struct layer_faults {
    bool unlisted;       /* no cl_khr_gl_sharing, and trying it is a violation */
    bool lists_gl_event; /* though every wait is still needed */
    bool no_gl_device;   /* clGetGLContextInfoKHR succeeds with a size of 0 */
    bool context_fails;  /* with -9999 */
    bool refuses_buffers, refuses_textures;
    bool scrambles_buffers, scrambles_textures; /* both ways, so a round trip looks right */
    bool bgra;                                  /* RGBA8 appears as BGRA */
    bool mipmapped_reads_zero;
    bool other_byte_order;
    bool discrete; /* no device works in the host's memory */
    bool reverses_devices;
    bool offers_external; /* on a CPU, the layer simulates it; KNEAD_SHARE=external asks too */
    bool no_vulkan_driver, vulkan_lacks_device, vulkan_is_full, no_semaphores;
    bool intel_gpu; /* the platform is Intel's, and where that driver would crash it is a violation
                     */
    bool apple_clock;        /* the vendor is Apple, and profiling times are ticks of 125/3 ns */
    bool gl_is_elsewhere;    /* by its UUID */
    bool gl_ignores_offsets; /* into imported memory */
    const char *gl_device;   /* part of the name of the one behind GL; by default the first */
    const char *gpu_device;  /* part of the name of one that claims to be a large GPU */
    const char *emulator;    /* the same, for one that claims to be a large accelerator */
    const char *driver_version, *platform_version;
} layer_faults;

typedef enum layer_kind {
    LAYER_CONTEXT,
    LAYER_QUEUE,
    LAYER_MEMORY,
    LAYER_PROGRAM,
    LAYER_KERNEL,
    LAYER_EVENT,
    LAYER_KINDS
} layer_kind;

typedef void (*layer_function)(void);

typedef struct layer_control {
    layer_faults faults;

    atomic_long calls;       /* that can fail */
    atomic_long fail_at;     /* the call with this number fails */
    atomic_int fail_code;    /* by default CL_OUT_OF_HOST_MEMORY */
    atomic_bool hold_builds; /* clBuildProgram waits while it is set */

    const char *_Atomic failed_function;
    atomic_long held_builds;
    atomic_long live[LAYER_KINDS];
    atomic_long programs_from_source, programs_from_binary;
    atomic_long gl_queries; /* calls to clGetGLContextInfoKHR */
    atomic_long acquires, objects_acquired;
    atomic_long unwatched_acquires; /* by a caller whose GL loader did not go through watch_gl */
    atomic_long violations;         /* of the specification; each is also printed */

    /* Returns `function`, or a stand-in through which the layer sees GL's writes and waits.
     * The next context made is then held to them. */
    layer_function (*watch_gl)(const char *name, layer_function function);
} layer_control;

static inline long layer_live_objects(const layer_control *layer)
{
    long total = 0;
    for (int kind = 0; kind < LAYER_KINDS; kind++) total += layer->live[kind];
    return total;
}

#endif
