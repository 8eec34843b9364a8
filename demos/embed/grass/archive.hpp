// Stands for the game's archive: kernels, effects and shaders that are never on disk.
#pragma once

#include <map>
#include <string_view>

inline const std::map<std::string_view, std::string_view> archive = {
    {"kernels/wind.cl", R"(
        #include <knead/noise.cl>

        float2 wind_at(float2 place, float time)
        {
            float gust = kn_fractal_noise((float3)(0.22f * place.x - 0.8f * time, 0.3f * place.y, 0.2f * time), 2, 1);
            return (float2)(0.3f + 2.2f * gust, 0.2f * sin(place.x + 2 * time));
        })"},

    {"kernels/grass.cl", R"(
        #include "wind.cl"

        typedef struct blade { float x, z, height, shade, lean_x, lean_z, speed_x, speed_z; } blade;

        // Each blade is a damped spring that the wind leans on.
        kernel void bend(global blade *blades, float time, float dt,
                         float stiffness) // @param 14 [1, 60]
        {
            global blade *own = &blades[get_global_id(0)];
            float2 lean = (float2)(own->lean_x, own->lean_z), speed = (float2)(own->speed_x, own->speed_z);
            speed += ((wind_at((float2)(own->x, own->z), time) - lean) * stiffness - 3 * speed) * dt;
            vstore4((float4)(lean + speed * dt, speed), 0, &own->lean_x);
        })"},

    {"effects/petals.json", R"({"version": 1, "emitters": [
        {"rate": 120, "shape": "box", "position": [-3, 1.6, 7.5], "half_size": [9, 0.8, 5],
         "lifetime": [4, 6], "size": [0.05, 0.08], "color": [1, 0.42, 0.6], "blended": true,
         "keys": [{"life": 0, "size": 0}, {"life": 0.1, "size": 1}, {"life": 0.9, "size": 1},
                  {"life": 1, "size": 0}],
         "forces": [{"kind": "drag", "vector": [1.2, -0.15, 0], "strength": 2},
                    {"kind": "curl", "strength": 1.5, "radius": 1.5}],
         "look": {"facing": "velocity", "stretch": 0.03}}]})"},

    {"shaders/grass.vert", R"(#version 330 core
        layout(location = 0) in vec2 outline; // across, then up
        layout(location = 1) in vec4 blade;   // x, z, height, shade
        layout(location = 2) in vec2 lean;
        out vec3 tint;
        void main()
        {
            float up = outline.y;
            vec2 bent = (lean + sin(blade.w * vec2(91, 57)) * 0.3) * up * up;
            vec3 p = vec3(bent.x, up, bent.y) * blade.z / sqrt(1.0 + dot(bent, bent));
            p += vec3(blade.x + outline.x * (0.014 + 0.002 * blade.y), -1.7, blade.y);
            tint = mix(vec3(0.04, 0.15, 0.05), vec3(0.36 + 0.25 * blade.w, 0.66, 0.18) + 0.28 * lean.x, up);
            tint = mix(tint, vec3(0.66, 0.79, 0.88), 1.0 - exp(-0.001 * p.z * p.z));
            gl_Position = vec4(p.x * 0.9, p.y * 1.6 + 0.62 * p.z, p.z - 0.2, p.z);
        })"},

    {"shaders/grass.frag", R"(#version 330 core
        in vec3 tint;
        out vec4 pixel;
        void main() { pixel = vec4(tint, 1); })"}};
