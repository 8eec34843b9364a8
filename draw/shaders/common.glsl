// Every shader starts with this, after the defines LOOKS, LINEAR, DEPTH and TEXTURE, each 0 or 1.

uniform mat4 view, projection;

const float SPRITE = 1.0, RIBBON = 2.0, MESH = 3.0;                  // kn_look_kind
const float CAMERA = 0.0, VELOCITY = 1.0, AXIS = 2.0, UPRIGHT = 3.0; // kn_facing
const vec4 NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);

bool in_perspective()
{
    return projection[2][3] != 0.0;
}

// A unit towards the camera, in its own space.
vec3 to_eye(vec3 point)
{
    return in_perspective() ? -normalize(point) : vec3(0.0, 0.0, 1.0);
}

vec3 unit_or(vec3 v, vec3 otherwise)
{
    return dot(v, v) > 1e-12 ? normalize(v) : otherwise;
}

// A unit at right angles to a unit: the nearest to X, where there is one.
vec3 across(vec3 axis)
{
    return unit_or(vec3(1.0, 0.0, 0.0) - axis * axis.x, vec3(0.0, 0.0, 1.0));
}

vec3 to_srgb(vec3 light)
{
    return mix(light * 12.92, 1.055 * pow(max(light, 1e-9), vec3(1.0 / 2.4)) - 0.055,
               step(0.0031308, light));
}

#if LOOKS
uniform samplerBuffer looks;
uniform sampler2D atlas;

struct look {
    float kind, facing, stretch, softness;
    vec2 corner, frame; // in the atlas's texels; the frame is 0 without a texture
    float columns, frames, cycles, random_frame;
    float mesh;
};

look find_look(uint index)
{
    int at = 4 * int(index);
    vec4 a = texelFetch(looks, at), b = texelFetch(looks, at + 1), c = texelFetch(looks, at + 2);
    return look(a.x, a.y, a.z, a.w, b.xy, b.zw, c.x, c.y, c.z, c.w, texelFetch(looks, at + 3).x);
}

// The top left corners of a flipbook's frame and of the next, and the share of the next. The last
// frame of a life holds, rather than fade into one that never comes.
vec4 find_frames(look own, float life, uint id, out float share)
{
    uint bits = (id + 1u) * 0x9e3779b9u;
    bits = (bits ^ bits >> 15) * 0x85ebca6bu >> 8;
    float shown = own.cycles * own.frames, at = clamp(life, 0.0, 1.0) * shown;
    vec2 pair = min(floor(at) + vec2(0.0, 1.0), max(ceil(shown) - 1.0, 0.0));
    uvec2 frame = (uvec2(pair) + bits * uint(own.random_frame)) % uint(own.frames);
    uvec2 row = frame / uint(own.columns), column = frame - row * uint(own.columns);
    share = fract(at);
    return own.corner.xyxy + vec4(column.x, row.x, column.y, row.y) * own.frame.xyxy;
}
#endif
