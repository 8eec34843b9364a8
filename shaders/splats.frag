#version 330 core
// Unpacks the three 21-bit sums that knead/splat.cl keeps for each pixel.

uniform usamplerBuffer canvas;
uniform vec2 frame_size;
out vec4 pixel;

void main()
{
    uvec2 word = texelFetch(canvas, int(gl_FragCoord.y) * int(frame_size.x) + int(gl_FragCoord.x)).xy;
    uvec3 steps = uvec3(word.x, word.x >> 21 | word.y << 11, word.y >> 10) & 0x1fffffu;
    pixel = vec4(vec3(steps) / 1024.0, 0.0);
}
