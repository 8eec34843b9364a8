#version 330 core
// All the lighting is here, a vertex at a time, which a CPU's GL can afford.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in float mark;

uniform mat4 model, camera, sun_camera;
uniform vec3 color, mark_color, eye, to_sun;
uniform vec4 fires[12]; // a place and a brightness

out vec3 in_shade, in_sun, on_shadow_map;

void main()
{
    vec3 point = (model * vec4(position, 1)).xyz;
    mat3 axes = mat3(model);
    vec3 facing = normalize(axes * (normal / vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]))));
    if (mark_color.r > 0.5 && dot(facing, eye - point) < 0.0) facing = -facing; // a cape's inside

    vec3 light = mix(vec3(0.03, 0.025, 0.03), vec3(0.09, 0.11, 0.19), 0.5 + 0.5 * facing.y);
    for (int i = 0; i < 12; i++) {
        vec3 way = fires[i].xyz - point;
        float square = dot(way, way) + 0.6;
        light += vec3(1, 0.42, 0.12) * fires[i].w * max(0.15 + dot(facing, way) * inversesqrt(square), 0.0) / square;
    }
    vec3 own = mix(color, mark_color, mark);
    in_shade = own * light + max(color - 1.0, 0.0);
    in_sun = own * vec3(0.62, 0.5, 0.42) * max(dot(facing, to_sun), 0.0);
    on_shadow_map = (sun_camera * vec4(point + 0.06 * facing, 1)).xyz * 0.5 + 0.5;
    gl_Position = camera * vec4(point, 1);
}
