// Keeps one step of a carried prop out of the world's walls, by sweeping its shape.
#include "kits/grab/walls.h"

#include "kits/grab/holder.h"
#include "kits/grab/prop.h"

// Three walls make a corner, and one more sweep confirms the move.
enum { MAX_SWEEPS = 4, MAX_CONTACTS = 8 };

// A move is turned away from a wall by a little more than rounding could turn it back.
static const double OVERTURN = 1 + 0x1p-20;

// Takes a share off the part of a move that goes against a normal.
static rpb_dvec deflect(rpb_dvec move, rpb_vec3 normal, double share)
{
    double inward = rpb_min(rpb_dot(move, rpb_widen(normal)), 0);
    return rpb_along(move, rpb_widen(normal), -inward * share * OVERTURN);
}

rpb_dvec rpb_slide_on_walls(const rpb_world *world, const rpb_holder *holder, uint64_t id,
                            const rpb_prop *prop, rpb_dvec move)
{
    // Engines let resting bodies sink a little. Those contacts are taken as planes and left out of
    // the sweep, where they would hide whatever lies ahead.
    uint64_t ignored[] = {id, holder ? holder->id : id};
    rpb_cast_options options = {.skip_overlaps = true, .ignored_ids = ignored, .ignored_count = 2};
    rpb_probe probe = rpb_prop_probe(prop), placed = probe;
    placed.transform.position = prop->position;
    rpb_hit contacts[MAX_CONTACTS];
    size_t count = rpb_overlap(world, &placed, prop->wall_layers, &options, contacts, MAX_CONTACTS);

    for (int sweeps = 1;; sweeps++) {
        for (size_t i = 0; i < count && i < MAX_CONTACTS; i++)
            if (contacts[i].flags & RPB_HIT_OVERLAP) move = deflect(move, contacts[i].normal, 1);
        double length = rpb_length(move);
        rpb_ray ray =
            rpb_ray_past(holder, rpb_widen(prop->position), move, length, prop->wall_layers);
        rpb_hit hit;
        if (!rpb_sweep(world, &probe, &ray, &options, &hit)) return move;
        double done = hit.distance > 0 ? rpb_min(hit.distance / length, 1) : 0;
        if (sweeps == MAX_SWEEPS) return rpb_scale(move, done);
        move = deflect(move, hit.normal, 1 - done);
    }
}
