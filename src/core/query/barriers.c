// Solves for the shortest move past a few planes. Three at most can hold it, so it tries each set.
#include "core/query/barriers.h"

// The point nearest the origin of a plane, and of up to two others too. It is not finite if they
// have none in common.
static rpb_dvec meet_planes(rpb_dvec normal, double depth, const rpb_barrier *a,
                            const rpb_barrier *b)
{
    if (!a) return rpb_scale(normal, depth);
    rpb_dvec line = rpb_cross(normal, a->normal), third = b ? b->normal : line;
    rpb_dvec sum = rpb_along(rpb_scale(rpb_cross(a->normal, third), depth),
                             rpb_cross(third, normal), a->depth);
    return rpb_divide(rpb_along(sum, line, b ? b->depth : 0), rpb_dot(line, third));
}

rpb_turn rpb_plan_turn(const rpb_mover *mover, const rpb_way_out *way, const rpb_piece *piece,
                       rpb_dvec normal)
{
    rpb_turn best = {.normal = normal,
                     .depth = rpb_reach_behind(mover, &piece->convex, normal),
                     .length = INFINITY};
    for (int a = -1; a < way->count; a++) {
        for (int b = -1; b < a || b == -1; b++) {
            rpb_dvec move = meet_planes(normal, best.depth, a < 0 ? NULL : &way->barriers[a],
                                        b < 0 ? NULL : &way->barriers[b]);
            double length = rpb_length(move), slack = 0.25 * mover->skin;
            bool is_better = length < best.length && rpb_dot(move, normal) >= best.depth - slack;
            for (int i = 0; i < way->count; i++)
                is_better &=
                    rpb_dot(move, way->barriers[i].normal) >= way->barriers[i].depth - slack;
            if (is_better) best = (rpb_turn){normal, move, best.depth, length, {b, a}};
        }
    }
    return best;
}

void rpb_take_turn(rpb_way_out *way, const rpb_piece *piece, const rpb_turn *next)
{
    way->count = 0;
    for (int i = 0; i < 2; i++)
        if (next->kept[i] >= 0) way->barriers[way->count++] = way->barriers[next->kept[i]];
    way->barriers[way->count++] = (rpb_barrier){*piece, next->normal, next->depth};
    way->move = next->move;
    way->length = next->length;
}
