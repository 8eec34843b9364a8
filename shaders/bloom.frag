#version 330 core
// Eight filtered samples on a circle and one in its middle, so that a halo is round.

uniform sampler2D source;
uniform vec2 reach;
uniform float share;
in vec2 place;
out vec4 pixel;

vec3 pair(vec2 way)
{
    return textureLod(source, place + way * reach, 0.0).rgb +
           textureLod(source, place - way * reach, 0.0).rgb;
}

void main()
{
    vec3 sum = pair(vec2(1.0, 1.0)) + pair(vec2(1.0, -1.0)) + pair(vec2(1.414, 0.0)) +
               pair(vec2(0.0, 1.414)) + 2.0 * textureLod(source, place, 0.0).rgb;
    pixel = vec4(min(sum / 10.0, 60000.0), share); // a half float's range
}
