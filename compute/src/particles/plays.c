#include "plays.h"

#include "context/pool.h"

static char handles_key;

static bool make_room(kn_call *call, kn_plays *plays, size_t index)
{
    kn_context *kn = call->kn;
    if (call->status ||
        !kn_keep_status(call, kn_reserve_array(kn, &plays->records, &plays->record_capacity,
                                               index + 1, sizeof(kn_play_record *))) ||
        !kn_keep_status(call, kn_reserve_array(kn, &plays->rules, &plays->rule_capacity, index + 1,
                                               sizeof *plays->rules)))
        return false;
    if (!plays->records[index]) plays->records[index] = kn_allocate(kn, 1, sizeof(kn_play_record));
    return kn_keep_made(call, plays->records[index]);
}

kn_play_record *kn_add_play(kn_call *call, kn_plays *plays, kn_play_list *list)
{
    size_t index = plays->first_free;
    while (index < plays->count && plays->records[index]->is_used) index++;
    plays->first_free = index;
    if (!make_room(call, plays, index)) return NULL;
    kn_play_record *play = plays->records[index];
    kn_pool *handles = kn_layer_state(call->kn, &handles_key, sizeof *handles, kn_free);
    const uint64_t id = handles ? kn_pool_add(call->kn, handles, play) : 0;
    if (!kn_keep_made(call, id)) return NULL;

    *play = (kn_play_record){id, list, .index = (uint32_t)index, .is_used = true};
    plays->rules[index] = (kn_play_rule){0};
    plays->count = KN_MAX(plays->count, index + 1);
    *(list->first ? &list->last->next : &list->first) = play;
    list->last = play;
    list->count++;
    return play;
}

kn_play_record *kn_find_play(kn_context *kn, kn_playing playing)
{
    const kn_pool *handles = kn_attached(kn, &handles_key);
    return handles ? kn_pool_find(handles, playing.id) : NULL;
}

void kn_end_play(kn_context *kn, kn_plays *plays, kn_play_record *play)
{
    if (!play->id) return;
    /* A context that is ending may have released the handles before the system. */
    kn_pool *handles = kn_attached(kn, &handles_key);
    if (handles) kn_pool_remove(handles, play->id);
    play->list->count--;
    play->id = 0;
    play->list = NULL;
    plays->rules[play->index].flags |= KN_PLAY_ENDED;
}

void kn_watch_play(kn_plays *plays, kn_play_record *play, uint64_t update)
{
    play->watched_from = update;
    plays->rules[play->index].flags |= KN_PLAY_WATCHED;
}

static void free_play(kn_context *kn, kn_plays *plays, kn_play_record *play)
{
    kn_end_play(kn, plays, play);
    play->is_used = false;
    plays->rules[play->index].flags = 0;
    plays->first_free = KN_MIN(plays->first_free, play->index);
    while (plays->count && !plays->records[plays->count - 1]->is_used) plays->count--;
}

void kn_free_unseen_plays(kn_context *kn, kn_plays *plays, uint64_t update, const char *sightings,
                          size_t count, uint32_t stamp)
{
    for (size_t i = 0; i < count && i < plays->count; i++)
        if (plays->rules[i].flags & KN_PLAY_WATCHED &&
            memcmp(sightings + i * sizeof stamp, &stamp, sizeof stamp) != 0 &&
            plays->records[i]->watched_from <= update)
            free_play(kn, plays, plays->records[i]);
}

void kn_free_all_plays(kn_context *kn, kn_plays *plays)
{
    while (plays->count) free_play(kn, plays, plays->records[plays->count - 1]);
}

void kn_release_plays(kn_context *kn, kn_plays *plays)
{
    kn_free_all_plays(kn, plays);
    for (size_t i = 0; i < plays->record_capacity; i++) kn_free(kn, plays->records[i]);
    kn_free(kn, plays->records);
    kn_free(kn, plays->rules);
}
