#include "geometry.h"

#include <GL/glcorearb.h>
#include <math.h>
#include <stdlib.h>

typedef struct gl_calls {
    PFNGLGENBUFFERSPROC GenBuffers;
    PFNGLBINDBUFFERPROC BindBuffer;
    PFNGLBUFFERDATAPROC BufferData;
    PFNGLGETBUFFERSUBDATAPROC GetBufferSubData;
    PFNGLGENTEXTURESPROC GenTextures;
    PFNGLBINDTEXTUREPROC BindTexture;
    PFNGLTEXIMAGE2DPROC TexImage2D;
    PFNGLGETTEXLEVELPARAMETERIVPROC GetTexLevelParameteriv;
} gl_calls;

static gl_calls load_gl(const kn_engine *engine)
{
    const kn_gl_loader load = kn_engine_loader(engine);
    return (gl_calls){(PFNGLGENBUFFERSPROC)load("glGenBuffers"),
                      (PFNGLBINDBUFFERPROC)load("glBindBuffer"),
                      (PFNGLBUFFERDATAPROC)load("glBufferData"),
                      (PFNGLGETBUFFERSUBDATAPROC)load("glGetBufferSubData"),
                      (PFNGLGENTEXTURESPROC)load("glGenTextures"),
                      (PFNGLBINDTEXTUREPROC)load("glBindTexture"),
                      (PFNGLTEXIMAGE2DPROC)load("glTexImage2D"),
                      (PFNGLGETTEXLEVELPARAMETERIVPROC)load("glGetTexLevelParameteriv")};
}

typedef struct positions {
    float *floats; /* to be freed */
    size_t count, step;
} positions;

static positions read_positions(kn_engine *engine, const kn_geometry *geometry)
{
    const kn_attribute *from = &geometry->position;
    const size_t copies = geometry->index_count && geometry->instances ? geometry->instances : 1;
    positions read = {.count = from->lanes < 3 ? 0 : geometry->vertex_count * copies,
                      .step = from->stride ? from->stride / sizeof(float) : from->lanes};
    const size_t size = ((read.count - 1) * read.step + 3) * sizeof(float);
    if (!read.count || !(read.floats = calloc(size, 1))) return (positions){0};
    const gl_calls gl = load_gl(engine);
    gl.BindBuffer(GL_COPY_READ_BUFFER, from->gl_buffer);
    gl.GetBufferSubData(GL_COPY_READ_BUFFER, (GLintptr)from->offset, (GLsizeiptr)size, read.floats);
    gl.BindBuffer(GL_COPY_READ_BUFFER, 0);
    return read;
}

bool panel_find_bounds(kn_engine *engine, const kn_geometry *const *geometries, float min[3],
                       float max[3])
{
    bool has_any = false;
    for (; *geometries; geometries++) {
        const positions all = read_positions(engine, *geometries);
        for (size_t i = 0; i < all.count; i++) {
            const float *p = all.floats + i * all.step;
            if (!isfinite(p[0] + p[1] + p[2])) continue;
            for (size_t axis = 0; axis < 3; axis++) {
                min[axis] = has_any ? fminf(min[axis], p[axis]) : p[axis];
                max[axis] = has_any ? fmaxf(max[axis], p[axis]) : p[axis];
            }
            has_any = true;
        }
        free(all.floats);
    }
    return has_any;
}

bool panel_find_vertex(kn_engine *engine, const kn_geometry *geometry, const kn_camera *view,
                       const kn_input *input, size_t *vertex)
{
    /* As angles from the mouse's ray. */
    const double close = 0.012 * view->fov, farthest = 0.1 * view->fov;
    float origin[3], way[3];
    kn_mouse_ray(view, input, origin, way);
    const positions all = read_positions(engine, geometry);
    double best_angle = farthest, best_depth = INFINITY;
    for (size_t i = 0; i < all.count; i++) {
        double depth = 0, square = 0;
        for (size_t axis = 0; axis < 3; axis++) {
            const double offset = (double)all.floats[i * all.step + axis] - origin[axis];
            depth += offset * way[axis];
            square += offset * offset;
        }
        const double angle = fmax(sqrt(fmax(square - depth * depth, 0)) / depth, close);
        if (!(depth > 0) || angle > best_angle || (angle == best_angle && depth >= best_depth))
            continue;
        best_angle = angle;
        best_depth = depth;
        *vertex = i;
    }
    free(all.floats);
    return isfinite(best_depth);
}

static void measure_texture(kn_engine *engine, uint32_t gl_texture, GLint sides[2])
{
    const gl_calls gl = load_gl(engine);
    gl.BindTexture(GL_TEXTURE_2D, gl_texture);
    for (GLenum i = 0; i < 2; i++)
        gl.GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH + i, &sides[i]);
    gl.BindTexture(GL_TEXTURE_2D, 0);
}

size_t panel_count_pixels(kn_engine *engine, uint32_t gl_texture)
{
    GLint sides[2] = {0};
    if (gl_texture) measure_texture(engine, gl_texture, sides);
    return (size_t)sides[0] * (size_t)sides[1];
}

bool panel_find_pixel(kn_engine *engine, uint32_t gl_texture, const kn_input *input, size_t *pixel)
{
    GLint sides[2] = {0};
    measure_texture(engine, gl_texture, sides);
    const double zoom = fmin((double)input->width / sides[0], (double)input->height / sides[1]);
    const double x = (input->mouse[0] - 0.5) * input->width / zoom + sides[0] / 2.0;
    const double y = (input->mouse[1] - 0.5) * input->height / zoom + sides[1] / 2.0;
    if (!(x >= 0 && x < sides[0] && y >= 0 && y < sides[1])) return false;
    *pixel = (size_t)y * (size_t)sides[0] + (size_t)x;
    return true;
}

static void paint_texture(kn_engine *engine, panel_paint *paint, uint32_t gl_texture,
                          const float *colors)
{
    GLint sides[2] = {0};
    measure_texture(engine, gl_texture, sides);
    const gl_calls gl = load_gl(engine);
    if (!paint->texture) gl.GenTextures(1, &paint->texture);
    gl.BindTexture(GL_TEXTURE_2D, paint->texture);
    gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, sides[0], sides[1], 0, GL_RGB, GL_FLOAT, colors);
    gl.BindTexture(GL_TEXTURE_2D, 0);
    kn_draw_fitted_image(engine, paint->texture, true);
}

void panel_draw_painted(kn_engine *engine, panel_paint *paint, const kn_geometry *geometry,
                        uint32_t gl_texture, const float *colors)
{
    if (!geometry) {
        paint_texture(engine, paint, gl_texture, colors);
        return;
    }
    const gl_calls gl = load_gl(engine);
    if (!paint->buffer) gl.GenBuffers(1, &paint->buffer);
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, paint->buffer);
    gl.BufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)(geometry->vertex_count * sizeof(float[3])),
                  colors, GL_STREAM_DRAW);
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, 0);
    kn_geometry painted = *geometry;
    painted.color = (kn_attribute){paint->buffer, .lanes = 3};
    painted.materials = NULL;
    painted.gloss = 0;
    kn_draw(engine, &painted);
}
