// Lifts a level move onto the ground, and turns it along walls.
#include "kits/character/stride.h"

#include "kits/character/ground.h"

// The most changes of slope between one wall and the next.
enum { MOST_RAMPS = 8 };

// How much a plane rises for a unit along each level direction.
static rpb_dvec gradient_of(const rpb_body *body, rpb_dvec normal)
{
    return rpb_divide(rpb_level_part(body, normal), -rpb_height(body, normal));
}

static rpb_dvec lift(const rpb_body *body, const rpb_stride *stride, rpb_dvec level)
{
    return rpb_along(level, body->up, rpb_dot(level, gradient_of(body, stride->plane)));
}

rpb_dvec rpb_stride_way(const rpb_body *body, const rpb_stride *stride)
{
    rpb_dvec gradient = gradient_of(body, stride->plane);
    rpb_planes lines;
    lines.count = stride->walls.count;
    for (size_t i = 0; i < lines.count; i++) {
        rpb_dvec wall = stride->walls.normals[i];
        lines.normals[i] = rpb_normalize_or_zero(
            rpb_along(rpb_level_part(body, wall), gradient, rpb_height(body, wall)));
    }
    return rpb_clip_move(&lines, stride->wish);
}

static bool is_followed(const rpb_body *body, const rpb_stance *stance, const rpb_hit *hit)
{
    if (hit->flags & RPB_HIT_OVERLAP) return false;
    bool is_ceiling = -rpb_height(body, rpb_widen(hit->normal)) >= body->least_cosine;
    return is_ceiling ? !stance->is_grounded : rpb_is_ramp(body, stance, hit);
}

bool rpb_stride_to_wall(rpb_body *body, rpb_stance *stance, rpb_stride *stride, rpb_hit *wall)
{
    for (int ramps = 0; ramps < MOST_RAMPS; ramps++) {
        rpb_dvec move = lift(body, stride, rpb_stride_way(body, stride));
        double left;
        bool has_hit = rpb_body_sweep(body, &stance->at, move, wall, &left);
        stance->base += rpb_height(body, move) * (1 - left);
        stride->wish = rpb_scale(stride->wish, left);
        if (!has_hit) return false;
        if (!is_followed(body, stance, wall)) return true;
        stride->plane = rpb_next_normal(stride->plane, wall, move);
    }
    stride->wish = (rpb_dvec){0, 0, 0};
    return false;
}

bool rpb_stride_along(const rpb_body *body, rpb_stride *stride, const rpb_hit *wall)
{
    size_t index = stride->walls.count;
    rpb_dvec move = lift(body, stride, rpb_stride_way(body, stride));
    if (index == RPB_MOST_PLANES || rpb_largest(move) == 0) return false;
    stride->hits[index] = *wall;
    stride->stopped[index] = move;
    rpb_add_plane(&stride->walls, wall, move);
    return true;
}
