// One light and a sky. A texture's clear parts are holes.

uniform vec3 to_light;

in vec3 surface_position, surface_normal;
in vec2 uv;
flat in vec4 tint;
out vec4 pixel;

void main()
{
    // Both sides are lit, whichever way the triangles wind. Without a normal, they are flat.
    vec3 face = cross(normalize(dFdx(surface_position)), normalize(dFdy(surface_position)));
    if (dot(face, to_eye(surface_position)) < 0.0) face = -face;
    vec3 normal = unit_or(surface_normal, normalize(face));
    if (dot(normal, face) < 0.0) normal = -normal;

    vec3 sun = mat3(view) * unit_or(to_light, vec3(-0.35, 0.75, 0.56));
    float light = 0.25 + 0.1 * dot(normal, view[1].xyz) + 0.75 * max(dot(normal, sun), 0.0);
    vec4 texel = mix(vec4(1.0), texture(atlas, uv), tint.a);
    if (texel.a < 0.5) discard;
    pixel = vec4(tint.rgb * texel.rgb / texel.a * light, 1.0);
#if !LINEAR
    pixel.rgb = to_srgb(pixel.rgb);
#endif
}
