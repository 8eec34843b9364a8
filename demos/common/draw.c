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
