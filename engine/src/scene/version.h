/* One build of a scene file, wired to its buffers. A reload makes a whole new version beside the
 * running one, borrowing what can be kept, so a refused edit has changed nothing. Only if the two
 * do not fit in the device together does the running one give up its stores first. */
#ifndef KNEAD_SCENE_VERSION_H
#define KNEAD_SCENE_VERSION_H

#include "picture.h"
#include "render/drawable.h"

#include <knead/algorithms.h>
#include <knead/deform.h>
#include <knead/scene.h>

enum { NAME_SIZE = 128, PATH_SIZE = 1024, VALUE_SIZE = 512, MOST_ALGORITHMS = 8 };

typedef struct scene_slot scene_slot;

/* ---- Pictures from files -------------------------------------------------------------------- */

/* Versions share it until its file changes. */
typedef struct scene_picture {
    size_t users;
    char path[PATH_SIZE];
    kn_file_facts stamp;
    bool to_linear;
    kn_picture contents;
    uint32_t gl_texture; /* once a mesh wears it */
} scene_picture;

typedef struct scene_input {
    char name[NAME_SIZE]; /* "" for a file that @texture names */
    scene_picture *picture;
} scene_input;

/* ---- What the kernels work on --------------------------------------------------------------- */

typedef enum object_kind {
    OBJECT_OPEN = 0, /* the file does not say */
    OBJECT_MESH,
    OBJECT_POINTS,
    OBJECT_IMAGE,
    OBJECT_SURFACE,
    OBJECT_STATE
} object_kind;

typedef enum scene_draw {
    DRAW_AS_IT_IS,
    DRAW_POINTS,
    DRAW_SPRITES,
    DRAW_SPLATS,
    DRAW_GLOSSY,
    DRAW_PIXELS,
    DRAW_NOTHING
} scene_draw;

/* An edit that leaves this alone keeps the object's contents. */
typedef struct object_shape {
    object_kind kind;
    char mesh[PATH_SIZE];
    size_t fine_triangles; /* from @subdivide, or 0 */
    size_t count;          /* of vertices, points, pixels or samples */
    uint32_t sides[3];     /* of a grid, an image or a field; 0 beyond its dimensions */
    kn_format format;
} object_shape;

/* Versions share it while its object's shape stays. */
typedef struct scene_mesh {
    size_t users;
    kn_model *loaded;
    const kn_model *model; /* that, or `fine` */
    kn_model fine;
    size_t *part_starts; /* of `fine`: each part's first index and its end */
    kn_materials *materials;
    kn_topology topology; /* these two are made once they are needed */
    kn_buffer neighbours;
} scene_mesh;

typedef struct scene_object {
    char name[NAME_SIZE]; /* "" for the one that @mesh, @points or @image makes */
    kn_place place;       /* valid only while planning */
    object_shape shape;
    scene_mesh *mesh;
    scene_slot *slots; /* one a role, whether used or not */

    scene_draw draw;
    kn_geometry geometry; /* for kn_scene_geometry */
    const struct scene_object
        *texture_image; /* a mesh's texture is this, or the next, or its own */
    scene_picture *texture_picture;
    const struct scene_object *copied_at; /* the points at which a mesh is drawn */
    bool is_part; /* of another's look: a texture, or points that carry a mesh */

    bool plays;
    const char *clip_name; /* "" for the first; valid only while planning */
    kn_place clip_place;
    const kn_clip *clip;
    struct scene_poser *poser;

    bool has_births, has_deaths; /* points with either keep their count on the device */
    float radius;                /* within which points are neighbours; 0 for the default */
    bool wants_topology;

    size_t room;           /* a surface's, in vertices */
    uint32_t measurements; /* times that it has been meshed since a start or an edit */
    kn_surface_counts counts, arriving;
    kn_ticket counts_ticket;

    /* What is made from its buffers, and whether that has followed the latest write to them. */
    kn_tree tree;
    bool tree_is_current, triangles_changed, grid_is_current, surface_is_current;
} scene_object;

/* ---- Buffers and images, by name ------------------------------------------------------------ */

typedef enum slot_role {
    ROLE_POSITION = 0,
    ROLE_NORMAL,
    ROLE_TANGENT,
    ROLE_COLOR,
    ROLE_UV,
    ROLE_INDEX,
    ROLE_IMAGE,
    ROLE_SIZE, /* from here on, they need a prefix */
    ROLE_OPACITY,
    ROLE_ROTATION,
    ROLE_LIFE,
    ROLE_FIELD,
    ROLE_COUNTER, /* from here on, no name reaches them */
    ROLE_GRID,
    ROLE_CELL_ORDER,
    ROLE_CELL_STARTS,
    ROLE_SURVIVORS,
    ROLE_SPARE,
    ROLE_STATE, /* this and the next are no part of an object's `slots` */
    ROLE_INPUT
} slot_role;

/* The buffer of ROLE_COUNTER, for points. A surface has kn_surface_counts there. */
typedef struct point_counts {
    kn_counter living;
    uint32_t earlier; /* `living.count` before the work that changes it */
} point_counts;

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

struct scene_slot {
    char name[NAME_SIZE]; /* "" for a role that its object cannot have */
    slot_role role;
    scene_object *owner; /* or NULL */
    bool is_image;
    uint32_t width, height; /* of an image, as is the next */
    kn_format format;
    const scene_picture *picture; /* an input's */
    char type[NAME_SIZE];         /* as first declared, or "" if no kernel takes it */
    kn_scalar scalar;
    uint32_t lanes;
    size_t stride, elements;
    bool has_size;
    size_t a_vertex; /* elements for each vertex that its surface has room for, or 0 */
    bool written_once, written_each_frame, taken_once;
    kn_place place; /* of that declaration; valid only while planning */
    scene_store forms[FORM_COUNT];
};

/* ---- Kernels and their arguments ------------------------------------------------------------ */

typedef enum scene_value {
    VALUE_TIME = 0,
    VALUE_DT,
    VALUE_FRAME,
    VALUE_RAY_ORIGIN,
    VALUE_RAY_DIRECTION,
    VALUE_MOUSE,
    VALUE_ELEMENTS, /* from here on, they are an object's and known when it is wired */
    VALUE_RESOLUTION,
    VALUE_BOUNDS_MIN,
    VALUE_BOUNDS_MAX,
    VALUE_TRIANGLES, /* it needs a prefix */
    VALUE_COUNT
} scene_value;

typedef enum wire_kind {
    WIRE_PARAM = 0,
    WIRE_TEXT,
    WIRE_VALUE,
    WIRE_LOCAL,
    WIRE_SLOT,
    WIRE_TREE,
    WIRE_TOPOLOGY
} wire_kind;

typedef struct scene_wire {
    char arg[NAME_SIZE];
    wire_kind kind;
    char text[VALUE_SIZE]; /* WIRE_TEXT */
    double slider[16];     /* its value in the frame that was kept */
    scene_value value;     /* WIRE_VALUE, as are the next three */
    double constant[4];
    kn_scalar scalar;
    uint32_t lanes;
    scene_slot *slot; /* WIRE_SLOT, as are the next two */
    slot_form form;
    bool writes;
    scene_object *object; /* WIRE_TREE and WIRE_TOPOLOGY */
} scene_wire;

typedef enum algorithm_kind { ALGORITHM_SORT, ALGORITHM_SCAN, ALGORITHM_REDUCE } algorithm_kind;

typedef struct scene_algorithm {
    algorithm_kind kind;
    kn_reduction reduction;
    scene_slot *input, *output; /* a sort may have no output */
} scene_algorithm;

typedef enum stage_timing { EACH_PASS = 0, AT_START, IN_FIRST_PASS, IN_LAST_PASS } stage_timing;

typedef struct scene_stage {
    char name[NAME_SIZE];
    kn_kernel kernel;
    stage_timing timing;
    uint32_t repeats;
    scene_object *over; /* NULL for a bare size */
    bool over_vertices; /* of a surface */
    kn_launch launch;
    scene_algorithm algorithms[MOST_ALGORITHMS]; /* they run before it */
    size_t algorithm_count;
    scene_wire *wires; /* one an argument */
    size_t wire_count;
} scene_stage;

typedef struct scene_version {
    scene_object *objects;
    scene_input *inputs;
    scene_stage *stages;
    scene_slot *slots; /* first each object's, then state and inputs */
    size_t object_count, input_count, stage_count, slot_count;
    uint32_t substeps;
    bool reads_mouse, on_stage, has_bounds;
    float bounds[2][3];
    float camera[6];     /* as @camera gives them */
    size_t camera_count; /* of those numbers */
} scene_version;

typedef struct watched_file {
    char path[PATH_SIZE];
    kn_file_facts stamp;
} watched_file;

/* The state before a frame, from which a paused scene runs that frame again. */
typedef struct scene_snapshot {
    bool is_kept;
    bool is_start; /* the frame is the first, so there are no copies */
    bool is_stale; /* an edit has come since the frame ran */
    struct kept_store *stores;
    size_t count;
    uint64_t frame;
    double time, dt;
    kn_input input;
    kn_camera camera;
} scene_snapshot;

struct kn_scene {
    kn_engine *engine; /* NULL while a file is only checked */
    kn_context *kn;
    kn_scene_desc desc; /* its strings are the scene's own; `source` is not kept */
    kn_program program;
    scene_version version; /* zeros until the file first works */
    watched_file *watched; /* the pictures that the latest plan named, whether it worked or not */
    size_t watched_count, watched_capacity;
    kn_program deferred; /* a pending edit that waits for a picture */
    bool starting;
    uint64_t frame;
    kn_error error;
    kn_geometry geometry;            /* the info's, which must outlast a version */
    const scene_object *shown_image; /* if the info has a texture */
    scene_snapshot snapshot;
    kn_camera camera;
    kn_scene_info info;
};

/* Points `item` at each of an array's items. The array may be NULL if there are none. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument */
#define EACH(type, item, items, count)                                                             \
    for (type *item = (count) ? (items) : NULL; item;                                              \
         item = item + 1 < (items) + (count) ? item + 1 : NULL)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool is_used(const scene_slot *slot)
{
    return slot->forms[FORM_NOW].used;
}

static inline bool is_written(const scene_slot *slot)
{
    return slot->written_once || slot->written_each_frame;
}

static inline kn_buffer buffer_of(const scene_slot *slot)
{
    return slot->forms[FORM_NOW].buffer;
}

static inline kn_view view_of(const scene_slot *slot)
{
    return is_used(slot) ? (kn_view){buffer_of(slot), 0, slot->stride, slot->elements}
                         : (kn_view){0};
}

static inline bool is_living(const scene_object *object)
{
    return object && (object->has_births || object->has_deaths);
}

static inline bool has_triangles(const scene_object *object)
{
    return object->shape.kind == OBJECT_SURFACE ||
           (object->mesh && object->mesh->model->index_count);
}

static inline bool draws_triangles(const scene_object *object)
{
    return has_triangles(object) && (object->draw == DRAW_AS_IT_IS || object->draw >= DRAW_GLOSSY);
}

/* ---- A running version ---------------------------------------------------------------------- */

/* reload.c */
bool kn_scene_start(kn_scene *scene, bool can_wait);
void kn_scene_connect_slots(kn_context *kn, const scene_stage *stage);

/* storage.c */
bool kn_scene_create_store(kn_context *kn, const scene_slot *slot, slot_form form,
                           scene_store *store);
void kn_scene_copy_store(kn_context *kn, const scene_slot *slot, scene_store to, scene_store from);
void kn_scene_release(kn_scene *scene, scene_version *version, const scene_version *kept);
scene_slot *kn_scene_find_slot(const scene_version *version, const char *name);

/* contents.c */
void kn_scene_fill_store(kn_context *kn, const scene_slot *slot, const scene_store *store);
void kn_scene_first_element(const scene_slot *slot, float lanes[4]); /* of a point yet to be born */

/* derived.c: trees, grids and surfaces follow their sources only when they are read */
void kn_scene_note_write(const scene_slot *slot);
void kn_scene_prepare_slot(kn_scene *scene, const scene_slot *slot);
void kn_scene_prepare_tree(kn_scene *scene, scene_object *object);
kn_grid kn_scene_grid(const scene_version *version, const scene_object *object, float *radius);
kn_address kn_scene_limit(const scene_slot *slot); /* absent unless its count is on the device */

/* snapshot.c: it takes the step that the caller gave, and returns the one to record */
kn_scene_step kn_scene_follow_snapshot(kn_scene *scene, kn_scene_step step);
void kn_scene_drop_snapshot(kn_scene *scene);

/* algorithms.c */
void kn_scene_run_algorithm(kn_scene *scene, const scene_algorithm *it);

/* surface.c */
void kn_scene_mesh_surface(kn_scene *scene, scene_object *object);
void kn_scene_follow_surface(kn_scene *scene, scene_object *object); /* at the start of a frame */

/* living.c */
bool kn_scene_moves_with_point(const scene_slot *slot);
void kn_scene_remove_dead(kn_scene *scene, scene_object *points);
void kn_scene_copy_newborn(kn_scene *scene,
                           const scene_object *points); /* to rest_ and previous_ */

/* clip.c */
void kn_scene_play_clip(kn_context *kn, scene_object *object, double time);
void kn_scene_free_poser(kn_context *kn, struct scene_poser *poser);

/* draw.c */
void kn_scene_describe(kn_scene *scene);
float kn_scene_image_aspect(const kn_scene *scene); /* 0 if none is shown */
kn_image kn_scene_image_of(const scene_object *object);
bool kn_scene_drawable(const kn_scene *scene, const scene_object *object, kn_drawable *drawable);

/* models.c and pictures.c */
bool kn_scene_normals_follow(const scene_object *object);
void kn_scene_drop_mesh(kn_scene *scene, scene_mesh *mesh);
void kn_scene_drop_picture(kn_scene *scene, scene_picture *picture);
bool kn_scene_pictures_changed(const kn_scene *scene);

#endif
