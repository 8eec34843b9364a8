// A square, seen from above. Its computed texture is red on the left and blue on the right.
// @object tile mesh grid:2  @object paint image 2x2 rgba8  @camera 0, 89, 2.5
// @texture tile paint

// @over paint
kernel void fill(global float4 *paint_image)
{
    size_t x = get_global_id(0);
    paint_image[2 * get_global_id(1) + x] = (float4)(1 - x, 0, x, 1);
}
