#include "by_hand.h"

#include <math.h>

/* Memory on both sides that has been touched, so that page faults are not timed. */
typedef struct output {
    xyz *host;
    size_t size;
    GLuint buffer;
    double start;
} output;

static output start_output(xyz *host, size_t count)
{
    output made = {host, .size = count * sizeof(xyz)};
    memset(made.host, 1, made.size);
    made.buffer = plain_gl_buffer(made.size, made.host);
    glFinish();
    made.start = now_ms();
    return made;
}

static double upload(output out)
{
    glNamedBufferSubData(out.buffer, 0, (GLsizeiptr)out.size, out.host);
    glFinish();
    const double ms = now_ms() - out.start;
    glDeleteBuffers(1, &out.buffer);
    return ms;
}

static void make_unit(xyz v)
{
    const float scale = 1 / sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + 1e-30f);
    for (size_t x = 0; x < 3; x++) v[x] *= scale;
}

/* By the cofactors, as Knead does, so that a normal stays square to a sheared surface. */
static void move_normal(const float m[16], const xyz normal, xyz moved)
{
    for (size_t x = 0; x < 3; x++) {
        const size_t y = (x + 1) % 3, z = (x + 2) % 3;
        moved[x] = (m[4 + y] * m[8 + z] - m[4 + z] * m[8 + y]) * normal[0] +
                   (m[8 + y] * m[z] - m[8 + z] * m[y]) * normal[1] +
                   (m[y] * m[4 + z] - m[z] * m[4 + y]) * normal[2];
    }
    make_unit(moved);
}

double skin_by_hand(const kn_model *model, const float *matrices, size_t instances, xyz *result)
{
    const size_t count = model->vertex_count * instances;
    const output out = start_output(result, 2 * count);
    xyz *to = out.host;
    for (size_t instance = 0; instance < instances; instance++, matrices += 16 * model->joint_count)
        for (size_t i = 0; i < model->vertex_count; i++, to++) {
            const float *p = model->positions + 3 * i;
            float m[16] = {0};
            for (size_t k = 4 * i; k < 4 * i + 4; k++)
                for (size_t x = 0; x < 16; x++)
                    m[x] += model->joint_weights[k] * matrices[16 * (size_t)model->joints[k] + x];
            for (size_t x = 0; x < 3; x++)
                to[0][x] = m[x] * p[0] + m[4 + x] * p[1] + m[8 + x] * p[2] + m[12 + x];
            move_normal(m, model->normals + 3 * i, to[count]);
        }
    return upload(out);
}

double normals_by_hand(const kn_model *model, xyz *result)
{
    const output out = start_output(result, model->vertex_count);
    const xyz *p = (const xyz *)model->positions;
    memset(out.host, 0, out.size);
    for (const uint32_t *at = model->indices; at < model->indices + model->index_count; at += 3)
        for (size_t x = 0; x < 3; x++) {
            const size_t y = (x + 1) % 3, z = (x + 2) % 3;
            const float *a = p[at[0]], *b = p[at[1]], *c = p[at[2]];
            const float face = (b[y] - a[y]) * (c[z] - a[z]) - (b[z] - a[z]) * (c[y] - a[y]);
            for (size_t corner = 0; corner < 3; corner++) out.host[at[corner]][x] += face;
        }
    for (size_t i = 0; i < model->vertex_count; i++) make_unit(out.host[i]);
    return upload(out);
}

static void relax(xyz a, xyz b, float length, float share)
{
    const xyz way = {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
    const float error =
        share * (1 - length / sqrtf(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]));
    for (size_t x = 0; x < 3; x++) {
        a[x] += way[x] * error;
        b[x] -= way[x] * error;
    }
}

/* Each link is solved once a substep: three along a particle's edges, and three across them. */
double cloth_by_hand(const kn_model *grid, uint32_t substeps, xyz *result)
{
    static const int links[6][2] = {{1, 0}, {0, 1}, {1, 1}, {-1, 1}, {2, 1}, {1, 2}};
    const int side = (int)grid->grid;
    const float h = 1.0f / 60 / (float)substeps;
    float lengths[6];
    for (size_t k = 0; k < 6; k++)
        lengths[k] = hypotf((float)links[k][0], (float)links[k][1]) * 2 / (float)(side - 1);
    xyz *before = zeroed(grid->vertex_count, sizeof *before);
    const output out = start_output(result, grid->vertex_count);
    xyz *now = memcpy(out.host, memcpy(before, grid->positions, out.size), out.size);
    for (uint32_t substep = 0; substep < substeps; substep++) {
        for (size_t i = 3 * (size_t)side; i < 3 * grid->vertex_count; i++) {
            const float moved = now[i / 3][i % 3] - before[i / 3][i % 3];
            before[i / 3][i % 3] = now[i / 3][i % 3];
            now[i / 3][i % 3] += moved - (i % 3 == 1 ? 9.8f * h * h : 0);
        }
        for (size_t k = 0; k < 6; k++)
            for (int row = 0; row + links[k][1] < side; row++)
                for (int column = links[k][0] < 0; column < side && column + links[k][0] < side;
                     column++)
                    relax(now[row * side + column],
                          now[(row + links[k][1]) * side + column + links[k][0]], lengths[k],
                          k < 3 ? 0.5f : 0.06f);
        memcpy(now, grid->positions, (size_t)side * sizeof *now);
    }
    free(before);
    return upload(out);
}
