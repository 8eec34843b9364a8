#version 330 core

layout(location = 0) in vec3 own_position;
layout(location = 1) in vec3 own_normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec3 own_color;

uniform mat4 view;
uniform mat4 projection;
uniform vec4 base_color;
uniform mat4 sun_lens;
uniform float shadow_texel;
uniform vec3 to_sun;

// In the camera's space.
out vec3 surface_position;
out vec3 surface_normal;
out vec2 surface_uv;
out vec3 surface_color; // linear

out vec3 shadow_place;

#ifdef RICH_VERTICES
layout(location = 4) in vec3 second_uv_and_alpha;
out vec3 surface_extras;
#endif

#ifdef COPIES
layout(location = 5) in vec3 copy_position;
layout(location = 6) in vec4 copy_rotation; // a quaternion
layout(location = 7) in vec3 copy_color;
layout(location = 8) in float copy_size;

vec3 turned(vec3 v)
{
    vec4 q = copy_rotation;
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v) / max(dot(q, q), 1e-30);
}
#endif

void main()
{
    vec3 position = own_position, normal = own_normal, color = own_color;
#ifdef COPIES
    position = copy_position + copy_size * turned(position);
    normal = turned(normal);
    color *= copy_color;
#endif
    vec4 seen = view * vec4(position, 1.0);
    surface_position = seen.xyz;
    surface_normal = mat3(view) * normal;
    surface_uv = uv;
#ifdef RICH_VERTICES
    surface_extras = second_uv_and_alpha;
#endif
    surface_color = pow(max(color * base_color.rgb, 0.0), vec3(2.2));

    // Looking it up from just off the sunny side keeps a surface from shadowing itself.
    vec3 lift = dot(normal, normal) > 0.0 ? normal * sign(dot(normal, to_sun)) : to_sun * 3.0;
    shadow_place = (sun_lens * vec4(position + lift * 2.5 * shadow_texel, 1.0)).xyz * 0.5 + 0.5;
    gl_Position = projection * seen;
}
