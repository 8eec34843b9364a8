typedef float real;
typedef real length_type;
typedef uint2 cell;

typedef struct {
    float4 position;
    int id;
} particle;

struct pair {
    int first, second;
};

typedef struct {
    float3 columns[3];
} padded_3x3;

typedef struct {
    float values[9];
} packed_3x3;

kernel void scalars(global long *out, char c, uchar uc, short s, ushort us, int i, unsigned int ui,
                    long l, ulong ul, float f)
{
    long all[] = {c, uc, s, us, i, ui, l, ul, as_int(f)};
    for (int n = 0; n < 9; n++) out[n] = all[n];
}

kernel void vectors(global float *out, float2 f2, float3 f3, float4 f4, float8 f8, int3 i3,
                    uchar4 b4, short16 s16, long2 l2)
{
    vstore2(f2, 0, out);
    vstore3(f3, 0, out + 2);
    vstore4(f4, 0, out + 5);
    vstore8(f8, 0, out + 9);
    vstore3(convert_float3(i3), 0, out + 17);
    vstore4(convert_float4(b4), 0, out + 20);
    vstore16(convert_float16(s16), 0, out + 24);
    vstore2(convert_float2(l2), 0, out + 40);
}

kernel void matrices(global float *out, float16 m4, padded_3x3 padded, packed_3x3 packed, float4 m2)
{
    vstore16(m4, 0, out);
    for (int n = 0; n < 3; n++) vstore3(padded.columns[n], n, out + 16);
    for (int n = 0; n < 9; n++) out[25 + n] = packed.values[n];
    vstore4(m2, 0, out + 34);
}

kernel void named_types(global particle *out, constant real *table, length_type reach, cell where,
                        particle seed, struct pair both, global const void *raw)
{
    out[0] = seed;
    out[1].position = (float4)(table[1], reach, where.x, where.y);
    out[1].id = both.first - both.second + *(global const int *)raw;
}

kernel void others(local float4 *scratch, read_only image3d_t volume, write_only image2d_t picture,
                   sampler_t sampler)
{
}

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void doubles(global double *out, double d, double3 d3)
{
    out[0] = d;
    vstore3(d3, 0, out + 1);
}
#endif
