#include "fixture.h"

#include <dirent.h>

const char *gives(uint32_t value)
{
    static char texts[8][80];
    static size_t calls;
    char *text = texts[calls++ % TEST_COUNT(texts)];
    snprintf(text, sizeof *texts, "kernel void k(global uint *out) { *out = %u; }\n", value);
    return text;
}

const char *save(const char *path, const char *text)
{
    char draft[1024];
    snprintf(draft, sizeof draft, "%s.draft", path);
    assert_int_equal(rename(test_write(draft, text), path), 0);
    return path;
}

watched watch(const char *text)
{
    reopen((kn_desc){.hot_reload = true});
    watched w = {.folder = test_folder()};
    w.path = test_write(test_join(w.folder, "edited.cl"), text);
    w.program = load((kn_program_desc){.path = w.path});
    w.kernel = kernel_of(w.program, "k");
    return w;
}

typedef struct wish {
    kn_program program;
    kn_kernel kernel;
    uint32_t number;
    const char *part;
} wish;

static kn_program_info polled(const wish *w)
{
    assert_ok(kn_poll(kn));
    return program_info(w->program);
}

static void await(bool (*condition)(void *wish), wish w)
{
    if (!test_wait_until(condition, &w)) fail_msg("it never happened; the log: %s", hooks.log.text);
}

static bool has_version(void *user)
{
    return polled(user).version >= ((const wish *)user)->number;
}

void await_version(kn_program program, uint32_t version)
{
    await(has_version, (wish){.program = program, .number = version});
    assert_int_equal(program_info(program).version, version);
}

static bool has_result(void *user)
{
    const wish *w = user;
    return polled(w).version && result_of(w->kernel) == w->number;
}

void await_result(kn_kernel kernel, uint32_t value)
{
    await(has_result, (wish){kernel_info(kernel).program, kernel, .number = value});
}

static bool has_error(void *user)
{
    const wish *w = user;
    return polled(w).broken && strstr(first_error(w->program).text, w->part);
}

void await_error(kn_program program, const char *part)
{
    await(has_error, (wish){.program = program, .part = part});
}

static bool is_mended(void *user)
{
    const kn_program_info info = polled(user);
    return !info.broken && !info.building;
}

void await_mending(kn_program program)
{
    await(is_mended, (wish){.program = program});
}

static bool is_pending(void *user)
{
    polled(user);
    return kn_pending_reload(kn, ((const wish *)user)->program).id != 0;
}

kn_program await_pending(kn_program program)
{
    await(is_pending, (wish){.program = program});
    return kn_pending_reload(kn, program);
}

void await_watcher(void)
{
    const char *path = test_write(test_join(test_folder(), "sentinel.cl"), gives(1));
    const kn_program sentinel = load((kn_program_desc){.path = path});
    for (uint32_t version = 2; version <= 3; version++) {
        save(path, gives(version));
        await_version(sentinel, version);
    }
    assert_ok(kn_destroy_program(kn, sentinel));
}

const char *const *files_in(const char *folder, const char *part)
{
    static const char *paths[256];
    size_t count = 0;
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (entry->d_name[0] != '.' && strstr(entry->d_name, part) && count + 1 < TEST_COUNT(paths))
            paths[count++] = test_join(folder, entry->d_name);
    if (listing) closedir(listing);
    paths[count] = NULL;
    return paths;
}

size_t count_files(const char *folder, const char *part)
{
    size_t count = 0;
    for (const char *const *path = files_in(folder, part); *path; path++) count++;
    return count;
}
