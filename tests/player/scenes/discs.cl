// @object dot points 1  @camera 0, 0, 4, 0, 0, 0

kernel void place(global float4 *dot_position, global float *dot_size, global float *dot_opacity,
                  float size,    // @param 1
                  float opacity) // @param 1
{
    dot_position[0].xyz = 0;
    *dot_size = size;
    *dot_opacity = opacity;
}
