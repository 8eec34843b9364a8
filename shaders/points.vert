#version 330 core
// A point gives light in proportion to its area on the screen, however far below a pixel that is.

layout(location = 0) in vec3 position;
layout(location = 3) in vec3 color;

uniform mat4 view;
uniform mat4 projection;
uniform vec2 frame_size;
uniform float diameter, spread;

flat out vec3 light;
flat out vec3 spot; // its centre in pixels, then how fast its light falls from there

const float BRIGHTNESS = 1.1;
const float PI = 3.14159265;

void main()
{
    gl_Position = projection * (view * vec4(position, 1.0));
    float pixels = min(diameter * projection[1][1] * 0.5 * frame_size.y / gl_Position.w, 24.0);
    light = pow(clamp(color, 0.0, 64.0), vec3(2.2)) * BRIGHTNESS * pixels * pixels;
    spot = vec3((gl_Position.xy / gl_Position.w * 0.5 + 0.5) * frame_size, 0.0);
    gl_PointSize = 1.0;

    if (pixels > 1.0 || spread > 1.0) {
        float sigma = max(0.25 * pixels, 0.5) * spread;
        spot.z = 0.5 / (sigma * sigma);
        light *= spot.z / PI;
        gl_PointSize = 6.0 * sigma;
    }
}
