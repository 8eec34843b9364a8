/* Many plays of many effects, beside the same particles from one numbered emitter. Every play is
 * moved in every frame, and both pools are sorted. "Host" is the time in Knead's calls, "frame"
 * lasts until the device is done, and "commands" counts the device's spans in the trace.
 *
 *     bench_effects [PLAYS]     by default 1000, with 500 particles each
 */
#include "measure.h"

#include <knead/particles.h>

#include <math.h>

enum { EFFECTS = 20, MOST_PLAYS = 1000, PARTICLES_A_PLAY = 500, SETTLING_FRAMES = 36 };

static const double frame_time = 1 / 60.0, lifetime = 0.5;
static const float spacing = 10;

static kn_context *kn;
static size_t play_count, device_spans;

typedef struct load {
    kn_particles pool;
    kn_playing plays[MOST_PLAYS];
    float places[MOST_PLAYS][3];
    size_t play_count, frames;
} load;

/* Two emitters share the births, one at a rate and one in a burst every third frame. */
static kn_effect load_effect(kn_particles pool, size_t number)
{
    const char *const both =
        "\"shape\": \"sphere\", \"radius\": 0.1, \"speed\": [1, 2], \"forces\": "
        "[{\"kind\": \"gravity\", \"vector\": [0, -9.8, 0]}]";
    const size_t burst = 5 + number;
    char text[1024];
    snprintf(text, sizeof text,
             "{\"version\": 1, \"emitters\": [{%s, \"lifetime\": %g, \"rate\": %g},"
             "{%s, \"lifetime\": %g, \"burst\": %zu, \"period\": 0.05, \"loops\": 0, \"blended\": "
             "true}]}",
             both, lifetime, PARTICLES_A_PLAY / lifetime - (double)burst / 0.05, both, lifetime,
             burst);
    return kn_load_effect(kn, pool, test_write(test_path("effect%zu.json", number), text));
}

static void submit(void *user)
{
    load *self = user;
    const float height = sinf((float)self->frames++ / 30);
    kn_particles_report state;
    kn_poll_particles(kn, self->pool, &state);
    for (size_t i = 0; i < self->play_count; i++) {
        self->places[i][1] = height;
        kn_move_playing(kn, self->plays[i], self->places[i], NULL);
    }
    kn_begin(kn);
    kn_update_particles(kn, self->pool, &(kn_particles_update){frame_time, true, {0, 5, 20}});
    kn_end(kn);
}

static void finish(void *user)
{
    (void)user;
    kn_finish(kn);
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

static void start(load *self, bool with_effects)
{
    const size_t particles = play_count * PARTICLES_A_PLAY;
    *self = (load){kn_create_particles(kn, &(kn_particles_desc){.capacity = 2 * particles}),
                   .play_count = with_effects ? play_count : 0};
    kn_effect effects[EFFECTS];
    for (size_t i = 0; with_effects && i < EFFECTS; i++) effects[i] = load_effect(self->pool, i);
    for (size_t i = 0; i < self->play_count; i++) {
        self->places[i][0] = spacing * (float)i;
        self->plays[i] =
            kn_play(kn, effects[i % EFFECTS], &(kn_play_desc){.position = {self->places[i][0]}});
    }
    if (!with_effects) {
        kn_set_emitter(kn, self->pool, 0,
                       &(kn_emitter_desc){KN_EMIT_SPHERE, .radius = 0.1f,
                                          .rate = (double)particles / lifetime,
                                          .lifetime = {(float)lifetime}, .speed = {1, 2}});
        kn_set_force(kn, self->pool, 0, &(kn_force_desc){KN_FORCE_GRAVITY, .vector = {0, -9.8f}});
    }
    run_frames(self);
}

/* Each place must have its share of the living, to within a frame's births. */
static void check(const load *self)
{
    kn_particles_info info = {0};
    uint32_t command[5] = {0};
    kn_get_particles_info(kn, self->pool, &info);
    kn_read(kn, info.command, 0, sizeof command, command);
    kn_particle_instance *living = zeroed(command[1], sizeof *living);
    kn_read(kn, info.instances, 0, command[1] * sizeof *living, living);
    stop_on_error(kn);
    const size_t places = self->play_count ? self->play_count : 1;
    double counts[MOST_PLAYS] = {0};
    for (size_t i = 0; i < command[1]; i++) {
        const size_t place = (size_t)lroundf(living[i].position[0] / spacing);
        if (place >= places) test_die("a particle is far from every emitter");
        counts[place] += (double)places / (double)play_count;
    }
    for (size_t i = 0; i < places; i++)
        if (fabs(counts[i] / PARTICLES_A_PLAY - 1) > 0.08)
            test_die("place %zu has %g particles a play", i, counts[i]);
    free(living);
}

static void count_span(void *user, const kn_span *span)
{
    (void)user;
    device_spans += span->track == KN_TRACK_DEVICE;
}

/* In a context of its own, since tracing gives each command an event, which takes time. */
static double count_commands(load *self, bool with_effects)
{
    kn = kn_create(&(kn_desc){plain_device_name(), .trace = count_span});
    stop_on_error(kn);
    start(self, with_effects);
    device_spans = 0;
    run_frames(self);
    const double commands = (double)device_spans / SETTLING_FRAMES;
    kn_destroy(kn);
    return commands;
}

int main(int argc, char **argv)
{
    play_count = argc > 1 ? strtoul(argv[1], NULL, 10) : MOST_PLAYS;
    if (!play_count || play_count > MOST_PLAYS)
        test_die("usage: bench_effects [PLAYS], with up to %d plays", MOST_PLAYS);
    report_card();
    static load loads[2];
    const double commands[] = {count_commands(&loads[0], true), count_commands(&loads[1], false)};
    kn = kn_create(&(kn_desc){.device = plain_device_name()});
    stop_on_error(kn);
    contender both[2];
    for (size_t i = 0; i < 2; i++) {
        start(&loads[i], i == 0);
        both[i] = (contender){&loads[i], submit, .finish = finish};
    }
    race(both, 2);

    printf("\n  %zu particles %21s %10s %10s\n", play_count * PARTICLES_A_PLAY, "frame ms",
           "host ms", "commands");
    for (size_t i = 0; i < 2; i++) {
        check(&loads[i]);
        printf("  %-28s %10.3f %10.3f %10.1f\n",
               i ? "from one emitter" : "from plays of 20 effects", both[i].total_ms,
               both[i].host_ms, commands[i]);
    }
    report("commands for the plays", commands[0], AT_MOST, 40);
    report("ms of the host's time for the plays", both[0].host_ms, AT_MOST, 0.25);
    report("the plays / one emitter", both[0].total_ms / both[1].total_ms, AT_MOST, 1.5);
    kn_destroy(kn);
    return 0;
}
