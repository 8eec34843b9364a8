/* The input is a kernel file. Its outline and comments are read as if it had compiled: each note
 * is where it says, each @param reads back as it is written, and the compiler's lines stay put. */
#include "fuzz.h"

/* In place of the driver's reflection: the outline's own kernels, with types of all kinds. */
static void invent_entries(kn_build *build)
{
    static const char *const types[] = {"float",  "float3", "int",     "uchar2", "ulong",
                                        "double", "half",   "short16", "thing"};
    const kn_outline *outline = &build->outline;
    for (size_t i = 0; i < outline->definitions.count && build->entries.count < 8; i++) {
        const kn_definition *kernel = &outline->definitions.items[i];
        const kn_token name = kernel->name;
        kn_entry *entry = KN_PUSH(&build->arena, build->entries);
        entry->name = kn_arena_copy(&build->arena, name.text, name.size);
        entry->parameters = kn_arena_take(&build->arena, 16, sizeof *entry->parameters);
        for (size_t j = 0; j < kernel->uses.count && entry->parameter_count < 16; j++) {
            const kn_token token = kernel->uses.items[j].name;
            entry->parameters[entry->parameter_count++] = (kn_parameter){
                .name = kn_arena_copy(&build->arena, token.text, token.size),
                .kind = token.size > 2 ? KN_ARG_BUFFER : KN_ARG_VALUE,
                .type = kn_type_named(types[(unsigned char)*token.text % KN_COUNT(types)])};
        }
    }
}

static bool know_all(void *data, const char *name, size_t size, int64_t *value)
{
    (void)data;
    *value = (int64_t)((uint64_t)(unsigned char)*name << (size * 7 % 56));
    return true;
}

static void check_parameter(const kn_parameter *parameter)
{
    kn_problem problem;
    int64_t count;
    if (parameter->size_expression &&
        !kn_evaluate(parameter->size_expression, &(kn_names){.lookup = know_all}, &count, &problem))
        REQUIRE(count >= 0);
    if (!parameter->param) return;
    char text[1024];
    kn_param again;
    kn_format_vector(parameter->type, &parameter->param->value, ",", text, sizeof text);
    REQUIRE(kn_parse_param(text, parameter->type, &again, &problem) == KN_OK);
    for (size_t lane = 0; lane < parameter->type.lanes; lane++)
        REQUIRE(kn_get_lane(parameter->type, again.value.bytes, lane) ==
                kn_get_lane(parameter->type, parameter->param->value.bytes, lane));
    REQUIRE(parameter->param->min <= parameter->param->max);
}

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++) count += *text == '\n';
    return count;
}

static void annotate(kn_build *build, const kn_recipe *recipe)
{
    static const kn_tuning untuned;
    const kn_job job = {.recipe = recipe, .tuning = &untuned, .build = build};
    kn_make_outline(&build->source, &build->outline);
    if (kn_read_tunables(&job) != KN_OK) return;
    REQUIRE(count_lines(kn_render(build, &build->arena, false)) == build->source.lines.count);
    REQUIRE(kn_render(build, &build->arena, true));
    kn_find_definitions(&build->source, &build->outline, NULL);
    invent_entries(build);
    kn_place_entries(build);
    if (kn_annotate(&job) != KN_OK) {
        REQUIRE(build->diagnostics.count);
        return;
    }
    const kn_file *file = &build->source.files.items[build->source.main_file];
    for (size_t i = 0; i < build->notes.count; i++) {
        const kn_place place = build->notes.items[i].place;
        REQUIRE(place.file != file->path || file->bytes[kn_stored_offset(file, place)] == '@');
    }
    for (size_t i = 0; i < build->entries.count; i++)
        for (size_t j = 0; j < build->entries.items[i].parameter_count; j++)
            check_parameter(&build->entries.items[i].parameters[j]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kn_build *build = fuzz_build();
    const kn_recipe recipe = fuzz_recipe(kn_arena_copy(&build->arena, data, size));
    if (!kn_expand(&(kn_desc){.read_file = fuzz_no_files}, &recipe, &(kn_repeats){0},
                   &build->source, &(kn_problem){0}))
        annotate(build, &recipe);
    kn_free_build(build->arena.heap, build);
    return 0;
}
