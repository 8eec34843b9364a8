/* The input is files named a, b, c and so on, with a form feed between each two. Whatever they
 * hold, expansion ends, every line comes from where it says, and line ends make no difference. */
#include "fuzz.h"

typedef struct archive {
    const char *bytes;
    size_t size;
    bool as_windows;
} archive;

static int64_t serve(void *user, const char *path, char *text, size_t capacity)
{
    const archive *files = user;
    if (path[0] < 'a' || path[1]) return -1;
    size_t size = 0;
    int name = 'a';
    for (const char *c = files->bytes; c < files->bytes + files->size; c++) {
        name += *c == '\f';
        if (name != path[0] || *c == '\f') continue;
        if (files->as_windows && *c == '\n' && (c == files->bytes || c[-1] != '\r') &&
            size++ < capacity)
            text[size - 1] = '\r';
        if (size++ < capacity) text[size - 1] = *c;
    }
    return name >= path[0] ? (int64_t)size : -1;
}

static void check_line(const kn_source *source, size_t index)
{
    const char *text = source->text.bytes + source->lines.items[index].offset;
    const size_t size = strcspn(text, "\n");
    REQUIRE(text[size] == '\n');
    const kn_place place = kn_place_of(source, text);
    const kn_file *file = &source->files.items[source->lines.items[index].file];
    REQUIRE(place.file == file->path && place.line == source->lines.items[index].number);
    REQUIRE(place.column == 1);
    if (*text == '#') return; /* it may be one that Knead made */
    const size_t offset = kn_stored_offset(file, place);
    REQUIRE(offset + size <= file->size && memcmp(file->bytes + offset, text, size) == 0);
}

static kn_hash expand(archive files)
{
    kn_build *build = fuzz_build();
    const kn_source *source = &build->source;
    const kn_recipe recipe = fuzz_recipe(NULL);
    kn_problem problem = {0};
    kn_hash hash = {0};
    if (kn_expand(&(kn_desc){.user = &files, .read_file = serve}, &recipe, &(kn_repeats){0},
                  &build->source, &problem) == KN_OK) {
        for (size_t i = 0; i < source->lines.count; i += 1 + source->lines.count / 256)
            check_line(source, i);
        hash = kn_hash_bytes(source->text.bytes, source->text.size);
    } else {
        REQUIRE(*problem.text);
    }
    kn_free_build(build->arena.heap, build);
    return hash;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    REQUIRE(kn_same_hash(expand((archive){(const char *)data, size, false}),
                         expand((archive){(const char *)data, size, true})));
    return 0;
}
