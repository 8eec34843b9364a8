#version 330 core
// Averages the meshes' samples. Alpha comes out as their share of the pixel.

uniform sampler2DMS solids;
uniform int samples;
out vec4 pixel;

void main()
{
    vec4 sum = vec4(0.0);
    for (int i = 0; i < samples; i++) sum += texelFetch(solids, ivec2(gl_FragCoord.xy), i);
    pixel = sum / float(samples);
}
