/* One build of a scene file, wired to its buffers. A reload makes a whole new version beside the
 * running one, borrowing what can be kept, so a refused edit has changed nothing. Only if the two
 * do not fit in the device together does the running one give up its stores first. */
#ifndef KNEAD_SCENE_VERSION_H
#define KNEAD_SCENE_VERSION_H

#include <knead/deform.h>
#include <knead/scene.h>

enum { NAME_SIZE = 128, PATH_SIZE = 1024, VALUE_SIZE = 512 };

/* ---- What the kernels work on --------------------------------------------------------------- */

typedef enum scene_draw { DRAW_AS_IT_IS, DRAW_POINTS, DRAW_SPRITES, DRAW_SPLATS } scene_draw;

typedef enum subject_kind {
    SUBJECT_OPEN = 0,
    SUBJECT_MESH,
    SUBJECT_POINTS,
    SUBJECT_IMAGE
} subject_kind;

typedef struct scene_subject {
    subject_kind kind;
    char mesh[PATH_SIZE];
    size_t count;
    uint32_t width, height; /* of a grid or an image, else 0 */
    kn_format format;
    kn_model *model;
    kn_materials *materials;
    kn_topology topology; /* once normals have had to follow the positions */
} scene_subject;

/* ---- Buffers and images, by name ------------------------------------------------------------ */

typedef enum slot_role {
    ROLE_POSITION = 0,
    ROLE_NORMAL,
    ROLE_TANGENT,
    ROLE_COLOR,
    ROLE_UV,
    ROLE_INDEX,
    ROLE_IMAGE,
    ROLE_STATE
} slot_role;

typedef enum slot_form {
    FORM_NOW = 0,
    FORM_REST,
    FORM_LAST_PASS,
    FORM_LAST_REPEAT,
    FORM_SHOWN, /* the texture behind an `image` that is a pointer */
    FORM_COUNT
} slot_form;

typedef struct scene_store {
    bool used;
    bool fresh; /* it still needs its first contents */
    kn_buffer buffer;
    kn_image image;
} scene_store;

typedef struct scene_slot {
    char name[NAME_SIZE];
    slot_role role;
    bool is_image;
    char type[NAME_SIZE]; /* as first declared, or "" if no kernel takes it */
    kn_scalar scalar;
    uint32_t lanes;
    size_t stride, elements;
    bool has_size;
    bool written_once, written_each_frame;
    kn_place place; /* of that declaration; valid only while planning */
    scene_store forms[FORM_COUNT];
} scene_slot;

/* ---- Kernels and their arguments ------------------------------------------------------------ */

typedef enum scene_value {
    VALUE_TIME = 0,
    VALUE_DT,
    VALUE_FRAME,
    VALUE_ELEMENTS,
    VALUE_RESOLUTION,
    VALUE_BOUNDS_MIN,
    VALUE_BOUNDS_MAX,
    VALUE_RAY_ORIGIN,
    VALUE_RAY_DIRECTION,
    VALUE_MOUSE,
    VALUE_COUNT
} scene_value;

typedef enum wire_kind { WIRE_PARAM = 0, WIRE_TEXT, WIRE_VALUE, WIRE_LOCAL, WIRE_SLOT } wire_kind;

typedef struct scene_wire {
    char arg[NAME_SIZE];
    wire_kind kind;
    char text[VALUE_SIZE]; /* WIRE_TEXT */
    scene_value value;     /* WIRE_VALUE, as are the next two */
    kn_scalar scalar;
    uint32_t lanes;
    scene_slot *slot; /* WIRE_SLOT, as is the next */
    slot_form form;
} scene_wire;

typedef struct scene_stage {
    char name[NAME_SIZE];
    kn_kernel kernel;
    bool once;
    uint32_t repeats;
    kn_launch launch;
    scene_wire *wires; /* one an argument */
    size_t wire_count;
} scene_stage;

typedef struct scene_version {
    scene_subject subject;
    uint32_t substeps;
    scene_draw draw;
    bool reads_mouse;
    scene_stage *stages;
    size_t stage_count;
    scene_slot *slots; /* first one a role, whether used or not, then the state */
    size_t slot_count;
} scene_version;

struct kn_scene {
    kn_engine *engine;
    kn_context *kn;
    kn_scene_desc desc; /* its strings are the scene's own; `source` is not kept */
    kn_program program;
    scene_version version; /* zeros until the file first works */
    kn_kernel seed_points, show_pixels;
    bool starting;
    uint64_t frame;
    kn_error error;
    kn_geometry geometry;
    kn_scene_info info;
};

/* ---- Planning a version --------------------------------------------------------------------- */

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
    bool restarts; /* the running version's state cannot be kept */
    bool evicted;  /* some of the running version's stores were destroyed to make room */

    kn_note *notes;
    size_t note_count;
    scene_assignment *assignments; /* a later one outranks an earlier */
    size_t assignment_count;
    kn_place subject_place;

    char problem[512];
    char problem_file[PATH_SIZE]; /* "" if no edit to the file would help */
    uint32_t problem_line, problem_column;
} scene_planner;

#define NOWHERE ((kn_place){0})

/* names.c */
bool kn_plan_fail(scene_planner *planner, kn_place place, const char *format, ...) KN_PRINTF(3, 4);
bool kn_plan_failed_call(scene_planner *planner, kn_place place);
void kn_plan_warn(scene_planner *planner, kn_place place, const char *format, ...) KN_PRINTF(3, 4);
bool kn_plan_copy_name(scene_planner *planner, kn_place place, char *to, const char *name);
extern const char *const kn_scene_role_names[];  /* by slot_role; ends with NULL */
extern const char *const kn_scene_value_names[]; /* by scene_value; ends with NULL */
size_t kn_scene_find_name(const char *const *names, const char *name); /* the NULL's if absent */
const char *kn_scene_near_miss(const char *const *names, const char *name);
const char *kn_scene_split_form(const char *name, slot_form *form);
void kn_plan_check_state_name(scene_planner *planner, const scene_slot *slot);

/* notes.c */
bool kn_plan_read_notes(scene_planner *planner);
bool kn_plan_read_stage_notes(scene_planner *planner, scene_stage *stage, kn_place *two_d);
const scene_assignment *kn_plan_assignment(scene_planner *planner, bool is_bind, const char *arg);

/* subject.c */
bool kn_plan_subject(scene_planner *planner);
bool kn_scene_same_subject(const scene_subject *a, const scene_subject *b);
bool kn_scene_normals_follow(const scene_version *version);
bool kn_plan_topology(scene_planner *planner);

/* wiring.c */
bool kn_plan_stages(scene_planner *planner);
bool kn_plan_wires(scene_planner *planner);
scene_slot *kn_scene_find_slot(const scene_version *version, const char *name);

/* limits.c: sizes are bytes, in doubles so that no product wraps */
bool kn_plan_check_commands(scene_planner *planner);
bool kn_plan_check_memory(scene_planner *planner, double *spare);
double kn_scene_store_size(const scene_version *version, const scene_slot *slot, slot_form form);
kn_place kn_plan_size_place(const scene_planner *planner, const scene_slot *slot);

/* storage.c */
bool kn_plan_storage(scene_planner *planner);
void kn_scene_fill_store(kn_scene *scene, const scene_slot *slot, const scene_store *store);
void kn_scene_release(kn_scene *scene, scene_version *version, const scene_version *kept);

#endif
