#include "effect.h"

enum { TEXT_SIZE = 4096 };

const char *write_effect(const char *path, const char *members)
{
    char text[TEXT_SIZE];
    snprintf(text, sizeof text, "{'version': 1, %s}", members);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    return save(path, text);
}

kn_effect load_effect(const char *members)
{
    static unsigned files;
    const kn_effect effect =
        kn_load_effect(kn, pool, write_effect(test_path("effect%u.json", files++), members));
    assert_made(effect);
    return effect;
}

kn_effect effect_of(const char *emitters)
{
    char members[TEXT_SIZE];
    snprintf(members, sizeof members, "'emitters': [%s]", emitters);
    return load_effect(members);
}

kn_playing play(kn_effect effect, kn_play_desc desc)
{
    const kn_playing playing = kn_play(kn, effect, &desc);
    assert_made(playing);
    return playing;
}

kn_effect_info effect_info(kn_effect effect)
{
    kn_effect_info info;
    assert_ok(kn_get_effect_info(kn, effect, &info));
    return info;
}

double run_out(kn_playing playing, double dt)
{
    size_t frames = 0;
    for (; kn_is_playing(kn, playing); frames++) {
        assert_true(frames < 1000);
        advance(dt);
        assert_ok(kn_finish(kn));
    }
    return (double)frames * dt;
}

const kn_particle_detail *look_at_details(void)
{
    static kn_particle_detail all[MOST_PARTICLES];
    kn_particles_info info;
    assert_ok(kn_get_particles_info(kn, pool, &info));
    assert_ok(kn_begin(kn));
    assert_ok(kn_read(kn, info.details, 0, info.capacity * sizeof *all, all));
    assert_ok(kn_end(kn));
    return all;
}
