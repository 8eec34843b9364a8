/* The particle update through Knead. */
#include "measure.h"
#include "particles.h"

typedef struct by_knead {
    updater base;
    const particles *start;
    bool wrapped;
    test_hooks hooks;
    kn_context *kn;
    kn_kernel move;
    kn_buffer positions[MAX_BUFFERS], velocities[MAX_BUFFERS];
} by_knead;

static void update(updater *base)
{
    const by_knead *self = (by_knead *)base;
    kn_context *kn = self->kn;
    kn_begin(kn);
    kn_set_float(kn, self->move, "dt", 1);
    for (size_t i = 0; i < self->start->buffers; i++) {
        kn_set_buffer(kn, self->move, "position", self->positions[i]);
        kn_set_buffer(kn, self->move, "velocity", self->velocities[i]);
        kn_run(kn, self->move, self->start->count);
    }
    kn_end(kn);
    stop_on_error(kn);
}

static void close_by_knead(updater *base)
{
    by_knead *self = (by_knead *)base;
    kn_destroy(self->kn);
    if (self->wrapped) glDeleteBuffers((GLsizei)self->start->buffers, base->positions);
    free(self);
}

static kn_buffer make_positions(const by_knead *self, kn_share share)
{
    const particles *start = self->start;
    const kn_buffer_desc desc = {.size = start->size, .data = start->position, .shared = true};
    const kn_buffer buffer =
        self->wrapped ? kn_wrap_buffer(self->kn, plain_gl_buffer(start->size, start->position))
                      : kn_create_buffer(self->kn, &desc);
    kn_buffer_info info;
    kn_get_buffer_info(self->kn, buffer, &info);
    stop_on_error(self->kn);
    if (info.share != share) test_die("a buffer left '%s': %s", kn_share_name(share), info.reason);
    return buffer;
}

updater *with_knead(const particles *start, kn_share share, kn_fetch fetch, bool wrapped)
{
    by_knead *self = zeroed(1, sizeof *self);
    kn_context *kn = kn_create(&(kn_desc){.device = plain_device_name(),
                                          .gl_loader = test_gl_loader,
                                          .share = share,
                                          .fetch = fetch,
                                          .user = &self->hooks,
                                          .log = test_capture_log,
                                          .reallocate = test_reallocate});
    if (!kn) {
        printf("  left out: %s", self->hooks.log.text);
        free(self);
        return NULL;
    }
    self->base = (updater){
        .update = update, .close = close_by_knead, .allocations = &self->hooks.allocator.calls};
    self->start = start;
    self->wrapped = wrapped;
    self->kn = kn;
    const kn_program_desc program = {.path = "move.cl", .source = move_kernel};
    self->move = kn_create_kernel(kn, kn_load_program(kn, &program), "move");
    for (size_t i = 0; i < start->buffers; i++) {
        self->positions[i] = make_positions(self, share);
        self->velocities[i] =
            kn_create_buffer(kn, &(kn_buffer_desc){.size = start->size, .data = start->velocity});
        self->base.positions[i] = kn_gl_buffer(kn, self->positions[i]);
    }
    stop_on_error(kn);
    return &self->base;
}
