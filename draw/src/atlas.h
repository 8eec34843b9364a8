/* All the textures in one of GL's, so that every look can share a draw. */
#ifndef KNEAD_DRAW_ATLAS_H
#define KNEAD_DRAW_ATLAS_H

#include "drawer.h"

/* Places the textures and uploads them, if any has changed. False for lack of memory. */
bool kn_update_atlas(kn_drawer *drawer);

#endif
