/* Works out how many are born in a step, and when. */
#include "system.h"

#include <knead/algorithms.h>

#include <math.h>
#include <string.h>

static kn_batch present_batch(const kn_system *system, uint32_t emitter)
{
    const kn_emitter_rule *rule = &system->rules.emitters[emitter];
    kn_batch batch = {
        .from = rule->pose, .to = rule->pose, .birth = rule->birth, .emitter = emitter};
    memcpy(batch.velocity, system->emitters[emitter].velocity, sizeof(float[3]));
    return batch;
}

kn_status kn_burst(kn_context *kn, kn_particles handle, uint32_t emitter, uint32_t count)
{
    kn_system *system = kn_find_system(kn, handle, "kn_burst");
    if (!system) return kn_last_status(kn);
    if (emitter >= KN_MAX_EMITTERS || !system->emitters[emitter].is_set)
        return kn_fail(kn, KN_ERROR_STATE, "kn_burst: emitter %u is not set: call kn_set_emitter",
                       emitter);
    if (kn_reserve_array(kn, &system->bursts, &system->burst_room, system->burst_count + 1,
                         sizeof *system->bursts))
        return KN_ERROR_MEMORY;
    system->bursts[system->burst_count++] =
        (kn_pending_burst){present_batch(system, emitter), count};
    return KN_OK;
}

static void find_velocity(const kn_system *system, uint32_t emitter, double dt, float velocity[3])
{
    const float *now = system->rules.emitters[emitter].pose.position;
    for (int i = 0; i < 3; i++)
        velocity[i] = (float)((now[i] - system->emitters[emitter].last_place[i]) / dt);
}

void kn_track_emitters(kn_system *system, double dt)
{
    if (dt <= KN_NO_TIME) return;
    for (size_t i = 0; i < system->burst_count; i++) {
        kn_batch *batch = &system->bursts[i].batch;
        if (system->emitters[batch->emitter].has_place)
            find_velocity(system, batch->emitter, dt, batch->velocity);
    }
    for (uint32_t i = 0; i < KN_MAX_EMITTERS; i++) {
        kn_emitter *emitter = &system->emitters[i];
        if (emitter->has_place) find_velocity(system, i, dt, emitter->velocity);
        memcpy(emitter->last_place, system->rules.emitters[i].pose.position,
               sizeof emitter->last_place);
        emitter->has_place = emitter->is_set;
    }
}

static void choose_with_mesh(kn_system *system, const char *kernel, const kn_emitter *emitter)
{
    kn_choose_stage(system, kernel);
    kn_pass_buffer(&system->call, "areas", emitter->areas);
    kn_pass_buffer(&system->call, "positions", emitter->positions);
    kn_pass_buffer(&system->call, "indices", emitter->indices);
    kn_pass_bytes(&system->call, "mesh", &emitter->mesh, sizeof emitter->mesh);
}

static void measure(kn_system *system, kn_emitter *emitter)
{
    const kn_scan_desc sums = {.input = {emitter->areas, .count = emitter->mesh.triangle_count},
                               .scalar = KN_FLOAT,
                               .inclusive = true};
    choose_with_mesh(system, "measure_triangles", emitter);
    if (!kn_launch_items(&system->call, sums.input.count))
        system->call.status = kn_scan(system->call.kn, &sums);
    emitter->measured = !system->call.status;
}

/* Returns how many it asked for: none if the emitter's mesh is gone. */
static uint64_t emit(kn_system *system, kn_batch batch, uint64_t first, uint64_t count)
{
    kn_call *call = &system->call;
    kn_emitter *emitter = &system->emitters[batch.emitter];
    if (!count || first >= system->desc.capacity) return count;
    if (batch.birth.shape == KN_EMIT_MESH && !emitter->areas.id) return 0;
    if (emitter->areas.id && !emitter->measured) measure(system, emitter);
    const uint64_t room = system->desc.capacity - first;
    batch.first = (uint32_t)first;
    choose_with_mesh(system, "emit_particles", emitter);
    kn_pass_bytes(call, "batch", &batch, sizeof batch);
    if (!kn_launch_items(call, (size_t)(count < room ? count : room))) return count;
    kn_keep_status(&system->optional, call->status);
    call->status = KN_OK;
    return 0;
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

/* The nth particle is born when rate * time reaches n, however that time was cut into steps. */
static uint64_t emit_at_rate(kn_system *system, uint32_t index, double dt, float start, float end,
                             uint64_t first)
{
    kn_emitter *emitter = &system->emitters[index];
    kn_batch batch = present_batch(system, index);
    const kn_pose now = batch.to, last = emitter->has_stepped ? emitter->last_pose : now;
    const double due = fmin(emitter->rate * dt, 1e15), count = floor(emitter->owed + due + 1e-6);
    if (due <= 0) return 0;
    batch.from = pose_between(&last, &now, start);
    batch.to = pose_between(&last, &now, end);
    batch.start = (float)fmin((1 - emitter->owed) / due, 1);
    batch.interval = (float)fmin(1 / due, 1);
    batch.dt = (float)dt;
    emitter->owed += due - count;
    return emit(system, batch, first, (uint64_t)count);
}

uint64_t kn_emit_step(kn_system *system, double dt, float start, float end)
{
    uint64_t emitted = 0;
    for (size_t i = 0; i < system->burst_count; i++) {
        system->bursts[i].batch.dt = (float)dt;
        emitted += emit(system, system->bursts[i].batch, emitted, system->bursts[i].count);
    }
    system->burst_count = 0;
    for (uint32_t i = 0; i < KN_MAX_EMITTERS; i++)
        emitted += emit_at_rate(system, i, dt, start, end, emitted);

    if (system->has_children && emitted < system->desc.capacity) {
        kn_choose_stage(system, "emit_children");
        kn_pass_uint(&system->call, "first", (uint32_t)emitted);
        kn_launch_items(&system->call, system->desc.capacity);
    }
    return emitted;
}
