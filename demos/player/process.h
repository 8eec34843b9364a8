/* What the player needs of the operating system: its worker, ffmpeg, and the console. */
#ifndef PLAYER_PROCESS_H
#define PLAYER_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/output.h"

/* In a worker, the memory that it shares with its supervisor; otherwise NULL. From this call on, a
 * worker ends at once if its supervisor does. */
void *join_supervisor(size_t size);

/* Zeroed memory that later workers share. NULL on a failure, with the cause in errno. */
void *share_with_workers(size_t size);

/* Runs this program again, with the same command line. There is one worker at a time. */
bool start_worker(char *const *argv);

typedef struct process_end {
    int code;
    const char *cause; /* such as "Segmentation fault"; NULL if it exited */
    bool was_killed;   /* the cause came from outside */
} process_end;

/* Returns false if it still runs after that long. */
bool await_worker(uint32_t ms, process_end *end);
void kill_worker(void); /* and waits for it */

/* A program that reads `input` and writes to a file. */
typedef struct filter {
    FILE *input;
    intptr_t process, messages;
} filter;

/* Ctrl+C does not reach it, so that the player can end it in its own time. `arguments` ends with
 * NULL, and its first is looked up on the PATH. A failure leaves its cause in errno. */
bool start_filter(filter *self, const char *const *arguments, FILE *output);

/* A path by which such a program can open its own output again, and so seek in it. */
const char *name_for_filter(const kn_output *output);

/* Closes the input and waits. `said` gets the start of its stderr. */
process_end finish_filter(filter *self, char *said, size_t capacity);

/* Call it first. Messages are then shown as UTF-8, and a failed write does not end the program. */
void prepare_process(void);

/* From this call on, a request to stop, such as Ctrl+C, only makes `interrupted` true. If no
 * supervisor watches this process, a later request ends it at once. */
void catch_signals(bool is_alone);
bool interrupted(void);

/* The program's own file, to be freed with g_free; NULL if it is unknown. */
char *find_own_program(void);

#endif
