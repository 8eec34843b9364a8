#include "timeline.h"

#include "schedule.h"

#include "base/heap.h"

/* A very long fixed step would otherwise take for ever. */
enum { MOST_LOOPS_IN_A_STEP = 1024 };

/* A burst is taken to be this much later than it is due. A sum of rounded steps then cannot decide
 * on which side of a step's end it falls. */
static const double slack = KN_NO_TIME / 2;

/* One play in one step. */
typedef struct span {
    const kn_step_plan *plan;
    kn_play_record *play;
    double from, to; /* on the play's clock */
    double share;    /* of the file's rates and bursts */
} span;

static double share_at_distance(const float range[2], const float *eye, const float *place)
{
    if (isinf(range[0])) return 1;
    double square = 0;
    for (size_t i = 0; i < 3; i++) square += ((double)place[i] - eye[i]) * (place[i] - eye[i]);
    const double distance = sqrt(square);
    if (distance <= range[0]) return 1;
    return distance >= range[1] ? 0 : (range[1] - distance) / (range[1] - range[0]);
}

static void plan_loop(const span *now, const kn_effect_emitter *emitter, kn_batch batch,
                      double start, double duration)
{
    const double dt = now->plan->dt;
    kn_emitter_mesh *mesh = emitter->desc.shape == KN_EMIT_MESH ? &now->play->mesh : NULL;
    if (emitter->burst && start + slack >= now->from && start + slack < now->to) {
        /* Rounded up, so that a flash of one particle is the last thing to go with distance. */
        const double count = fmin(ceil(emitter->burst * now->share * (1 - 1e-6) - 1e-3), 1e13);
        batch.start = (float)((start - now->from) / dt);
        kn_add_batch(now->plan, batch, count > 0 ? (uint64_t)count : 0, mesh);
    }
    const double first = KN_MAX(start, now->from), last = KN_MIN(start + duration, now->to);
    if (emitter->desc.rate == 0 || last <= first) return;
    const uint64_t count =
        kn_space_births(&batch, &now->play->owed[batch.look % KN_MOST_EFFECT_EMITTERS],
                        emitter->desc.rate * now->share * (last - first), (first - now->from) / dt,
                        (last - now->from) / dt);
    kn_add_batch(now->plan, batch, count, mesh);
}

static void plan_emitter(const span *now, const kn_effect_emitter *emitter, uint32_t look)
{
    const kn_batch batch = {.look = look, .source = now->play->index};
    if (emitter->loops == 1) {
        plan_loop(now, emitter, batch, emitter->delay, emitter->duration);
        return;
    }
    const double since = now->from - emitter->delay;
    const double first = since > 0 ? floor(since / emitter->period) : 0;
    for (int32_t i = 0; i < MOST_LOOPS_IN_A_STEP; i++) {
        const double loop = first + i, start = emitter->delay + loop * emitter->period;
        if (start >= now->to || (emitter->loops && loop >= emitter->loops)) return;
        plan_loop(now, emitter, batch, start, KN_MIN(emitter->duration, emitter->period));
    }
}

/* Returns whether it will emit again. */
static bool plan_play(const kn_step_plan *plan, const kn_effect_record *effect,
                      kn_play_record *play)
{
    /* One that was stopped before its first step still makes the bursts that it opens with. */
    if (!play->id || (play->is_stopped && play->time > 0)) return false;
    const kn_effect_file *file = effect->file;
    const float *place = plan->system->effects.plays.rules[play->index].to.position;
    const span now = {plan, play, play->time, play->is_stopped ? 2 * slack : play->time + plan->dt,
                      play->rate * share_at_distance(file->cull_distance, plan->eye, place)};
    for (uint32_t i = 0; i < file->emitter_count; i++)
        if (!file->emitters[i].desc.trigger)
            plan_emitter(&now, &file->emitters[i], effect->number * KN_MOST_EFFECT_EMITTERS + i);
    play->time = now.to;
    return !play->is_stopped && play->time <= effect->end + slack;
}

void kn_plan_plays(const kn_step_plan *plan, kn_effect_record *effect)
{
    kn_play_list *list = &effect->plays;
    for (kn_play_record **link = &list->first, *play; (play = *link);) {
        if (plan_play(plan, effect, play)) {
            list->last = play;
            link = &play->next;
        } else {
            *link = play->next;
            kn_watch_play(&plan->system->effects.plays, play, plan->system->updates);
        }
    }
}

double kn_expected_of_plays(const kn_effect_record *effect, double seconds)
{
    double each = 0, plays = 0;
    for (size_t i = 0; effect->plays.first && i < effect->file->emitter_count; i++) {
        const kn_effect_emitter *it = &effect->file->emitters[i];
        const double loops = it->loops == 1 ? 1 : 1 + floor(seconds / it->period);
        if (!it->desc.trigger) each += it->desc.rate * seconds + (it->burst + 2.0) * loops;
    }
    for (const kn_play_record *it = effect->plays.first; it; it = it->next)
        plays += KN_MAX(it->rate, 1);
    return each * plays;
}
