#version 330 core

layout(location = 0) in vec3 own_position;
layout(location = 2) in vec2 uv;

uniform mat4 sun_lens;
out vec2 surface_uv;

#ifdef COPIES
layout(location = 5) in vec3 copy_position;
layout(location = 6) in vec4 copy_rotation; // a quaternion
layout(location = 8) in float copy_size;

vec3 turned(vec3 v)
{
    vec4 q = copy_rotation;
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v) / max(dot(q, q), 1e-30);
}
#endif

void main()
{
    vec3 position = own_position;
#ifdef COPIES
    position = copy_position + copy_size * turned(position);
#endif
    surface_uv = uv;
    gl_Position = sun_lens * vec4(position, 1.0);
}
