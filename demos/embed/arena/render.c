#include "render.h"

#include <knead/draw.h>

#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>

extern const char *const arena_shaders[]; /* solid.vert's name and text, then solid.frag's */

enum { SHADOW_SIDE = 1024 };

static GLuint make_program(const char *fragment)
{
    const GLuint program = glCreateProgram();
    const char *const sources[] = {arena_shaders[1], fragment};
    for (size_t i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    return program;
}

/* To the bound framebuffer. It leaves the texture bound. */
static void attach(GLuint texture, GLenum attachment, int width, int height)
{
    const bool is_depth = attachment == GL_DEPTH_ATTACHMENT;
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, is_depth ? GL_DEPTH_COMPONENT32F : GL_RGBA8, width, height, 0,
                 is_depth ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
}

void open_renderer(renderer *self)
{
    *self = (renderer){make_program(arena_shaders[3]),
                       .shadow_program = make_program("#version 330 core\nvoid main() {}"),
                       .detail = 1};
    glGenFramebuffers(1, &self->scene_target);
    glGenFramebuffers(1, &self->shadow_target);
    glGenTextures(1, &self->scene_color);
    glGenTextures(1, &self->scene_depth);
    glGenTextures(1, &self->shadow_map);
    glBindFramebuffer(GL_FRAMEBUFFER, self->shadow_target);
    attach(self->shadow_map, GL_DEPTH_ATTACHMENT, SHADOW_SIDE, SHADOW_SIDE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void set_matrix(GLuint program, const char *name, mat4s value)
{
    glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_FALSE, *value.raw);
}

static void set_vector(GLuint program, const char *name, vec3s value)
{
    glUniform3fv(glGetUniformLocation(program, name), 1, value.raw);
}

static void draw_mesh(GLuint program, const mesh *which, size_t copy, mat4s transform, vec3s color)
{
    set_matrix(program, "model", transform);
    set_vector(program, "color", color);
    glBindVertexArray(which->vertex_array);
    glDrawElementsBaseVertex(GL_TRIANGLES, (GLsizei)which->index_count, GL_UNSIGNED_INT, NULL,
                             (GLint)(copy * which->vertex_count));
}

static void draw_pieces(GLuint program, const level *in, const piece *pieces, size_t count)
{
    for (const piece *it = pieces; it < pieces + count; it++)
        draw_mesh(program, &in->shapes[it->shape], 0, it->transform, it->color);
}

/* Everything but the ground, which casts no shadow. */
static void draw_figures(GLuint program, const game *shown)
{
    glDisable(GL_CULL_FACE);
    set_vector(program, "mark_color", xyz(1, 0.65f, 0.15f));
    for (size_t i = 0; i < shown->fighter_count; i++)
        draw_mesh(program, &shown->capes.mesh, i, glms_mat4_identity(),
                  i ? glms_vec3_scale(team_color(shown->fighters[i].team), 0.8f)
                    : xyz(1.2f, 1.2f, 1.2f));
    glEnable(GL_CULL_FACE);
    set_vector(program, "mark_color", xyz(0.045f, 0.035f, 0.03f));
    for (size_t i = 0; i < shown->fighter_count; i++) {
        piece pieces[FIGHTER_PIECES];
        pose_fighter(&shown->fighters[i], pieces);
        draw_pieces(program, &shown->level, pieces, FIGHTER_PIECES);
    }
    draw_pieces(program, &shown->level, shown->level.stones, shown->level.stone_count);
}

static void start_pass(GLuint target, int width, int height, GLuint program, mat4s lens)
{
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glViewport(0, 0, width, height);
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.11f, 0.12f, 0.2f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUseProgram(program);
    set_matrix(program, "camera", lens);
}

static void set_fires(GLuint program, const game *shown)
{
    vec4s fires[BRAZIERS + BLAST_LIGHTS];
    for (size_t i = 0; i < BRAZIERS; i++)
        fires[i] = glms_vec4(glms_vec3_add(shown->level.braziers[i], xyz(0, 0.6f, 0)),
                             2.6f + 0.4f * (float)sin(13 * shown->time + 2.0 * (double)i));
    for (size_t i = 0; i < BLAST_LIGHTS; i++) {
        fires[BRAZIERS + i] = shown->blasts[i];
        fires[BRAZIERS + i].w *= 22;
    }
    glUniform4fv(glGetUniformLocation(program, "fires"), BRAZIERS + BLAST_LIGHTS, fires->raw);
}

/* The sides are shares of the window's, from its bottom left. */
static void draw_bar(const camera *from, float left, float right, float middle, vec3s color)
{
    const float width = (float)from->width, height = (float)from->height;
    glEnable(GL_SCISSOR_TEST);
    glScissor((GLint)(left * width), (GLint)((middle - 0.007f) * height),
              (GLsizei)((right - left) * width + 1), (GLsizei)(0.014f * height + 1));
    glClearColor(sqrtf(color.x), sqrtf(color.y), sqrtf(color.z), 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

static void draw_scores(const game *shown, const camera *from)
{
    const float lead =
        (float)(shown->scores[0] + 1) / (float)(shown->scores[0] + shown->scores[1] + 2);
    const float health = (float)shown->fighters->health / FULL_HEALTH;
    draw_bar(from, 0.3f, 0.7f, 0.96f, team_color(1));
    draw_bar(from, 0.3f, 0.3f + 0.4f * lead, 0.96f, team_color(0));
    draw_bar(from, 0.03f, 0.18f, 0.05f, xyz(0.02f, 0.02f, 0.02f));
    draw_bar(from, 0.03f, 0.03f + 0.15f * health, 0.05f, xyz(0.8f, 0.8f, 0.8f));
}

static void fit_target(renderer *self, const camera *from)
{
    const int width = (int)ceilf((float)from->width * self->detail);
    const int height = (int)ceilf((float)from->height * self->detail);
    if (self->width == width && self->height == height) return;
    glBindFramebuffer(GL_FRAMEBUFFER, self->scene_target);
    attach(self->scene_color, GL_COLOR_ATTACHMENT0, width, height);
    attach(self->scene_depth, GL_DEPTH_ATTACHMENT, width, height);
    self->width = width;
    self->height = height;
}

void draw_game(renderer *self, const game *shown, const camera *from)
{
    const vec3s to_sun = glms_vec3_normalize(xyz(-0.7f, 0.62f, 0.4f));
    const mat4s sun = glms_mat4_mul(glms_ortho(-16, 16, -12, 13, -20, 20),
                                    glms_lookat(to_sun, xyz(0, 0, 0), xyz(0, 1, 0)));
    start_pass(self->shadow_target, SHADOW_SIDE, SHADOW_SIDE, self->shadow_program, sun);
    draw_figures(self->shadow_program, shown);

    fit_target(self, from);
    const GLuint program = self->solid_program;
    start_pass(self->scene_target, self->width, self->height, program,
               glms_mat4_mul(from->projection, from->view));
    set_matrix(program, "sun_camera", sun);
    set_vector(program, "to_sun", to_sun);
    set_vector(program, "eye", from->eye);
    set_fires(program, shown);
    glBindTexture(GL_TEXTURE_2D, self->shadow_map);
    draw_figures(program, shown);
    draw_mesh(program, &shown->level.ground, 0, glms_mat4_identity(), xyz(0.3f, 0.23f, 0.15f));

    kn_draw_effects(shown->kn, shown->pool,
                    &(kn_draw_desc){*from->view.raw, *from->projection.raw, self->scene_depth,
                                    .to_light = {to_sun.x, to_sun.y, to_sun.z}});
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, self->width, self->height, 0, 0, from->width, from->height,
                      GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    draw_scores(shown, from);
}

void draw_loading(const camera *from, float share)
{
    glClearColor(0.11f, 0.12f, 0.2f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    draw_bar(from, 0.3f, 0.7f, 0.5f, xyz(0.003f, 0.003f, 0.01f));
    draw_bar(from, 0.3f, 0.3f + 0.4f * share, 0.5f, xyz(1, 0.65f, 0.15f));
}

bool save_picture(const camera *from, const char *path)
{
    uint8_t *pixels = calloc((size_t)from->width * (size_t)from->height, 3);
    if (!pixels) return false;
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, from->width, from->height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    stbi_flip_vertically_on_write(1);
    const bool saved = stbi_write_png(path, from->width, from->height, 3, pixels, 0);
    if (!saved) perror(path);
    free(pixels);
    return saved;
}
