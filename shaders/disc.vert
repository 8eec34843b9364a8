#version 330 core
// A point with a size and an opacity of its own. It covers what is behind it.

layout(location = 0) in vec3 position;
layout(location = 3) in vec3 color;
layout(location = 5) in float size; // its diameter, in the model's units
layout(location = 6) in float opacity;

uniform mat4 view;
uniform mat4 projection;
uniform vec2 frame_size;

flat out vec4 paint; // linear and premultiplied
flat out vec3 spot;  // its centre and its radius, in pixels

void main()
{
    gl_Position = projection * (view * vec4(position, 1.0));
    float radius = max(size * projection[1][1] * 0.25 * frame_size.y / gl_Position.w, 0.0);

    // One that is too small to draw is drawn wider and fainter.
    spot = vec3((gl_Position.xy / gl_Position.w * 0.5 + 0.5) * frame_size, max(radius, 0.8));
    paint = vec4(pow(clamp(color, 0.0, 64.0), vec3(2.2)), 1.0) * clamp(opacity, 0.0, 1.0) *
            (radius * radius) / (spot.z * spot.z);
    gl_PointSize = 2.0 * spot.z + 2.0;
}
