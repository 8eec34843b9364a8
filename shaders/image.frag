#version 330 core

uniform sampler2D image;
uniform bool grey;
uniform vec2 ratios; // of the frame's sides to the image's
in vec2 place;
out vec4 pixel;

void main()
{
    vec2 at = (place - 0.5) * ratios + 0.5;
    vec3 color = at == clamp(at, 0.0, 1.0) ? textureLod(image, at, 0.0).rgb : vec3(0.04);
    pixel = vec4(grey ? color.rrr : color, 1.0);
}
