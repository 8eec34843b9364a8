/* Particles that are meshes. */
#include "canvas.h"

#define MESH(name) "'look': {'kind': 'mesh', 'mesh': '" name "'"

static const float corners[12] = {-0.5f, -0.5f, 0, 0.5f, -0.5f, 0, 0.5f, 0.5f, 0, -0.5f, 0.5f, 0};
static const float uvs[8] = {0, 0, 1, 0, 1, 1, 0, 1};
static const uint32_t indices[6] = {0, 1, 2, 0, 2, 3};
static const kn_mesh_desc card = {4, corners, .uvs = uvs, .index_count = 6, .indices = indices};

TEST(a_sphere_is_round_lit_from_one_side_and_writes_depth)
{
    start("{'burst': 1, 'size': 2, 'color': [1, 0, 0, 1], " MESH("sphere") "}}");
    draw((kn_draw_desc){.to_light = {1, 0, 0}});
    assert_close((double)count_drawn(), M_PI * UNIT * UNIT * 0.96, 30);
    assert_true(pixel_at(0.8, 0)[0] > 2 * pixel_at(-0.8, 0)[0]);
    assert_true(pixel_at(0.8, 0)[1] == 0 && pixel_at(0.8, 0)[3] == 1);
    assert_close(drawn.depths[SIDE / 2][SIDE / 2], (3.0 - 1) / 8, 0.01);
}

TEST(each_particle_has_its_own_mesh_which_hides_the_sprites_behind_it)
{
    supply_textures();
    start("{'burst': 1, 'position': [-1, 0, 0], 'color': [1, 0, 0, 1], " MESH(
        "sphere") "}},"
                  "{'burst': 1, 'position': [1, 0, 0], 'size': 2, 'color': [0, 0, 1, 1], " MESH(
                      "cylinder") ", 'facing': 'upright'}},"
                                  "{'burst': 1, 'position': [0, 0, -2], 'size': 4, 'color': [0, 1, "
                                  "0, 1],"
                                  " 'look': {'texture': 'white.png', 'facing': 'upright'}}");
    draw((kn_draw_desc){0});
    assert_true(pixel_at(-1, 0)[0] > 0 && pixel_at(-1, 0)[1] == 0);
    assert_true(pixel_at(1.3, 0.95)[2] > 0 && pixel_at(1.3, 0.95)[1] == 0);
    assert_color(1.5, 0, 0, 1, 0, 0);

    draw((kn_draw_desc){.part = KN_DRAW_MESHES});
    assert_color(0, 0, 0, 0, 0, 0);
    assert_true(pixel_at(-1, 0)[0] > 0);
    draw((kn_draw_desc){.part = KN_DRAW_SPRITES});
    assert_color(-1, 0, 0, 1, 0, 0);
    draw((kn_draw_desc){.emitters = 1});
    assert_int_equal(count_drawn(), 0);
}

TEST(a_supplied_mesh_replaces_the_cube_that_stood_in_for_it)
{
    supply_textures();
    start("{'burst': 1, 'size': 2, " MESH("models/card.obj") ", 'facing': 'upright',"
                                                             " 'texture': 'quarters.png'}}");
    const double turned = fabs(cos((double)look().all[0].angle));
    draw((kn_draw_desc){0});
    draw((kn_draw_desc){0});
    assert_true(count_drawn() >= (size_t)4 * UNIT * UNIT);
    assert_int_equal(hooks.log.warnings, 1);
    assert_contains(hooks.log.text, "card.obj");

    assert_ok(kn_supply_mesh(kn, "card.obj", &card));
    draw((kn_draw_desc){0});
    assert_rectangle(-turned, -1, turned, 1);
    const float *top = pixel_at(turned / 2, 0.5), *bottom = pixel_at(turned / 2, -0.5);
    assert_true(top[2] == 0 && bottom[2] > 0);
}

TEST(one_that_has_died_is_gone)
{
    start("{'burst': 3, 'lifetime': 0.1, " MESH("rock") "}}, {'burst': 1, " MESH(
        "shard") "},"
                 " 'position': [1, 0, 0]}");
    draw((kn_draw_desc){0});
    assert_true(pixel_at(0, 0)[3] == 1 && pixel_at(1, 0)[3] == 1);
    step(0.2);
    draw((kn_draw_desc){0});
    assert_true(pixel_at(0, 0)[3] == 0 && pixel_at(1, 0)[3] == 1);
}

TEST(bad_meshes_are_refused)
{
    kn_mesh_desc desc = card;
    assert_status(kn_supply_mesh(kn, "a", NULL), KN_ERROR_USAGE);
    assert_status(kn_supply_mesh(kn, NULL, &desc), KN_ERROR_USAGE);
    desc.vertex_count = 3;
    assert_status(kn_supply_mesh(kn, "a", &desc), KN_ERROR_RANGE);
    assert_error_has("the index 3");
    desc.index_count = 4;
    assert_status(kn_supply_mesh(kn, "a", &desc), KN_ERROR_USAGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_sphere_is_round_lit_from_one_side_and_writes_depth),
        ENTRY(each_particle_has_its_own_mesh_which_hides_the_sprites_behind_it),
        ENTRY(a_supplied_mesh_replaces_the_cube_that_stood_in_for_it),
        ENTRY(one_that_has_died_is_gone),
        ENTRY(bad_meshes_are_refused),
    };
    return RUN_WITH_GL(tests);
}
