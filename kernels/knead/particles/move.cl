/* A particle's motion in one step. */
#include <knead/noise.cl>
#include <knead/particles/collide.cl>
#include <knead/particles/plays.cl>

/* Finite even where a tiny radius makes the divisor underflow, so that 0 times it is 0. */
static float finite_quotient(float dividend, float divisor)
{
    return clamp(dividend / max(divisor, FLT_MIN), -FLT_MAX, FLT_MAX);
}

/* Eddies far finer than a float can tell apart are widened, to stay in the noise's range. */
static float3 place_in_eddies(float3 away, float radius)
{
    const float3 size = fabs(away);
    const float finest = max(size.x, max(size.y, size.z)) * 0x1p-30f;
    return away / max(radius, max(finest, FLT_MIN));
}

/* The acceleration of a particle at rest, then the rate at which drag slows a moving one. After the
 * pool's forces come an effect's own, which grow with its play. Of those, only an attractor and a
 * vortex move with it. */
static float4 sum_forces(const system_rules *rules, uint look, global const play_rule *play,
                         uint emitter_bit, float3 p, float time)
{
    const uint shared = rules->step.force_count;
    const uint count = shared + (look ? rules->effects[look].force_count : 0);
    float4 sum = 0;
    for (uint i = 0; i < count; i++) {
        global const force_rule *force =
            i < shared ? rules->forces + i : rules->effects[look].forces + (i - shared);
        if (!(force->emitters & emitter_bit)) continue;
        const float scale = i < shared ? 1 : play->scale;
        const float strength = force->strength, radius = force->radius;
        float3 vector = force->vector.xyz, away = p - force->position.xyz;
        if (i >= shared && force->kind == FORCE_CURL) away = p / scale - force->position.xyz;
        if (i >= shared && (force->kind == FORCE_ATTRACTOR || force->kind == FORCE_VORTEX)) {
            const pose at = pose_between(play->from, play->to, rules->step.motion_to);
            away = (p - at.position.xyz) / scale - kn_quat_rotate(at.rotation, force->position.xyz);
            vector = kn_quat_rotate(at.rotation, vector);
        }
        if (force->kind == FORCE_GRAVITY) {
            sum.xyz += vector * scale;
        } else if (force->kind == FORCE_DRAG) {
            sum += (float4)(vector * scale, 1) * strength;
        } else if (force->kind == FORCE_ATTRACTOR) {
            const float square = dot3(away, away) + radius * radius;
            sum.xyz -= away * finite_quotient(strength * scale, square * sqrt(square));
        } else if (force->kind == FORCE_VORTEX) {
            const float3 around = cross(vector, away);
            const float square = dot3(around, around) + radius * radius;
            sum.xyz += around * finite_quotient(2 * strength * scale * radius, square);
        } else {
            const float3 place = place_in_eddies(away - vector * time, radius);
            sum.xyz += strength * scale * kn_curl_noise(place, rules->step.seed);
        }
    }
    return sum;
}

/* Gravity and drag are integrated exactly. Taking the other forces halfway along makes it a
 * leapfrog, in which orbits neither decay nor grow. */
static flight fly(const system_rules *rules, const kn_particle *p, uint look,
                  global const play_rule *play, float span, float time)
{
    global const emitter_rule *emitter = emitter_of(rules, look, p->emitter);
    const uint bit = 1u << p->emitter;
    const float4 force =
        sum_forces(rules, look, play, bit, p->position + p->velocity * (span / 2), time);
    const float x = force.w * span;
    /* (x - 1 + exp(-x)) / x^2, by its series where that would cancel. */
    const float second = x < 0.25f ? 0.5f - x * (1.0f / 6 - x * (1.0f / 24 - x * (1 - x / 6) / 120))
                                   : (x - 1 + exp(-x)) / (x * x);
    const float first = x < 0.25f ? 1 - x * second : (1 - exp(-x)) / x;
    const float3 pull = force.xyz * (first * span);
    return (flight){.start = p->position,
                    .end = p->position + (p->velocity * first + force.xyz * (second * span)) * span,
                    .velocity = p->velocity * (1 - x * first) + pull,
                    .pull = pull,
                    .span = span,
                    .left = span,
                    .motion = (float2)(0),
                    .radius = emitter->collision_radius * (look ? play->scale : 1),
                    .skin = 0,
                    .emitter = emitter,
                    .emitter_bit = bit,
                    .contact = (float4)(0),
                    .collider = 0,
                    .face = (uint2)(0),
                    .touched = false,
                    .killed = false,
                    .may_wait = false};
}

static void take_raised_hit(flight *it, const kn_particle *p)
{
    it->contact = (float4)(p->before.xyz, fabs(dot3(p->velocity, p->before.xyz)));
    it->collider = NO_COLLIDER;
    it->face = 0;
}

static void keep_push(const pool *pool, uint slot, const flight *it, kn_particle *p)
{
    p->before.xyz += it->end - p->position;
    p->position = it->end;
    p->velocity = it->velocity;
    if (!it->touched || (p->flags & PUSHED && !it->killed)) return;
    pool->contacts[slot] = it->contact;
    pool->faces[slot] = it->face;
    p->flags = (p->flags & ~COLLIDER_BITS) | PUSHED | it->collider << COLLIDER_SHIFT;
    if (!it->killed) return;
    p->flags |= KILLED_BY_PUSH;
    p->lifetime = 0;
}

static void take_push(const pool *pool, uint slot, flight *it, const kn_particle *p)
{
    it->killed |= (p->flags & KILLED_BY_PUSH) != 0;
    if (it->touched && it->contact.w > pool->contacts[slot].w) return;
    it->touched = true;
    it->contact = pool->contacts[slot];
    it->face = pool->faces[slot];
    it->collider = collider_in(p->flags);
}

/* Sliding or resting is not a new hit, and nor is the fall through a triangle's skin. */
static bool is_new_hit(const flight *it, bool was_touching)
{
    const float speed = it->contact.w, pull = sqrt(dot3(it->pull, it->pull));
    const bool lands = speed * speed * it->span >= 6 * it->skin * pull;
    return it->touched && (it->killed || (lands && (!was_touching || speed > 2 * pull + 1e-4f)));
}

/* Returns false, with nothing changed, if the particle waits. */
static bool live_a_step(const system_rules *rules, const scenery *around, const pool *pool,
                        uint slot, uint look, global const play_rule *play, bool may_wait,
                        kn_particle *p)
{
    const step_args *step = &rules->step;
    const float dt = step->dt;
    const float whole = p->flags & KN_PARTICLE_NEWBORN ? max(dt + p->before.w, 0.0f) : dt;
    const float left = p->lifetime - p->age;
    /* An age is a sum of rounded steps, and may fall just short of a whole number of them. */
    const bool expires = !(left > whole + dt / 256);
    const float span = expires ? (left > 0 ? left : 0) : whole;
    flight it = fly(rules, p, look, play, span, step->time + dt / 2);
    const uint of_this_update =
        p->flags & KN_PARTICLE_NEWBORN || !step->is_first ? p->flags & (FROM_MESH | UNSEEN) : 0;
    if (step->collider_count && (!look || rules->effects[look].collides)) {
        const float2 shares = dt > 0 ? (dt - whole + (float2)(0, span)) / dt : (float2)(0, 1);
        it.motion = of_this_update & FROM_MESH
                        ? 1
                        : mix((float2)(step->motion_from), (float2)(step->motion_to), shares);
        it.may_wait = may_wait;
        if (!collide(rules, around, &it)) return false;
    }
    if (dt == 0) {
        keep_push(pool, slot, &it, p);
        return true;
    }

    if (p->flags & PUSHED) take_push(pool, slot, &it, p);
    const bool raised = p->flags & KN_PARTICLE_RAISED;
    const bool hit = raised || is_new_hit(&it, p->flags & TOUCHING);
    if (raised) take_raised_hit(&it, p);
    if (hit) pool->contacts[slot] = it.contact;
    if (hit) pool->faces[slot] = it.face;
    p->before = (float4)(p->position, p->age - (dt - whole));
    p->position = it.end;
    p->velocity = it.velocity;
    p->angle += it.touched ? 0 : p->spin * span;
    const bool lingers = expires && of_this_update & UNSEEN && p->lifetime > 0;
    p->age = lingers ? p->lifetime : p->age + span;
    p->flags = ((expires && !lingers) || it.killed ? JUST_DIED : KN_PARTICLE_ALIVE) |
               of_this_update | look << LOOK_SHIFT | (it.touched ? TOUCHING : 0) |
               (hit ? KN_PARTICLE_HIT | it.collider << COLLIDER_SHIFT : 0);
    return true;
}
