#include "canvas.h"

/* Both lenses see from 1 to 9 ahead. */
const float camera_view[16] = {[0] = 1, [5] = 1, [10] = 1, [14] = -4, [15] = 1};
const float flat_lens[16] = {[0] = 0.5f, [5] = 0.5f, [10] = -0.25f, [14] = -1.25f, [15] = 1};
const float deep_lens[16] = {[0] = 2, [5] = 2, [10] = -1.25f, [11] = -1, [14] = -2.25f};

GLuint canvas_depth;
picture drawn;

static GLuint attach(GLenum attachment, GLint internal_format, GLenum format)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, internal_format, SIDE, SIDE, 0, format, GL_FLOAT, NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    return texture;
}

void clear_canvas(double depth)
{
    static GLuint framebuffer;
    if (!framebuffer) glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (!canvas_depth) {
        attach(GL_COLOR_ATTACHMENT0, GL_RGBA32F, GL_RGBA);
        canvas_depth = attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT);
    }
    glViewport(0, 0, SIDE, SIDE);
    glClearDepth(depth);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void read_canvas(void)
{
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_FLOAT, drawn.pixels);
    glReadPixels(0, 0, SIDE, SIDE, GL_DEPTH_COMPONENT, GL_FLOAT, drawn.depths);
}

void step(double dt)
{
    assert_ok(kn_begin(kn));
    assert_ok(kn_update_particles(kn, pool, &(kn_particles_update){dt, true, {0, 0, 4}}));
    assert_ok(kn_end(kn));
}

kn_playing start(const char *emitters)
{
    open_pool((kn_particles_desc){.capacity = 64});
    const kn_playing playing = play(effect_of(emitters), (kn_play_desc){0});
    step(1e-5);
    return playing;
}

void draw_over(kn_draw_desc desc)
{
    desc.view = camera_view;
    if (!desc.projection) desc.projection = flat_lens;
    assert_ok(kn_draw_effects(kn, pool, &desc));
    read_canvas();
}

void draw(kn_draw_desc desc)
{
    desc.linear = true;
    clear_canvas(1);
    draw_over(desc);
}

void supply_textures(void)
{
    static const uint8_t colors[4][4] = {
        {255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}};
    uint8_t quarters[16][16][4];
    for (size_t y = 0; y < 16; y++)
        for (size_t x = 0; x < 16; x++) memcpy(quarters[y][x], colors[y / 8 * 2 + x / 8], 4);
    assert_ok(kn_supply_texture(kn, "quarters.png", 16, 16, quarters[0][0]));
    assert_ok(kn_supply_texture(kn, "white.png", 1, 1, colors[3]));
}

const float *pixel_at(double x, double y)
{
    return drawn.pixels[(int)((y + 2) * UNIT)][(int)((x + 2) * UNIT)];
}

static bool has_color(const float *pixel)
{
    return pixel[0] != 0 || pixel[1] != 0 || pixel[2] != 0;
}

size_t count_drawn(void)
{
    size_t count = 0;
    for (size_t y = 0; y < SIDE; y++)
        for (size_t x = 0; x < SIDE; x++) count += has_color(drawn.pixels[y][x]);
    return count;
}

void check_color(const float *pixel, const double expected[4], const char *file, int line)
{
    for (size_t i = 0; i < 4; i++)
        if (!(fabs(pixel[i] - expected[i]) < 0.012))
            fail_msg("%s:%d: channel %zu is %g, not %g", file, line, i, pixel[i], expected[i]);
}

void check_rectangle(double left, double bottom, double right, double top, const char *file,
                     int line)
{
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            const double x = (column + 0.5) / UNIT - 2, y = (row + 0.5) / UNIT - 2;
            const bool inside = x > left && x < right && y > bottom && y < top;
            if (has_color(drawn.pixels[row][column]) != inside)
                fail_msg("%s:%d: (%g, %g) is %s", file, line, x, y, inside ? "empty" : "drawn");
        }
}
