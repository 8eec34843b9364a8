#include "batches.h"

#include "base/heap.h"

bool kn_add_batch(const kn_step_plan *plan, kn_batch batch, uint64_t count, kn_emitter_mesh *mesh)
{
    kn_system *system = plan->system;
    kn_particle_step *step = &system->step;
    if (!count || step->emitted >= step->capacity) {
        step->emitted += count;
        return false;
    }
    if (mesh && !kn_gather_mesh(plan->meshes, mesh)) return false;
    if (step->batch_count == system->batch_capacity &&
        !kn_keep_status(plan->call,
                        kn_reserve_array(plan->call->kn, &system->batches, &system->batch_capacity,
                                         step->batch_count + 1, sizeof batch)))
        return false;
    batch.first = (uint32_t)step->emitted;
    batch.count = (uint32_t)KN_MIN(count, step->capacity);
    batch.first_triangle = mesh ? mesh->first_triangle : 0;
    batch.triangle_count = mesh ? mesh->layout.triangle_count : 0;
    system->batches[step->batch_count++] = batch;
    step->emitted += count;
    return true;
}
