#include "game.h"

/* A tag, and a placement's id, is a fighter's number from 1. A rocket's tag has this bit too. */
enum { ROCKET_TAG = 1 << 8 };

/* As the rocket's file has them. */
static const float rocket_speed = 14, rocket_gravity = 12;

/* An effect's +Y points along `direction`. */
static kn_play_desc place(vec3s position, vec3s direction)
{
    const versors turn = glms_quat_from_vecs(xyz(0, 1, 0), glms_vec3_normalize(direction));
    return (kn_play_desc){{position.x, position.y, position.z},
                          .rotation = {turn.x, turn.y, turn.z, turn.w}};
}

static void play_upright(const game *self, effect which, vec3s position, float scale)
{
    kn_play(self->kn, self->effects[which],
            &(kn_play_desc){{position.x, position.y, position.z}, .scale = scale});
}

static void spawn(game *self, fighter *who)
{
    const float turn = (float)(self->spawns++ % 89) * 0.618034f;
    const float angle = GLM_PIf * ((float)who->team + 0.1f + 0.8f * (turn - floorf(turn)));
    const float radius = ARENA_RADIUS - 1 - (float)(self->spawns % 3) * 1.5f;
    *who = (fighter){keep_clear(&self->level, xyz(radius * cosf(angle), 0, radius * sinf(angle))),
                     .heading = -GLM_PI_2f - angle,
                     .gun_wait = turn - floorf(turn),
                     .health = FULL_HEALTH,
                     .score = who->score,
                     .team = who->team,
                     .has_jumped = true,
                     .body = who->body};
    /* Moving its body there would sweep up every particle on the way. */
    kn_remove_placement(self->kn, who->body);
    const mat4s transform = body_transform(who);
    who->body =
        kn_place_tree(self->kn, self->level.tree,
                      &(kn_placement_desc){self->level.shape_trees[COLUMN], *transform.raw,
                                           (uint32_t)(who - self->fighters) + 1, FIGHTER_MASK});
}

bool open_game(game *self, kn_context *kn, size_t fighter_count)
{
    static const char *const files[EFFECTS] = {"bolt.json",   "rocket.json",    "muzzle_flash.json",
                                               "impact.json", "explosion.json", "shatter.json",
                                               "magic.json",  "fire.json"};
    *self = (game){kn, .fighter_count = fighter_count};
    kn_begin(kn);
    open_level(&self->level, kn);
    open_capes(&self->capes, kn, fighter_count);
    self->pool = kn_create_particles(kn, &(kn_particles_desc){.capacity = 1 << 14});
    kn_set_collider(kn, self->pool, 0,
                    &(kn_collider_desc){KN_COLLIDE_MESH, .bounce = 0.3f, .tree = self->level.tree});
    for (size_t i = 0; i < EFFECTS; i++)
        self->effects[i] = kn_load_effect(kn, self->pool, files[i]);
    for (size_t i = 0; i < BRAZIERS; i++) play_upright(self, FIRE, self->level.braziers[i], 1.2f);
    for (size_t i = 0; i < fighter_count; i++) {
        self->fighters[i].team = i % TEAMS;
        spawn(self, &self->fighters[i]);
    }
    /* The first step takes the pool's memory, and some drivers finish compiling in it. */
    return kn_end(kn) == KN_OK && step_game(self, NULL, 0.01f, xyz(0, 0, 0)) == KN_OK;
}

static void wound(game *self, fighter *shooter, fighter *victim, int damage)
{
    if (shooter->team == victim->team) return;
    shooter->score += damage;
    self->scores[shooter->team] += damage;
    victim->health -= damage;
    if (victim->health > 0) return;
    play_upright(self, SHATTER, victim->position, 1);
    spawn(self, victim);
    play_upright(self, MAGIC, victim->position, 0.8f);
}

static void explode(game *self, fighter *shooter, vec3s at)
{
    play_upright(self, BLAST, at, 0.9f);
    self->blasts[self->craters++ % BLAST_LIGHTS] = glms_vec4(xyz(at.x, at.y + 1.2f, at.z), 1);
    dig_crater(&self->level, at);
    for (fighter *each = self->fighters; each < self->fighters + self->fighter_count; each++)
        if (glms_vec3_distance(each->position, at) < 2.5f) wound(self, shooter, each, 5);
}

static void take_hits(game *self)
{
    kn_particles_report report;
    if (kn_poll_particles(self->kn, self->pool, &report) != KN_OK) return;
    for (size_t i = 0; i < report.event_count; i++) {
        const kn_particle_event *hit = &report.events[i];
        if (hit->kind != KN_EVENT_HIT || !report.tags[i]) continue;
        fighter *shooter = &self->fighters[report.tags[i] % ROCKET_TAG - 1];
        const vec3s at = xyz(hit->position[0], hit->position[1], hit->position[2]);
        if (report.tags[i] & ROCKET_TAG) {
            explode(self, shooter, at);
            continue;
        }
        kn_play_desc off = place(at, xyz(hit->normal[0], hit->normal[1], hit->normal[2]));
        off.rate = 0.5f;
        kn_play(self->kn, self->effects[IMPACT], &off);
        if (report.placements[i])
            wound(self, shooter, &self->fighters[report.placements[i] - 1], 1);
    }
}

static void use_weapons(const game *self, fighter *who, const orders *told, float dt)
{
    const vec3s ahead = xyz(sinf(who->heading), 0, cosf(who->heading));
    const vec3s way = glms_vec3_sub(told->target, who->position);
    const float range = fmaxf(hypotf(way.x, way.z), 1);
    kn_play_desc shot = place(muzzle_of(who), xyz(ahead.x, way.y / range - 0.02f, ahead.z));
    kn_move_playing(self->kn, who->flash, shot.position, shot.rotation);
    who->gun_wait -= dt;
    who->rocket_wait -= dt;
    const uint64_t tag = (uint64_t)(who - self->fighters) + 1;
    if (told->shoots && who->gun_wait <= 0) {
        who->gun_wait = 0.19f;
        who->flash = kn_play(self->kn, self->effects[FLASH], &shot);
        glm_vec4(team_color(who->team).raw, 1, shot.tint);
        shot.tag = tag;
        kn_play(self->kn, self->effects[BOLT], &shot);
    }
    if (told->launches && who->rocket_wait <= 0) {
        who->rocket_wait = 1.5f;
        /* The higher of the two arcs that reach the target. */
        const float lean =
            asinf(fminf(range * rocket_gravity / rocket_speed / rocket_speed, 1)) / 2;
        shot = place(muzzle_of(who), xyz(ahead.x * sinf(lean), cosf(lean), ahead.z * sinf(lean)));
        shot.tag = tag | ROCKET_TAG;
        kn_play(self->kn, self->effects[ROCKET], &shot);
    }
}

static void walk(const game *self, fighter *who, const orders *told, float dt)
{
    vec3s wanted = xyz(told->walk.x, 0, told->walk.z);
    wanted = glms_vec3_scale(wanted, 3.6f / fmaxf(glms_vec3_norm(wanted), 1));
    const float ease = 1 - expf(-9 * dt);
    who->velocity = glms_vec3_lerp(who->velocity, wanted, ease);
    who->position = keep_clear(&self->level, glms_vec3_muladds(who->velocity, dt, who->position));
    who->stride = fmodf(who->stride + 10 * dt, 2 * GLM_PIf);
    const float aim = atan2f(told->target.x - who->position.x, told->target.z - who->position.z);
    who->heading += remainderf(aim - who->heading, 2 * GLM_PIf) * ease;
    const mat4s transform = body_transform(who);
    kn_move_placement(self->kn, who->body, *transform.raw);
}

/* Only the device knows the craters, so rays find the ground's height, a frame or two late. */
static void follow_ground(game *self)
{
    if (self->footing.id && !kn_done(self->kn, self->footing)) return;
    kn_ray rays[MOST_FIGHTERS];
    for (size_t i = 0; i < self->fighter_count; i++) {
        vec3s *at = &self->fighters[i].position;
        at->y = glm_lerp(at->y, self->floors[i].point[1], 0.5f);
        rays[i] = (kn_ray){{at->x, 2, at->z}, .direction = {0, -1, 0}, GROUND_MASK};
    }
    self->footing =
        kn_cast_rays(self->kn, self->level.tree, rays, self->fighter_count, self->floors);
}

kn_status step_game(game *self, const orders *player, float dt, vec3s eye)
{
    self->time += dt;
    for (size_t i = 0; i < BLAST_LIGHTS; i++) self->blasts[i].w *= expf(-4 * dt);
    kn_begin(self->kn);
    take_hits(self);
    follow_ground(self);
    for (size_t i = 0; i < self->fighter_count; i++) {
        const orders told =
            player && i == 0 ? *player : think(self->fighters, self->fighter_count, i, self->time);
        walk(self, &self->fighters[i], &told, dt);
        use_weapons(self, &self->fighters[i], &told, dt);
    }
    refit_level(&self->level);
    step_capes(&self->capes, self->fighters, dt, self->time);
    for (size_t i = 0; i < self->fighter_count; i++) self->fighters[i].has_jumped = false;
    kn_update_particles(self->kn, self->pool,
                        &(kn_particles_update){dt, .sort = true, {eye.x, eye.y, eye.z}});
    return kn_end(self->kn);
}

size_t count_plays(const game *self)
{
    size_t count = 0;
    for (size_t i = 0; i < EFFECTS; i++) {
        kn_effect_info info;
        if (kn_get_effect_info(self->kn, self->effects[i], &info) == KN_OK)
            count += info.play_count;
    }
    return count;
}
