#version 330 core

uniform float spread; // above 1 for sprites, which fade from their centre

flat in vec4 paint;
flat in vec3 spot;
out vec4 pixel;

void main()
{
    float inside = spot.z - distance(gl_FragCoord.xy, spot.xy);
    pixel = paint * (spread > 1.0 ? smoothstep(0.0, spot.z, inside) : clamp(inside + 0.5, 0.0, 1.0));
}
