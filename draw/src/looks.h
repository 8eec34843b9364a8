/* A pool's looks, as the table that shaders/common.glsl reads. */
#ifndef KNEAD_DRAW_LOOKS_H
#define KNEAD_DRAW_LOOKS_H

#include "drawer.h"

/* Brings the table, the atlas and the meshes up to date, and binds the first two. */
kn_status kn_bind_looks(kn_drawer *drawer, kn_particles pool, const kn_particles_info *info);

void kn_free_seen_pools(kn_drawer *drawer);

#endif
