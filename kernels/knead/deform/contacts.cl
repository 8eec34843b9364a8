/* Every few substeps, finds what each particle may touch in the next few: other particles, and a
 * tree's nearest triangles. */
#ifndef KNEAD_DEFORM_CONTACTS_CL
#define KNEAD_DEFORM_CONTACTS_CL

#include <knead/deform/cloth_data.cl>

/* Particles are near if their gap is less than this part of the distance that they keep. */
#define MARGIN 0.25f

/* Those that are close in the cloth's own shape keep only this part of their distance in it. */
#define CLOSE_SHARE 0.6f

static inline int3 cell_of(const cloth *self, float3 p)
{
    return convert_int3_sat(floor(p / (self->step->self_distance * (1 + MARGIN))));
}

static inline uint bucket_of(const cloth *self, uint3 cell)
{
    const uint hash = cell.x * 0x8da6b343u + cell.y * 0xd8163841u + cell.z * 0xcb1ab31fu;
    return mul_hi((hash ^ hash >> 15) * 0x2c1b3c6du, self->count);
}

static inline void enter_table(const cloth *self, uint id)
{
    if (!(self->step->self_distance > 0 && self->step->substep > 0)) return;
    const uint bucket = bucket_of(self, as_uint3(cell_of(self, self->latest[id].xyz)));
    self->table[id].next = atomic_xchg(&self->table[bucket].head, id + 1);
}

/* Buckets fill in any order, so the list is kept sorted for its sum to repeat exactly. That also
 * drops a particle that two cells with one bucket both give. Returns the new count. */
static inline uint add_near(global link *list, size_t stride, uint count, link found)
{
    uint place = 0;
    bool is_new = true;
    for (uint i = 0; i < count; i++) {
        place += list[i * stride].other < found.other;
        is_new &= list[i * stride].other != found.other;
    }
    if (!is_new || place == MOST_NEAR) return count;
    count = min(count + 1, (uint)MOST_NEAR);
    for (uint i = count - 1; i > place; i--) list[i * stride] = list[(i - 1) * stride];
    list[place * stride] = found;
    return count;
}

static inline void find_near(const cloth *self, uint id)
{
    const float kept = self->step->self_distance, reach = kept * (1 + MARGIN);
    if (!(kept > 0 && self->step->substep > 0)) return;
    const float3 p = self->latest[id].xyz, rest = xyz(self->particles[id].rest);
    const uint3 corner = as_uint3(cell_of(self, p)) - 1;
    uint count = 0;
    for (uint cell = 0; cell < 27; cell++) {
        const uint bucket = bucket_of(self, corner + (uint3)(cell % 3, cell / 3 % 3, cell / 9));
        for (uint entry = self->table[bucket].head; entry; entry = self->table[entry - 1].next) {
            const uint other = entry - 1;
            const float3 along = self->latest[other].xyz - p;
            if (other == id || !(dot(along, along) < reach * reach)) continue;
            const float3 at_rest = xyz(self->particles[other].rest) - rest;
            const float least = fmin(kept, CLOSE_SHARE * sqrt(dot(at_rest, at_rest)));
            if (sqrt(dot(along, along)) < least + kept * MARGIN)
                count = add_near(self->near + id, self->count, count, (link){other, least});
        }
    }
    self->table[id].count = count;
}

#if TREE
#include <knead/tree/triangle.cl>
#include <knead/tree/walk.cl>

/* How far a point stands out from the surfaces that the particle's first `count` contacts touch,
 * `left` seconds before the step ends. */
static inline float clearance(const cloth *self, uint id, uint count, float3 point, float left)
{
    float least = INFINITY;
    for (uint i = 0; i < count; i++) {
        const contact met = self->contacts[i * self->count + id];
        least = fmin(least, dot(met.plane.xyz, point + met.velocity.xyz * left) - met.plane.w);
    }
    return least + self->step->tree_distance;
}

/* Whether one of those contacts already keeps the particle off all of a triangle. */
static inline bool is_hidden(const cloth *self, uint id, uint count, const float3 *corners,
                             float3 origin, float left)
{
    const float distance = self->step->tree_distance;
    bool hidden = false;
    for (uint i = 0; i < count; i++) {
        const contact met = self->contacts[i * self->count + id];
        const float3 out = met.plane.xyz;
        const float highest =
            fmax(fmax(dot(out, corners[0]), dot(out, corners[1])), dot(out, corners[2]));
        hidden |= highest + dot(out, origin + met.velocity.xyz * left) < met.plane.w - distance / 2;
    }
    return hidden;
}

/* Adds the nearest triangle that the first `count` contacts do not hide. Returns whether the
 * particle could cross a triangle before the next search, so that it is worth looking for another.
 *
 * `left` is the time until the step ends. Each triangle is taken where it is at that moment, so one
 * that moves fast still finds the particle on the right side. */
static inline bool add_contact(const cloth *self, uint id, uint count, float left,
                               global const kn_tree *tree, bool tree_moves)
{
    global const instance_step *args = self->step;
    const float3 v = self->velocities[id].xyz, p = self->latest[id].xyz - v * args->substep;
    /* The links may speed it up before the next search. */
    const float time = 1.5f * SEARCH_INTERVAL * args->substep;
    const float reach = length(v) * time + fmax(1.5f * args->tree_distance, args->drift);

    float nearest = INFINITY;
    bool may_cross = false;
    contact found = {0, 0};
    kn_tree_stack stack;
    kn_tree_walk walk = kn_walk_sphere(tree, p, reach, args->tree_mask);
    walk.swept = tree_moves && !args->teleports;
    for (kn_tree_triangle face; kn_next_triangle(&walk, stack, &face);) {
        float3 velocities[3], corners[3];
        for (uint i = 0; i < 3; i++) {
            velocities[i] = (face.now[i] - face.before[i]) / args->dt;
            corners[i] = face.now[i] - velocities[i] * left - p;
        }
        if (is_hidden(self, id, count, corners, p, left)) continue;
        const float4 closest = kn_closest_on_triangle(corners[0], corners[1], corners[2]);
        const float3 carried =
            velocities[0] * closest.x + velocities[1] * closest.y + velocities[2] * closest.z;
        const float travel = fast_length(v - carried) * time + args->drift;
        may_cross |= closest.w < travel * travel;
        if (closest.w < nearest && kn_has_area(face.now)) {
            nearest = closest.w;
            walk.limit = fmin(walk.limit, nearest);
            const float3 gap =
                corners[0] * closest.x + corners[1] * closest.y + corners[2] * closest.z;
            const float3 front = cross(corners[1] - corners[0], corners[2] - corners[0]);
            float3 out = -gap;
            /* A slope that starts at an earlier contact's surface must not stand as a wall. */
            if (clearance(self, id, count, p + gap, left) < args->tree_distance / 4)
                out = dot(front, gap) > 0 ? -front : front;
            /* On the triangle itself the gap is only rounding, so it leaves by the front. */
            if (nearest < 1e-6f * args->tree_distance * args->tree_distance)
                out = face.mirrored ? -front : front;
            out = unit_or_up(out);
            found.plane = (float4)(out, dot(out, p + gap + carried * left) + args->tree_distance);
            found.velocity.xyz = carried;
        }
    }
    self->contacts[count * self->count + id] = found;
    if (nearest < INFINITY) self->contacts[id].velocity.w = count;
    return may_cross && nearest < INFINITY;
}

/* `after` is how many substeps follow the next. */
static inline void find_contacts(const cloth *self, uint id, uint after, global const kn_tree *tree,
                                 bool tree_moves)
{
    bool goes_on = self->step->tree_distance > 0 && self->step->substep > 0;
#pragma unroll 1
    for (uint count = 0; goes_on && count < MOST_CONTACTS; count++)
        goes_on = add_contact(self, id, count, (after + 1) * self->step->substep, tree, tree_moves);
}
#else
typedef uint kn_tree;
#endif

/* `done` substeps into the step. */
static inline void search(const cloth *self, const cloth_args *args, uint id, uint done,
                          global const kn_tree *tree)
{
    if (SELF) find_near(self, id);
#if TREE
    find_contacts(self, id, args->substeps - 1 - done, tree, args->tree_moves);
#endif
}

#endif
