/* Particles against trees. Whether one is inside a mesh is told by its winding number. */
#include "pool.h"

#include <knead/engine.h>
#include <tree/reference.h>
#include <tree/world.h>

enum { SHOTS = 300 };

static const kn_force_desc gravity = {KN_FORCE_GRAVITY, .vector = {0, -10, 0}};

/* The solid angles of the triangles, after Van Oosterom and Strackee: 1 inside, and 0 outside. */
static double winding_number(const mesh *shape, point p)
{
    double sum = 0;
    for (const uint32_t *it = shape->indices; it < shape->indices + 3 * shape->triangle_count;
         it += 3) {
        const point a = minus(point_of(shape->now[it[0]]), p),
                    b = minus(point_of(shape->now[it[1]]), p),
                    c = minus(point_of(shape->now[it[2]]), p);
        sum += atan2(dot(a, cross(b, c)), norm(a) * norm(b) * norm(c) + dot(a, b) * norm(c) +
                                              dot(b, c) * norm(a) + dot(c, a) * norm(b));
    }
    return fabs(sum) / (2 * M_PI);
}

/* A turn about Z, and then a shift. */
typedef struct stance {
    double turn;
    point shift;
} stance;

static const float *matrix_of(stance at)
{
    static float m[16] = {[10] = 1};
    m[0] = m[5] = (float)cos(at.turn);
    m[1] = (float)sin(at.turn);
    m[4] = -m[1];
    m[12] = (float)at.shift.x;
    m[13] = (float)at.shift.y;
    m[14] = (float)at.shift.z;
    return m;
}

static size_t count_outside(const mesh *shape, stance at)
{
    const sighting seen = look();
    assert_int_equal(seen.count, SHOTS);
    size_t outside = 0;
    FOR_EACH_PARTICLE(it, seen)
    {
        const point p = minus(point_of(it->position), at.shift);
        const double c = cos(at.turn), s = sin(at.turn);
        outside +=
            !(winding_number(shape, (point){c * p.x + s * p.y, c * p.y - s * p.x, p.z}) > 0.5);
    }
    return outside;
}

typedef struct trial {
    double dt, step;
    float bounce, friction, radius;
    float bend;        /* of each vertex in a frame, back and forth */
    double spin, pace; /* of a placement in a frame */
    double far;        /* from the origin */
} trial;

static const trial trials[] = {
    {1.0 / 60, .bounce = 1},
    {1.0 / 60, .friction = 0.3f},
    {1.0 / 5, .bounce = 0.9f, .radius = 0.01f},
    {1.0 / 60, .bounce = 1, .bend = 0.04f},
    {1.0 / 60, .bounce = 0.2f, .friction = 0.5f, .bend = 0.04f},
    {1.0 / 10, .bounce = 0.5f, .radius = 0.01f, .bend = 0.04f},
    {1.0 / 60, .bounce = 0.5f, .spin = 0.2, .pace = 100.0 / 60},
    {1.0 / 60, .bounce = 0.7f, .bend = 0.02f, .spin = 0.05, .pace = 0.1, .far = 500},
};

static void keep_inside(mesh *shape, const float inside[3], const trial *how, int frames)
{
    plant(shape);
    stance at = {0, {how->far, 0, -how->far}};
    const bool placed = how->pace > 0;
    const kn_tree level = kn_create_level(kn);
    const kn_placement placement =
        kn_place_tree(kn, level, &(kn_placement_desc){shape->tree, .transform = matrix_of(at)});
    assert_ok(kn_refit_tree(kn, level));
    open_pool((kn_particles_desc){SHOTS, .step = how->step});
    set_emitter(0, (kn_emitter_desc){.position = {inside[0] + (float)how->far, inside[1],
                                                  inside[2] - (float)how->far},
                                     .speed = {100},
                                     .lifetime = {99},
                                     .collision_radius = how->radius});
    set_force(0, gravity);
    set_collider(0, (kn_collider_desc){KN_COLLIDE_MESH, .tree = placed ? level : shape->tree,
                                       .bounce = how->bounce, .friction = how->friction});
    burst(0, SHOTS);
    advance(how->dt);
    for (int frame = 0; frame < frames; frame++) {
        if (how->bend > 0) refit(shape, frame / 2 % 2 ? -how->bend : how->bend);
        at.turn += how->spin;
        at.shift.x += frame / 8 % 2 ? -how->pace : how->pace;
        assert_ok(kn_move_placement(kn, placement, matrix_of(at)));
        if (placed) assert_ok(kn_refit_tree(kn, level));
        advance(how->dt);
    }
    const size_t outside = count_outside(shape, at);
    if (outside) fail_msg("%zu escaped in trial %td", outside, how - trials);
}

TEST(no_particle_leaves_a_closed_mesh)
{
    for (size_t i = 0; i < TEST_COUNT(trials); i++) {
        mesh ball = new_ball(12);
        keep_inside(&ball, (const float[3]){0}, &trials[i], 60);
        free_mesh(&ball);
    }
}

TEST(no_particle_leaves_a_real_model)
{
    kn_error error;
    kn_model *model = kn_load_model(test_real_model("spot.obj"), &error);
    if (!model) test_die("spot.obj cannot be loaded");
    for (size_t i = 0; i < TEST_COUNT(trials); i++) {
        mesh cow = new_mesh(model->vertex_count, model->index_count / 3);
        memcpy(cow.now, model->positions, model->vertex_count * sizeof *cow.now);
        memcpy(cow.indices, model->indices, model->index_count * sizeof *cow.indices);
        keep_inside(&cow, (const float[3]){0, 0, 0.2f}, &trials[i], 20);
        free_mesh(&cow);
    }
    kn_free_model(model);
}

/* From -2 to 2 in x and z. Triangle 0 has the greater x - z. */
static mesh plant_floor(void)
{
    mesh floor = new_mesh(6, 2);
    const float corners[6][3] = {{-2, 0, -2}, {2, 0, 2},  {2, 0, -2},
                                 {-2, 0, -2}, {-2, 0, 2}, {2, 0, 2}};
    memcpy(floor.now, corners, sizeof corners);
    plant(&floor);
    return floor;
}

TEST(a_moving_surface_carries_what_rests_on_it)
{
    /* Updates that are shorter than the fixed step must not lose any of the motion. */
    const double steps[] = {0, 1.0 / 200, 1.0 / 25};
    for (size_t i = 0; i < TEST_COUNT(steps); i++) {
        const mesh floor = plant_floor();
        open_pool((kn_particles_desc){16, .step = steps[i]});
        set_emitter(0, (kn_emitter_desc){.position = {0.5f, 0.05f}, .lifetime = {99}});
        set_force(0, gravity);
        set_collider(0, (kn_collider_desc){KN_COLLIDE_MESH, .tree = floor.tree, .friction = 1});
        burst(0, 1);
        advance(0.5);
        for (int frame = 0; frame < 120; frame++) {
            for (size_t k = 0; k < 6; k++) {
                floor.now[k][0] += 1.5f / 60;
                floor.now[k][1] += 1.0f / 60;
            }
            assert_ok(kn_write(kn, floor.positions, 0, 6 * sizeof *floor.now, floor.now));
            assert_ok(kn_refit_tree(kn, floor.tree));
            advance(1.0 / 60);
        }
        const kn_particle_instance rider = *look().all;
        assert_close(rider.position[0], 0.5 + 3, 0.08); /* it slips at first */
        assert_close(rider.position[1], 2, 0.05);
        assert_close(rider.velocity[0], 1.5, 0.01);
        advance(1); /* a tree that is not refitted stands still */
        assert_close(length_of(look().all->velocity), 0, 1e-3);
        free_mesh(&floor);
    }
}

TEST(particles_rest_on_a_large_floor)
{
    mesh floor = plant_floor();
    for (size_t i = 0; i < 18; i++) floor.now[i / 3][i % 3] *= 200;
    plant(&floor);
    open_pool((kn_particles_desc){.capacity = 50});
    set_emitter(
        0, (kn_emitter_desc){
               KN_EMIT_BOX, {0, 1}, .half_size = {9, 0, 9}, .lifetime = {99}, .report_hits = true});
    set_force(0, gravity);
    set_collider(0, (kn_collider_desc){KN_COLLIDE_MESH, .tree = floor.tree, .bounce = 0.5f});
    burst(0, 50);
    size_t hits[3] = {0};
    for (size_t frame = 0; frame < 3 * 144; frame++) {
        advance(1.0 / 144);
        hits[frame / 144] += settle().event_count;
    }
    assert_true(hits[0] >= 50 && hits[2] == 0);
    free_mesh(&floor);
}

TEST(a_moving_collider_hits_between_fixed_steps)
{
    for (int variant = 0; variant < 4; variant++) {
        const bool is_tree = variant / 2, kills = variant % 2;
        const mesh floor = plant_floor();
        open_pool((kn_particles_desc){SHOTS, .step = 1.0 / 30});
        set_emitter(0, (kn_emitter_desc){KN_EMIT_BOX,
                                         {0, 3},
                                         .half_size = {0.01f, 2, 0.01f},
                                         .lifetime = {99},
                                         .report_hits = true});
        burst(0, SHOTS);
        advance(1.0 / 30);
        kn_collider_desc bat = {is_tree ? KN_COLLIDE_MESH : KN_COLLIDE_CAPSULE, .radius = 0.1f,
                                .bounce = 1, .kills = kills};
        if (is_tree) bat.tree = floor.tree;
        if (!is_tree) bat.velocity[1] = 20;
        set_collider(3, bat);
        bool was_hit[SHOTS] = {0};
        for (int frame = 0; frame < 50; frame++) {
            for (size_t k = 0; k < 6; k++) floor.now[k][1] += 20.0f / 144;
            assert_ok(kn_write(kn, floor.positions, 0, 6 * sizeof *floor.now, floor.now));
            assert_ok(kn_refit_tree(kn, floor.tree));
            if (!is_tree) bat.position[1] = floor.now[0][1];
            set_collider(3, bat);
            advance(1.0 / 144);
            const kn_particles_report report = settle();
            for (size_t i = 0; i < report.event_count; i++)
                was_hit[report.events[i].id] |= report.events[i].collider == 3;
        }
        for (size_t i = 0; i < SHOTS; i++) assert_true(was_hit[i]);
        assert_int_equal(look().count, kills ? 0 : SHOTS);
        free_mesh(&floor);
    }
}

TEST(a_hit_names_its_triangle_and_placement)
{
    const mesh floor = plant_floor();
    const kn_tree level = kn_create_level(kn);
    const kn_placement_desc places[] = {
        {floor.tree, .id = 70}, {floor.tree, .id = 71}, {floor.tree, .id = 72, .mask = 2}};
    const point shifts[] = {{-2, 0, 0}, {2, 0, 0}, {0, 0.5, 0}};
    for (size_t i = 0; i < TEST_COUNT(places); i++) {
        kn_placement_desc place = places[i];
        place.transform = matrix_of((stance){0, shifts[i]});
        assert_made(kn_place_tree(kn, level, &place));
    }
    assert_ok(kn_refit_tree(kn, level));
    open_pool((kn_particles_desc){.capacity = 64});
    set_emitter(0, (kn_emitter_desc){KN_EMIT_BOX,
                                     {0, 1},
                                     {1, 0, 0, 0},
                                     .half_size = {3.9f, 0, 1.9f},
                                     .speed = {100},
                                     .report_hits = true});
    set_collider(5,
                 (kn_collider_desc){KN_COLLIDE_MESH, .tree = level, .tree_mask = 1, .kills = true});
    burst(0, 64);
    advance(1.0 / 60);
    const kn_particles_report report = settle();
    assert_int_equal(report.event_count, 64);
    for (size_t i = 0; i < report.event_count; i++) {
        const kn_particle_event *hit = &report.events[i];
        const float x = hit->position[0], z = hit->position[2];
        assert_int_equal(hit->collider, 5);
        assert_int_equal(report.placements[i], x < 0 ? 70 : 71);
        assert_int_equal(report.triangles[i], x - copysignf(2, x) < z);
        assert_close(hit->position[1], 0, 1e-3);
        assert_close(hit->normal[1], 1, 1e-5);
        assert_close(hit->speed, 100, 1e-3);
    }
    free_mesh(&floor);
}

TEST(particles_born_on_a_moving_mesh_stay_outside_it)
{
    mesh ball = new_ball(12);
    plant(&ball);
    const size_t corners = 3 * ball.triangle_count;
    open_pool((kn_particles_desc){.capacity = SHOTS});
    set_emitter(
        0, (kn_emitter_desc){
               KN_EMIT_MESH, .mesh_positions = {ball.positions, .count = ball.vertex_count},
               .mesh_indices =
                   make_buffer((kn_buffer_desc){corners * sizeof(uint32_t), .data = ball.indices}),
               .index_count = corners, .rate = 3 * SHOTS, .speed = {0, 1}, .lifetime = {99}});
    set_force(0, gravity);
    set_collider(0, (kn_collider_desc){KN_COLLIDE_MESH, .tree = ball.tree, .friction = 0.5f});
    for (int frame = 0; frame < 10; frame++) {
        refit(&ball, frame / 2 % 2 ? -0.05f : 0.05f);
        advance(0.05);
    }
    assert_int_equal(count_outside(&ball, (stance){0}), SHOTS);
    free_mesh(&ball);
}

TEST(mistakes_are_named)
{
    const mesh floor = plant_floor();
    open_pool((kn_particles_desc){.capacity = 16});
    kn_collider_desc solid = {.shape = KN_COLLIDE_MESH};
    assert_status(kn_set_collider(kn, pool, 0, &solid), KN_ERROR_HANDLE);
    assert_status(kn_set_collider(kn, pool, 0, &(kn_collider_desc){.tree = floor.tree}),
                  KN_ERROR_USAGE);
    assert_error_has("KN_COLLIDE_MESH");
    assert_status(
        kn_set_collider(kn, pool, 0, &(kn_collider_desc){KN_COLLIDE_MESH, {1}, .tree = floor.tree}),
        KN_ERROR_USAGE);
    assert_error_has("place it in a level");
    solid.tree = floor.tree;
    for (uint32_t i = 0; i < 4; i++) set_collider(i, solid);
    assert_status(kn_set_collider(kn, pool, 4, &solid), KN_ERROR_USAGE);
    assert_error_has("four trees");
    assert_ok(kn_set_collider(kn, pool, 1, NULL));
    set_collider(4, solid);

    assert_ok(kn_destroy_tree(kn, floor.tree));
    assert_status(kn_update_particles(kn, pool, &(kn_particles_update){.dt = 0.01}),
                  KN_ERROR_HANDLE);
    for (uint32_t i = 0; i < 5; i++) assert_ok(kn_set_collider(kn, pool, i, NULL));
    advance(0.01);
    free_mesh(&floor);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(no_particle_leaves_a_closed_mesh),
        ENTRY(no_particle_leaves_a_real_model),
        ENTRY(a_moving_surface_carries_what_rests_on_it),
        ENTRY(particles_rest_on_a_large_floor),
        ENTRY(a_moving_collider_hits_between_fixed_steps),
        ENTRY(a_hit_names_its_triangle_and_placement),
        ENTRY(particles_born_on_a_moving_mesh_stay_outside_it),
        ENTRY(mistakes_are_named),
    };
    return RUN_WITHOUT_GL(tests);
}
