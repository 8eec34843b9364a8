#version 330 core
// Unpacks the three 21-bit sums that knead/splat.cl keeps for each pixel. With QUARTER it gives the
// mean of four by four pixels, as the first level of the bloom.

uniform usamplerBuffer canvas;
uniform vec2 frame_size;
in vec2 place;
out vec4 pixel;

uvec3 steps_at(ivec2 at)
{
    uvec2 word = texelFetch(canvas, at.y * int(frame_size.x) + at.x).xy;
    return uvec3(word.x, word.x >> 21 | word.y << 11, word.y >> 10) & 0x1fffffu;
}

void main()
{
#ifdef QUARTER
    ivec2 corner = max(ivec2(place * frame_size - 1.5), 0), last = ivec2(frame_size) - 1;
    uvec3 steps = uvec3(0u);
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++) steps += steps_at(min(corner + ivec2(x, y), last));
    pixel = vec4(vec3(steps) / (16.0 * 1024.0), 1.0);
#else
    pixel = vec4(vec3(steps_at(ivec2(gl_FragCoord.xy))) / 1024.0, 0.0);
#endif
}
