/* Records an update: its steps, and the picture after them. */
#include "births.h"
#include "reports.h"
#include "schedule.h"
#include "timeline.h"

#include "base/heap.h"
#include "kit/lanes.h"
#include "kit/upload.h"
#include "tree/tree.h"

#include <knead/algorithms.h>

/* As in system.cl. */
enum { EMIT = 1, MOVE = 2, LIST = 4, LIST_DEPTHS = 8, SORT = 16, SHOW = 32 };
enum { LONGEST_QUEUE = 4096 }; /* as in lists.cl */

typedef struct update {
    kn_call call;
    kn_system *system;
    size_t groups;
    uint32_t phases; /* that wait to be launched together */
    kn_buffer work, uploads;
    kn_report_place report;
    kn_gathered meshes;
    const float *eye;
    kn_status kernel_status; /* of users' kernels, whose failure does not stop the rest */
} update;

/* Only the slots in use go, so a small system's rules are a few hundred bytes. */
static void upload_rules(update *self)
{
    kn_call *call = &self->call;
    kn_system *system = self->system;
    kn_particle_step *step = &system->step;
    const kn_upload_part parts[] = {
        {system->emitter_rules, step->emitter_count * sizeof(kn_emitter_rule)},
        {system->forces, step->force_count * sizeof(kn_force_rule)},
        {system->colliders, step->collider_count * sizeof(kn_collider_rule)},
        {system->effects.plays.rules, step->play_count * sizeof(kn_play_rule)},
        {system->snapshots, step->snapshot_count * sizeof(kn_snapshot)},
        {system->batches, step->batch_count * sizeof(kn_batch)}};
    const kn_view rules = kn_upload_parts(call, parts, KN_COUNT(parts));
    self->uploads = rules.buffer;
    step->rules_at = kn_view_in_words(rules).offset;
}

static void launch(update *self)
{
    if (!self->phases) return;
    kn_call *call = &self->call;
    kn_system *system = self->system;
    system->step.phases = self->phases;
    const bool in_lane = kn_runs_in_lane(call, system);
    kn_choose_update(call, in_lane, system->has_trees);
    kn_pass_buffer(call, "uploads", self->uploads);
    kn_pass_buffer(call, "effects", system->effects.rules);
    kn_pass_buffer(call, "origins", system->effects.origins);
    kn_pass_buffer(call, "work", self->work);
    kn_pass_buffer(call, "triangles", self->meshes.buffer);
    kn_pass_buffer(call, "heights", system->heights);
    kn_pass_buffer(call, "details", system->effects.details);
    kn_pass_buffer(call, "reports", self->report.buffer);
    static const char *const tree_names[KN_MOST_TREES] = {"tree0", "tree1", "tree2", "tree3"};
    for (size_t i = 0; system->has_trees && i < KN_MOST_TREES; i++)
        kn_pass_buffer(call, tree_names[i], system->trees[i].buffer);

    static const char *const names[] = {"particles", "state", "instances", "command"};
    const kn_buffer own[] = {system->particles, system->state, system->instances, system->command};
    if (in_lane) {
        kn_launch_lane(call, &(kn_lane){&system->step, sizeof system->step, own, KN_COUNT(own)},
                       call->form.group);
    } else {
        kn_pass_bytes(call, "step", &system->step, sizeof system->step);
        for (size_t i = 0; i < KN_COUNT(own); i++) kn_pass_buffer(call, names[i], own[i]);
        kn_launch_items(call, self->groups * kn_particle_group(call, system->has_trees));
    }
    self->phases = 0;
}

static void add_phase(update *self, uint32_t phase)
{
    self->phases |= phase;
    if (self->groups > 1) launch(self);
}

/* `effect` is the number of the one whose kernel it is, or 0. A reload may add or remove `dt` and
 * `time`. */
static void run_users_kernel(update *self, kn_kernel kernel, size_t effect)
{
    if (!kernel.id) return;
    launch(self);
    const kn_system *system = self->system;
    kn_call call = self->call;
    call.kernel = kernel;
    kn_kernel_info info = {0};
    kn_keep_status(&call, kn_get_kernel_info(call.kn, call.kernel, &info));
    kn_arg_info arg;
    for (size_t i = 0; i < info.arg_count && !kn_get_arg_info(call.kn, call.kernel, i, &arg); i++) {
        const bool is_dt = strcmp(arg.name, "dt") == 0;
        if (is_dt || strcmp(arg.name, "time") == 0)
            kn_keep_status(&call, kn_set_float(call.kn, call.kernel, arg.name,
                                               is_dt ? system->step.dt : system->step.time));
    }
    kn_pass_buffer(&call, "particles", system->particles);
    const kn_launch slots = {.size = {system->desc.capacity, effect != 0}, .offset = {0, effect}};
    if (!call.status) call.status = kn_dispatch(call.kn, kernel, &slots);
    if (!self->kernel_status) self->kernel_status = call.status;
}

/* A full pool drops births from the end of this order. Sub-emitters' come after the numbered
 * emitters', so that what has begun is finished before ordinary effects start more. */
static void plan_step(update *self, double dt, float start, float end)
{
    kn_particle_step *step = &self->system->step;
    const kn_step_plan plan = {&self->call, self->system, &self->meshes, dt, start, end, self->eye};
    step->emitted = step->batch_count = step->snapshot_count = 0;
    kn_effect_record *effect = self->system->effects.first;
    for (; effect && effect->file->priority > 0; effect = effect->next)
        kn_plan_plays(&plan, effect);
    kn_plan_births(&plan);
    step->before_children = step->emitted;
    for (; effect && effect->file->priority == 0; effect = effect->next)
        kn_plan_plays(&plan, effect);
    const uint64_t ordinary = step->emitted;
    for (; effect; effect = effect->next) kn_plan_plays(&plan, effect);
    step->low_priority = step->emitted - ordinary;
}

static bool has_children(const kn_system *system)
{
    return system->has_children || system->effects.has_children;
}

static bool has_events(const kn_system *system)
{
    return system->has_events || system->effects.has_events;
}

/* A prewarm reports no events, and finds the colliders where they start the update. */
static void run_steps(update *self, kn_schedule steps, bool is_prewarm)
{
    kn_system *system = self->system;
    kn_particle_step *step = &system->step;
    const int32_t count = (int32_t)steps.count;
    for (int32_t i = 0; i < count; i++) {
        launch(self);
        step->is_first = !self->uploads.id;
        step->reports_events = has_events(system) && !is_prewarm;
        const float start = (float)i / (float)count, end = (float)(i + 1) / (float)count;
        step->motion_from = is_prewarm ? 0 : start;
        step->motion_to = is_prewarm ? 0 : end;
        step->dt = (float)steps.dt;
        step->time = (float)system->time;
        plan_step(self, steps.dt, start, end);
        upload_rules(self);
        system->emitted += KN_MIN(step->emitted, step->capacity);
        if (step->emitted || has_children(system)) add_phase(self, EMIT);
        run_users_kernel(self, system->desc.kernel, 0);
        for (const kn_effect_record *it = system->effects.first; it; it = it->next)
            if (it->plays.count)
                run_users_kernel(self, kn_describe_effect_source(it->source).kernel, it->number);
        add_phase(self, MOVE);
        add_phase(self, LIST);
        system->time += steps.dt;
    }
    system->lead = steps.lead;
    for (uint32_t i = 0; count && i < step->emitter_count; i++) {
        system->emitters[i].last_pose = system->emitter_rules[i].pose;
        system->emitters[i].has_stepped = system->emitters[i].is_set;
    }
    for (uint32_t i = 0; count && i < step->play_count; i++) {
        kn_play_rule *play = &system->effects.plays.rules[i];
        play->from = play->to;
        play->flags |= KN_PLAY_STEPPED;
    }
}

/* A collider keeps only its latest motion, so an update that is too short for a step must still let
 * that push the particles. */
static void push_particles(update *self)
{
    kn_particle_step *step = &self->system->step;
    launch(self);
    step->is_first = true;
    step->dt = step->motion_from = 0;
    step->motion_to = 1;
    step->batch_count = step->snapshot_count = 0;
    upload_rules(self);
    add_phase(self, MOVE);
}

/* Returns whether any has been refitted since the last update. */
static bool follow_trees(kn_context *kn, kn_system *system)
{
    bool moved = false;
    for (kn_tree_collider *it = system->trees; it < system->trees + KN_MOST_TREES; it++) {
        if (!it->tree.id) continue;
        const kn_tree_state now = kn_find_tree_state(kn, it->tree);
        system->colliders[it->collider].tree_moves = now.refits != it->refits;
        moved |= now.refits != it->refits;
        it->refits = now.refits;
        it->buffer = now.buffer;
    }
    return moved;
}

static bool has_moving_capsule(const kn_system *system)
{
    for (size_t i = 0; i < system->step.collider_count; i++) {
        const kn_collider_rule *it = &system->colliders[i];
        const float *v = it->velocity;
        if (it->shape == KN_COLLIDE_CAPSULE && (v[0] != 0 || v[1] != 0 || v[2] != 0)) return true;
    }
    return false;
}

static void show(update *self, const kn_particles_update *given)
{
    kn_system *system = self->system;
    kn_particle_step *step = &system->step;
    if (!self->uploads.id) {
        step->dt = 0;
        step->batch_count = step->snapshot_count = 0;
        upload_rules(self);
    }
    memcpy(step->eye, given->eye, sizeof given->eye);
    step->lead = system->lead > 1e-4 ? (float)system->lead : 0;
    step->order = !given->sort       ? KN_BY_SLOT
                  : self->groups > 1 ? KN_SORTED_BY_HOST
                                     : KN_SORTED_IN_GROUP;
    if (given->sort) add_phase(self, step->order == KN_SORTED_BY_HOST ? LIST_DEPTHS : SORT);
    const size_t slots = step->capacity;
    const kn_sort_desc by_depth = {.keys = {self->work, .count = slots},
                                   .values = {self->work, slots * sizeof(uint32_t), .count = slots},
                                   .scalar = KN_FLOAT,
                                   .descending = true,
                                   .limit = {system->state, offsetof(kn_tally, alive)}};
    if (step->order == KN_SORTED_BY_HOST && !self->call.status)
        self->call.status = kn_sort(self->call.kn, &by_depth);
    add_phase(self, SHOW);
    launch(self);
}

/* The slots that may be in use, from the latest report and the births since. That is a true limit
 * unless there are sub-emitters, which are taken to fire for every particle. */
static size_t expected_particles(const kn_system *system, double seconds)
{
    const kn_received *received = &system->received;
    double children = 0, births = kn_expected_births(system, seconds);
    for (size_t i = 0; i < system->step.emitter_count; i++)
        children += kn_children_expected(&system->emitter_rules[i]);
    for (const kn_effect_record *it = system->effects.first; it; it = it->next) {
        if (it->plays.count) children = fmax(children, it->children);
        births += kn_expected_of_plays(it, seconds);
    }
    const double known = (double)received->tally.used + received->tally.children +
                         (double)(system->emitted - received->emitted);
    return (size_t)fmin((known + births) * (1 + children), (double)system->desc.capacity);
}

static size_t count_mesh_triangles(const kn_system *system)
{
    size_t count = 0;
    for (size_t i = 0; i < system->step.emitter_count; i++)
        count += system->emitters[i].mesh.layout.triangle_count;
    for (const kn_effect_record *it = system->effects.first; it; it = it->next)
        for (const kn_play_record *play = it->plays.first; it->has_mesh && play; play = play->next)
            count += play->mesh.layout.triangle_count;
    return count;
}

/* The totals of births go on, and with them the ids. */
static void clear_pool(kn_call *call, kn_system *system)
{
    kn_context *kn = call->kn;
    const uint32_t zero = 0;
    const size_t slots = system->desc.capacity, counts = offsetof(kn_tally, alive);
    if (kn_keep_status(call, kn_fill(kn, system->particles, 0, slots * KN_PARTICLE_SIZE, &zero,
                                     sizeof zero)) &&
        kn_keep_status(call, kn_fill(kn, system->instances, 0, slots * sizeof(kn_particle_instance),
                                     &zero, sizeof zero)))
        call->status = kn_fill(kn, system->state, counts, offsetof(kn_tally, next_id) - counts,
                               &zero, sizeof zero);
    system->clears = call->status != KN_OK;
}

/* The guess decides only how fast the update is: any number of groups gives the same particles. */
static size_t choose_groups(const update *self, size_t expected, bool sorts)
{
    const kn_system *system = self->system;
    /* The first sort builds kn_sort's kernels, lest that stall a later frame as the system fills.
     */
    const bool prepares = sorts && !system->has_sorted && system->desc.capacity > KN_FEW_PARTICLES;
    if (expected <= KN_FEW_PARTICLES && !prepares) return 1;
    const kn_call *call = &self->call;
    size_t groups = expected / 256 + 2;
    /* On a GPU, those near a triangle queue up in their group, and a short queue leaves it idle. */
    if (system->has_trees && call->form.group > 1)
        groups = KN_MIN(groups,
                        KN_MAX(2 * (size_t)call->form.compute_units, expected / LONGEST_QUEUE + 1));
    return KN_MIN(groups, kn_most_particle_groups(call));
}

/* Fails, before any particle has changed, if a height field or tree is gone or a pair is missing.
 */
static void prepare(update *self, kn_schedule warming, kn_schedule steps, bool sorts)
{
    kn_call *call = &self->call;
    kn_context *kn = call->kn;
    kn_system *system = self->system;
    if (system->heights.id) call->status = kn_write(kn, system->heights, 0, 0, NULL);
    for (size_t i = 0; i < KN_MOST_TREES; i++)
        if (system->trees[i].tree.id) kn_get_tree_state(call, system->trees[i].tree);
    if (!call->status) call->status = kn_write(kn, system->command, 0, 0, NULL);
    if (call->status) return;
    call->status = kn_reserve_array(kn, &system->snapshots, &system->snapshot_capacity,
                                    system->snapshot_count + system->step.emitter_count,
                                    sizeof *system->snapshots);
    kn_collect_reports(kn);
    if (system->clears) clear_pool(call, system);
    kn_refresh_effects(call, &system->effects, system->particles, system->desc.capacity);
    system->step.look_count = (uint32_t)kn_count_looks(&system->effects);
    system->step.play_count = (uint32_t)system->effects.plays.count;
    const size_t expected =
        expected_particles(system, warming.count * warming.dt + steps.count * steps.dt);
    /* In a step, a particle can hit and die. */
    const double most_events =
        2 * steps.count * (double)(has_children(system) ? system->desc.capacity : expected);
    const size_t event_room =
        has_events(system) ? (size_t)fmin(most_events, (double)system->desc.event_capacity) : 0;
    self->groups = choose_groups(self, expected, sorts);
    self->work = kn_particle_work(call, system);
    /* Only a step tells which plays have particles. */
    self->report =
        kn_take_report_place(call, system->desc.bounds ? self->groups : 0, event_room,
                             steps.count + warming.count > 0 ? system->step.play_count : 0);
    system->step.report_at = self->report.offset / 4;
    system->step.events_at = self->report.event_offset / 4;
    system->step.sightings_at = kn_sightings_offset(&self->report) / 4;
    system->step.event_room = (uint32_t)event_room;
    system->step.stamp = self->report.stamp;
}

kn_status kn_update_particles_sized(kn_context *kn, kn_particles handle,
                                    const kn_particles_update *given, size_t update_size)
{
    kn_particles_update wanted;
    kn_copy_struct(&wanted, sizeof wanted, given, update_size);
    update self = {.call = kn_start_call(kn, "kn_update_particles")};
    kn_system *system = self.system = kn_get_record(&self.call, &kn_system_type, handle.id);
    kn_expect(&self.call,
              wanted.dt >= 0 && isfinite(wanted.dt + wanted.eye[0] + wanted.eye[1] + wanted.eye[2]),
              "dt and eye must be finite, and dt not negative");
    if (!system || self.call.status) return self.call.status;
    const double step = system->desc.step;
    const kn_schedule warming =
        kn_schedule_steps(step, system->lead, system->updates ? 0 : system->desc.prewarm);
    const kn_schedule steps = kn_schedule_steps(step, warming.lead, wanted.dt);
    if (steps.count > KN_MOST_STEPS)
        return kn_fail(
            kn, KN_ERROR_RANGE,
            "kn_update_particles: that is more than %d steps: shorten dt, or lengthen the step",
            KN_MOST_STEPS);
    prepare(&self, warming, steps, wanted.sort);
    if (self.call.status) return self.call.status;

    self.meshes = (kn_gathered){self.call, system->updates, .room = count_mesh_triangles(system)};
    self.eye = wanted.eye;
    const bool trees_moved = follow_trees(kn, system);
    system->step.motion_time = wanted.dt > KN_NO_TIME ? (float)wanted.dt : 0;
    system->step.play_time = (float)fmax(system->unstepped + wanted.dt, KN_NO_TIME);
    system->unstepped = steps.count > 0 ? 0 : system->unstepped + wanted.dt;
    system->has_sorted |= wanted.sort;
    kn_track_emitters(system, wanted.dt);
    run_steps(&self, warming, true);
    run_steps(&self, steps, false);
    if (steps.count == 0 && (trees_moved || (wanted.dt > 0 && has_moving_capsule(system))))
        push_particles(&self);
    show(&self, &wanted);
    kn_read_report(&self.call, system, &self.report);
    system->updates++;
    kn_keep_status(&self.call, self.meshes.call.status);
    kn_keep_status(&self.call, self.kernel_status);
    return self.call.status;
}
