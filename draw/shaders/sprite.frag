// A texture; or a glow with a hot middle for a particle that adds light, and a soft puff for one
// that covers.

in vec2 corner;
in vec4 tint;
in float cover;
out vec4 pixel;

#if TEXTURE
uniform sampler2D sprite;
#endif

#if LOOKS
in vec2 uv;
flat in vec4 frames, uv_limits, style;
in float depth;
#endif

#if DEPTH
uniform sampler2D scene_depth;
uniform vec2 depth_to_clip;

// How far the scene is behind this fragment.
float gap()
{
    float clip = texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r * depth_to_clip.x + depth_to_clip.y;
    float slope = projection[2][2] - clip * projection[2][3];
    float ahead = in_perspective() ? projection[2][3] : -1.0;
    if (abs(slope) < 1e-20) return 1e20; // the far plane is at infinity
    return ((clip * projection[3][3] - projection[3][2]) / slope - depth) * ahead;
}
#endif

// A premultiplied linear texel, as the target needs it.
vec4 for_target(vec4 texel)
{
#if !LINEAR
    float most = max(max(texel.r, texel.g), max(texel.b, max(texel.a, 1e-6)));
    texel.rgb = to_srgb(texel.rgb / most) * most;
#endif
    return texel;
}

void main()
{
    float inside = max(1.0 - dot(corner, corner), 0.0);
    vec4 texel = vec4(inside * inside * (tint.a > 0.0 ? 1.0 : inside));
#if TEXTURE
    vec4 own = for_target(texture(sprite, corner * 0.5 + 0.5));
#if LOOKS
    if (style.x < -1.5)
#endif
        texel = own;
#endif

#if LOOKS
    if (style.x >= 0.0) {
        vec2 at = clamp(uv, uv_limits.xy, uv_limits.zw);
        texel = textureLod(atlas, frames.xy + at, style.x);
        if (style.y > 0.0) texel = mix(texel, textureLod(atlas, frames.zw + at, style.x), style.y);
        texel = for_target(texel);
    }
#endif
#if DEPTH
    if (style.z > 0.0) texel *= clamp(gap() * style.z, 0.0, 1.0);
#endif
    pixel = tint * texel * cover;
}
