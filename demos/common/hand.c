#include "demo.h"

void demo_feel(kn_context *kn, demo_hand *hand, const demo_mesh *mesh, const kn_scene_step *step)
{
    if (hand->ticket.id && !kn_done(kn, hand->ticket)) return;
    float from[3], way[3];
    kn_mouse_ray(step->camera, step->input, from, way);
    hand->hit = hand->coming;
    hand->ticket = kn_pick(kn, mesh->topology, mesh->positions, from, way, &hand->coming);
}

void demo_close_hand(kn_context *kn, demo_hand *hand)
{
    if (hand->ticket.id) kn_wait(kn, hand->ticket, NULL);
}
