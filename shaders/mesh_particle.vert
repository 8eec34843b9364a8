#version 330 core
// A copy of a mesh for each particle, tumbling about an axis of its own. It feeds mesh.frag.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 4) in vec4 place;  // and size
layout(location = 5) in vec4 color;
layout(location = 6) in vec4 motion; // and angle
layout(location = 7) in uvec2 names; // its id and its emitter

uniform mat4 view, projection, sun_lens;
uniform uint emitters;

out vec3 surface_position;
out vec3 surface_normal;
out vec2 surface_uv;
out vec3 surface_color;
out vec3 shadow_place;

vec3 tumble(vec3 v)
{
    uvec3 bits = (names.x + 1u) * uvec3(0x9e3779b9u, 0x85ebca6bu, 0xc2b2ae35u) >> 16;
    vec3 axis = normalize(vec3(bits) - 32767.5), along = axis * dot(axis, v);
    return along + (v - along) * cos(motion.w) + cross(axis, v) * sin(motion.w);
}

void main()
{
    float size = (emitters >> names.y & 1u) != 0u ? place.w : 0.0;
    vec4 placed = vec4(place.xyz + tumble(position) * size, 1.0), seen = view * placed;
    surface_position = seen.xyz;
    surface_normal = mat3(view) * tumble(normal);
    surface_uv = vec2(0.0);
    surface_color = color.rgb;
    shadow_place = (sun_lens * placed).xyz * 0.5 + 0.5;
    gl_Position = projection * seen;
}
