#version 330 core
// A clear sky, and a tiled ground that runs to the horizon. The ground hides nothing.

uniform mat4 view, projection, sun_lens;
uniform vec3 centre, to_sun;
uniform float radius;
uniform sampler2DShadow shadow_map;
in vec2 place;
out vec4 pixel;

const vec3 ZENITH = vec3(0.10, 0.25, 0.58), HORIZON = vec3(0.50, 0.61, 0.74);
const vec3 TILE = vec3(0.25, 0.27, 0.30), SHADE = vec3(0.30, 0.36, 0.48);

float sunlight(vec3 point)
{
    vec3 at = (sun_lens * vec4(point, 1.0)).xyz * 0.5 + 0.5;
    if (at.xy != clamp(at.xy, 0.0, 1.0)) return 1.0;
    at.z = min(at.z, 0.9999);
    float sum = 0.0;
    for (int i = 0; i < 8; i++) {
        float turn = 2.39996 * float(i), reach = sqrt((float(i) + 0.5) / 8.0) * 0.0015;
        sum += textureLod(shadow_map, at + vec3(cos(turn), sin(turn), 0.0) * reach, 0.0);
    }
    return sum / 8.0;
}

// A chequer averaged over the pixel, so that it fades instead of shimmering.
float chequer(vec2 at)
{
    vec2 width = fwidth(at) + 1e-4;
    vec2 side = abs(fract((at - width / 2.0) / 2.0) - 0.5) - abs(fract((at + width / 2.0) / 2.0) - 0.5);
    side *= 2.0 / width;
    return side.x * side.y;
}

void main()
{
    mat3 to_world = transpose(mat3(view));
    vec3 eye = -(to_world * view[3].xyz);
    vec2 slope = (place * 2.0 - 1.0) / vec2(projection[0][0], projection[1][1]);
    vec3 ray = normalize(to_world * vec3(slope, -1.0));
    vec3 light = mix(HORIZON, ZENITH, sqrt(abs(ray.y))) +
                 vec3(1.0, 0.9, 0.7) * 0.5 * pow(max(dot(ray, to_sun), 0.0), 64.0);

    vec3 point = eye + ray * (eye.y - centre.y) / max(-ray.y, 1e-4);
    vec2 across = (point.xz - centre.xz) / radius;
    vec3 ground = TILE * (1.0 + 0.07 * chequer(across * 3.0));
    if (ray.y < 0.0 && eye.y > centre.y) {
        float haze = 1.0 - exp(-0.012 * dot(across, across));
        light = mix(ground * mix(SHADE, vec3(1.0), sunlight(point)), light, haze);
    }

    // Eight bits would show so slow a gradient as bands.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    pixel = vec4(pow(light, vec3(1.0 / 2.2)) + dither / 255.0, 1.0);
}
