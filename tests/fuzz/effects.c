/* The input is an effect file. A mistake lies within it, and what is accepted can be played: its
 * numbers are finite, and its parents and counts in bounds. */
#include "fuzz.h"

#include "common/effect_reader.h"

#include <math.h>

static void check_numbers(const float *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) REQUIRE(isfinite(numbers[i]));
}

static void check_emitter(const kn_effect_file *effect, const kn_effect_emitter *emitter)
{
    const kn_emitter_desc *desc = &emitter->desc;
    REQUIRE(emitter->name && emitter->look.texture && emitter->look.mesh);
    REQUIRE(desc->trigger == KN_NO_TRIGGER || desc->parent < effect->emitter_count);
    REQUIRE(desc->trigger != KN_NO_TRIGGER || emitter->loops == 1 || emitter->period >= 0.001);
    REQUIRE(desc->rate >= 0 && isfinite(desc->rate) && emitter->delay >= 0);
    REQUIRE(desc->lifetime[0] <= desc->lifetime[1] && desc->lifetime[1] > 0);
    REQUIRE(emitter->force_count <= KN_MOST_EFFECT_FORCES);
    REQUIRE(emitter->look.columns && emitter->look.rows);
    check_numbers(desc->position, 3);
    check_numbers(desc->rotation, 4);
    check_numbers(emitter->axis, 3);
    for (size_t i = 0; i < KN_MAX_KEYS; i++) {
        check_numbers(&desc->keys[i].size, 1);
        check_numbers(desc->keys[i].color, 4);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static kn_effect_file effect;
    char *text = calloc(size + 1, 1);
    void *room = malloc(kn_json_room(size));
    REQUIRE(text && room);
    memcpy(text, data, size);
    kn_mistake mistake = {0};
    const kn_json *root = kn_parse_json(text, size, room, &mistake);
    if (root && kn_read_effect(root, &effect, &mistake)) {
        REQUIRE(effect.emitter_count > 0 && effect.emitter_count <= KN_MOST_EFFECT_EMITTERS);
        for (size_t i = 0; i < effect.emitter_count; i++)
            check_emitter(&effect, &effect.emitters[i]);
    } else {
        REQUIRE(*mistake.text && mistake.offset <= size);
        REQUIRE(kn_place_in_text(text, mistake.offset).line > 0);
    }
    free(room);
    free(text);
    return 0;
}
