#version 330 core
// Fits the points' summed light to the screen, keeping its hue until it is very bright.

uniform sampler2D glow;
out vec4 pixel;

void main()
{
    vec3 light = texelFetch(glow, ivec2(gl_FragCoord.xy), 0).rgb;
    float peak = max(max(light.r, light.g), max(light.b, 1e-8));
    float heat = peak / (peak + 40.0);
    vec3 hue = mix(light / peak, vec3(1.0), heat * heat);
    pixel = vec4(pow(hue * (peak / (peak + 1.0)), vec3(1.0 / 2.2)), 0.0);
}
