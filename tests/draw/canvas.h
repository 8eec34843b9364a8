/* A game's framebuffer of floats, and a camera at z = 4 that looks along -Z. In the plane z = 0 a
 * unit is 16 pixels, and the origin is the canvas's middle. */
#ifndef KNEAD_TEST_CANVAS_H
#define KNEAD_TEST_CANVAS_H

#include <knead/draw.h>

#include <particles/effect.h>

enum { SIDE = 64, UNIT = 16 };

extern const float camera_view[16], flat_lens[16], deep_lens[16];
extern GLuint canvas_depth;

typedef struct picture {
    float pixels[SIDE][SIDE][4]; /* the bottom row first */
    float depths[SIDE][SIDE];
} picture;

extern picture drawn;

/* Binds the canvas, with no colour and that depth. */
void clear_canvas(double depth);
void read_canvas(void);

/* Replaces the pool with one that plays these emitters, as effect_of takes them. It has had one
 * short update. */
kn_playing start(const char *emitters);

/* A sorted update. */
void step(double dt);

/* Clears, draws linear light and reads it into `drawn`. By default the lens is the flat one. */
void draw(kn_draw_desc desc);

/* The same, with no clearing and no default for `linear`. */
void draw_over(kn_draw_desc desc);

/* Supplies white.png, and quarters.png, whose quarters are red, green, blue and white as text
 * runs. */
void supply_textures(void);

/* The pixel that holds a point of the plane z = 0. */
const float *pixel_at(double x, double y);
size_t count_drawn(void);

void check_color(const float *pixel, const double expected[4], const char *file, int line);
#define assert_color(x, y, ...)                                                                    \
    check_color(pixel_at(x, y), (const double[4]){__VA_ARGS__}, __FILE__, __LINE__)

/* Exactly the pixels of this rectangle have a colour. */
void check_rectangle(double left, double bottom, double right, double top, const char *file,
                     int line);
#define assert_rectangle(...) check_rectangle(__VA_ARGS__, __FILE__, __LINE__)

#endif
