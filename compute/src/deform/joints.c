/* Matrices in the forms that kernels/knead/deform/poses.cl takes. */
#include "stack.h"

#include <math.h>
#include <string.h>

void kn_pack_affine(const float *matrix, float *rows)
{
    const float *m = matrix;
    const float turned[KN_AFFINE_FLOATS] = {m[0], m[4],  m[8], m[12], m[1],  m[5],
                                            m[9], m[13], m[2], m[6],  m[10], m[14]};
    memcpy(rows, turned, sizeof turned);
}

static float dot(const float *a, const float *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const float *a, const float *b, float *product)
{
    for (size_t x = 0; x < 3; x++)
        product[x] = a[(x + 1) % 3] * b[(x + 2) % 3] - a[(x + 2) % 3] * b[(x + 1) % 3];
}

static bool make_unit(float *v)
{
    const float length = sqrtf(dot(v, v));
    if (!isnormal(length)) return false;
    for (size_t x = 0; x < 3; x++) v[x] /= length;
    return true;
}

/* The rotation that leaves an upper triangle. Games hide a limb by scaling it to nothing, and then
 * any rotation will do. */
static void find_axes(const float *matrix, float axes[3][3])
{
    static const float identity[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    memcpy(axes[0], matrix, sizeof axes[0]);
    if (!make_unit(axes[0])) memcpy(axes[0], identity[0], sizeof axes[0]);
    cross(axes[0], matrix + 4, axes[2]);
    if (!make_unit(axes[2])) {
        cross(axes[0], identity[fabsf(axes[0][1]) < 0.9f], axes[2]);
        make_unit(axes[2]);
    }
    cross(axes[2], axes[0], axes[1]);
}

/* Each row of this table is the quaternion times one of its own lanes; the largest is exact. */
static void find_quaternion(float axes[3][3], float q[4])
{
    const float *x = axes[0], *y = axes[1], *z = axes[2];
    const float table[4][4] = {{1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]},
                               {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
                               {z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
                               {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]}};
    size_t best = 0;
    for (size_t i = 1; i < 4; i++)
        if (table[i][i] > table[best][best]) best = i;
    const float scale = 0.5f / sqrtf(table[best][best]);
    for (size_t i = 0; i < 4; i++) q[i] = table[best][i] * scale;
}

void kn_pack_dual_joint(const float *matrix, float *joint)
{
    float *real = joint, *dual = joint + 4, *diagonal = joint + 8, *shear = joint + 12;
    const float *shift = matrix + 12;
    float axes[3][3];
    find_axes(matrix, axes);
    find_quaternion(axes, real);

    cross(shift, real, dual);
    for (size_t x = 0; x < 3; x++) {
        dual[x] = (dual[x] + real[3] * shift[x]) / 2;
        diagonal[x] = dot(axes[x], matrix + 4 * x);
    }
    dual[3] = -dot(shift, real) / 2;
    shear[0] = dot(axes[0], matrix + 4);
    shear[1] = dot(axes[0], matrix + 8);
    shear[2] = dot(axes[1], matrix + 8);
    diagonal[3] = shear[3] = 0;
}
