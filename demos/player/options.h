/* The command line, parsed and checked. */
#ifndef PLAYER_OPTIONS_H
#define PLAYER_OPTIONS_H

#include "demo.h"

enum { EXIT_USAGE = 2 };

typedef enum command {
    COMMAND_GALLERY = 0,
    COMMAND_RUN,
    COMMAND_TUNE,
    COMMAND_CHECK,
    COMMAND_INFO,
    COMMAND_LIST,
    COMMAND_NEW,
    COMMAND_HELP,
    COMMAND_VERSION
} command;

typedef struct options {
    command command;
    word_list operands;
    demo_options demo;
    const char *device;
    kn_share share;
    uint32_t width, height;
    uint32_t samples; /* 0: the engine's choice */
    uint64_t frames;  /* 0: until it is closed */
    double dt;        /* 0: real time */
    double patience;  /* in seconds; 0: one process, and no limit */
    double camera[6]; /* as --camera gives them */
    size_t camera_count;
    bool headless, validate, json, wiring;
    const char *screenshot, *record, *trace, *export_path, *stats;
} options;

/* On bad usage, says why on stderr and returns false. */
bool parse_options(int argc, char **argv, options *parsed);

void print_help(void);

/* `extension` includes the dot, and matches in any case. */
bool has_extension(const char *path, const char *extension);

bool is_image_export(const char *path);

#endif
