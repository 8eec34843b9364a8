#version 330 core
// A quad for each particle, facing the camera.
// It draws numbered emitters only once one of the two sprite shaders is changed. Until then
// knead::draw does, and they look the same.

layout(location = 4) in vec4 place;  // and size
layout(location = 5) in vec4 color;
layout(location = 6) in vec4 motion; // and angle
layout(location = 7) in uvec2 names; // its id and its emitter

uniform mat4 view, projection;
uniform vec2 frame_size;
uniform float stretch;
uniform uint emitters;

out vec2 corner; // from -1 to 1
flat out vec4 tint;

const float NARROWEST = 2.5; // pixels; a narrower sprite would flicker, so it dims instead

void main()
{
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    vec3 centre = (view * vec4(place.xyz, 1.0)).xyz;
    float pixel = abs(centre.z) * 2.0 / (projection[1][1] * frame_size.y);
    float size = (emitters >> names.y & 1u) != 0u ? place.w : 0.0;
    float width = max(size, NARROWEST * pixel);

    vec3 speed = mat3(view) * motion.xyz;
    vec2 trail = color.a > 0.0 ? vec2(0.0) : (speed.xy - centre.xy * speed.z / centre.z) * stretch;
    float span = width + length(trail);
    vec2 along = span > width ? normalize(trail) : vec2(cos(motion.w), sin(motion.w));
    centre.xy += (along * corner.x * span + vec2(-along.y, along.x) * corner.y * width - trail) / 2.0;

    tint = color * (size * size / (width * span));
    gl_Position = size > 0.0 ? projection * vec4(centre, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
