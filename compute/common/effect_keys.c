#include "common/effect_keys.h"

#include "common/effect_file.h"

#include <stddef.h>
#include <string.h>

#define HUGE_NUMBER 1e9
#define ANY .least = -HUGE_NUMBER, .most = HUGE_NUMBER
#define AMOUNT .most = HUGE_NUMBER
#define WORDS(...) .words = ((const char *const[]){__VA_ARGS__, NULL})
#define ONLY_IF(key, bits) .depends_on = (key), .for_words = (bits)
#define BIT(word) (1U << (word))

#define FORCE(member) offsetof(kn_force_desc, member)
static const kn_effect_key force_keys[] = {
    {"kind", KN_KEY_WORD, FORCE(kind), "What the force does.",
     WORDS("gravity", "drag", "attractor", "vortex", "curl")},
    {"vector", KN_KEY_VECTOR, FORCE(vector),
     "Gravity's acceleration, the wind's velocity, a vortex's axis, or the drift of curl's eddies.",
     ANY, .count = 3, ONLY_IF("kind", ~BIT(KN_FORCE_ATTRACTOR))},
    {"position", KN_KEY_VECTOR, FORCE(position), "The centre of an attractor or a vortex.", ANY,
     .count = 3, ONLY_IF("kind", BIT(KN_FORCE_ATTRACTOR) | BIT(KN_FORCE_VORTEX))},
    {"strength", KN_KEY_FLOAT, FORCE(strength), "How strong the force is.", ANY, .usual = {1},
     KN_KEY_REQUIRED, ONLY_IF("kind", ~BIT(KN_FORCE_GRAVITY))},
    {"radius", KN_KEY_FLOAT, FORCE(radius),
     "An attractor's soft core, where a vortex is strongest, or the width of curl's eddies.",
     AMOUNT, .usual = {1}, KN_KEY_NOT_ZERO,
     ONLY_IF("kind", ~(BIT(KN_FORCE_GRAVITY) | BIT(KN_FORCE_DRAG)))},
    {0}};

#define LIFE(member) offsetof(kn_particle_key, member)
static const kn_effect_key life_keys[] = {
    {"life", KN_KEY_FLOAT, LIFE(life), "From 0 at birth to 1 at death.", .most = 1,
     .flags = KN_KEY_REQUIRED},
    {"size", KN_KEY_FLOAT, LIFE(size), "It multiplies the emitter's size.", AMOUNT, .usual = {1},
     KN_KEY_NO_DEFAULT},
    {"color", KN_KEY_COLOR, LIFE(color), "It multiplies the emitter's colour and opacity.", AMOUNT,
     .usual = {1, 1, 1, 1}, KN_KEY_NO_DEFAULT},
    {0}};

#define EMITTER(member) offsetof(kn_effect_emitter, member)
static const kn_effect_key collide_keys[] = {
    {"bounce", KN_KEY_FLOAT, EMITTER(desc.bounce),
     "The share of its speed that a particle keeps along the normal.", AMOUNT},
    {"friction", KN_KEY_FLOAT, EMITTER(desc.friction), "Coulomb's coefficient of friction.",
     AMOUNT},
    {"kills", KN_KEY_BOOL, EMITTER(desc.kills), .help = "A particle dies where it hits."},
    {0}};

static const kn_effect_key look_keys[] = {
    {"kind", KN_KEY_WORD, EMITTER(look.kind), "What a particle is drawn as.",
     .least = KN_LOOK_SPRITE, WORDS("sprite", "ribbon", "mesh")},
    {"mesh", KN_KEY_TEXT, EMITTER(look.mesh), "A built-in mesh, or one that the game supplies.",
     .flags = KN_KEY_REQUIRED, ONLY_IF("kind", BIT(KN_LOOK_MESH - KN_LOOK_SPRITE))},
    {"texture", KN_KEY_TEXT, EMITTER(look.texture), .help = "A PNG file, from this file's folder."},
    {"facing", KN_KEY_WORD, EMITTER(look.facing), "Which way a particle turns.",
     WORDS("camera", "velocity", "axis", "upright")},
    {"axis", KN_KEY_VECTOR, EMITTER(axis), "The direction for the facings axis and upright.", ANY,
     .usual = {0, 1, 0}, KN_KEY_NOT_ZERO, .count = 3},
    {"stretch", KN_KEY_FLOAT, EMITTER(look.stretch),
     "The seconds of motion that are added to a particle's length.", AMOUNT,
     ONLY_IF("facing", BIT(KN_FACE_VELOCITY))},
    {"columns", KN_KEY_WHOLE, EMITTER(look.columns), "The frames across a flipbook.", 1, 256,
     .usual = {1}},
    {"rows", KN_KEY_WHOLE, EMITTER(look.rows), "The frames down a flipbook.", 1, 256, .usual = {1}},
    {"cycles", KN_KEY_FLOAT, EMITTER(look.cycles),
     "How often the flipbook plays in one life; 0 stays on one frame.", AMOUNT, .usual = {1}},
    {"random_frame", KN_KEY_BOOL, EMITTER(look.random_frame),
     .help = "Each particle starts at another frame."},
    {"softness", KN_KEY_FLOAT, EMITTER(look.softness),
     "A particle fades within this distance of what is behind it.", AMOUNT},
    {0}};

#define TIMED ONLY_IF("trigger", BIT(KN_NO_TRIGGER))
#define TRIGGERED ONLY_IF("trigger", ~BIT(KN_NO_TRIGGER))
static const kn_effect_key emitter_keys[] = {
    {"name", KN_KEY_TEXT, EMITTER(name), .help = "What a sub-emitter's parent calls it."},
    {"trigger", KN_KEY_WORD, EMITTER(desc.trigger),
     "It makes this a sub-emitter, which emits where its parent's particles die, hit or fly.",
     WORDS("none", "death", "hit", "alive")},
    {"parent", KN_KEY_TEXT, KN_NOT_STORED, "The name of the emitter whose particles set it off.",
     .flags = KN_KEY_REQUIRED, TRIGGERED},
    {"count", KN_KEY_WHOLE, EMITTER(desc.count), "The particles for each death or hit.", 1, 1e6,
     .usual = {4}, KN_KEY_REQUIRED, ONLY_IF("trigger", BIT(KN_ON_DEATH) | BIT(KN_ON_HIT))},
    {"rate", KN_KEY_DOUBLE, EMITTER(desc.rate), "Particles a second; in a trail, for each parent.",
     AMOUNT, ONLY_IF("trigger", BIT(KN_NO_TRIGGER) | BIT(KN_WHILE_ALIVE))},
    {"burst", KN_KEY_WHOLE, EMITTER(burst), "The particles at the start of each loop.", .most = 1e8,
     TIMED},
    {"delay", KN_KEY_DOUBLE, EMITTER(delay), "The seconds before the first loop.", AMOUNT, TIMED},
    {"duration", KN_KEY_DOUBLE, EMITTER(duration),
     "The seconds for which each loop emits at the rate; by default, until it is stopped.", AMOUNT,
     .usual = {1}, KN_KEY_NO_DEFAULT | KN_KEY_NOT_ZERO, TIMED},
    {"loops", KN_KEY_WHOLE, EMITTER(loops), "How often it runs; 0 means until it is stopped.",
     AMOUNT, .usual = {1}, TIMED},
    {"period", KN_KEY_DOUBLE, EMITTER(period),
     "The seconds from one loop's start to the next; by default, the duration.", .least = 0.001,
     AMOUNT, .usual = {1}, KN_KEY_NO_DEFAULT, TIMED},

    {"shape", KN_KEY_WORD, EMITTER(desc.shape), "Where particles are born, and which way they go.",
     WORDS("point", "sphere", "box", "cone", "mesh")},
    {"radius", KN_KEY_FLOAT, EMITTER(desc.radius), "The radius of a sphere, or of a cone's disc.",
     AMOUNT, ONLY_IF("shape", BIT(KN_EMIT_SPHERE) | BIT(KN_EMIT_CONE))},
    {"half_size", KN_KEY_VECTOR, EMITTER(desc.half_size),
     "Half of a box's width, height and depth.", AMOUNT, .count = 3,
     ONLY_IF("shape", BIT(KN_EMIT_BOX))},
    {"position", KN_KEY_VECTOR, EMITTER(desc.position),
     "Where the shape is, from the play or the parent particle.", ANY, .count = 3},
    {"rotation", KN_KEY_VECTOR, EMITTER(desc.rotation),
     "The shape's turn, as a quaternion x, y, z, w.", ANY, .usual = {0, 0, 0, 1}, KN_KEY_NOT_ZERO,
     .count = 4},
    {"scale", KN_KEY_FLOAT, EMITTER(desc.scale), "It multiplies the size of the shape.", AMOUNT,
     .usual = {1}, KN_KEY_NOT_ZERO},
    {"local", KN_KEY_BOOL, EMITTER(local), .help = "Its particles move with the play."},

    {"lifetime", KN_KEY_RANGE, EMITTER(desc.lifetime), "The seconds that a particle lives.", AMOUNT,
     .usual = {1, 1}, KN_KEY_NOT_ZERO},
    {"speed", KN_KEY_RANGE, EMITTER(desc.speed), "A particle's speed at birth.", ANY},
    {"spread", KN_KEY_FLOAT, EMITTER(desc.spread),
     "The radians by which a direction may stray from the shape's.", .most = 3.1416},
    {"inherit_velocity", KN_KEY_FLOAT, EMITTER(desc.inherit_velocity),
     "The share that it takes of the play's velocity, or the parent particle's.", ANY},
    {"size", KN_KEY_RANGE, EMITTER(desc.size), "A particle's width.", AMOUNT, .usual = {1, 1},
     KN_KEY_NOT_ZERO},
    {"spin", KN_KEY_RANGE, EMITTER(desc.spin), "Radians a second, from a random angle.", ANY},
    {"color", KN_KEY_COLOR, EMITTER(desc.color),
     "Linear red, green and blue, which may pass 1, and then opacity.", AMOUNT,
     .usual = {1, 1, 1, 1}},
    {"inherit_color", KN_KEY_BOOL, EMITTER(inherit_color),
     "The parent particle's colour multiplies its own.", TRIGGERED},
    {"blended", KN_KEY_BOOL, EMITTER(desc.blended),
     .help = "It covers what is behind it; otherwise it adds light."},
    {"collision_radius", KN_KEY_FLOAT, EMITTER(desc.collision_radius),
     "A particle's radius against colliders.", AMOUNT},
    {"report_hits", KN_KEY_BOOL, EMITTER(desc.report_hits),
     .help = "The game gets an event for each hit."},
    {"report_deaths", KN_KEY_BOOL, EMITTER(desc.report_deaths),
     .help = "The game gets an event for each death."},

    {"keys", KN_KEY_LIST, EMITTER(desc.keys), "Size and colour over a particle's life, in order.",
     .members = life_keys, KN_MAX_KEYS, sizeof(kn_particle_key)},
    {"forces", KN_KEY_LIST, EMITTER(forces), "Forces on this emitter's particles alone.",
     .members = force_keys, KN_MOST_EFFECT_FORCES, sizeof(kn_force_desc)},
    {"collide", KN_KEY_BOOL_OR_OBJECT, EMITTER(collides),
     "True takes each collider's response, false meets none, and an object is its own response.",
     .usual = {1}, .members = collide_keys},
    {"look", KN_KEY_OBJECT, KN_NOT_STORED, "How its particles are drawn.", .members = look_keys},
    {0}};

static const kn_effect_key kernel_keys[] = {
    {"file", KN_KEY_TEXT, KN_NOT_STORED, "An OpenCL C file, from this file's folder.",
     .flags = KN_KEY_REQUIRED},
    {"name", KN_KEY_TEXT, KN_NOT_STORED, "The kernel in that file.", .flags = KN_KEY_REQUIRED},
    {"params", KN_KEY_PARAMS, KN_NOT_STORED, "Values for the kernel's arguments, by name.",
     .count = KN_MOST_EFFECT_PARAMS},
    {0}};

#define EFFECT(member) offsetof(kn_effect_file, member)
static const kn_effect_key effect_keys[] = {
    {"$schema", KN_KEY_TEXT, KN_NOT_STORED, .help = "For text editors; Knead ignores it."},
    {"version", KN_KEY_WHOLE, KN_NOT_STORED, "The version of the format.", 1, KN_EFFECT_VERSION,
     .usual = {KN_EFFECT_VERSION}, KN_KEY_REQUIRED},
    {"priority", KN_KEY_WHOLE, EFFECT(priority),
     "A full pool drops the births of lower priorities first.", ANY},
    {"cull_distance", KN_KEY_RANGE, EFFECT(cull_distance),
     "It emits in full up to the first distance from the eye, and nothing past the second.", AMOUNT,
     .usual = {50, 100}, KN_KEY_NO_DEFAULT | KN_KEY_NOT_ZERO},
    {"kernel", KN_KEY_OBJECT, KN_NOT_STORED, "A kernel that runs on the particles at each step.",
     .flags = KN_KEY_NO_DEFAULT, .members = kernel_keys},
    {"emitters", KN_KEY_LIST, EFFECT(emitters), "The sources of the effect's particles.",
     .flags = KN_KEY_REQUIRED, .members = emitter_keys, KN_MOST_EFFECT_EMITTERS,
     sizeof(kn_effect_emitter)},
    {0}};

const kn_effect_key *kn_effect_keys(void)
{
    return effect_keys;
}

const kn_effect_key *kn_find_effect_key(const kn_effect_key *table, const char *name)
{
    for (; table->name; table++)
        if (strcmp(table->name, name) == 0) return table;
    return NULL;
}

size_t kn_count_lanes(const kn_effect_key *key)
{
    return key->type == KN_KEY_VECTOR  ? key->count
           : key->type == KN_KEY_COLOR ? 4
           : key->type == KN_KEY_RANGE ? 2
                                       : 1;
}

int kn_find_word(const kn_effect_key *key, const kn_json *value)
{
    if (!value) return 0;
    for (int i = 0; key->words[i]; i++)
        if (strcmp(key->words[i], value->string) == 0) return i;
    return -1;
}

bool kn_key_applies(const kn_effect_key *table, const kn_effect_key *key, const kn_json *object)
{
    const kn_effect_key *other =
        key->depends_on ? kn_find_effect_key(table, key->depends_on) : NULL;
    const int word = other ? kn_find_word(other, kn_json_member(object, other->name)) : -1;
    return word < 0 || (key->for_words & BIT(word));
}
