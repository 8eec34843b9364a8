/* The game's own renderer. Knead draws only the effects. */
#ifndef ARENA_RENDER_H
#define ARENA_RENDER_H

#include "game.h"

typedef struct camera {
    mat4s view, projection;
    vec3s eye;
    int width, height;
} camera;

typedef struct renderer {
    GLuint solid_program, shadow_program;
    GLuint shadow_target, shadow_map;
    GLuint scene_target, scene_color, scene_depth;
    int width, height; /* of the scene's target */
    float detail;      /* its share of the window's */
} renderer;

void open_renderer(renderer *self);
void draw_game(renderer *self, const game *shown, const camera *from);
void draw_loading(const camera *from, float share);

/* Of what has just been drawn. */
bool save_picture(const camera *from, const char *path);

#endif
