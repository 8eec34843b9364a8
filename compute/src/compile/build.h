/* One attempt to build a program's files, and all that is known of the result. Making one reads
 * only those parts of the context that never change, so the build thread can do it. A layer's own
 * kind of file, such as an effect's, has only a source, diagnostics and `contents`. */
#ifndef KN_BUILD_H
#define KN_BUILD_H

#include "base/opencl.h"
#include "compile/tuning.h"
#include "device/device.h"
#include "source/outline.h"
#include "source/values.h"

typedef struct kn_parameter {
    const char *name, *type_name;
    kn_place place;
    kn_arg_kind kind;
    kn_access access;
    kn_type type;     /* of the value, or of what it points to */
    size_t size;      /* of the same; 0 if unknown */
    bool is_constant; /* it points to constant memory */
    bool hides_star;  /* `type_name` is a typedef of the pointer itself */
    bool has_shape;   /* a typedef hides an image's */
    kn_shape shape;
    const kn_param *param; /* or NULL */
    kn_place param_place;  /* of its value */
    const char *size_expression;
} kn_parameter;

/* A kernel of the program. Its handles share the cl_kernel, as arguments are set at each launch. */
typedef struct kn_entry {
    const char *name, *driver_name;
    kn_place place;
    size_t site;                     /* the outline's lexeme that orders it */
    const kn_definition *definition; /* or NULL */
    cl_kernel kernel;
    cl_kernel limited; /* its form that takes a limit, which the build's `limited` owns; or NULL */
    kn_parameter *parameters;
    size_t parameter_count;
    size_t required_group[3];
    size_t max_group, fixed_local_memory;
    uint32_t features;
    uint32_t tuned_dimensions; /* 0, or those of the launches that `tuned_group` is for */
    size_t tuned_group[3];
    struct kn_build *build;
} kn_entry;

/* A define that a @size uses. */
typedef struct kn_constant {
    const char *name;
    bool defined;
    int64_t value;
} kn_constant;

/* `#define NAME DEFAULT // @tune CHOICES` */
typedef struct kn_tunable {
    const char *name, *default_value, *value;
    const char *choices;               /* with blanks or commas between */
    const char *text_start, *text_end; /* of the default, in the expanded text */
    uint32_t branch;
    bool fixed; /* by a define in the recipe */
} kn_tunable;

typedef struct kn_build {
    kn_arena arena;
    struct kn_build *next_retired;
    kn_status status;
    KN_ARRAY(kn_diagnostic) diagnostics;

    kn_source source;
    const void *contents; /* in the arena */
    kn_outline outline;
    kn_hash code; /* of what the compiler saw, which has no comments */
    const char *options;
    cl_program program;
    struct kn_build *limited;   /* see kn_build_limited; or NULL */
    KN_ARRAY(kn_entry) entries; /* in file order */
    KN_ARRAY(kn_note) notes;
    KN_ARRAY(kn_constant) constants;
    KN_ARRAY(kn_tunable) tunables;
    bool *live_branches;

    bool from_cache, compiled;
    uint64_t start, end;
    double driver_ms;
} kn_build;

/* What one build is made from and with. */
typedef struct kn_job {
    const kn_context *kn;
    const kn_device *device;
    const kn_recipe *recipe;
    const kn_tuning *tuning;
    cl_context compiler; /* kn->cl. For a reload it is the builder's own, or NULL if it has none */
    kn_build *build;
    const char *options;
    const kn_repeats *repeats;
} kn_job;

cl_context kn_compiler_of(const kn_job *job); /* never NULL */

/* NULL only for lack of memory; otherwise `status` and `diagnostics` tell how it went. */
kn_build *kn_make_build(const kn_context *kn, const kn_recipe *recipe, const kn_tuning *tuning,
                        cl_context compiler);
kn_build *kn_new_build(const kn_heap *heap); /* of nothing yet */
void kn_free_build(const kn_heap *heap, kn_build *build);

kn_entry *kn_find_entry(const kn_build *build, const char *name);
kn_parameter *kn_find_parameter(const kn_entry *entry, const char *name);
bool kn_find_constant(const kn_build *build, const char *name, size_t size, int64_t *value);
kn_place kn_main_place(const kn_build *build);
bool kn_is_live(const kn_build *build, uint32_t branch);

/* A launch compares its arguments' names hundreds of times, and most differ at once. */
static inline bool kn_same_name(const char *a, const char *b)
{
    return *a == *b && strcmp(a, b) == 0;
}

/* Adds an error, fails the build, and returns its status. */
kn_status kn_refuse_build(kn_build *build, kn_status status, kn_place place, const char *format,
                          ...) KN_PRINTF(4, 5);
void kn_add_diagnostic(kn_build *build, kn_log_level level, kn_place place, const char *text);

/* The steps of a build, in order. Those with a problem leave it for kn_make_build to add. */
kn_status kn_read_tunables(const kn_job *job);
kn_status kn_compile(const kn_job *job, const char *appendix, kn_problem *problem);
kn_status kn_probe(const kn_job *job, kn_problem *problem);
void kn_place_entries(kn_build *build);
kn_status kn_annotate(const kn_job *job);
void kn_read_sliders(kn_build *build); /* a part of kn_annotate */

/* Builds the program once more, with a form of each kernel that skips the work items past a count
 * on the device. That takes the count's buffer and its index there, after the kernel's own
 * arguments. It does nothing for a build that has them. */
kn_status kn_build_limited(const kn_context *kn, kn_build *build, cl_context compiler,
                           kn_problem *problem);
bool kn_can_limit(const kn_entry *entry);

/* For those steps. The compiler's text has the tuned values, and blanks for comments; with
 * `mark_branches` each branch N also defines KNEAD_BRANCH_N. */
const char *kn_render(const kn_build *build, kn_arena *arena, bool mark_branches);
kn_status kn_build_source(const kn_job *job, const char *text, cl_program *program,
                          const char **log, kn_problem *problem);
void kn_read_log(kn_build *build, const char *log, bool failed);

/* The kernel's definition, which is conditional only if it has no other; or NULL. */
const kn_definition *kn_find_definition(const kn_outline *outline, const kn_entry *entry);

/* Signatures as bytes, since a driver need not know them for a binary. */
kn_status kn_write_signatures(const kn_job *job, cl_program program, kn_text *bytes,
                              kn_problem *problem);
bool kn_read_signatures(kn_build *build, const char **bytes, const char *end);

#endif
