/* A particle system on the host, and what its files ask of each other. */
#ifndef KNEAD_PARTICLES_SYSTEM_H
#define KNEAD_PARTICLES_SYSTEM_H

#include "rules.h"

#include "kit/records.h"

#define KN_NO_TIME 1e-9 /* an update of at most this many seconds counts as a pause */

typedef enum kn_store {
    KN_STORE_PARTICLES,
    KN_STORE_RULES,
    KN_STORE_TALLY,
    KN_STORE_RANKS,
    KN_STORE_CONTACTS,
    KN_STORE_ORDER,
    KN_STORE_KEYS,
    KN_STORE_INSTANCES,
    KN_STORE_COMMAND,
    KN_STORES
} kn_store;

typedef struct kn_emitter {
    bool is_set;
    double rate, owed; /* the part of a particle that is left over from the steps so far */
    uint32_t parent;
    kn_pose last_pose;
    bool has_stepped;                 /* so that last_pose means something */
    float last_place[3], velocity[3]; /* as of the latest update that took time, step or no step */
    bool has_place;
    kn_buffer positions, indices, areas;
    kn_mesh_layout mesh;
    bool measured; /* in this update */
} kn_emitter;

typedef struct kn_pending_burst {
    kn_batch batch;
    uint32_t count;
} kn_pending_burst;

/* Updates whose events may be on their way. Beyond that, they gather on the device. */
enum { KN_DELIVERIES = 4 };

typedef struct kn_mailbox {
    char *parcels; /* each a tally, then room for the events */
    kn_ticket tickets[KN_DELIVERIES];
    uint64_t sent, taken;
    bool overdue;              /* the latest update found every parcel in use */
    kn_particle_event *events; /* the latest poll's */
    kn_tally latest;
} kn_mailbox;

typedef struct kn_system {
    kn_call call;     /* the present one */
    kn_call optional; /* its parts whose failure does not stop the rest */
    kn_particles_desc desc;
    kn_buffer stores[KN_STORES];

    kn_rules rules;
    bool rules_changed;
    bool has_children, has_events; /* once set they stay, as particles outlive their emitters */
    kn_emitter emitters[KN_MAX_EMITTERS];
    kn_buffer heights;
    kn_pending_burst *bursts;
    size_t burst_count, burst_room;

    bool started;
    double time; /* of the latest step's end */
    double lead; /* in steps: how far that is ahead of the frame */
    kn_mailbox mailbox;
} kn_system;

/* NULL, with an error that names `caller`, for a bad handle. It clears the system's status. */
kn_system *kn_find_system(kn_context *kn, kn_particles handle, const char *caller);

/* Chooses one of the system's kernels, and gives it the stores that it names. */
void kn_choose_stage(kn_system *system, const char *kernel);

/* Works out the emitters' velocities from how far they moved in an update's `dt`. */
void kn_track_emitters(kn_system *system, double dt);

/* Records a step's births, and returns how many the host asked for. The step runs from `start` to
 * `end` of the way from the emitters' last poses to their present ones. */
uint64_t kn_emit_step(kn_system *system, double dt, float start, float end);

/* Of a prewarm, and of one update's own. */
enum { KN_MOST_STEPS = 10000 };

/* How many steps that time takes from the start. `step` is kn_particles_desc's. */
double kn_count_steps(double step, double seconds);

/* Records the motion, and ranks the slots for the next step. */
void kn_move_step(kn_system *system, double dt, uint64_t emitted, bool reports);

bool kn_open_mailbox(kn_system *system);
void kn_send_mail(kn_system *system);
void kn_close_mailbox(kn_system *system);

#endif
