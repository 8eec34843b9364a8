#version 330 core
// Fits the summed light to the screen, keeping its hue until it is very bright.

uniform sampler2D glow, halo;
uniform float exposure, bloom;
in vec2 place;
layout(location = 0, index = 0) out vec4 pixel;
layout(location = 0, index = 1) out vec4 kept; // the share of what is behind that still shows

void main()
{
    vec4 summed = texelFetch(glow, ivec2(gl_FragCoord.xy), 0);
    vec3 light = summed.rgb;
    if (bloom > 0.0) light = mix(light, textureLod(halo, place, 0.0).rgb, bloom);
    light *= exposure;
    float peak = max(max(light.r, light.g), max(light.b, 1e-8));
    float heat = peak / (peak + 40.0);
    pixel = vec4(pow(mix(light, vec3(peak), heat * heat) / (peak + 1.0), vec3(1.0 / 2.2)), 0.0);
    kept = vec4((1.0 - pixel.rgb) * (1.0 - summed.a), 1.0);
}
