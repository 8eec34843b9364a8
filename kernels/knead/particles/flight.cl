/* One particle's step, and what a hit does to it. */
#ifndef KNEAD_PARTICLES_FLIGHT_CL
#define KNEAD_PARTICLES_FLIGHT_CL

#include <knead/particles/rules.cl>

typedef struct flight {
    float3 start, end, velocity;
    float3 pull;      /* the velocity that forces gave it in this step */
    float span, left; /* in seconds: all of it, and from `start` on */
    float2 motion;    /* how far the colliders are through their motion, at the start and the end */
    float radius;
    float skin; /* of the last triangle that it touched, or 0 */
    global const emitter_rule *emitter;
    uint emitter_bit; /* in the colliders' masks */
    float4 contact;   /* of the first hit: its normal, and the speed towards it */
    uint collider;
    uint2 face;
    bool touched, killed;
    bool may_wait; /* for a later turn, if it comes near a triangle */
} flight;

/* A surface that a flight meets, as it is at the flight's end. */
typedef struct wall {
    float3 normal;
    float gap;       /* from the flight's end; negative for a hit */
    float3 velocity; /* of the surface */
    float3 shift;    /* how far it would carry a particle from the flight's start */
    uint2 face;
} wall;

/* OpenCL's length and normalize guard against overflow, at a price that shows on a CPU. */
static float dot3(float3 a, float3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static float4 direction_and_length(float3 v)
{
    const float size = sqrt(dot3(v, v));
    return size > 0 ? (float4)(v * (1 / size), size) : (float4)(0, 1, 0, 0);
}

static void rebound(const system_rules *rules, flight *it, uint index, wall met)
{
    global const collider_rule *solid = rules->colliders + index;
    const response own = *(it->emitter->own_response ? &it->emitter->response : &solid->response);
    const float3 normal = met.normal, relative = it->velocity - met.velocity;

    /* Forces went on acting past the hit. Unless that is taken back, each bounce gains energy. */
    const float end_speed = max(-dot3(relative, normal), 0.0f), pull = -dot3(it->pull, normal);
    const float fall = it->span > 0 ? pull / it->span : 0;
    const float speed = min(sqrt(max(end_speed * end_speed + 2 * fall * met.gap, 0.0f)),
                            end_speed > 0 ? end_speed + fabs(pull) : 0);
    const float since = speed > 0 ? -2 * met.gap / (speed + end_speed) : 0;
    if (!it->touched) {
        it->contact = (float4)(normal, speed);
        it->collider = index;
        it->face = met.face;
    }
    it->touched = true;
    it->killed |= own.kills != 0;

    /* What would fall back within two steps rests, instead of rattling for ever. */
    const float away = speed * own.bounce;
    const bool bounces = away > max(pull, 0.0f);
    const float impulse = end_speed + (bounces ? max(away - fall * since, 0.0f) : 0);
    const float height = bounces && !own.kills ? max((away - fall * since / 2) * since, 0.0f) : 0;
    const float4 slide = direction_and_length(relative - normal * dot3(relative, normal));
    it->velocity += normal * impulse - slide.xyz * min(slide.w, own.friction * impulse);

    /* The margin outlasts rounding. */
    const float3 size = fabs(it->end) + fabs(solid->pose.position.xyz);
    const float margin = 1e-6f * (size.x + size.y + size.z - met.gap) + 1e-7f;
    const float3 back = it->start + met.shift - it->end;
    const float rise = dot3(back, normal);
    /* It stays where it struck if it dies there, or friction has stopped it. */
    if ((own.kills || slide.w <= own.friction * impulse) && rise > 0)
        it->end += (back - normal * rise) * min(-met.gap / rise, 1.0f);
    it->end += normal * (height - met.gap + margin);
}

#endif
