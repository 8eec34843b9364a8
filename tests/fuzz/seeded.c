/* In place of libFuzzer: ROUNDS FILE... runs the target on the files, then on the same mutations of
 * them every time. */
#include "fuzz.h"

enum { LARGEST = 8192, MOST_SEEDS = 32 };

typedef struct input {
    uint8_t bytes[LARGEST];
    size_t size;
} input;

static size_t below(size_t limit)
{
    static uint64_t state;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return limit ? (size_t)(state >> 33) % limit : 0;
}

/* Replaces a stretch with a stretch of a seed, or changes one byte. */
static void mutate(input *in, const input *donor)
{
    const size_t at = below(in->size), from = below(donor->size);
    const size_t wanted_cut = below(24), wanted_paste = below(48);
    const size_t cut = KN_MIN(wanted_cut, in->size - at);
    const size_t paste = KN_MIN(wanted_paste, donor->size - from);
    if (below(4) == 0 || in->size + paste > LARGEST) {
        in->bytes[at] = (uint8_t)below(256);
        return;
    }
    memmove(in->bytes + at + paste, in->bytes + at + cut, in->size - at - cut);
    memcpy(in->bytes + at, donor->bytes + from, paste);
    in->size = in->size + paste - cut;
}

/* From a block of just its size, so that a sanitizer sees any read past the end. */
static void try_input(const input *in)
{
    uint8_t *exact = malloc(KN_MAX(in->size, 1));
    REQUIRE(exact);
    LLVMFuzzerTestOneInput(memcpy(exact, in->bytes, in->size), in->size);
    free(exact);
}

int main(int count, char **arguments)
{
    static input seeds[MOST_SEEDS], mutant;
    REQUIRE(count > 2 && count - 2 <= MOST_SEEDS);
    const size_t seed_count = (size_t)count - 2;
    for (size_t i = 0; i < seed_count; i++) {
        FILE *file = fopen(arguments[2 + i], "rb");
        REQUIRE(file);
        seeds[i].size = fread(seeds[i].bytes, 1, LARGEST, file);
        fclose(file);
        try_input(&seeds[i]);
    }
    for (long round = strtol(arguments[1], NULL, 10); round > 0; round--) {
        mutant = seeds[below(seed_count)];
        for (size_t edits = 1 + below(6); edits; edits--)
            mutate(&mutant, &seeds[below(seed_count)]);
        try_input(&mutant);
    }
    return 0;
}
