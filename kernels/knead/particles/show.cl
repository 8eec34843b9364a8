/* Turns the pool into what a renderer draws. */
#include <knead/particles/instance.cl>
#include <knead/particles/rules.cl>

/* Fixed steps run ahead of the frame, by `lead` of a step. */
static float3 shown_position(global const kn_particle *p, float lead)
{
    return p->position + (p->before.xyz - p->position) * lead;
}

kernel void list_particles(global const kn_particle *particles, constant system_rules *rules,
                           global const uint *ranks, global uint *order, global float *keys,
                           float3 eye, uint sorts, float lead)
{
    const uint slot = get_global_id(0);
    global const uint *list = list_of(ranks, rules->capacity, LIST_ALIVE);
    if (list[slot] == list[slot + 1]) return;
    const uint rank = list[slot] - list[0];
    order[rank] = slot;
    if (!sorts) return;
    const float3 away = shown_position(particles + slot, lead) - eye;
    keys[rank] = dot(away, away);
}

kernel void show_particles(global const kn_particle *particles, constant system_rules *rules,
                           global const tally *tally, global const uint *order,
                           global particle_instance *instances, global uint *command, float lead)
{
    const uint i = get_global_id(0);
    if (i == 0) command[1] = tally->alive;
    if (i >= tally->alive) {
        if (instances[i].place.w != 0 || any(instances[i].color != 0))
            instances[i].place = instances[i].color = 0;
        return;
    }
    const uint slot = order[i];
    global const kn_particle *p = particles + slot;
    constant emitter_rule *emitter = rules->emitters + p->emitter;
    const float age = p->age + (max(p->before.w, 0.0f) - p->age) * lead, life = age / p->lifetime;

    uint from = 0;
    while (from + 1 < emitter->key_count && emitter->key_lives[from + 1] <= life) from++;
    const uint to = min(from + 1, emitter->key_count - 1);
    const float span = emitter->key_lives[to] - emitter->key_lives[from];
    const float share = span > 0 ? max((life - emitter->key_lives[from]) / span, 0.0f) : 0;
    const float size = p->size * mix(emitter->key_sizes[from], emitter->key_sizes[to], share);
    const float4 color = p->color * mix(emitter->key_colors[from], emitter->key_colors[to], share);
    const float turned = p->flags & TOUCHING ? 0 : p->spin * (p->age - age);

    instances[i] =
        (particle_instance){(float4)(shown_position(p, lead), size),
                            (float4)(color.xyz * color.w, emitter->blended ? color.w : 0),
                            (float4)(p->velocity, p->angle - turned),
                            life,
                            p->id,
                            p->emitter,
                            slot};
}
