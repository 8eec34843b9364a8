/* The built-in demos: each demos/NAME.c and kernels/scenes/NAME.cl that the build found. */
#ifndef PLAYER_GALLERY_H
#define PLAYER_GALLERY_H

#include "demo.h"

/* It opens when no scene is named, and takes any model. */
#define FIRST_DEMO "ripple"

enum { GALLERY_CAPACITY = 64 };

typedef struct gallery_entry {
    char name[64], summary[128];
    const demo_type *type;
} gallery_entry;

typedef struct gallery {
    gallery_entry entries[GALLERY_CAPACITY]; /* by name */
    size_t count;
} gallery;

const gallery *get_gallery(void);

/* What runs a demo's name, a scene's file or an effect's. If it is none, returns NULL and says so.
 */
const demo_type *find_demo_type(const char *name, kn_error *error);

/* The built-in scene's file; its `data` is NULL if there is none of that name. */
demo_file find_built_in_scene(const char *name);

extern const demo_type scene_demo, effect_demo;

/* Each built-in file's name, then its contents; ends with NULL. */
extern const char *const player_files[];

/* The checkout, if this is the player in its build tree; else NULL. */
const char *source_folder(void);

#endif
