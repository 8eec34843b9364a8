/* What outlives a crash. The player runs in a worker process, which keeps this up to date in memory
 * that it shares with its supervisor. A new worker starts from the command line and this alone. */
#ifndef PLAYER_SESSION_H
#define PLAYER_SESSION_H

#include <stdatomic.h>

#include "common/output.h"
#include "demo.h"

enum { MOST_SAVED_SLIDERS = 256, LONGEST_SAVED_EFFECT = 256 * 1024 };

typedef struct saved_slider {
    char kernel[128], arg[128]; /* the kernel is "" for a @slider */
    uint32_t lanes;
    double value[16], in_file[16];
    bool is_waiting; /* for a version of the file that has it */
} saved_slider;

/* A demo, and all that the user has done to it. */
typedef struct saved_demo {
    char name[4096];
    char mesh[4096]; /* one that was dropped, or "" */
    bool has_flags;  /* those of the command line */
    bool has_run;    /* so that the rest is set */
    kn_camera camera;
    double settings[DEMO_MOST_SETTINGS];
    saved_slider sliders[MOST_SAVED_SLIDERS];
    size_t slider_count;
    char effect[LONGEST_SAVED_EFFECT]; /* its text, if that has edits which are not saved */
} saved_demo;

typedef struct window_place {
    int x, y, width, height; /* the width is 0 until there is a window */
} window_place;

typedef enum worker_phase { STARTING = 0, PLAYING, CLOSING, FINISHED } worker_phase;

typedef struct session {
    /* The supervisor reads these while the worker runs, and sets `stop`. */
    _Atomic worker_phase phase;
    atomic_uint progress; /* it changes whenever a kernel starts or ends */
    atomic_bool is_in_kernel, stop;

    char running[256]; /* as kn_desc.running last named them */
    char kernels[256]; /* all of the demo's, in the same form */
    bool lost_device;
    char drafts[2][KN_OUTPUT_PATH_SIZE]; /* of a trace and a recording */

    kn_error fault;    /* what ended the last worker, or "" */
    char checksum[65]; /* of the files whose code was running */
    saved_demo demo;
    saved_demo home; /* what the user had open before the gallery; its name may be "" */
    window_place window;
    bool paused, hides_panel, wireframe;
} session;

#endif
