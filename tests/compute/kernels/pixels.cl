constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

int4 here(void)
{
    return (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
}

size_t place(void)
{
    return (here().z * get_global_size(1) + here().y) * get_global_size(0) + here().x;
}

kernel void read_2d(read_only image2d_t image, global uchar4 *out)
{
    out[place()] = convert_uchar4_sat_rte(read_imagef(image, nearest, here().xy) * 255);
}

kernel void read_3d(read_only image3d_t image, global uchar4 *out)
{
    out[place()] = convert_uchar4_sat_rte(read_imagef(image, nearest, here()) * 255);
}

kernel void read_array(read_only image2d_array_t image, global uchar4 *out)
{
    out[place()] = convert_uchar4_sat_rte(read_imagef(image, nearest, here()) * 255);
}

kernel void paint(write_only image2d_t image, global const uchar4 *in)
{
    write_imagef(image, here().xy, convert_float4(in[place()]) / 255);
}
