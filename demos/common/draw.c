#include "demo.h"

#include <string.h>

bool demo_draws(const demo_start *start, const char *way, const char *usual)
{
    return strcmp(start->options->draw ? start->options->draw : usual, way) == 0;
}

kn_status demo_draw_particles(const demo_start *start, kn_particles particles,
                              const kn_particle_style *style)
{
    if (demo_draws(start, "splat", "sprites"))
        return kn_draw_splats(start->engine, start->kn, &(kn_splats){.particles = particles});
    kn_particle_style chosen = *style;
    if (demo_draws(start, "points", "sprites")) chosen.stretch = 0;
    return kn_draw_particles(start->engine, start->kn, particles, &chosen);
}

kn_status demo_draw_on_stage(const demo_start *start, const kn_geometry *meshes, size_t count,
                             bool wireframe)
{
    kn_draw_stage(start->engine, start->info->bounds_min, start->info->bounds_max, meshes, count);
    for (size_t i = 0; i < count; i++) {
        kn_geometry mesh = meshes[i];
        mesh.wireframe = wireframe;
        kn_draw(start->engine, &mesh);
    }
    return KN_OK;
}
