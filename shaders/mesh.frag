#version 330 core
// A three-light studio that turns with the camera, so that every side of a model reads well.

uniform mat4 view;
uniform sampler2D base_texture;
uniform bool textured;
uniform float alpha_cutoff;
uniform bool as_lines, under_lines;

in vec3 surface_position;
in vec3 surface_normal;
in vec2 surface_uv;
in vec3 surface_color;
out vec4 pixel;

const vec3 KEY = vec3(-0.50, 0.66, 0.56), KEY_COLOR = vec3(1.12, 1.03, 0.92);
const vec3 FILL = vec3(0.80, -0.10, 0.59), FILL_COLOR = vec3(0.10, 0.13, 0.20);
const vec3 RIM = vec3(0.42, 0.50, -0.76), RIM_COLOR = vec3(0.55, 0.68, 0.95);
const vec3 SKY = vec3(0.15, 0.18, 0.25), GROUND = vec3(0.055, 0.042, 0.040);

// Both sides are lit, whichever way the triangles wind. Without a normal, they are flat.
vec3 facing_normal()
{
    vec3 face = cross(normalize(dFdx(surface_position)), normalize(dFdy(surface_position)));
    vec3 normal = dot(surface_normal, surface_normal) > 1e-12 ? surface_normal : face;
    return normalize(dot(normal, face) < 0.0 ? -normal : normal);
}

float highlight(vec3 normal, vec3 to_eye, vec3 to_light, float sharpness)
{
    return pow(max(dot(normal, normalize(to_light + to_eye)), 0.0), sharpness);
}

vec3 shade(vec3 albedo)
{
    vec3 to_eye = -normalize(surface_position);
    vec3 normal = facing_normal();
    float key = clamp(dot(normal, KEY) * 0.87 + 0.13, 0.0, 1.0);
    float rim = max(dot(normal, RIM), 0.0);
    vec3 ambient = mix(GROUND, SKY, dot(normal, view[1].xyz) * 0.5 + 0.5);
    vec3 diffuse = ambient + KEY_COLOR * key * sqrt(key) +
                   FILL_COLOR * max(dot(normal, FILL), 0.0) + RIM_COLOR * 0.3 * rim;

    float grazing = 1.0 - clamp(dot(normal, to_eye), 0.0, 1.0);
    float fresnel = 0.03 + 0.6 * grazing * grazing * grazing * grazing;
    vec3 shine = KEY_COLOR * 0.20 * highlight(normal, to_eye, KEY, 70.0) +
                 RIM_COLOR * 0.22 * highlight(normal, to_eye, RIM, 90.0) +
                 (ambient + RIM_COLOR * rim) * fresnel * 0.7;
    return albedo * diffuse + shine;
}

void main()
{
    vec4 texel = textured ? texture(base_texture, surface_uv) : vec4(1.0);
    vec3 albedo = surface_color * texel.rgb;
    vec3 light = as_lines ? 0.25 + 0.6 * albedo : shade(albedo) * (under_lines ? 0.12 : 1.0);
    if (texel.a < alpha_cutoff) discard;

    // A soft shoulder in place of clipping.
    vec3 over = max(light - 0.7, 0.0);
    light = min(light, 0.7) + 0.3 * over / (over + 0.3);
    pixel = vec4(pow(max(light, 0.0), vec3(1.0 / 2.2)), 1.0);
}
