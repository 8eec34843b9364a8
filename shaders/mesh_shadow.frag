#version 330 core
// Depth alone, with a texture's holes.

uniform sampler2D base_texture;
uniform bool textured;
uniform float alpha_cutoff;
in vec2 surface_uv;

void main()
{
    if (textured && alpha_cutoff > 0.0 && texture(base_texture, surface_uv).a < alpha_cutoff)
        discard;
}
