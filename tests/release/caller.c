#include "caller.h"

#include <sys/mman.h>
#include <unistd.h>

kn_engine *engine;
kn_context *kn;

void *place_structs(const void *values, size_t size, const char *layout)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    uint8_t *pages =
        mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (size > page || pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE))
        test_die("cannot place a struct of %zu bytes before a protected page", size);
    uint8_t *placed = memcpy(pages + page - size, values, size);
    for (size_t i = 0; i < size; i++)
        if (layout[i % strlen(layout)] == '.') placed[i] = 0xff;
    return placed;
}

void require_release(const char *version)
{
    if (strcmp(version, RELEASE) != 0) test_die("built against %s, not " RELEASE, version);
}

int open_caller(void **state)
{
    (void)state;
    const uint8_t *padded = (const uint8_t *)OLD(kn_engine_desc, .headless = false);
    if (!padded[offsetof(kn_engine_desc, samples) - 1]) test_die("the padding holds no garbage");
    kn_error *error = OLD(kn_error, "");
    engine = kn_create_engine(
        OLD(kn_engine_desc, .width = WIDTH, .height = HEIGHT, .headless = true), error);
    if (!engine) test_die("%s", error->text);
    if (!gladLoadGL(kn_engine_loader(engine))) test_die("cannot load GL's functions");
    kn = kn_create(OLD(kn_desc, .gl_loader = kn_engine_loader(engine)));
    return !kn;
}

int close_caller(void **state)
{
    (void)state;
    kn_destroy(kn);
    kn_destroy_engine(engine);
    return 0;
}

kn_buffer make_buffer(const void *data, size_t size)
{
    return kn_create_buffer(kn, OLD(kn_buffer_desc, size, .data = data));
}
