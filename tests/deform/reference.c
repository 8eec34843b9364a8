#include "reference.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares its argument */
#define EACH_AXIS(a) for (int a = 0; (a) < 3; (a)++)

static double dot(const vector a, const vector b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const vector a, const vector b, vector out)
{
    EACH_AXIS(x) out[x] = a[(x + 1) % 3] * b[(x + 2) % 3] - a[(x + 2) % 3] * b[(x + 1) % 3];
}

static double make_unit(vector v)
{
    const double length = sqrt(dot(v, v));
    EACH_AXIS(x) v[x] /= length;
    return length;
}

static void turn_about(const vector axis, double angle, vector v)
{
    vector aside;
    cross(axis, v, aside);
    const double along = dot(axis, v);
    EACH_AXIS(x)
    v[x] = v[x] * cos(angle) + aside[x] * sin(angle) + axis[x] * along * (1 - cos(angle));
}

void make_rigid(float *matrix, const vector axis, double angle, const vector shift)
{
    vector unit = {axis[0], axis[1], axis[2]};
    make_unit(unit);
    EACH_AXIS(column)
    {
        vector v = {column == 0, column == 1, column == 2};
        turn_about(unit, angle, v);
        EACH_AXIS(x) matrix[4 * column + x] = (float)v[x];
        matrix[4 * column + 3] = 0;
        matrix[12 + column] = (float)shift[column];
    }
    matrix[15] = 1;
}

static void add_transformed(const float *m, const vector p, double share, vector sum)
{
    EACH_AXIS(x) sum[x] += share * (m[x] * p[0] + m[4 + x] * p[1] + m[8 + x] * p[2] + m[12 + x]);
}

/* Twist, bend, taper and wave. */
static void along_axis(const kn_deformer *d, vector p)
{
    vector axis, toward, arm, hinge;
    EACH_AXIS(x) axis[x] = (double)d->to[x] - d->from[x];
    EACH_AXIS(x) arm[x] = p[x] - d->from[x];
    EACH_AXIS(x) toward[x] = d->direction[x];
    const double length = make_unit(axis), height = dot(arm, axis),
                 t = fmin(fmax(height / length, 0), 1);
    if (d->kind == KN_DEFORM_TWIST) turn_about(axis, d->amount * t, arm);
    if (d->kind == KN_DEFORM_TAPER)
        EACH_AXIS(x) arm[x] += (arm[x] - axis[x] * height) * d->amount * t;
    if (d->kind == KN_DEFORM_WAVE) EACH_AXIS(x)
    arm[x] += toward[x] * d->amount * sin(2 * M_PI * d->frequency * height / length - d->phase);
    if (d->kind == KN_DEFORM_BEND) {
        /* The part within the bend is dropped to its foot, and swung about the arc's centre. */
        const double radius = length / d->amount;
        cross(axis, toward, hinge);
        make_unit(hinge);
        cross(hinge, axis, toward);
        EACH_AXIS(x) arm[x] -= axis[x] * t * length + toward[x] * radius;
        turn_about(hinge, d->amount * t, arm);
        EACH_AXIS(x) arm[x] += toward[x] * radius;
    }
    EACH_AXIS(x) p[x] = d->from[x] + arm[x];
}

/* Gradient noise, with noise.cl's hash. */
static double noise(const vector p, uint32_t seed)
{
    static const uint32_t primes[] = {0x8da6b343, 0xd8163841, 0xcb1ab31f};
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        uint32_t hash = seed * 0x9e3779b9;
        EACH_AXIS(x) hash += (uint32_t)((int)floor(p[x]) + (corner >> x & 1)) * primes[x];
        hash = (hash ^ hash >> 16) * 0x7feb352d;
        hash = (hash ^ hash >> 15) * 0x846ca68b;
        double ramp = 0, weight = 1;
        EACH_AXIS(x)
        {
            const double away = p[x] - floor(p[x]) - (corner >> x & 1), near = 1 - fabs(away);
            ramp += ((hash >> (22 - 10 * x) & 1023) / 511.5 - 1) * 2 / 3 * away;
            weight *= 6 * pow(near, 5) - 15 * pow(near, 4) + 10 * pow(near, 3);
        }
        sum += ramp * weight;
    }
    return sum;
}

static void through_lattice(const kn_deformer *d, const float *offsets, vector p)
{
    const vector start = {p[0], p[1], p[2]};
    for (uint32_t i = 0; i < d->divisions[0] * d->divisions[1] * d->divisions[2]; i++) {
        double weight = 1;
        uint32_t rest = i;
        EACH_AXIS(x)
        {
            const double n = d->divisions[x] - 1, k = rest % d->divisions[x];
            const double t = fmin(fmax((start[x] - d->from[x]) / (d->to[x] - d->from[x]), 0), 1);
            weight *=
                tgamma(n + 1) / tgamma(k + 1) / tgamma(n - k + 1) * pow(t, k) * pow(1 - t, n - k);
            rest /= d->divisions[x];
        }
        EACH_AXIS(x) p[x] += weight * offsets[3 * i + (uint32_t)x];
    }
}

/* Kavan's blend. The joints here turn by less than a quarter, so w is never near 0 or negative. */
static void dual_skin(const float *matrices, const uint16_t *joints, const float *shares, vector p)
{
    vector real = {0}, dual = {0}, aside;
    double real_w = 0, dual_w = 0;
    for (int i = 0; i < 4; i++) {
        const float *m = matrices + 16 * joints[i];
        const double w = sqrt(1.0 + m[0] + m[5] + m[10]) / 2;
        const vector q = {(m[6] - m[9]) / (4 * w), (m[8] - m[2]) / (4 * w),
                          (m[1] - m[4]) / (4 * w)},
                     t = {m[12], m[13], m[14]};
        cross(t, q, aside);
        EACH_AXIS(x) real[x] += shares[i] * q[x];
        EACH_AXIS(x) dual[x] += shares[i] * (t[x] * w + aside[x]) / 2;
        real_w += shares[i] * w;
        dual_w -= shares[i] * dot(t, q) / 2;
    }
    vector axis = {real[0], real[1], real[2]};
    const double angle = 2 * atan2(make_unit(axis), real_w);
    turn_about(axis, angle, p);
    cross(real, dual, aside);
    EACH_AXIS(x)
    p[x] +=
        2 * (real_w * dual[x] - dual_w * real[x] + aside[x]) / (dot(real, real) + real_w * real_w);
}

static void move_point(const kn_deformer *d, const float *values, const rigging *rig, size_t vertex,
                       vector p)
{
    const float *shares = rig->joint_weights[vertex];
    vector sum = {0};
    switch (d->kind) {
    case KN_DEFORM_TRANSFORM: add_transformed(values, p, 1, sum); break;
    case KN_DEFORM_SKIN:
        for (int i = 0; i < 4; i++)
            add_transformed(values + 16 * rig->joints[vertex][i], p,
                            shares[i] / ((double)shares[0] + shares[1] + shares[2] + shares[3]),
                            sum);
        break;
    case KN_DEFORM_SCALE:
        EACH_AXIS(x) p[x] = d->from[x] + (p[x] - d->from[x]) * d->factors[x];
        return;
    case KN_DEFORM_NOISE:
        EACH_AXIS(x) sum[x] = p[x] * d->frequency + d->phase;
        EACH_AXIS(x) p[x] += d->amount * noise(sum, (uint32_t)x);
        return;
    case KN_DEFORM_MORPH:
        for (int target = 0; target < TARGETS; target++)
            EACH_AXIS(x) p[x] += (double)values[target] * rig->targets[target][vertex][x];
        return;
    case KN_DEFORM_LATTICE: through_lattice(d, values, p); return;
    case KN_DEFORM_DUAL_SKIN: dual_skin(values, rig->joints[vertex], shares, p); return;
    case KN_DEFORM_KERNEL: p[0] += p[1] * p[1]; return; /* as the tests' kernel does */
    default: along_axis(d, p); return;
    }
    EACH_AXIS(x) p[x] = sum[x];
}

/* The first of the vertices at its place. */
static size_t welded(size_t vertex)
{
    return vertex % COLUMNS == COLUMNS - 1 ? vertex - (COLUMNS - 1) : vertex;
}

static void neighbours_mean(vector points[VERTICES], size_t vertex, vector mean)
{
    const uint32_t *corners = rest_tube()->indices;
    bool beside[VERTICES] = {false};
    for (size_t i = 0; i < CORNERS; i++)
        for (size_t step = 1; step < 3 && welded(corners[i]) == welded(vertex); step++)
            beside[welded(corners[i - i % 3 + (i + step) % 3])] = true;
    double count = 0;
    EACH_AXIS(x) mean[x] = 0;
    for (size_t i = 0; i < VERTICES; i++) {
        count += beside[i];
        EACH_AXIS(x) mean[x] += beside[i] * points[i][x];
    }
    EACH_AXIS(x) mean[x] /= count;
}

void deform_by_hand(const kn_deformer *d, const float *values, const rigging *rig,
                    vector points[VERTICES])
{
    const bool smooths = d->kind == KN_DEFORM_SMOOTH;
    for (uint32_t pass = 0; pass < (smooths ? d->iterations : 1); pass++) {
        vector before[VERTICES];
        memcpy(before, points, sizeof before);
        for (size_t i = 0; i < VERTICES; i++) {
            const double share =
                (d->weights.count ? rig->weights[i] : 1.0) * (smooths ? d->amount : 1);
            if (smooths)
                neighbours_mean(before, i, points[i]);
            else
                move_point(d, values, rig, i, points[i]);
            EACH_AXIS(x) points[i][x] = before[i][x] + (points[i][x] - before[i][x]) * share;
        }
    }
}

void normals_by_hand(vector points[VERTICES], vector normals[VERTICES])
{
    const uint32_t *corners = rest_tube()->indices;
    memset(normals, 0, VERTICES * sizeof(vector));
    for (size_t i = 0; i < CORNERS; i += 3) {
        vector a, b, face;
        EACH_AXIS(x) a[x] = points[corners[i + 1]][x] - points[corners[i]][x];
        EACH_AXIS(x) b[x] = points[corners[i + 2]][x] - points[corners[i]][x];
        cross(a, b, face);
        for (size_t corner = i; corner < i + 3; corner++)
            EACH_AXIS(x) normals[welded(corners[corner])][x] += face[x];
    }
    for (size_t i = 0; i < VERTICES; i++) {
        EACH_AXIS(x) normals[i][x] = normals[welded(i)][x];
        make_unit(normals[i]);
    }
}
