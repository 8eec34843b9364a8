/* The input is read as each thing that the cache folder holds: an entry's file, the signatures and
 * build log inside one, and a file of tuning results. */
#include "fuzz.h"

#include "compile/cache.h"
#include "context/context.h"

static char folder[1024];
static const char *only_file;

static void name_file(void *arena, const char *name)
{
    if (*name != '.') only_file = kn_arena_format(arena, "%s/%s", folder, name);
}

static void remove_folder(void)
{
    remove(folder);
}

static const kn_context *context(void)
{
    static kn_context kn = {.desc = {.cache_dir = folder, .cache_limit = 1 << 20}};
    if (*folder) return &kn;
    snprintf(folder, sizeof folder, "%s/knead-fuzz-XXXXXX",
             getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    REQUIRE(mkdtemp(folder));
    atexit(remove_folder);
    return &kn;
}

static void overwrite_only_file(kn_arena *arena, const char *data, size_t size)
{
    only_file = NULL;
    kn_folder_list(folder, name_file, arena);
    REQUIRE(only_file && kn_file_replace(only_file, data, size));
}

static void read_as_file(kn_arena *arena, const char *data, size_t size)
{
    const kn_hash key = kn_hash_bytes(data, size);
    size_t kept_size = 0;
    kn_cache_put(context(), key, data, size);
    const char *kept = kn_cache_get(context(), arena, key, &kept_size);
    REQUIRE(kept && kept_size == size && memcmp(kept, data, size) == 0);
    overwrite_only_file(arena, data, size);
    REQUIRE(!kn_cache_get(context(), arena, key, &kept_size));
    kn_file_remove(only_file);
}

static void read_as_tuning(kn_arena *arena, const char *data, size_t size)
{
    static kn_tuning tuning;
    const kn_recipe recipe = fuzz_recipe("");
    REQUIRE(kn_store_tuning(context(), &recipe, &tuning, &(kn_problem){0}) == KN_OK);
    overwrite_only_file(arena, data, size);
    kn_load_tuning(context(), &recipe, &tuning);
    for (size_t i = 0; i < tuning.count; i++) {
        size_t group[3];
        if (kn_parse_group(tuning.settings[i].value, group))
            REQUIRE(group[0] && group[1] && group[2]);
    }
    kn_file_remove(only_file);
}

static void read_as_entry(kn_build *build, const char *data, size_t size)
{
    const kn_recipe recipe = fuzz_recipe("#include \"missing\"\nkernel void k(void) {}\n");
    REQUIRE(!kn_expand(&(kn_desc){.read_file = fuzz_no_files}, &recipe, &(kn_repeats){0},
                       &build->source, &(kn_problem){0}));
    const char *rest = data;
    if (kn_read_signatures(build, &rest, data + size)) REQUIRE(rest <= data + size);
    kn_read_log(build, kn_arena_copy(&build->arena, data, size), true);
    REQUIRE(build->diagnostics.count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kn_build *build = fuzz_build();
    read_as_entry(build, (const char *)data, size);
    read_as_file(&build->arena, (const char *)data, size);
    read_as_tuning(&build->arena, (const char *)data, size);
    kn_free_build(build->arena.heap, build);
    return 0;
}
