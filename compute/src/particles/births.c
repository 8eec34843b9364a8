#include "births.h"

#include "schedule.h"

static kn_snapshot take_snapshot(const kn_system *system, uint32_t emitter)
{
    const kn_emitter_rule *rule = &system->emitter_rules[emitter];
    kn_snapshot snapshot = {rule->pose, rule->pose, rule->birth, .emitter = emitter};
    memcpy(snapshot.velocity, system->emitters[emitter].velocity, sizeof(float[3]));
    return snapshot;
}

kn_status kn_burst(kn_context *kn, kn_particles handle, uint32_t emitter, uint32_t count)
{
    kn_call call = kn_start_call(kn, "kn_burst");
    kn_system *system = kn_get_record(&call, &kn_system_type, handle.id);
    if (!system) return call.status;
    if (emitter >= KN_MAX_EMITTERS || !system->emitters[emitter].is_set)
        return kn_fail(kn, KN_ERROR_STATE, "kn_burst: emitter %u is not set: call kn_set_emitter",
                       emitter);
    if (kn_reserve_array(kn, &system->snapshots, &system->snapshot_capacity,
                         system->snapshot_count + 1, sizeof *system->snapshots))
        return KN_ERROR_MEMORY;
    system->snapshots[system->snapshot_count] = take_snapshot(system, emitter);
    system->snapshots[system->snapshot_count++].burst = count;
    return KN_OK;
}

static void find_velocity(const kn_system *system, uint32_t emitter, double dt, float velocity[3])
{
    const float *now = system->emitter_rules[emitter].pose.position;
    for (int i = 0; i < 3; i++)
        velocity[i] = (float)((now[i] - system->emitters[emitter].last_place[i]) / dt);
}

void kn_track_emitters(kn_system *system, double dt)
{
    if (dt <= KN_NO_TIME) return;
    for (size_t i = 0; i < system->snapshot_count; i++) {
        kn_snapshot *burst = &system->snapshots[i];
        if (system->emitters[burst->emitter].has_place)
            find_velocity(system, burst->emitter, dt, burst->velocity);
    }
    for (uint32_t i = 0; i < system->step.emitter_count; i++) {
        kn_emitter *emitter = &system->emitters[i];
        if (emitter->has_place) find_velocity(system, i, dt, emitter->velocity);
        memcpy(emitter->last_place, system->emitter_rules[i].pose.position,
               sizeof emitter->last_place);
        emitter->has_place = emitter->is_set;
    }
}

double kn_expected_births(const kn_system *system, double seconds)
{
    double births = 0;
    for (size_t i = 0; i < system->snapshot_count; i++) births += system->snapshots[i].burst;
    for (size_t i = 0; i < system->step.emitter_count; i++)
        if (system->emitters[i].rate > 0) births += system->emitters[i].rate * seconds + 2;
    return births;
}

/* The kernel makes the rotation a unit again. */
static kn_pose pose_between(const kn_pose *from, const kn_pose *to, float share)
{
    float alike = 0;
    for (int i = 0; i < 4; i++) alike += from->rotation[i] * to->rotation[i];
    kn_pose pose;
    for (int i = 0; i < 4; i++) {
        const float turned = alike < 0 ? -to->rotation[i] : to->rotation[i];
        pose.position[i] = from->position[i] + (to->position[i] - from->position[i]) * share;
        pose.rotation[i] = from->rotation[i] + (turned - from->rotation[i]) * share;
    }
    return pose;
}

static void add_snapshot(const kn_step_plan *plan, kn_snapshot snapshot, kn_batch batch,
                         uint64_t count)
{
    kn_system *system = plan->system;
    kn_emitter_mesh *mesh = &system->emitters[snapshot.emitter].mesh;
    batch.source = system->step.snapshot_count;
    if (kn_add_batch(plan, batch, count, snapshot.birth.shape == KN_EMIT_MESH ? mesh : NULL))
        system->snapshots[system->step.snapshot_count++] = snapshot;
}

void kn_plan_births(const kn_step_plan *plan)
{
    kn_system *system = plan->system;
    for (size_t i = 0; i < system->snapshot_count; i++)
        add_snapshot(plan, system->snapshots[i], (kn_batch){0}, system->snapshots[i].burst);
    system->snapshot_count = 0;
    for (uint32_t i = 0; i < system->step.emitter_count; i++) {
        kn_emitter *emitter = &system->emitters[i];
        kn_batch batch = {0};
        const uint64_t count =
            kn_space_births(&batch, &emitter->owed, emitter->rate * plan->dt, 0, 1);
        if (!count) continue;
        kn_snapshot snapshot = take_snapshot(system, i);
        const kn_pose now = snapshot.to, last = emitter->has_stepped ? emitter->last_pose : now;
        snapshot.from = pose_between(&last, &now, plan->start);
        snapshot.to = pose_between(&last, &now, plan->end);
        add_snapshot(plan, snapshot, batch, count);
    }
}
