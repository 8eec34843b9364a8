#version 330 core

uniform sampler2D image;
uniform bool grey;
in vec2 place;
out vec4 pixel;

void main()
{
    vec3 color = textureLod(image, place, 0.0).rgb;
    pixel = vec4(grey ? color.rrr : color, 1.0);
}
