/* Making a version from a program's comments and arguments. A function that returns false has left
 * the reason in the planner. */
#ifndef KNEAD_SCENE_PLANNER_H
#define KNEAD_SCENE_PLANNER_H

#include "version.h"

#include <stdio.h>
#include <string.h>

/* A @bind or @set, or the flag of that name. */
typedef struct scene_assignment {
    bool is_bind, matched;
    char name[NAME_SIZE];
    const char *value;
    kn_place place; /* no file for a flag */
} scene_assignment;

typedef struct scene_planner {
    kn_scene *scene;
    kn_context *kn;
    kn_program program;
    scene_version next;
    bool restarts;      /* the running version's state cannot be kept */
    bool evicted;       /* some of the running version's stores were destroyed to make room */
    bool has_objects;   /* the file has a valid @object */
    bool lacks_picture; /* the problem is one that a change to a picture file could mend */

    kn_note *notes; /* those of included files first, so that a later one outranks an earlier */
    size_t note_count;
    scene_assignment *assignments; /* in the same order, and then the flags */
    size_t assignment_count;

    char problem[512];
    char problem_file[PATH_SIZE]; /* "" if no edit to the file would help */
    uint32_t problem_line, problem_column;
} scene_planner;

#define NOWHERE ((kn_place){0})

/* The steps, in order. The last is left out for a file that is only checked. */
bool kn_plan_read_notes(scene_planner *planner);
bool kn_plan_stages(scene_planner *planner);
bool kn_plan_objects(scene_planner *planner);
bool kn_plan_inputs(scene_planner *planner);
bool kn_plan_object_notes(scene_planner *planner);
bool kn_plan_models(scene_planner *planner);
bool kn_plan_wires(scene_planner *planner);
bool kn_plan_check_commands(scene_planner *planner);
bool kn_plan_storage(scene_planner *planner);

/* problems.c */
bool kn_plan_fail(scene_planner *planner, kn_place place, const char *format, ...) KN_PRINTF(3, 4);
bool kn_plan_failed_call(scene_planner *planner, kn_place place);
void kn_plan_warn(scene_planner *planner, kn_place place, const char *format, ...) KN_PRINTF(3, 4);
bool kn_plan_copy_name(scene_planner *planner, kn_place place, char *to, const char *name);
void kn_append_name(char *list, size_t capacity, const char *name);

/* For the outcome of a comment that 0.1.0 did not have. In a file with no @object it may be prose,
 * so a failure there only warns. */
bool kn_plan_excuse(scene_planner *planner, bool ok);

/* names.c */
extern const char *const kn_scene_role_names[];  /* by slot_role; ends with NULL */
extern const char *const kn_scene_value_names[]; /* by scene_value; ends with NULL */
size_t kn_scene_find_name(const char *const *names, const char *name); /* the NULL's if absent */
const char *kn_scene_near_miss(const char *const *names, const char *name);
const char *kn_scene_split_form(const char *name, slot_form *form);
scene_object *kn_scene_find_object(const scene_version *version, const char *name);
scene_object *kn_scene_usual_object(const scene_version *version); /* the unnamed or only one */

/* The object whose prefix starts `name`, or NULL. `rest` gets what follows. The prefix of the
 * unnamed object is kn_. */
scene_object *kn_scene_owner(const scene_version *version, const char *name, const char **rest);
void kn_plan_check_names(scene_planner *planner);

/* words.c: each takes from the front of a comment's text */
typedef struct note_reader {
    scene_planner *planner;
    const kn_note *note;
    const char *at;
    const char *usage; /* what the comment takes, for a message */
} note_reader;

bool kn_note_misused(const note_reader *reader);
bool kn_note_end(const note_reader *reader);
bool kn_note_word(note_reader *reader,
                  char word[NAME_SIZE]); /* false, and no problem, at the end */
bool kn_note_count(note_reader *reader, uint64_t most, uint64_t *count);
bool kn_note_sides(note_reader *reader, uint64_t sides[3], size_t *count); /* N, WxH or WxHxD */
size_t kn_note_numbers(note_reader *reader, float *numbers, size_t most);
scene_object *kn_note_object(note_reader *reader); /* one that is named, else the usual one */

/* All that is left, which may be quoted, as a path from the comment's folder. */
bool kn_note_path(note_reader *reader, char path[PATH_SIZE]);
bool kn_is_plain_name(const char *text);

/* notes.c */
static inline bool has_tag(const kn_note *note, const char *tag)
{
    return strcmp(note->tag, tag) == 0;
}

static inline bool is_same_place(kn_place a, kn_place b)
{
    return a.line == b.line && a.column == b.column && strcmp(a.file, b.file) == 0;
}

bool kn_plan_pick_note(scene_planner *planner, const char *const *tags, const kn_note **picked);
bool kn_plan_note_number(scene_planner *planner, const kn_note *note, uint64_t most,
                         uint64_t *number);
const scene_assignment *kn_plan_assignment(scene_planner *planner, bool is_bind, const char *arg);
void kn_plan_check_tags(scene_planner *planner);

/* objects.c, models.c and pictures.c */
bool kn_plan_keeps(const scene_planner *planner, const scene_object *object);
scene_object *kn_scene_first_of(const scene_version *version, object_kind kind);
bool kn_plan_mesh_resources(scene_planner *planner, scene_object *object);
const scene_input *kn_scene_find_input(const scene_version *version, const char *name);
scene_picture *kn_plan_add_input(scene_planner *planner, const char *name, const char *path,
                                 bool to_linear, kn_place place);
bool kn_plan_texture(scene_planner *planner, const scene_object *object);

/* stages.c, values.c, roles.c and algorithms.c */
bool kn_plan_launch(scene_planner *planner, scene_stage *stage);
bool kn_plan_value(scene_planner *planner, const scene_stage *stage, scene_wire *wire,
                   const kn_arg_info *arg, const char *name);
bool kn_plan_add_roles(scene_planner *planner);
bool kn_plan_declare_slot(scene_planner *planner, scene_slot *slot, const kn_arg_info *arg);
bool kn_plan_finish_roles(scene_planner *planner, scene_object *object);
bool kn_plan_algorithms(scene_planner *planner, scene_stage *stage);

/* limits.c: sizes are bytes, in doubles so that no product wraps */
bool kn_plan_check_memory(scene_planner *planner, double *spare);
double kn_scene_store_size(const scene_slot *slot, slot_form form);
kn_place kn_plan_size_place(const scene_slot *slot);

#endif
