#include "births.h"

#include "schedule.h"

#include <knead/algorithms.h>

static kn_batch present_batch(const kn_system *system, uint32_t emitter)
{
    const kn_emitter_rule *rule = &system->emitter_rules[emitter];
    kn_batch batch = {
        .from = rule->pose, .to = rule->pose, .birth = rule->birth, .emitter = emitter};
    memcpy(batch.velocity, system->emitters[emitter].velocity, sizeof(float[3]));
    return batch;
}

kn_status kn_burst(kn_context *kn, kn_particles handle, uint32_t emitter, uint32_t count)
{
    kn_call call = kn_start_call(kn, "kn_burst");
    kn_system *system = kn_get_record(&call, &kn_system_type, handle.id);
    if (!system) return call.status;
    if (emitter >= KN_MAX_EMITTERS || !system->emitters[emitter].is_set)
        return kn_fail(kn, KN_ERROR_STATE, "kn_burst: emitter %u is not set: call kn_set_emitter",
                       emitter);
    if (kn_reserve_array(kn, &system->batches, &system->batch_capacity, system->batch_count + 1,
                         sizeof *system->batches))
        return KN_ERROR_MEMORY;
    system->batches[system->batch_count] = present_batch(system, emitter);
    system->batches[system->batch_count++].count = count;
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
    for (size_t i = 0; i < system->batch_count; i++) {
        kn_batch *batch = &system->batches[i];
        if (system->emitters[batch->emitter].has_place)
            find_velocity(system, batch->emitter, dt, batch->velocity);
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
    for (size_t i = 0; i < system->batch_count; i++) births += system->batches[i].count;
    for (size_t i = 0; i < system->step.emitter_count; i++)
        if (system->emitters[i].rate > 0) births += system->emitters[i].rate * seconds + 2;
    return births;
}

/* Where an emitter's triangles start among the gathered ones: each takes an area and three corners.
 */
static uint64_t first_float(const kn_system *system, uint32_t emitter)
{
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < emitter; i++) triangles += system->emitters[i].mesh.triangle_count;
    return 10 * triangles;
}

static bool gather_mesh(const kn_system *system, kn_gathered *meshes, uint32_t index)
{
    const kn_emitter *emitter = &system->emitters[index];
    if (!emitter->mesh.triangle_count) return false;
    kn_call call = kn_start_call(meshes->call.kn, meshes->call.name);
    const uint64_t first = first_float(system, index);
    const size_t size = (size_t)first_float(system, KN_MAX_EMITTERS) * sizeof(float);
    const kn_view areas = {kn_scratch(&call, "emitter triangles", size),
                           (size_t)first * sizeof(float), .count = emitter->mesh.triangle_count};
    kn_choose_kernel(&call, "particles/triangles", "gather_triangles");
    kn_pass_buffer(&call, "positions", emitter->positions);
    kn_pass_buffer(&call, "indices", emitter->indices);
    kn_pass_bytes(&call, "mesh", &emitter->mesh, sizeof emitter->mesh);
    kn_pass_buffer(&call, "triangles", areas.buffer);
    kn_pass_bytes(&call, "first", &first, sizeof first);
    if (kn_launch_items(&call, areas.count) == KN_OK)
        call.status =
            kn_scan(call.kn, &(kn_scan_desc){areas, .scalar = KN_FLOAT, .inclusive = true});
    kn_keep_status(&meshes->call, call.status);
    if (!call.status) meshes->buffer = areas.buffer;
    return !call.status;
}

/* Adds the batch, unless no birth of it could find room. Returns how many it asks for: none if its
 * mesh is gone. */
static uint64_t add_batch(kn_system *system, kn_gathered *meshes, kn_batch batch, uint64_t first,
                          uint64_t count)
{
    if (!count || first >= system->desc.capacity) return count;
    if (batch.birth.shape == KN_EMIT_MESH) {
        const uint32_t bit = 1U << batch.emitter;
        if (!(meshes->tried & bit) && gather_mesh(system, meshes, batch.emitter))
            meshes->gathered |= bit;
        meshes->tried |= bit;
        if (!(meshes->gathered & bit)) return 0;
        batch.triangles = first_float(system, batch.emitter);
        batch.triangle_count = system->emitters[batch.emitter].mesh.triangle_count;
    }
    batch.first = (uint32_t)first;
    system->batches[system->batch_count++] = batch;
    return count;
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
static uint64_t count_at_rate(kn_emitter *emitter, kn_batch *batch, double dt, float start,
                              float end)
{
    const kn_pose now = batch->to, last = emitter->has_stepped ? emitter->last_pose : now;
    const double due = fmin(emitter->rate * dt, 1e15), count = floor(emitter->owed + due + 1e-6);
    if (due <= 0) return 0;
    batch->from = pose_between(&last, &now, start);
    batch->to = pose_between(&last, &now, end);
    batch->start = (float)fmin((1 - emitter->owed) / due, 1);
    batch->interval = (float)fmin(1 / due, 1);
    emitter->owed += due - count;
    return (uint64_t)count;
}

uint64_t kn_plan_births(kn_system *system, kn_gathered *meshes, double dt, float start, float end)
{
    const size_t bursts = system->batch_count;
    uint64_t emitted = 0;
    system->batch_count = 0;
    for (size_t i = 0; i < bursts; i++)
        emitted += add_batch(system, meshes, system->batches[i], emitted, system->batches[i].count);
    for (uint32_t i = 0; i < system->step.emitter_count; i++) {
        kn_batch batch = present_batch(system, i);
        const uint64_t count = count_at_rate(&system->emitters[i], &batch, dt, start, end);
        emitted += add_batch(system, meshes, batch, emitted, count);
    }
    return emitted;
}
