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

/* The cloth is held where the button went down on it, at that distance along the mouse's ray. */
void demo_drag_cloth(kn_context *kn, demo_hand *hand, const demo_mesh *mesh,
                     const kn_scene_step *step, kn_cloth_step *next)
{
    demo_feel(kn, hand, mesh, step);
    if (!hand->holds) hand->held = hand->hit;
    hand->holds = step->input->left && hand->held.found;
    if (!hand->holds) return;
    float from[3], way[3];
    kn_mouse_ray(step->camera, step->input, from, way);
    for (int axis = 0; axis < 3; axis++)
        next->grab_point[axis] = from[axis] + way[axis] * hand->held.distance;
    next->grabbed = hand->held.vertex;
    next->grab_radius = 0.12f;
}
