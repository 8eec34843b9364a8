// A copy of one mesh for each selected particle that has it.

layout(location = 0) in vec4 place;  // and size
layout(location = 1) in vec4 color;
layout(location = 2) in vec4 motion; // and angle
layout(location = 3) in vec4 axis;   // and life
layout(location = 4) in uvec4 names; // its id and its look
layout(location = 5) in vec3 position;
layout(location = 6) in vec3 normal;
layout(location = 7) in vec2 mesh_uv;

uniform float mesh;

out vec3 surface_position, surface_normal;
out vec2 uv;
flat out vec4 tint; // and whether it has a texture

vec3 turn(vec3 v, vec3 about)
{
    vec3 along = about * dot(about, v);
    return along + (v - along) * cos(motion.w) + cross(about, v) * sin(motion.w);
}

void main()
{
    // It tumbles about an axis of its own, unless it faces a way: then its Y points there.
    look own = find_look(names.y);
    uvec3 bits = (names.x + 1u) * uvec3(0x9e3779b9u, 0x85ebca6bu, 0xc2b2ae35u) >> 16;
    vec3 about = normalize(vec3(bits) - 32767.5), scale = vec3(place.w), centre = place.xyz;
    mat3 frame = mat3(1.0);
    if (own.facing != CAMERA) {
        about = own.facing == VELOCITY ? unit_or(motion.xyz, axis.xyz) : axis.xyz;
        frame = mat3(across(about), about, cross(across(about), about));
    }
    if (own.facing == VELOCITY) {
        scale.y += length(motion.xyz) * own.stretch;
        centre -= motion.xyz * own.stretch / 2.0;
    }
    surface_position = (view * vec4(centre + turn(frame * (position * scale), about), 1.0)).xyz;
    surface_normal = mat3(view) * turn(frame * (normal * place.w / scale), about);

    float share;
    vec2 within = vec2(mesh_uv.x, 1.0 - mesh_uv.y) * max(own.frame - 1.0, 0.0) + 0.5;
    uv = (find_frames(own, axis.w, names.x, share).xy + within) / vec2(textureSize(atlas, 0));
    tint = vec4(color.a > 0.0 ? color.rgb / color.a : color.rgb, own.frame.x > 0.0);
    gl_Position = own.mesh == mesh ? projection * vec4(surface_position, 1.0) : NOWHERE;
}
