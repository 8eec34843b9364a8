/* Where a play is, and how it carries the particles that are local to it. */
#ifndef KNEAD_PARTICLES_PLAYS_CL
#define KNEAD_PARTICLES_PLAYS_CL

#include <knead/particles/rules.cl>

static pose pose_between(pose from, pose to, float share)
{
    return (pose){from.position + (to.position - from.position) * share,
                  normalize(mix(from.rotation, to.rotation, share))};
}

static pose pose_within(pose outer, pose inner, float scale)
{
    const float3 offset = kn_quat_rotate(outer.rotation, inner.position.xyz * scale);
    return (pose){outer.position + (float4)(offset, 0),
                  kn_quat_multiply(outer.rotation, inner.rotation)};
}

static bool is_local(global const effect_rule *effect, global const play_rule *play)
{
    return effect->is_local || play->flags & PLAY_IS_LOCAL;
}

/* Asking first keeps rounding from shifting the particles of a play that stands still. */
static bool is_carried(global const effect_rule *effect, global const play_rule *play)
{
    return is_local(effect, play) &&
           any(play->from.position != play->to.position | play->from.rotation != play->to.rotation);
}

/* Moves a particle along with some share of its play's motion, and returns the turn. Local
 * particles are kept in the world's space, so that collisions and kernels need not know of them. */
static kn_quat carry(global const play_rule *play, float start, float end, kn_particle *p)
{
    const pose from = pose_between(play->from, play->to, start),
               to = pose_between(play->from, play->to, end);
    const kn_quat turn = kn_quat_multiply(to.rotation, kn_quat_conjugate(from.rotation));
    p->position = to.position.xyz + kn_quat_rotate(turn, p->position - from.position.xyz);
    p->velocity = kn_quat_rotate(turn, p->velocity);
    return turn;
}

static float3 axis_of(const pool *pool, uint slot)
{
    return vload3(0, &pool->origins[slot].x);
}

#endif
