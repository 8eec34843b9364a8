#include "reports.h"

#include "context/context.h"
#include "launch/frame.h"

#include <math.h>

enum { BOX_SIZE = sizeof(float[8]), LEAST_BUFFER_SIZE = 64 * 1024 };

/* A game that does not poll can fall this many full updates behind before it loses events. */
enum { KEPT_UPDATES = 5 };

typedef struct expected {
    kn_report_place place;
    uint64_t system, emitted, update;
} expected;

/* One batch's reports. */
typedef struct transfer {
    kn_ticket ticket;
    char *bytes;
    expected *reports;
    size_t size, byte_capacity, count, report_capacity;
} transfer;

typedef struct reader {
    transfer *transfers; /* those on their way, oldest first; then the open batch's; then spares */
    size_t sent, capacity;
    size_t buffer_size;
    uint32_t stamp;
} reader;

static char reader_key;

static void release_reader(kn_context *kn, void *state)
{
    reader *self = state;
    /* Reads end in order, and each writes to its transfer. */
    if (self->sent) kn_wait(kn, self->transfers[self->sent - 1].ticket, NULL);
    for (size_t i = 0; i < self->capacity; i++) {
        kn_free(kn, self->transfers[i].bytes);
        kn_free(kn, self->transfers[i].reports);
    }
    kn_free(kn, self->transfers);
    kn_free(kn, self);
}

static bool reserve_events(kn_context *kn, kn_particle_events *events, size_t count)
{
    return !kn_reserve_array(kn, &events->items, &events->capacity, count, sizeof *events->items) &&
           !kn_reserve_array(kn, &events->triangles, &events->triangle_capacity, count,
                             sizeof(uint32_t)) &&
           !kn_reserve_array(kn, &events->placements, &events->placement_capacity, count,
                             sizeof(uint32_t)) &&
           !kn_reserve_array(kn, &events->tags, &events->tag_capacity, count, sizeof(uint64_t));
}

static void take_events(kn_context *kn, kn_system *system, const char *bytes, size_t room,
                        size_t count)
{
    kn_particle_events *waiting = &system->received.waiting;
    size_t kept = KN_MIN(count, KEPT_UPDATES * system->desc.event_capacity - waiting->count);
    if (!reserve_events(kn, waiting, waiting->count + kept)) kept = 0;
    if (kept) memcpy(waiting->items + waiting->count, bytes, kept * sizeof *waiting->items);
    for (size_t i = 0; i < kept; i++) {
        struct {
            uint32_t triangle, placement;
            uint64_t tag;
        } extras;
        memcpy(&extras, bytes + room * sizeof *waiting->items + i * sizeof extras, sizeof extras);
        waiting->triangles[waiting->count] = extras.triangle;
        waiting->placements[waiting->count] = extras.placement;
        waiting->tags[waiting->count++] = extras.tag;
    }
    system->received.lost_events += count - kept;
}

static void take_report(kn_context *kn, const expected *from, const char *bytes)
{
    const kn_report_place *place = &from->place;
    kn_system *system = kn_find_record(kn, &kn_system_type, from->system);
    kn_tally tally;
    memcpy(&tally, bytes + place->offset, sizeof tally);
    if (!system || tally.stamp != place->stamp || from->update < system->cleared_at) return;
    kn_received *received = &system->received;
    received->tally = tally;
    received->emitted = from->emitted;
    for (size_t i = 0; i < place->box_count; i++) {
        float box[8];
        memcpy(box, bytes + place->offset + sizeof tally + i * BOX_SIZE, BOX_SIZE);
        for (size_t k = 0; k < 8; k++)
            received->bounds[k] = i ? fminf(received->bounds[k], box[k]) : box[k];
    }
    take_events(kn, system, bytes + place->event_offset, place->event_room,
                KN_MIN(tally.events, place->event_room));
    kn_free_unseen_plays(kn, &system->effects.plays, from->update,
                         bytes + kn_sightings_offset(place), place->play_count, place->stamp);
}

void kn_collect_reports(kn_context *kn)
{
    reader *self = kn_attached(kn, &reader_key);
    while (self && self->sent && kn_done(kn, self->transfers->ticket)) {
        transfer done = *self->transfers;
        for (size_t i = 0; i < done.count; i++) take_report(kn, &done.reports[i], done.bytes);
        done.size = done.count = 0;
        /* It becomes the first spare, so that steady frames keep to the same few. */
        memmove(self->transfers, self->transfers + 1, self->sent * sizeof done);
        self->transfers[self->sent--] = done;
    }
}

static size_t end_of(const kn_report_place *place)
{
    /* The next report starts at a multiple of 16 bytes. */
    return kn_sightings_offset(place) + (place->play_count + 3) / 4 * sizeof(uint32_t[4]);
}

static size_t open_size(const reader *self)
{
    return self->capacity ? self->transfers[self->sent].size : 0;
}

kn_report_place kn_take_report_place(kn_call *call, size_t box_count, size_t event_room,
                                     size_t play_count)
{
    kn_report_place place = {.box_count = box_count,
                             .event_offset = sizeof(kn_tally) + box_count * BOX_SIZE,
                             .event_room = event_room,
                             .play_count = play_count};
    reader *self = kn_layer_state(call->kn, &reader_key, sizeof *self, release_reader);
    if (!kn_keep_made(call, self) || !self) return place;
    /* A scratch that grows first submits the batch, and with it the read of the reports so far. */
    const size_t end = open_size(self) + end_of(&place);
    const size_t size = end <= self->buffer_size ? self->buffer_size
                                                 : KN_MAX(end + open_size(self), LEAST_BUFFER_SIZE);
    place.buffer = kn_scratch(call, "particle reports", size);
    if (!call->status) self->buffer_size = size;
    place.offset = open_size(self);
    place.event_offset += place.offset;
    place.stamp = ++self->stamp;
    return place;
}

static void read_open_transfer(kn_context *kn)
{
    reader *self = kn_attached(kn, &reader_key);
    transfer *open = &self->transfers[self->sent];
    open->ticket = kn_read_async(kn, open->reports->place.buffer, 0, open->size, open->bytes);
    if (open->ticket.id)
        self->sent++;
    else
        open->size = open->count = 0;
}

void kn_read_report(kn_call *call, const kn_system *system, const kn_report_place *place)
{
    kn_context *kn = call->kn;
    reader *self = kn_attached(kn, &reader_key);
    if (call->status ||
        !kn_keep_status(call, kn_reserve_array(kn, &self->transfers, &self->capacity,
                                               self->sent + 2, sizeof *self->transfers)))
        return;
    transfer *open = &self->transfers[self->sent];
    call->status = kn_reserve_array(kn, &open->bytes, &open->byte_capacity,
                                    KN_MAX(end_of(place), LEAST_BUFFER_SIZE / 4), 1);
    kn_keep_status(call, kn_reserve_array(kn, &open->reports, &open->report_capacity,
                                          open->count + 1, sizeof *open->reports));
    if (call->status) return;
    open->reports[open->count++] = (expected){*place, system->id, system->emitted, system->updates};
    open->size = end_of(place);
    if (kn->in_pair)
        kn->frame->before_submit = read_open_transfer;
    else
        read_open_transfer(kn);
}

static bool carries(const transfer *it, uint64_t system)
{
    for (size_t i = 0; i < it->count; i++)
        if (it->reports[i].system == system) return true;
    return false;
}

/* Waits for the system's latest update, which its report follows. */
static void await_report(kn_context *kn, uint64_t system)
{
    reader *self = kn_attached(kn, &reader_key);
    if (!self || !self->capacity) return;
    if (carries(&self->transfers[self->sent], system)) {
        kn->frame->before_submit = NULL;
        read_open_transfer(kn);
    }
    size_t after = self->sent;
    while (after && !carries(&self->transfers[after - 1], system)) after--;
    if (after) kn_wait(kn, self->transfers[after - 1].ticket, NULL);
}

kn_status kn_destroy_particles(kn_context *kn, kn_particles handle)
{
    const kn_call call = kn_start_call(kn, "kn_destroy_particles");
    if (!call.status) await_report(kn, handle.id);
    return kn_destroy_record(call, &kn_system_type, handle.id);
}

kn_status kn_poll_particles_sized(kn_context *kn, kn_particles handle, kn_particles_report *report,
                                  size_t report_size)
{
    kn_call call = kn_start_call(kn, "kn_poll_particles");
    kn_system *system = kn_get_record(&call, &kn_system_type, handle.id);
    kn_expect(&call, report, "report is null");
    if (!system || !report) return call.status;
    kn_collect_reports(kn);
    kn_received *received = &system->received;
    const kn_particle_events events = received->waiting;
    received->waiting = received->polled;
    received->waiting.count = 0;
    received->polled = events;

    const kn_tally *tally = &received->tally;
    static const kn_particle_event none; /* memcpy takes no null pointer, even for no bytes */
    static const uint64_t no_tag;
    kn_particles_report whole = {.events = events.items ? events.items : &none,
                                 .event_count = events.count,
                                 .alive = tally->alive,
                                 .born = tally->born,
                                 .dropped = tally->dropped,
                                 .lost_events = tally->lost_events + received->lost_events,
                                 .triangles = events.triangles ? events.triangles : &none.id,
                                 .placements = events.placements ? events.placements : &none.id,
                                 .tags = events.tags ? events.tags : &no_tag};
    const float *least = received->bounds, radius = -least[7] / 2;
    for (size_t i = 0; tally->alive && i < 3; i++) {
        whole.bounds_min[i] = least[i] - radius;
        whole.bounds_max[i] = radius - least[4 + i];
    }
    kn_copy_struct(report, report_size, &whole, sizeof whole);
    return KN_OK;
}
