/* Matrices in columns, laid out as cglm's and GLM's: a host matrix, or an array of them, passes
 * straight in. They act on column vectors, so a * b applies b first. */
#ifndef KNEAD_MATRIX_CL
#define KNEAD_MATRIX_CL

/* 36 bytes. A float3 would pad each column. */
typedef struct kn_mat3 {
    float at[3][3]; /* column, then row */
} kn_mat3;

typedef struct kn_mat4 {
    float4 column[4];
} kn_mat4;

static inline kn_mat3 kn_mat3_from_columns(float3 x, float3 y, float3 z)
{
    const kn_mat3 m = {{{x.x, x.y, x.z}, {y.x, y.y, y.z}, {z.x, z.y, z.z}}};
    return m;
}

static inline float3 kn_mat3_column(kn_mat3 m, int column)
{
    return (float3)(m.at[column][0], m.at[column][1], m.at[column][2]);
}

static inline kn_mat3 kn_mat3_identity(void)
{
    return kn_mat3_from_columns((float3)(1, 0, 0), (float3)(0, 1, 0), (float3)(0, 0, 1));
}

static inline float3 kn_mat3_apply(kn_mat3 m, float3 v)
{
    return kn_mat3_column(m, 0) * v.x + kn_mat3_column(m, 1) * v.y + kn_mat3_column(m, 2) * v.z;
}

static inline kn_mat3 kn_mat3_multiply(kn_mat3 a, kn_mat3 b)
{
    return kn_mat3_from_columns(kn_mat3_apply(a, kn_mat3_column(b, 0)),
                                kn_mat3_apply(a, kn_mat3_column(b, 1)),
                                kn_mat3_apply(a, kn_mat3_column(b, 2)));
}

static inline kn_mat3 kn_mat3_scale(kn_mat3 m, float factor)
{
    return kn_mat3_from_columns(kn_mat3_column(m, 0) * factor, kn_mat3_column(m, 1) * factor,
                                kn_mat3_column(m, 2) * factor);
}

static inline kn_mat3 kn_mat3_transpose(kn_mat3 m)
{
    return kn_mat3_from_columns((float3)(m.at[0][0], m.at[1][0], m.at[2][0]),
                                (float3)(m.at[0][1], m.at[1][1], m.at[2][1]),
                                (float3)(m.at[0][2], m.at[1][2], m.at[2][2]));
}

static inline float kn_mat3_determinant(kn_mat3 m)
{
    return dot(kn_mat3_column(m, 0), cross(kn_mat3_column(m, 1), kn_mat3_column(m, 2)));
}

/* The inverse times the determinant. Its transpose carries normals, even if m is singular. */
static inline kn_mat3 kn_mat3_adjugate(kn_mat3 m)
{
    const float3 x = kn_mat3_column(m, 0), y = kn_mat3_column(m, 1), z = kn_mat3_column(m, 2);
    return kn_mat3_transpose(kn_mat3_from_columns(cross(y, z), cross(z, x), cross(x, y)));
}

/* Not finite if m is singular. */
static inline kn_mat3 kn_mat3_inverse(kn_mat3 m)
{
    return kn_mat3_scale(kn_mat3_adjugate(m), 1 / kn_mat3_determinant(m));
}

/* Turns anticlockwise, by radians, about an axis of any length but 0. */
static inline kn_mat3 kn_mat3_axis_angle(float3 axis, float angle)
{
    const float3 n = normalize(axis);
    const float c = cos(angle);
    const float3 s = n * sin(angle), along = n * (1 - c);
    return kn_mat3_from_columns(along * n.x + (float3)(c, s.z, -s.y),
                                along * n.y + (float3)(-s.z, c, s.x),
                                along * n.z + (float3)(s.y, -s.x, c));
}

static inline kn_mat4 kn_mat4_from_columns(float4 x, float4 y, float4 z, float4 w)
{
    const kn_mat4 m = {{x, y, z, w}};
    return m;
}

/* Applies `linear`, then moves by `translation`. */
static inline kn_mat4 kn_mat4_affine(kn_mat3 linear, float3 translation)
{
    return kn_mat4_from_columns((float4)(kn_mat3_column(linear, 0), 0),
                                (float4)(kn_mat3_column(linear, 1), 0),
                                (float4)(kn_mat3_column(linear, 2), 0), (float4)(translation, 1));
}

/* The upper left corner. */
static inline kn_mat3 kn_mat4_linear(kn_mat4 m)
{
    return kn_mat3_from_columns(m.column[0].xyz, m.column[1].xyz, m.column[2].xyz);
}

static inline kn_mat4 kn_mat4_identity(void)
{
    return kn_mat4_affine(kn_mat3_identity(), (float3)(0));
}

static inline float4 kn_mat4_apply(kn_mat4 m, float4 v)
{
    return m.column[0] * v.x + m.column[1] * v.y + m.column[2] * v.z + m.column[3] * v.w;
}

/* Moves a point, without dividing by w. */
static inline float3 kn_mat4_point(kn_mat4 m, float3 point)
{
    return kn_mat4_apply(m, (float4)(point, 1)).xyz;
}

static inline float3 kn_mat4_direction(kn_mat4 m, float3 direction)
{
    return kn_mat3_apply(kn_mat4_linear(m), direction);
}

static inline kn_mat4 kn_mat4_multiply(kn_mat4 a, kn_mat4 b)
{
    return kn_mat4_from_columns(kn_mat4_apply(a, b.column[0]), kn_mat4_apply(a, b.column[1]),
                                kn_mat4_apply(a, b.column[2]), kn_mat4_apply(a, b.column[3]));
}

static inline kn_mat4 kn_mat4_scale(kn_mat4 m, float factor)
{
    return kn_mat4_from_columns(m.column[0] * factor, m.column[1] * factor, m.column[2] * factor,
                                m.column[3] * factor);
}

static inline kn_mat4 kn_mat4_transpose(kn_mat4 m)
{
    const float4 x = m.column[0], y = m.column[1], z = m.column[2], w = m.column[3];
    return kn_mat4_from_columns((float4)(x.x, y.x, z.x, w.x), (float4)(x.y, y.y, z.y, w.y),
                                (float4)(x.z, y.z, z.z, w.z), (float4)(x.w, y.w, z.w, w.w));
}

/* The vector whose dot product with any v is the determinant of the columns v, a, b, c. */
static inline float4 kn_cross4(float4 a, float4 b, float4 c)
{
    const float3 bc = cross(b.xyz, c.xyz);
    return (float4)(a.w * bc + b.w * cross(c.xyz, a.xyz) + c.w * cross(a.xyz, b.xyz),
                    -dot(a.xyz, bc));
}

static inline float kn_mat4_determinant(kn_mat4 m)
{
    return dot(m.column[0], kn_cross4(m.column[1], m.column[2], m.column[3]));
}

static inline kn_mat4 kn_mat4_adjugate(kn_mat4 m)
{
    const float4 x = m.column[0], y = m.column[1], z = m.column[2], w = m.column[3];
    return kn_mat4_transpose(kn_mat4_from_columns(kn_cross4(y, z, w), -kn_cross4(x, z, w),
                                                  kn_cross4(x, y, w), -kn_cross4(x, y, z)));
}

/* Not finite if m is singular. */
static inline kn_mat4 kn_mat4_inverse(kn_mat4 m)
{
    return kn_mat4_scale(kn_mat4_adjugate(m), 1 / kn_mat4_determinant(m));
}

static inline kn_mat4 kn_mat4_axis_angle(float3 axis, float angle)
{
    return kn_mat4_affine(kn_mat3_axis_angle(axis, angle), (float3)(0));
}

#endif
