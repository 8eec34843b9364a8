/* What the player needs of the operating system to run in two processes. */
#ifndef PLAYER_PROCESS_H
#define PLAYER_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In a worker, the memory that it shares with its supervisor; otherwise NULL. From this call on, a
 * worker ends at once if its supervisor does. */
void *join_supervisor(size_t size);

/* Zeroed memory that later workers share. NULL on a failure, with the cause in errno. */
void *share_with_workers(size_t size);

/* Runs this program again, with the same command line. There is one worker at a time. */
bool start_worker(char *const *argv);

typedef struct worker_end {
    int code;
    const char *crash; /* such as "Segmentation fault"; NULL if it exited or was killed */
    bool was_killed;
} worker_end;

/* Returns false if it still runs after that long. */
bool await_worker(uint32_t ms, worker_end *end);
void kill_worker(void); /* and waits for it */

/* From this call on, a request to stop, such as Ctrl+C, only makes `interrupted` true. */
void catch_signals(void);
bool interrupted(void);

/* The program's own file, to be freed with g_free; NULL if it is unknown. */
char *find_own_program(void);

#endif
