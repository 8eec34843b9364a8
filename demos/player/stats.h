/* --stats */
#ifndef PLAYER_STATS_H
#define PLAYER_STATS_H

#include "instance.h"

/* The median and p99 are of this many latest frames, so a long run's memory stays flat. */
enum { KEPT_FRAMES = 1 << 18 };

typedef struct frame_times {
    uint64_t count;
    float longest_ms;
    float ms[KEPT_FRAMES];
} frame_times;

void add_frame_time(frame_times *times, double ms);

enum { MOST_FIGURES = 64 };

struct demo_figures {
    struct {
        char name[64];
        double value;
    } items[MOST_FIGURES];
    size_t count;
};

/* Sorts `times`. */
bool write_stats(const char *path, const instance *demo, const demo_figures *figures,
                 frame_times *times);

#endif
