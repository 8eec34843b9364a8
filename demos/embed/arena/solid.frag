#version 330 core

uniform sampler2DShadow shadow_map;

in vec3 in_shade, in_sun, on_shadow_map;
out vec4 pixel;

void main()
{
    // A square root is close to sRGB, and much cheaper.
    pixel = vec4(sqrt(in_shade + in_sun * texture(shadow_map, on_shadow_map)), 1);
}
