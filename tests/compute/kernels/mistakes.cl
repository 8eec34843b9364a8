kernel void grow(global float *x)
{
    x[get_global_id(0)] += 1;
}

kernel void spoil(global float *x)
{
    if (get_global_id(0) == 37) x[37] = NAN;
}

kernel void pad_with_nan(global float3 *x)
{
    ((global float4 *)x)[get_global_id(0)] = (float4)(1, 2, 3, NAN);
}

kernel void add_through_both(global volatile uint *x, global volatile uint *y)
{
    x[get_global_id(0)] += 1;
    y[get_global_id(0)] += 1;
}

kernel void spoil_image(write_only image2d_t image)
{
    write_imagef(image, (int2)(get_global_id(0), 1), (float4)(0, NAN, 0, 1));
}
