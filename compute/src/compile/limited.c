/* OpenCL cannot size a launch from a buffer. So each kernel gets a wrapper, which calls it only for
 * the work items below a count there. */
#include "compile/build.h"
#include "context/context.h"

#define PREFIX "knead_limited_"

bool kn_can_limit(const kn_entry *entry)
{
    return !(entry->features & KN_USES_GROUPS) && !entry->required_group[0];
}

static const char *qualifiers_of(const kn_parameter *parameter)
{
    static const char *const of_images[] = {
        [KN_READ_WRITE] = "__read_write", "__read_only", "__write_only"};
    if (parameter->kind == KN_ARG_IMAGE) return of_images[parameter->access];
    if (parameter->kind != KN_ARG_BUFFER || parameter->hides_star) return "";
    return parameter->is_constant ? "__constant" : "__global";
}

static void write_wrapper(const kn_entry *entry, kn_text *text)
{
    kn_text_format(text, "__kernel void " PREFIX "%s(", entry->name);
    for (size_t i = 0; i < entry->parameter_count; i++) {
        const kn_parameter *parameter = &entry->parameters[i];
        const bool has_star = parameter->kind == KN_ARG_BUFFER && !parameter->hides_star;
        kn_text_format(text, "%s %s %sknead_%zu, ", qualifiers_of(parameter), parameter->type_name,
                       has_star ? "*" : "", i);
    }
    kn_text_format(text,
                   "__global const uint *knead_limit, ulong knead_at)\n"
                   "{ if (get_global_id(0) < knead_limit[knead_at]) %s(",
                   entry->name);
    for (size_t i = 0; i < entry->parameter_count; i++)
        kn_text_format(text, "%sknead_%zu", i ? ", " : "", i);
    kn_text_format(text, "); }\n");
}

static kn_status compile_wrappers(const kn_context *kn, const kn_build *build, kn_build *limited,
                                  cl_context compiler, kn_problem *problem)
{
    kn_text wrappers = {.arena = &limited->arena};
    for (size_t i = 0; i < build->entries.count; i++)
        if (kn_can_limit(&build->entries.items[i]))
            write_wrapper(&build->entries.items[i], &wrappers);
    if (limited->arena.failed) return kn_set_out_of_memory(problem);
    if (!wrappers.size) return KN_OK;

    /* It borrows the text, and places what the compiler says in a build that nobody reads. */
    limited->source = build->source;
    limited->outline = build->outline;
    limited->tunables.items = build->tunables.items;
    limited->tunables.count = build->tunables.count;
    const kn_job job = {kn, &kn->device, .compiler = compiler, .build = limited,
                        .options = build->options};
    if (kn_compile(&job, wrappers.bytes, problem) == KN_OK) return KN_OK;
    for (size_t i = 0; i < limited->diagnostics.count; i++)
        if (limited->diagnostics.items[i].level == KN_LOG_ERROR)
            return kn_set_problem(problem, KN_ERROR_BUILD, "it does not compile with a limit: %s",
                                  limited->diagnostics.items[i].text);
    return problem->status;
}

kn_status kn_build_limited(const kn_context *kn, kn_build *build, cl_context compiler,
                           kn_problem *problem)
{
    if (build->limited) return KN_OK;
    kn_build *limited = kn_new_build(&kn->heap);
    if (!limited) return kn_set_out_of_memory(problem);
    if (compile_wrappers(kn, build, limited, compiler, problem) != KN_OK) {
        kn_free_build(&kn->heap, limited);
        return problem->status;
    }
    for (size_t i = 0; i < limited->entries.count; i++) {
        const kn_entry *wrapper = &limited->entries.items[i];
        if (strncmp(wrapper->name, PREFIX, strlen(PREFIX)) != 0) continue;
        kn_entry *entry = kn_find_entry(build, wrapper->name + strlen(PREFIX));
        if (!entry) continue;
        entry->limited = wrapper->kernel;
        entry->max_group = KN_MIN(entry->max_group, wrapper->max_group);
    }
    build->limited = limited;
    return KN_OK;
}
