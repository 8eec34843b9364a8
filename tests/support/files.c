#include "support.h"

#include <errno.h>
#include <ftw.h>
#include <sys/stat.h>

typedef struct kept {
    struct kept *next;
    char text[];
} kept;

static kept *kept_paths;
static char root[1024];

const char *test_join(const char *folder, const char *name)
{
    const size_t size = strlen(folder) + strlen(name) + 2;
    kept *path = malloc(sizeof *path + size);
    if (!path) test_die("out of memory");
    snprintf(path->text, size, "%s/%s", folder, name);
    path->next = kept_paths;
    kept_paths = path;
    return path->text;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk)
{
    (void)facts, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void test_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void remove_root(void)
{
    test_remove(root);
}

const char *test_path(const char *format, ...)
{
    if (!root[0]) {
        const char *base = getenv("TMPDIR");
        snprintf(root, sizeof root, "%s/knead-test-XXXXXX", base ? base : "/tmp");
        if (!mkdtemp(root)) test_die("cannot make %s: %s", root, strerror(errno));
        atexit(remove_root);
    }
    char name[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(name, sizeof name, format, values);
    va_end(values);
    return test_join(root, name);
}

const char *test_folder(void)
{
    static int count;
    const char *path = test_path("folder-%d", ++count);
    if (mkdir(path, 0700) != 0) test_die("cannot make %s: %s", path, strerror(errno));
    return path;
}

static void make_parents(const char *path)
{
    char parent[4096];
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
        mkdir(parent, 0700);
    }
}

const char *test_write_bytes(const char *path, const void *bytes, size_t size)
{
    make_parents(path);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        test_die("cannot write %s: %s", path, strerror(errno));
    return path;
}

const char *test_write(const char *path, const char *text)
{
    return test_write_bytes(path, text, strlen(text));
}

char *test_read(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    struct stat facts;
    char *bytes = fstat(fileno(file), &facts) == 0 ? calloc((size_t)facts.st_size + 1, 1) : NULL;
    if (!bytes) test_die("cannot read %s: %s", path, strerror(errno));
    const size_t length = fread(bytes, 1, (size_t)facts.st_size, file);
    fclose(file);
    if (size) *size = length;
    return bytes;
}
