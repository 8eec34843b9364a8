/* The cube, the sphere and the grid. Each is made of sheets of quads, fine enough to deform. */
#include "model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Gives a vertex of a sheet its position and normal, from u and v between 0 and 1. */
typedef void (*surface)(size_t sheet, double u, double v, float position[3], float normal[3]);

static void on_grid(size_t sheet, double u, double v, float position[3], float normal[3])
{
    (void)sheet;
    position[0] = (float)(2 * u - 1);
    position[2] = (float)(2 * v - 1);
    normal[1] = 1;
}

static void on_cube(size_t sheet, double u, double v, float position[3], float normal[3])
{
    const size_t axis = sheet / 2;
    const float side = sheet % 2 ? -1 : 1;
    position[axis] = normal[axis] = side;
    position[(axis + 2) % 3] = (float)(2 * u - 1) * side;
    position[(axis + 1) % 3] = (float)(2 * v - 1);
}

static void on_sphere(size_t sheet, double u, double v, float position[3], float normal[3])
{
    (void)sheet;
    /* The two sides of the seam, and the vertices of a pole, are at exactly one place. */
    const double pi = acos(-1), around = u < 1 ? 2 * pi * u : 0;
    const double ring = v < 1 ? sin(pi * v) : 0;
    normal[0] = position[0] = (float)(ring * sin(around));
    normal[1] = position[1] = (float)-cos(pi * v);
    normal[2] = position[2] = (float)(ring * -cos(around));
}

/* Leaves out the triangles that a pole squeezes to a line. */
static void add_triangle(kn_model *model, size_t a, size_t b, size_t c, bool squeezed)
{
    if (squeezed) return;
    uint32_t *corner = model->indices + model->index_count;
    corner[0] = (uint32_t)a;
    corner[1] = (uint32_t)b;
    corner[2] = (uint32_t)c;
    model->index_count += 3;
}

typedef struct builtin {
    const char *name;
    surface shape;
    size_t sheets;
    size_t fewest_rows, usual_rows, most_rows; /* a grid has no usual size */
} builtin;

static bool make_sheets(kn_model_data *data, const builtin *kind, size_t rows)
{
    const bool poles = kind->shape == on_sphere;
    const size_t columns = poles ? 2 * rows - 1 : rows; /* twice as far round as pole to pole */
    kn_model *model = &data->model;
    model->vertex_count = kind->sheets * columns * rows;
    model->index_count = 6 * kind->sheets * (columns - 1) * (rows - 1);
    data->parts = calloc(1, sizeof *data->parts);
    if (!data->parts || !kn_allocate_model(model, true, false)) return false;

    model->index_count = 0;
    for (size_t i = 0; i < model->vertex_count; i++) {
        const size_t column = i % columns, row = i / columns % rows;
        const double u = (double)column / (double)(columns - 1);
        const double v = (double)row / (double)(rows - 1);
        kind->shape(i / (columns * rows), u, v, &model->positions[3 * i], &model->normals[3 * i]);
        model->uvs[2 * i] = (float)u;
        model->uvs[2 * i + 1] = (float)v;
        if (column == columns - 1 || row == rows - 1) continue;
        add_triangle(model, i, i + columns, i + 1, poles && row == 0);
        add_triangle(model, i + 1, i + columns, i + columns + 1, poles && row == rows - 2);
    }
    data->parts[0].part.index_count = model->index_count;
    model->part_count = 1;
    return true;
}

static const builtin *find_builtin(const char *name)
{
    static const builtin all[] = {{"cube", on_cube, 6, 2, 33, 2048},
                                  {"sphere", on_sphere, 1, 3, 97, 4096},
                                  {"grid", on_grid, 1, 2, 0, 8192}};
    const size_t length = strcspn(name, ":");
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (strlen(all[i].name) == length && !strncmp(name, all[i].name, length)) return &all[i];
    return NULL;
}

bool kn_is_builtin_model(const char *name)
{
    return find_builtin(name) != NULL;
}

bool kn_make_builtin_model(kn_model_data *data, const char *name, kn_error *error)
{
    const builtin *kind = find_builtin(name);
    const char *colon = strchr(name, ':'), *digits = colon ? colon + 1 : "";
    const size_t rows = colon ? strtoul(digits, NULL, 10) : kind->usual_rows;
    if (digits[strspn(digits, "0123456789")] || rows < kind->fewest_rows || rows > kind->most_rows)
        return kn_set_error(error, "%s: a %s has %zu to %zu rows of vertices, as in %s:64", name,
                            kind->name, kind->fewest_rows, kind->most_rows, kind->name);
    if (kind->shape == on_grid) data->model.grid = (uint32_t)rows;
    return make_sheets(data, kind, rows) || kn_set_error(error, "%s: out of memory", name);
}
