#version 330 core

flat in vec3 light;
flat in vec3 spot;
out vec4 pixel;

void main()
{
    vec2 away = gl_FragCoord.xy - spot.xy;

    // The bell is lowered to end at zero, or the point's square would show.
    float bell = max(exp(-spot.z * dot(away, away)) - 0.011, 0.0);
    pixel = vec4(light * bell, 0.0);
}
