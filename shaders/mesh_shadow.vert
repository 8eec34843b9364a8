#version 330 core

layout(location = 0) in vec3 position;
layout(location = 2) in vec2 uv;

uniform mat4 sun_lens;
out vec2 surface_uv;

void main()
{
    surface_uv = uv;
    gl_Position = sun_lens * vec4(position, 1.0);
}
