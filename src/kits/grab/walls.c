// Sweeps a prop's own shape, or each of its colliders, and turns its move along what they meet.
#include "kits/grab/walls.h"

#include "core/shape/mesh_hull.h"
#include "core/world/read.h"
#include "kits/grab/holder.h"
#include "kits/grab/prop.h"

// Three walls make a corner, and one more sweep confirms the move.
enum { MAX_SWEEPS = 4, MAX_PLANES = 2 * RPB_MAX_CONTACTS };

// A move is turned away from a wall by a little more than rounding could turn it back.
static const double OVERTURN = 1 + 0x1p-20;

// Goes through an id's colliders. Start with a part of 0 and `is_done` false.
typedef struct parts {
    rpb_key next;
    bool is_done;
} parts;

static bool take_part(const rpb_world *world, parts *ring, rpb_collider_desc *collider)
{
    while (!ring->is_done) {
        rpb_key key = ring->next;
        ring->next.part = rpb_world_next_part(world, key);
        ring->is_done = ring->next.part == 0;
        if (rpb_world_get(world, key.id, key.part, collider) == RPB_OK && collider->layers &&
            !collider->shape->is_empty)
            return true;
    }
    return false;
}

rpb_anchor rpb_anchor_of(const rpb_world *world, uint64_t id, rpb_vec3 position)
{
    rpb_collider_desc collider;
    for (parts ring = {.next.id = id}; world && take_part(world, &ring, &collider);) {
        rpb_dmat linear = rpb_linear_part(&collider.transform), sides = rpb_cofactors(&linear);
        rpb_dvec offset = rpb_sub(rpb_widen(position), rpb_widen(collider.transform.position));
        double determinant = rpb_dot(linear.x, sides.x);
        if (determinant != 0)
            return (rpb_anchor){true, collider.part,
                                rpb_divide(rpb_apply_transposed(&sides, offset), determinant)};
    }
    return (rpb_anchor){0};
}

// Where the world has the body's position.
static rpb_dvec position_in_world(const rpb_carriage *c)
{
    rpb_collider_desc collider;
    if (!c->anchor->is_set ||
        rpb_world_get(c->desc->world, c->id, c->anchor->part, &collider) != RPB_OK)
        return rpb_widen(c->prop->position);
    rpb_dmat linear = rpb_linear_part(&collider.transform);
    return rpb_add(rpb_widen(collider.transform.position), rpb_apply(&linear, c->anchor->point));
}

// Goes through the probes of a prop, each about its position.
typedef struct probes {
    parts ring;
    rpb_probe probe;
    rpb_shape hull;
} probes;

static bool take_probe(const rpb_carriage *c, probes *each)
{
    if (c->prop->shape) {
        each->probe = rpb_prop_probe(c->prop);
        each->ring.is_done = !each->ring.is_done;
        return each->ring.is_done;
    }
    rpb_collider_desc collider;
    if (!take_part(c->desc->world, &each->ring, &collider)) return false;
    each->probe = (rpb_probe){.shape = collider.shape, .transform = collider.transform};
    each->probe.transform.position =
        rpb_narrow(rpb_sub(rpb_widen(collider.transform.position), position_in_world(c)));
    if (!rpb_shape_is_solid(collider.shape)) {
        each->hull = rpb_hull_of_mesh(collider.shape);
        each->probe.shape = &each->hull;
    }
    return true;
}

// What could itself be picked up is for the engine to push.
static bool is_wall(void *context, size_t ray_index, uint64_t id, uint32_t part)
{
    (void)ray_index, (void)part;
    rpb_prop other;
    return !rpb_prop_get(((const rpb_carriage *)context)->desc, id, &other) || !other.can_grab;
}

// Engines let resting bodies sink a little. Those contacts are taken as planes and left out of the
// sweep, where they would hide whatever lies ahead. Returns how many there are.
static size_t find_planes(const rpb_carriage *c, const rpb_cast_options *options,
                          rpb_vec3 planes[MAX_PLANES])
{
    size_t count = 0;
    for (probes each = {.ring.next.id = c->id}; take_probe(c, &each);) {
        rpb_hit contacts[RPB_MAX_CONTACTS];
        rpb_vec3 *position = &each.probe.transform.position;
        *position = rpb_narrow(rpb_add(rpb_widen(*position), rpb_widen(c->prop->position)));
        size_t found = rpb_find_contacts(c->desc->world, &each.probe, 0, c->prop->wall_layers,
                                         options, contacts, RPB_MAX_CONTACTS);
        for (size_t i = 0; i < found; i++) {
            bool is_new = contacts[i].depth > 0 && count < MAX_PLANES;
            for (size_t k = 0; k < count; k++)
                is_new &= !rpb_vec3_equal(planes[k], contacts[i].normal);
            if (is_new) planes[count++] = contacts[i].normal;
        }
    }
    return count;
}

static bool sweep_all_probes(const rpb_carriage *c, rpb_ray ray, const rpb_cast_options *options,
                             rpb_hit *hit)
{
    bool is_stopped = false;
    for (probes each = {.ring.next.id = c->id}; take_probe(c, &each);) {
        if (!rpb_sweep(c->desc->world, &each.probe, &ray, options, hit)) continue;
        is_stopped = true;
        ray.max_distance = hit->distance;
    }
    return is_stopped;
}

// Takes a share off the part of a move that goes against a normal.
static rpb_dvec deflect(rpb_dvec move, rpb_vec3 normal, double share)
{
    double inward = rpb_min(rpb_dot(move, rpb_widen(normal)), 0);
    return rpb_along(move, rpb_widen(normal), -inward * share * OVERTURN);
}

// In an acute corner, turning from one plane leads into another. It then goes along their crease.
static rpb_dvec keep_out_of(const rpb_vec3 *planes, size_t count, rpb_dvec move)
{
    for (size_t i = 0; i < count; i++)
        move = deflect(move, planes[i], 1);
    for (size_t i = 0; i < count; i++) {
        if (rpb_dot(move, rpb_widen(planes[i])) >= -0x1p-10 * rpb_length(move)) continue;
        for (size_t k = i + 1; k < count; k++) {
            rpb_dvec crease =
                rpb_normalize_or_zero(rpb_cross(rpb_widen(planes[i]), rpb_widen(planes[k])));
            move = rpb_scale(crease, rpb_dot(move, crease));
        }
    }
    return move;
}

rpb_dvec rpb_slide_on_walls(const rpb_carriage *carriage, rpb_dvec move)
{
    const rpb_prop *prop = carriage->prop;
    rpb_carriage context = *carriage;
    uint64_t ignored[] = {carriage->id, carriage->holder ? carriage->holder->id : carriage->id};
    rpb_cast_options options = {.skip_overlaps = true,
                                .ignored_ids = ignored,
                                .ignored_count = 2,
                                .predicate = prop->shape ? NULL : is_wall,
                                .context = &context};
    rpb_vec3 planes[MAX_PLANES];
    size_t count = find_planes(carriage, &options, planes);
    for (int sweeps = 1;; sweeps++) {
        move = keep_out_of(planes, count, move);
        double length = rpb_length(move);
        rpb_ray ray =
            rpb_ray_past(NULL, rpb_widen(prop->position), move, length, prop->wall_layers);
        rpb_hit hit;
        if (!sweep_all_probes(carriage, ray, &options, &hit)) return move;
        double done = hit.distance > 0 ? rpb_min(hit.distance / length, 1) : 0;
        if (sweeps == MAX_SWEEPS) return rpb_scale(move, done);
        move = deflect(move, hit.normal, 1 - done);
    }
}
