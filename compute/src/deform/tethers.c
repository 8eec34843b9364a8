/* Finds how far each particle lies from the pins, through the cloth, by Dijkstra's search. */
#include "constraints.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A path along links zigzags, and is up to this much longer than one across the triangles. */
#define DETOUR 1.09f

static const uint32_t no_pin = UINT32_MAX;

typedef struct visit {
    float distance;
    uint32_t particle, pin;
} visit;

typedef struct search {
    kn_context *kn;
    const kn_constraints *cloth;
    uint32_t *run;   /* for each pin, one that leads those joined to it by links */
    kn_link *offers; /* for each particle, the latest visit that was queued: its pin and distance */
    visit *heap;
    size_t count, capacity;
} search;

static bool is_pin(const kn_constraints *cloth, uint32_t particle)
{
    return cloth->positions[particle][3] == 0;
}

static kn_link link_of(const kn_constraints *cloth, uint32_t particle, size_t index)
{
    const kn_link found = cloth->links[cloth->spans[particle].first + index * KN_LINK_BLOCK];
    return (kn_link){found.other & ~KN_BEND_LINK, found.length};
}

static uint32_t run_of(const search *state, uint32_t pin)
{
    while (state->run[pin] != pin) pin = state->run[pin] = state->run[state->run[pin]];
    return pin;
}

static void find_runs(const search *state)
{
    const kn_constraints *cloth = state->cloth;
    for (uint32_t i = 0; i < cloth->count; i++) state->run[i] = i;
    for (uint32_t i = 0; i < cloth->count; i++)
        for (size_t k = 0; is_pin(cloth, i) && k < cloth->spans[i].second; k++) {
            const uint32_t other = link_of(cloth, i, k).other;
            if (!is_pin(cloth, other)) continue;
            const uint32_t joined = run_of(state, other), leader = run_of(state, i);
            state->run[joined] = leader;
        }
}

static bool push(search *state, visit next)
{
    if (kn_reserve_array(state->kn, &state->heap, &state->capacity, state->count + 1, sizeof next))
        return false;
    size_t at = state->count++;
    for (; at && state->heap[(at - 1) / 2].distance > next.distance; at = (at - 1) / 2)
        state->heap[at] = state->heap[(at - 1) / 2];
    state->heap[at] = next;
    return true;
}

static visit pop(search *state)
{
    visit *heap = state->heap;
    const visit nearest = heap[0], last = heap[--state->count];
    size_t at = 0;
    for (size_t child = 1; child < state->count; at = child, child = 2 * at + 1) {
        child += child + 1 < state->count && heap[child + 1].distance < heap[child].distance;
        if (heap[child].distance >= last.distance) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return nearest;
}

/* The tether that this visit would fill, or NULL. */
static kn_link *free_tether(const search *state, visit to)
{
    kn_link *tethers = &state->cloth->tethers[2 * (size_t)to.particle];
    if (tethers[0].other == no_pin) return &tethers[0];
    const bool wanted =
        tethers[1].other == no_pin && run_of(state, tethers[0].other) != run_of(state, to.pin);
    return wanted ? &tethers[1] : NULL;
}

static bool spread(search *state)
{
    const kn_constraints *cloth = state->cloth;
    find_runs(state);
    for (uint32_t i = 0; i < cloth->count; i++)
        if (is_pin(cloth, i) && !push(state, (visit){0, i, i})) return false;
    while (state->count) {
        const visit here = pop(state);
        kn_link *tether = free_tether(state, here);
        if (!tether) continue;
        /* The straight line is exact for flat cloth, and never too long for curved. */
        *tether = (kn_link){here.pin, fmaxf(kn_rest_distance(cloth, here.particle, here.pin),
                                            here.distance / DETOUR)};
        for (size_t k = 0; k < cloth->spans[here.particle].second; k++) {
            const kn_link link = link_of(cloth, here.particle, k);
            const visit next = {here.distance + link.length, link.other, here.pin};
            kn_link *offer = &state->offers[link.other];
            const bool beaten = offer->length > 0 && offer->length <= next.distance &&
                                run_of(state, offer->other) == run_of(state, next.pin);
            if (beaten || !free_tether(state, next)) continue;
            *offer = (kn_link){next.pin, next.distance};
            if (!push(state, next)) return false;
        }
    }
    return true;
}

kn_status kn_find_tethers(kn_context *kn, const kn_constraints *cloth)
{
    search state = {
        .kn = kn, .cloth = cloth, .run = kn_allocate(kn, cloth->count, sizeof(uint32_t))};
    state.offers = kn_allocate(kn, cloth->count, sizeof *state.offers);
    for (size_t i = 0; i < 2 * cloth->count; i++) cloth->tethers[i].other = no_pin;
    const bool done = state.run && state.offers && spread(&state);
    /* A spare tether leads to its own particle: any other may be too far away to measure. */
    for (size_t i = 0; i < 2 * cloth->count; i++)
        if (cloth->tethers[i].other == no_pin)
            cloth->tethers[i] = (kn_link){(uint32_t)(i / 2), FLT_MAX};
    kn_free(kn, state.heap);
    kn_free(kn, state.offers);
    kn_free(kn, state.run);
    return done ? KN_OK : KN_ERROR_MEMORY;
}
