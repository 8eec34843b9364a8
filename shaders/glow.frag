#version 330 core
// Fits the summed light to the screen, keeping its hue until it is very bright.

#ifdef CANVAS // the light is still packed, as splats.frag reads it
uniform usamplerBuffer canvas;
uniform vec2 frame_size;
#else
uniform sampler2D glow;
#endif
uniform sampler2D halo;
uniform float exposure, bloom;
in vec2 place;
layout(location = 0, index = 0) out vec4 pixel;
layout(location = 0, index = 1) out vec4 kept; // the share of what is behind that still shows

void main()
{
    ivec2 at = ivec2(gl_FragCoord.xy);
#ifdef CANVAS
    uvec2 word = texelFetch(canvas, at.y * int(frame_size.x) + at.x).xy;
    uvec3 steps = uvec3(word.x, word.x >> 21 | word.y << 11, word.y >> 10) & 0x1fffffu;
    vec4 summed = vec4(vec3(steps) / 1024.0, 0.0);
#else
    vec4 summed = texelFetch(glow, at, 0);
#endif
    vec3 light = summed.rgb;
    if (bloom > 0.0) light = mix(light, textureLod(halo, place, 0.0).rgb, bloom);
    light *= exposure;
    float peak = max(max(light.r, light.g), max(light.b, 1e-8));
    float heat = peak / (peak + 40.0);
    pixel = vec4(pow(mix(light, vec3(peak), heat * heat) / (peak + 1.0), vec3(1.0 / 2.2)), 1.0);
    kept = vec4((1.0 - pixel.rgb) * (1.0 - summed.a), 1.0);
}
