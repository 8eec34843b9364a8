#version 330 core
// Four filtered samples, which average sixteen texels.

uniform sampler2D source;
uniform vec2 reach;
uniform float share;
in vec2 place;
out vec4 pixel;

void main()
{
    vec2 across = vec2(reach.x, -reach.y);
    vec3 sum = textureLod(source, place + reach, 0.0).rgb + textureLod(source, place - reach, 0.0).rgb +
               textureLod(source, place + across, 0.0).rgb + textureLod(source, place - across, 0.0).rgb;
    pixel = vec4(min(sum / 4.0, 60000.0), share); // a half float's range
}
