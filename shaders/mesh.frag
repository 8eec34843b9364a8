#version 330 core
// A three-light studio that turns with the camera, so that every side of a model reads well. On
// the stage the key light is the sun, and the sky is brighter.

uniform mat4 view;
uniform sampler2D base_texture;
uniform bool textured;
uniform int texels; // 0 if GL makes them linear, 1 if they are still sRGB, and 2 for sRGB in red alone
uniform float alpha_cutoff;
uniform bool as_lines, under_lines;
uniform bool on_stage;
uniform vec3 to_sun, centre;
uniform float radius, gloss;
uniform sampler2DShadow shadow_map;

in vec3 surface_position;
in vec3 surface_normal;
in vec2 surface_uv;
in vec3 surface_color;
in vec3 shadow_place;
out vec4 pixel;

const vec3 KEY = vec3(-0.50, 0.66, 0.56), KEY_COLOR = vec3(1.12, 1.03, 0.92);
const vec3 FILL = vec3(0.80, -0.10, 0.59), FILL_COLOR = vec3(0.10, 0.13, 0.20);
const vec3 RIM = vec3(0.42, 0.50, -0.76), RIM_COLOR = vec3(0.55, 0.68, 0.95);
const vec3 SKY = vec3(0.15, 0.18, 0.25), GROUND = vec3(0.055, 0.042, 0.040);
const vec3 DAY_SKY = vec3(0.26, 0.32, 0.43), DAY_GROUND = vec3(0.17, 0.15, 0.13);
const vec3 ZENITH = vec3(0.10, 0.25, 0.58), HORIZON = vec3(0.50, 0.61, 0.74); // as in stage.frag

// RICH is defined for a model whose materials glow, blend, are unlit or have a normal map, and
// RICH_VERTICES if they also need a second set of UVs or the vertices' alpha.
#ifdef RICH
uniform sampler2D emission_map, normal_map;
uniform int emission_uvs, normal_uvs; // the set, from 1; 0 without the map
uniform vec4 base_color;
uniform vec3 emission;
uniform float normal_scale;
uniform bool unlit, blended;

#ifdef RICH_VERTICES
in vec3 surface_extras;
#else
const vec3 surface_extras = vec3(0.0, 0.0, 1.0);
#endif

vec2 uv_of(int set)
{
    return set == 2 ? surface_extras.xy : surface_uv;
}

// The directions of u and v come from the triangle as it is now, since kernels move the vertices.
vec3 bumped(vec3 normal)
{
    vec2 uv = uv_of(normal_uvs), s = dFdx(uv), t = dFdy(uv);
    vec3 a = normalize(dFdx(surface_position)), b = normalize(dFdy(surface_position));
    s /= length(dFdx(surface_position));
    t /= length(dFdy(surface_position));
    float area = s.x * t.y - s.y * t.x;
    vec3 tilt = (texture(normal_map, uv).xyz * 2.0 - 1.0) * vec3(normal_scale, normal_scale, 1.0);
    if (normal_uvs == 0 || !(abs(area) > 0.0)) return normal;
    vec3 along_u = (a * t.y - b * s.y) / area, along_v = (b * s.x - a * t.x) / area;
    vec3 tangent = normalize(along_u - normal * dot(normal, along_u));
    vec3 bitangent = cross(normal, tangent) * sign(dot(cross(normal, tangent), along_v));
    return normalize(mat3(tangent, bitangent, normal) * tilt);
}
#endif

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

float sunlight()
{
    if (shadow_place != clamp(shadow_place, 0.0, 1.0)) return 1.0;
    return (textureLodOffset(shadow_map, shadow_place, 0.0, ivec2(-1, 0)) +
            textureLodOffset(shadow_map, shadow_place, 0.0, ivec2(1, 0)) +
            textureLodOffset(shadow_map, shadow_place, 0.0, ivec2(0, -1)) +
            textureLodOffset(shadow_map, shadow_place, 0.0, ivec2(0, 1))) / 4.0;
}

vec3 shade(vec3 albedo)
{
    vec3 to_eye = -normalize(surface_position);
    vec3 normal = facing_normal();
#ifdef RICH
    normal = bumped(normal);
#endif
    vec3 to_key = on_stage ? mat3(view) * to_sun : KEY;
    vec3 key_color = on_stage ? KEY_COLOR * 0.85 * sunlight() : KEY_COLOR;
    float wrap = on_stage ? 0.0 : 0.13;
    float key = clamp(mix(dot(normal, to_key), 1.0, wrap), 0.0, 1.0);
    float rim = max(dot(normal, RIM), 0.0);
    float upward = dot(normal, view[1].xyz) * 0.5 + 0.5;
    vec3 ambient = on_stage ? mix(DAY_GROUND, DAY_SKY, upward) : mix(GROUND, SKY, upward);
    vec3 diffuse = ambient + key_color * key * sqrt(key) +
                   FILL_COLOR * max(dot(normal, FILL), 0.0) + RIM_COLOR * 0.3 * rim;

    float grazing = 1.0 - clamp(dot(normal, to_eye), 0.0, 1.0);
    float fresnel = 0.03 + 0.6 * grazing * grazing * grazing * grazing;
    vec3 shine = key_color * 0.20 * highlight(normal, to_eye, to_key, 70.0) +
                 RIM_COLOR * 0.22 * highlight(normal, to_eye, RIM, 90.0) +
                 (ambient + RIM_COLOR * rim) * fresnel * 0.7;
    vec3 light = albedo * diffuse + shine * (1.0 - gloss);
    if (!on_stage) return light;

    vec3 sky = mix(HORIZON, ZENITH, sqrt(abs(dot(reflect(-to_eye, normal), view[1].xyz))));
    light = mix(light, sky, gloss * (0.02 + 0.8 * pow(grazing, 5.0))) +
            gloss * key_color * 2.0 * highlight(normal, to_eye, to_key, 900.0);
    vec3 away = (surface_position - (view * vec4(centre, 1.0)).xyz) / radius;
    return mix(HORIZON, light, exp(-0.006 * dot(away, away)));
}

void main()
{
    vec4 texel = textured ? texture(base_texture, surface_uv) : vec4(1.0);
    if (texels > 0) texel.rgb = pow(max(texels == 2 ? texel.rrr : texel.rgb, 0.0), vec3(2.2));
    vec3 albedo = surface_color * texel.rgb;
    vec3 light = shade(albedo);
    float opacity = 1.0;
#ifdef RICH
    vec3 glow = emission_uvs > 0 ? texture(emission_map, uv_of(emission_uvs)).rgb : vec3(1.0);
    light = unlit ? albedo : light + emission * glow;
    texel.a *= base_color.a * surface_extras.z;
    if (blended) opacity = texel.a;
#endif
    light = as_lines ? 0.25 + 0.6 * albedo : light * (under_lines ? 0.12 : 1.0);
    if (texel.a < alpha_cutoff) discard;

    // A soft shoulder in place of clipping.
    vec3 over = max(light - 0.7, 0.0);
    light = min(light, 0.7) + 0.3 * over / (over + 0.3);
    pixel = vec4(pow(max(light, 0.0), vec3(1.0 / 2.2)), opacity);
}
