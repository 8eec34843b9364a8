#include "fighters.h"

/* It circles the nearest enemy at a distance, keeps out of others' way, and aims unsteadily. */
orders think(const fighter *all, size_t count, size_t own, double time)
{
    const fighter *self = &all[own];
    orders plan = {glms_vec3_scale(self->position, -0.05f), .shoots = false};
    float nearest = INFINITY;
    for (const fighter *other = all; other < all + count; other++) {
        const vec3s away = glms_vec3_sub(self->position, other->position);
        const float distance = glms_vec3_norm(away);
        plan.walk = glms_vec3_muladds(glms_vec3_normalize(away), fmaxf(3 - distance, 0), plan.walk);
        if (other->team == self->team || distance >= nearest) continue;
        nearest = distance;
        plan.target = other->position;
    }
    const vec3s ahead = glms_vec3_normalize(glms_vec3_sub(plan.target, self->position));
    const vec3s side = xyz(ahead.z, 0, -ahead.x);
    const float phase = (float)own * 2.4f;
    plan.walk = glms_vec3_muladds(ahead, glm_clamp((nearest - 5) / 3, -1, 1), plan.walk);
    plan.walk = glms_vec3_muladds(side, 1.2f * (float)sin(0.7 * time + phase), plan.walk);
    plan.target = glms_vec3_muladds(side, 1.3f * (float)sin(3.1 * time + phase), plan.target);
    plan.shoots = sin(1.3 * time + 3 * phase) > -0.1;
    plan.launches = nearest > 4 && fmod(time + 5.3 * (double)own, 29) < 0.4;
    return plan;
}

vec3s team_color(size_t team)
{
    return team ? xyz(1, 0.1f, 0.04f) : xyz(0.06f, 0.35f, 1);
}

mat4s body_transform(const fighter *self)
{
    return glms_scale(glms_translate_make(glms_vec3_add(self->position, xyz(0, 0.9f, 0))),
                      xyz(0.7f, 1.8f, 0.7f));
}

vec3s muzzle_of(const fighter *self)
{
    return glms_mat4_mulv3(standing_at(self->position, self->heading), xyz(-0.16f, 1.16f, 0.8f), 1);
}

void pose_fighter(const fighter *self, piece pieces[FIGHTER_PIECES])
{
    const mat4s root = standing_at(self->position, self->heading);
    const vec3s steel = xyz(0.5f, 0.52f, 0.56f), dark = xyz(0.06f, 0.06f, 0.07f);
    const vec3s color = team_color(self->team);
    const float swing = 0.17f * glms_vec3_norm(self->velocity) * sinf(self->stride);
    for (size_t i = 0; i < 2; i++) {
        const float side = i ? 1 : -1;
        const mat4s hip =
            glms_rotate_x(glms_translate(root, xyz(0.12f * side, 0.8f, 0)), swing * side);
        *pieces++ = make_piece(hip, BOX, xyz(0, -0.4f, 0), xyz(0.17f, 0.82f, 0.2f), dark);
        *pieces++ = make_piece(root, BALL, xyz(0.29f * side, 1.33f, 0.03f),
                               xyz(0.26f, 0.24f, 0.28f), glms_vec3_scale(color, 0.6f));
    }
    *pieces++ = make_piece(root, BALL, xyz(0, 1.1f, 0), xyz(0.54f, 0.8f, 0.38f), steel);
    *pieces++ = make_piece(root, BALL, xyz(0, 1.62f, 0), xyz(0.34f, 0.38f, 0.36f), steel);
    *pieces++ = make_piece(root, BOX, xyz(0, 1.63f, 0.13f), xyz(0.24f, 0.07f, 0.12f),
                           glms_vec3_scale(color, 5));
    *pieces++ = make_piece(root, BOX, xyz(-0.16f, 1.16f, 0.45f), xyz(0.09f, 0.13f, 0.7f), dark);
    *pieces = make_piece(glms_rotate_y(glms_translate(root, xyz(0.28f, 1.16f, 0.05f)), -0.8f), BOX,
                         xyz(0, 0, 0.28f), xyz(0.11f, 0.11f, 0.58f), steel);
}
