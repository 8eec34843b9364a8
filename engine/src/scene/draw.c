#include "version.h"

#include <knead/effects.h>

static kn_view view_of(const kn_scene *scene, slot_role role)
{
    const scene_slot *slot = &scene->version.slots[role];
    if (!slot->forms[FORM_NOW].used) return (kn_view){0};
    return (kn_view){slot->forms[FORM_NOW].buffer, 0, slot->stride, scene->geometry.vertex_count};
}

kn_status kn_draw_scene(kn_scene *scene, bool wireframe)
{
    if (!scene) return KN_ERROR_USAGE;
    scene->geometry.wireframe = wireframe;
    if (scene->info.gl_texture) kn_draw_image(scene->engine, scene->info.gl_texture);
    if (!scene->info.geometry) return KN_OK;
    switch (scene->version.draw) {
    case DRAW_SPLATS:
        kn_set_look(scene->engine, &(kn_look){.bloom = 0.15f});
        return kn_draw_splats(
            scene->engine, scene->kn,
            &(kn_splats){view_of(scene, ROLE_POSITION), .colors = view_of(scene, ROLE_COLOR)});
    case DRAW_SPRITES: kn_draw_sprites(scene->engine, &scene->geometry); return KN_OK;
    default: kn_draw(scene->engine, &scene->geometry); return KN_OK;
    }
}
