/* What a game's many small things cost: particle systems, bursts, capes and props. "Host" is the
 * time in Knead's calls, "frame" lasts until the device and GL are done, and "commands" counts the
 * device's spans in the trace. It uses only the API of 0.1.0, so that it links to that release too.
 *
 *     bench_game [gl] [OBJECTS]     with `gl`, buffers are shared; by default 200 objects
 */
#include "measure.h"

#include <knead/deform.h>
#include <knead/particles.h>

#include <math.h>

enum { MOST_OBJECTS = 200, MOST_CAPES = 32, BURST = 5, SIDE = 24, VERTICES = SIDE * SIDE };
enum { SETTLING_FRAMES = 12 }; /* longer than a particle lives */

static const float lifetime = 0.15f, spacing = 10, eye[3] = {0, 0, 1};
static const double frame_time = 1 / 60.0, slow_frame_time = 0.1;

static bool with_gl;
static kn_context *kn;
static size_t device_spans;

typedef struct load load;

typedef struct load_kind {
    void (*make)(load *self);
    void (*record)(const load *self);
    void (*check)(const load *self); /* between kn_begin and kn_end */
} load_kind;

struct load {
    const char *name; /* what follows the count in its row */
    const load_kind *kind;
    size_t count, capacity;
    double rate, dt;
    bool moves;

    size_t frames;
    kn_particles systems[MOST_OBJECTS];
    kn_buffer meshes[MOST_OBJECTS];
    kn_cloth capes[MOST_OBJECTS];
    kn_stack props[MOST_OBJECTS];

    double commands, frame_ms;
};

static void require(const load *self, bool holds, const char *fault)
{
    stop_on_error(kn);
    if (!holds) test_die("%zu %s: %s", self->count, self->name, fault);
}

static float distance_between(const float a[3], const float b[3])
{
    return hypotf(hypotf(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

/* ---- Particles ------------------------------------------------------------------------------ */

static void place_emitter(const load *self, size_t system, float x)
{
    kn_set_emitter(kn, self->systems[system], 0,
                   &(kn_emitter_desc){KN_EMIT_SPHERE, .position = {x}, .radius = 0.1f,
                                      .rate = self->rate, .lifetime = {lifetime}, .speed = {1, 2}});
}

static float emitter_x(const load *self)
{
    return self->moves ? 2 + sinf((float)self->frames / 30) : 0;
}

static void make_system(load *self, size_t system)
{
    self->systems[system] =
        kn_create_particles(kn, &(kn_particles_desc){.capacity = self->capacity});
    place_emitter(self, system, emitter_x(self));
    kn_set_force(kn, self->systems[system], 0,
                 &(kn_force_desc){KN_FORCE_GRAVITY, .vector = {0, -9.8f}});
}

static void update_system(const load *self, size_t system)
{
    kn_particles_report state;
    kn_poll_particles(kn, self->systems[system], &state);
    kn_update_particles(kn, self->systems[system],
                        &(kn_particles_update){frame_time, true, {eye[0], eye[1], eye[2]}});
}

/* The living, to be freed. A frame's births may or may not have reached their end. */
static kn_particle_instance *read_living(const load *self, size_t system, double births_a_frame,
                                         uint32_t *alive)
{
    kn_particles_info info = {0};
    uint32_t command[5] = {0};
    kn_get_particles_info(kn, self->systems[system], &info);
    kn_read(kn, info.command, 0, sizeof command, command);
    *alive = command[1];
    require(self, fabs(*alive / births_a_frame - lifetime / frame_time) < 1.1,
            "too many or too few are alive");

    kn_particle_instance *living = zeroed(*alive, sizeof *living);
    kn_read(kn, info.instances, 0, *alive * sizeof *living, living);
    /* Sorting compares distances to within 1%. */
    for (size_t i = 1; i < *alive; i++)
        require(self,
                distance_between(living[i].position, eye) <=
                    1.01f * distance_between(living[i - 1].position, eye),
                "the farthest do not come first");
    return living;
}

static void make_systems(load *self)
{
    for (size_t i = 0; i < self->count; i++) make_system(self, i);
}

static void record_systems(const load *self)
{
    for (size_t i = 0; i < self->count; i++) {
        if (self->moves) place_emitter(self, i, emitter_x(self));
        update_system(self, i);
    }
}

static void check_systems(const load *self)
{
    const float emitter[3] = {emitter_x(self)};
    for (size_t i = 0; i < self->count; i++) {
        uint32_t alive;
        kn_particle_instance *living = read_living(self, i, self->rate * frame_time, &alive);
        for (size_t k = 0; k < alive; k++)
            require(self, distance_between(living[k].position, emitter) < 0.9f,
                    "a particle is far from its emitter");
        free(living);

        kn_particles_report state = {0};
        kn_poll_particles(kn, self->systems[i], &state);
        require(self, state.alive && !state.dropped, "polling reports no particles, or lost ones");
    }
}

static void make_bursts(load *self)
{
    make_system(self, 0);
}

static void record_bursts(const load *self)
{
    for (size_t i = 0; i < self->count; i++) {
        place_emitter(self, 0, spacing * (float)i);
        kn_burst(kn, self->systems[0], 0, BURST);
    }
    update_system(self, 0);
}

static void check_bursts(const load *self)
{
    uint32_t alive;
    kn_particle_instance *living = read_living(self, 0, (double)(self->count * BURST), &alive);
    for (size_t i = 0; i < self->count; i++) {
        size_t near = 0;
        for (size_t k = 0; k < alive; k++)
            near += fabsf(living[k].position[0] - spacing * (float)i) < 1;
        require(self, near * self->count == alive, "a burst is not where it was made");
    }
    free(living);
}

/* ---- Capes and props ------------------------------------------------------------------------ */

typedef struct vertex {
    float position[3], normal[3];
} vertex;

/* Of a level square, in rows along x. */
static vertex at_rest(size_t index)
{
    const size_t row = index / SIDE;
    return (vertex){{(float)(index % SIDE) / SIDE, 0, (float)row / SIDE}, {0, 1, 0}};
}

static kn_view view_of(kn_buffer mesh, size_t offset)
{
    return (kn_view){mesh, offset, sizeof(vertex), VERTICES};
}

/* Returns the topology that they share. */
static kn_topology make_meshes(load *self)
{
    static const uint32_t corners[] = {0, SIDE, 1, 1, SIDE, SIDE + 1};
    vertex vertices[VERTICES];
    uint32_t indices[VERTICES * TEST_COUNT(corners)];
    size_t index_count = 0;
    for (uint32_t i = 0; i < VERTICES; i++) {
        vertices[i] = at_rest(i);
        if (i % SIDE == SIDE - 1 || i / SIDE == SIDE - 1) continue;
        for (size_t k = 0; k < TEST_COUNT(corners); k++) indices[index_count++] = i + corners[k];
    }
    for (size_t i = 0; i < self->count; i++)
        self->meshes[i] = kn_create_buffer(
            kn, &(kn_buffer_desc){sizeof vertices, .data = vertices, .shared = with_gl});
    const kn_buffer triangles =
        kn_create_buffer(kn, &(kn_buffer_desc){index_count * sizeof *indices, .data = indices});
    return kn_create_topology(
        kn, &(kn_topology_desc){view_of(self->meshes[0], 0),
                                view_of(self->meshes[0], offsetof(vertex, normal)), triangles,
                                .index_count = index_count});
}

static void make_capes(load *self)
{
    const kn_topology topology = make_meshes(self);
    uint32_t pins[SIDE];
    for (uint32_t i = 0; i < SIDE; i++) pins[i] = i;
    for (size_t i = 0; i < self->count; i++)
        self->capes[i] =
            kn_create_cloth(kn, &(kn_cloth_desc){topology, view_of(self->meshes[i], 0),
                                                 view_of(self->meshes[i], offsetof(vertex, normal)),
                                                 pins, .pin_count = SIDE});
}

/* With damping, a cape never swings back up to where it began. */
static void record_capes(const load *self)
{
    const kn_cloth_step step = {(float)self->dt, .gravity = {0, -9.8f}, .damping = 1};
    for (size_t i = 0; i < self->count; i++) kn_step_cloth(kn, self->capes[i], &step);
}

static void check_capes(const load *self)
{
    for (size_t i = 0; i < self->count; i++) {
        vertex now[VERTICES];
        kn_read(kn, self->meshes[i], 0, sizeof now, now);
        for (size_t k = 0; k < SIDE; k++)
            require(self, distance_between(now[k].position, at_rest(k).position) < 1e-6f,
                    "a pin has moved");
        for (size_t k = SIDE; k < VERTICES; k++) {
            const float length = distance_between(now[k].position, now[k - SIDE].position);
            require(self, fabsf(length * SIDE - 1) < 0.1f, "an edge has lost its length");
        }
        require(self, now[VERTICES - 1].position[1] < -0.1f, "the hem has not fallen");
    }
}

/* It differs in each frame, since a stack skips work that it has just done. */
static float twist_of(const load *self, size_t prop)
{
    return 1 + 0.5f * sinf((float)(self->frames + prop) / 10);
}

static void make_props(load *self)
{
    const kn_topology topology = make_meshes(self);
    for (size_t i = 0; i < self->count; i++)
        self->props[i] =
            kn_create_stack(kn, &(kn_stack_desc){view_of(self->meshes[i], 0),
                                                 view_of(self->meshes[i], offsetof(vertex, normal)),
                                                 .topology = topology});
}

static void record_props(const load *self)
{
    for (size_t i = 0; i < self->count; i++)
        kn_deform(kn, self->props[i],
                  &(kn_deformer){KN_DEFORM_TWIST, .amount = twist_of(self, i), .to = {0, 0, 1}}, 1);
}

static void check_props(const load *self)
{
    for (size_t i = 0; i < self->count; i++) {
        vertex now[VERTICES];
        kn_read(kn, self->meshes[i], 0, sizeof now, now);
        for (size_t k = 0; k < VERTICES; k++) {
            const float x = at_rest(k).position[0], z = at_rest(k).position[2];
            const float twist = twist_of(self, i), c = cosf(twist * z), s = sinf(twist * z);
            const float length = hypotf(1, twist * x);
            const vertex exact = {{x * c, x * s, z},
                                  {-s / length, c / length, -twist * x / length}};
            require(self, distance_between(now[k].position, exact.position) < 1e-4f,
                    "a position is wrong");
            require(self, distance_between(now[k].normal, exact.normal) < 0.1f,
                    "a normal is wrong");
        }
    }
}

/* ---- Measuring ------------------------------------------------------------------------------ */

static const load_kind systems = {make_systems, record_systems, check_systems},
                       bursts = {make_bursts, record_bursts, check_bursts},
                       capes = {make_capes, record_capes, check_capes},
                       props = {make_props, record_props, check_props};

static void submit(void *user)
{
    load *self = user;
    self->frames++;
    kn_begin(kn);
    self->kind->record(self);
    kn_end(kn);
}

static void finish(void *user)
{
    (void)user;
    if (with_gl) glFinish();
    kn_finish(kn);
    stop_on_error(kn);
}

static void count_span(void *user, const kn_span *span)
{
    (void)user;
    device_spans += span->track == KN_TRACK_DEVICE;
}

static void open_context(bool traces)
{
    kn = kn_create(&(kn_desc){plain_device_name(), with_gl ? test_gl_loader : NULL,
                              .trace = traces ? count_span : NULL});
    stop_on_error(kn);
}

static void run_frames(load *self)
{
    for (size_t frame = 0; frame < SETTLING_FRAMES; frame++) {
        submit(self);
        finish(self);
    }
    kn_poll(kn);
}

static void start(load *self)
{
    self->frames = 0;
    kn_begin(kn);
    self->kind->make(self);
    kn_end(kn);
    run_frames(self);
}

/* In a context of its own, since tracing gives each command an event, which takes time. */
static void count_commands(load *self)
{
    open_context(true);
    start(self);
    device_spans = 0;
    run_frames(self);
    self->commands = (double)device_spans / SETTLING_FRAMES;
    require(self, device_spans > 0, "the trace is empty");
    kn_destroy(kn);
}

static void compare(load *loads, size_t count)
{
    contender *all = zeroed(count, sizeof *all);
    for (size_t i = 0; i < count; i++) count_commands(&loads[i]);
    open_context(false);
    for (size_t i = 0; i < count; i++) {
        start(&loads[i]);
        all[i] = (contender){&loads[i], submit, .finish = finish};
    }
    race(all, count);
    for (size_t i = 0; i < count; i++) {
        load *one = &loads[i];
        kn_begin(kn);
        one->kind->check(one);
        kn_end(kn);
        one->frame_ms = all[i].total_ms;
        printf("  %3zu %-44s %10.3f %10.3f %10.1f\n", one->count, one->name, one->frame_ms,
               all[i].host_ms, one->commands);
    }
    kn_destroy(kn);
    free(all);
}

static void report_targets(const load *effects, const load *pools, const load *cloth,
                           const load *twisted)
{
    report("ms for the systems", effects->frame_ms, AT_MOST, 4);
    report("the large pool / the small one", pools[0].frame_ms / pools[1].frame_ms, AT_MOST, 1.3);
    report("ms for the capes", cloth[0].frame_ms, AT_MOST, 4);
    report("commands a cape", cloth[0].commands / (double)cloth[0].count, AT_MOST, 5);
    report("commands a cape, in a slow frame", cloth[1].commands / (double)cloth[1].count, AT_MOST,
           5);
    report("ms for the props", twisted->frame_ms, AT_MOST, 2);
}

int main(int argc, char **argv)
{
    with_gl = argc > 1 && strcmp(argv[1], "gl") == 0;
    const size_t objects = argc > 1 + with_gl ? strtoul(argv[1 + with_gl], NULL, 10) : MOST_OBJECTS;
    if (!objects || objects > MOST_OBJECTS)
        test_die("usage: bench_game [gl] [OBJECTS], with up to %d objects", MOST_OBJECTS);
    if (with_gl) test_gl_open();
    report_card();
    kn_context_info info;
    open_context(false);
    kn_get_info(kn, &info);
    printf("Sharing: %s\n", kn_share_name(info.share));
    kn_destroy(kn);

    const bool on_gpu = plain_device_is_gpu();
    const size_t cape_count = objects < MOST_CAPES ? objects : MOST_CAPES;
    load effects[] = {
        {"sorted systems of 450 particles", &systems, objects, 1024, .rate = 3000},
        {"of the same, with moving emitters", &systems, objects, 1024, 3000, .moves = true},
        {"system with all their particles", &systems, 1, 1024 * objects,
         .rate = 3000 * (double)objects},
        {"bursts in one system", &bursts, objects, .capacity = 64 * objects}};
    load pools[] = {{on_gpu ? "pool of 4M with 90 particles" : "pool of 64K with 90 particles",
                     &systems, 1, on_gpu ? 4 << 20 : 64 << 10, .rate = 600},
                    {"pool of 1K with 90 particles", &systems, 1, 1024, .rate = 600}};
    load cloth[] = {
        {"capes of 576 vertices", &capes, cape_count, .dt = frame_time},
        {"of the same, in a frame of 0.1 s", &capes, cape_count, .dt = slow_frame_time}};
    load twisted = {"twisted props of 576 vertices", &props, .count = objects};

    printf("\n  %-48s %10s %10s %10s\n", "", "frame ms", "host ms", "commands");
    compare(effects, TEST_COUNT(effects));
    compare(pools, TEST_COUNT(pools));
    compare(cloth, TEST_COUNT(cloth));
    compare(&twisted, 1);
    report_targets(effects, pools, cloth, &twisted);
    if (with_gl) test_gl_close();
    return 0;
}
