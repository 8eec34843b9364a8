// A quad for each particle: a sprite, or one piece of a ribbon. It works in the camera's space.

layout(location = 0) in vec4 place;  // and size
layout(location = 1) in vec4 color;
layout(location = 2) in vec4 motion; // and angle
layout(location = 3) in uvec4 names; // the bits of its life, its id and its emitter

uniform float frame_height, stretch;
uniform uint emitters;

out vec2 corner; // from -1 to 1; a ribbon's x stays 0
out vec4 tint;   // premultiplied for a linear target, and otherwise straight
out float cover; // what the tint is multiplied by

const float NARROWEST = 2.5; // pixels; a narrower quad would flicker, so it dims instead

float pixel_at(vec3 point)
{
    return (in_perspective() ? abs(point.z) : 1.0) * 2.0 / (abs(projection[1][1]) * frame_height);
}

vec3 seen(vec3 position)
{
    return (view * vec4(position, 1.0)).xyz;
}

// A numbered emitter's sprite spreads the same light over its trail.
vec3 numbered_sprite()
{
    vec3 centre = seen(place.xyz), speed = mat3(view) * motion.xyz;
    float width = max(place.w, NARROWEST * pixel_at(centre));
    vec2 drift = in_perspective() ? speed.xy - centre.xy * speed.z / centre.z : speed.xy;
    vec2 trail = color.a > 0.0 ? vec2(0.0) : drift * stretch;
    float span = width + length(trail);
    vec2 along = span > width ? normalize(trail) : vec2(cos(motion.w), sin(motion.w));
    centre.xy += (along * corner.x * span + vec2(-along.y, along.x) * corner.y * width - trail) / 2.0;
    cover = place.w * place.w / (width * span);
    return centre;
}

#if LOOKS
layout(location = 4) in uvec4 detail; // the bits of its axis, and its look
layout(location = 5) in vec4 previous_place;
layout(location = 6) in vec4 previous_color;
layout(location = 7) in vec4 previous_axis; // and life

out vec2 uv;             // within a frame, in the atlas's units as are the next two
flat out vec4 frames;    // the corners of two
flat out vec4 uv_limits; // which keep the filter inside them
flat out vec4 style;     // the mipmap or a negative mark, the second frame's share, 1 / softness
out float depth;

const float PLAIN = -1.0, NUMBERED = -2.0;

// Each of these two returns the vertex, and the pixels that the texture's frame spans.
vec3 sprite(look own, out vec2 pixels)
{
    vec3 centre = seen(place.xyz), eye = to_eye(centre), axis = uintBitsToFloat(detail.xyz);
    vec3 right = vec3(1.0, 0.0, 0.0), up = vec3(0.0, 1.0, 0.0), trail = vec3(0.0);
    if (own.facing == AXIS) {
        right = mat3(view) * across(axis);
        up = mat3(view) * cross(axis, across(axis));
    }
    if (own.facing == CAMERA || own.facing == AXIS) {
        vec3 turned = right * cos(motion.w) + up * sin(motion.w);
        up = up * cos(motion.w) - right * sin(motion.w);
        right = turned;
    } else {
        up = mat3(view) * (own.facing == UPRIGHT ? axis : motion.xyz);
        right = unit_or(cross(up, eye), across(eye));
    }
    if (own.facing == VELOCITY) {
        trail = up * own.stretch;
        up = cross(eye, right);
    }

    float pixel = pixel_at(centre);
    vec2 size = place.w * vec2(1.0, own.frame.x > 0.0 ? own.frame.y / own.frame.x : 1.0);
    vec2 drawn = max(size, NARROWEST * pixel);
    float added = length(cross(trail, eye));
    cover = size.x * (size.y + added) / (drawn.x * (drawn.y + added));
    pixels = (drawn * vec2(length(cross(right, eye)), length(cross(up, eye))) + vec2(0.0, added)) / pixel;
    uv = vec2(0.5, -0.5) * corner + 0.5;
    return centre + (right * corner.x * drawn.x + up * corner.y * drawn.y) / 2.0 -
           (corner.y < 0.0 ? trail : vec3(0.0));
}

// Both pieces that meet at a particle work out the same edge there, so the ribbon has no cracks.
vec3 ribbon(look own, out vec2 pixels)
{
    bool back = corner.x > 0.0;
    vec4 end = back ? previous_place : place;
    vec3 centre = seen(end.xyz), eye = to_eye(centre);
    vec3 side = mat3(view) * (back ? previous_axis.xyz : uintBitsToFloat(detail.xyz));
    if (own.facing == AXIS)
        side = unit_or(cross(side, mat3(view) * (place.xyz - previous_place.xyz)), vec3(0.0));
    else if (own.facing != UPRIGHT)
        side = unit_or(cross(eye, side), across(eye));
    float drawn = max(end.w, NARROWEST * pixel_at(centre));
    tint = back ? previous_color : color;
    cover = end.w / drawn;
    pixels = vec2(1e9, max(max(place.w, previous_place.w) / pixel_at(seen(place.xyz)), NARROWEST));
    uv = vec2(back ? previous_axis.w : uintBitsToFloat(names.x), 0.5 - 0.5 * corner.y);
    corner.x = 0.0;
    return centre + side * corner.y * drawn / 2.0;
}

void set_texture(look own, vec2 pixels)
{
    vec2 texel = 1.0 / vec2(textureSize(atlas, 0)), shrink = own.frame / max(pixels, 1.0);
    float coarsest = max(floor(log2(max(min(own.frame.x, own.frame.y), 1.0))) - 1.0, 0.0);
    float mipmap = min(log2(max(max(shrink.x, shrink.y), 1.0)), coarsest), share;
    vec2 margin = min(vec2(exp2(ceil(mipmap))), own.frame) / 2.0;
    frames = find_frames(own, uintBitsToFloat(names.x), names.y, share) * texel.xyxy;
    uv *= own.frame * texel;
    uv_limits = vec4(margin, own.frame - margin) * texel.xyxy;
    style = vec4(own.frame.x > 0.0 ? mipmap : PLAIN, frames.xy == frames.zw ? 0.0 : share,
                 own.softness > 0.0 ? 1.0 / own.softness : 0.0, 0.0);
}
#endif

void main()
{
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    tint = color;
    cover = 0.0;
    vec3 point = vec3(0.0);
    bool shows = place.w > 0.0 && color != vec4(0.0);
#if LOOKS
    uv = vec2(0.0);
    frames = uv_limits = vec4(0.0);
    style = vec4(NUMBERED, 0.0, 0.0, 0.0);
    if (names.z < 16u) {
        point = numbered_sprite();
    } else {
        look own = find_look(detail.w);
        vec2 pixels;
        if (own.kind == RIBBON) {
            // The dead have stale details, which only this tells from a ribbon's pointed end.
            shows = (shows || previous_place.w > 0.0) && (place != vec4(0.0) || color != vec4(0.0));
            point = ribbon(own, pixels);
        } else {
            shows = shows && own.kind == SPRITE;
            point = sprite(own, pixels);
        }
        set_texture(own, pixels);
    }
    depth = point.z;
#else
    point = numbered_sprite();
#endif

#if !LINEAR
    // Opacity is linear in a target of sRGB values, as it is in a painting program.
    if (tint.a > 0.0) {
        cover *= tint.a;
        tint /= tint.a;
    }
    tint.rgb = to_srgb(tint.rgb);
#endif
    shows = shows && (emitters >> names.z & 1u) != 0u;
    gl_Position = shows ? projection * vec4(point, 1.0) : NOWHERE;
}
