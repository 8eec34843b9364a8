#version 330 core
// A dark studio wall with a pool of light behind the subject.

uniform vec2 frame_size;
in vec2 place;
out vec4 pixel;

const vec3 EDGE = vec3(0.043, 0.048, 0.066);
const vec3 CENTRE = vec3(0.135, 0.150, 0.195);

void main()
{
    vec2 from_centre = (place - vec2(0.5, 0.55)) * frame_size / frame_size.y;
    float light = 1.0 / (1.0 + 1.6 * dot(from_centre, from_centre));

    // Eight bits would show so slow a gradient as bands.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    pixel = vec4(mix(EDGE, CENTRE, light * light) + dither / 255.0, 1.0);
}
