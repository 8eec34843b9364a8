#version 330 core
// A glow with a hot middle for a particle that adds light, and a soft puff for one that covers.
// It draws numbered emitters only once one of the two sprite shaders is changed. Until then
// knead::draw does, and they look the same.

uniform sampler2D sprite;
uniform bool textured;
in vec2 corner;
flat in vec4 tint;
out vec4 pixel;

void main()
{
    float inside = max(1.0 - dot(corner, corner), 0.0);
    pixel = tint * inside * inside * (tint.a > 0.0 ? 1.0 : inside);
    if (textured) pixel = tint * texture(sprite, corner * 0.5 + 0.5);
}
