/* Each fuzz target is linked with libFuzzer, or with seeded.c for a short run that repeats. */
#ifndef KNEAD_FUZZ_H
#define KNEAD_FUZZ_H

#include "compile/build.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline _Noreturn void fuzz_fail(const char *property, const char *file, int line)
{
    fprintf(stderr, "%s:%d: it is not true that %s\n", file, line, property);
    abort();
}

#define REQUIRE(property) ((property) ? (void)0 : fuzz_fail(#property, __FILE__, __LINE__))

/* A build of nothing yet, for kn_free_build with its arena's heap. */
static inline kn_build *fuzz_build(void)
{
    static const kn_heap heap;
    kn_build *build = kn_new_build(&heap);
    REQUIRE(build);
    return build;
}

static inline kn_recipe fuzz_recipe(const char *source)
{
    static const char *const none[] = {NULL};
    return (kn_recipe){.path = "a",
                       .source = source,
                       .defines = none,
                       .include_dirs = none,
                       .working_folder = "."};
}

static inline int64_t fuzz_no_files(void *user, const char *path, char *text, size_t capacity)
{
    (void)user, (void)path, (void)text, (void)capacity;
    return -1;
}

#endif
