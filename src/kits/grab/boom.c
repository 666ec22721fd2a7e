// The third-person camera: a sphere swept from the holder's centre up to a pivot, then backwards,
// and if that leaves it in the holder, out of the way.
#include "rayprobe/sweep.h"

#include "core/base/memory.h"
#include "kits/grab/check.h"
#include "kits/grab/holder.h"

// Enough to get out of a corner of three walls, more than once over.
enum { MAX_PUSHES = 8 };

struct rpb_boom {
    rpb_boom_desc desc;
    rpb_allocator allocator;
    rpb_shape *sphere;
};

// One placing of the camera.
typedef struct rig {
    const rpb_world *world;
    const rpb_holder *holder;
    rpb_cast_options options;
    rpb_probe probe;
    uint32_t mask;
    double radius;
    rpb_dvec obstacle; // The normal of what last stopped the sphere.
} rig;

rpb_boom_desc rpb_boom_defaults(void)
{
    return (rpb_boom_desc){.mask = RPB_ALL_LAYERS,
                           .pivot_height = 0.6f,
                           .distance = 4,
                           .radius = 0.2f,
                           .max_pitch_degrees = 88.2f};
}

rpb_status rpb_boom_create(const rpb_boom_desc *desc, rpb_boom **boom)
{
    if (!boom) return RPB_ERROR_NULL;
    *boom = NULL;
    rpb_boom made = {.desc = desc ? *desc : rpb_boom_defaults()};
    rpb_sphere_desc sphere = {.allocator = made.desc.allocator, .radius = made.desc.radius};
    float sizes[] = {made.desc.pivot_height, made.desc.distance, made.desc.max_pitch_degrees};
    rpb_status status = rpb_sizes_check(sizes, sizeof sizes / sizeof *sizes);
    if (status == RPB_OK) status = rpb_allocator_choose(made.desc.allocator, &made.allocator);
    if (status == RPB_OK) status = rpb_shape_sphere(&sphere, &made.sphere);
    if (status != RPB_OK) return status;

    *boom = rpb_allocate(&made.allocator, 1, sizeof made);
    if (!*boom) {
        rpb_shape_release(made.sphere);
        return RPB_ERROR_OUT_OF_MEMORY;
    }
    **boom = made;
    return RPB_OK;
}

void rpb_boom_destroy(rpb_boom *boom)
{
    if (!boom) return;
    rpb_shape_release(boom->sphere);
    rpb_allocator allocator = boom->allocator;
    rpb_release(&allocator, boom, 1, sizeof *boom);
}

static rpb_dvec limit_pitch(rpb_dvec forward, rpb_dvec up, double limit)
{
    double rise = rpb_dot(forward, up);
    if (limit >= RPB_HALF_TURN / 2 || fabs(rise) <= sin(limit)) return forward;
    rpb_dvec level = rpb_sideways(up, &forward, 1);
    return rpb_along(rpb_scale(level, cos(limit)), up, copysign(sin(limit), rise));
}

// Moves the sphere as far as it goes, and returns how far that is. Where it starts sunk in a wall
// it is first pushed out, so that a wall beside the holder does not pin the camera there.
static double advance(rig *r, rpb_dvec *center, rpb_dvec direction, double length)
{
    for (int push = 0; push < MAX_PUSHES; push++) {
        rpb_ray ray = rpb_ray_past(r->holder, *center, direction, length, r->mask);
        rpb_hit hit;
        bool is_stopped = rpb_sweep(r->world, &r->probe, &ray, &r->options, &hit);
        if (is_stopped && (hit.flags & RPB_HIT_OVERLAP)) {
            *center = rpb_along(*center, rpb_widen(hit.normal), hit.depth);
            continue;
        }
        double distance = is_stopped ? hit.distance : length;
        *center = rpb_along(*center, direction, distance);
        if (is_stopped) r->obstacle = rpb_widen(hit.normal);
        return distance;
    }
    return 0;
}

// Goes one way, sliding along what it meets, until it is clear of the holder. Keeps that place if
// it is the clearest yet.
static void try_escape(rig *r, rpb_dvec from, rpb_dvec direction, rpb_dvec *best)
{
    double gap = rpb_gap_to_holder(r->holder, *best), slack = 0x1p-10 * r->radius;
    if (gap >= r->radius - slack) return;
    for (int slides = 0; slides < 3; slides++) {
        double length = rpb_leave_holder(r->holder, r->radius, from, direction);
        if (advance(r, &from, direction, length) == length) break;
        direction = rpb_along(direction, r->obstacle, -rpb_dot(direction, r->obstacle));
        if (rpb_length(direction) < 0x1p-10) break;
        direction = rpb_normalize(direction);
    }
    if (rpb_gap_to_holder(r->holder, from) > rpb_max(gap, 0) + slack) *best = from;
}

// From where an obstacle stopped it in the holder: it slides out along a floor or a ceiling, and
// rises over the head at a wall. Failing that it takes any room there is.
static rpb_dvec escape(rig *r, rpb_dvec stopped, rpb_dvec pivot, rpb_dvec up, rpb_dvec ahead)
{
    rpb_dvec normal = rpb_has_direction(r->obstacle) ? r->obstacle : ahead, best = stopped;
    rpb_dvec back = rpb_scale(rpb_sideways(up, &ahead, 1), -1), side = rpb_cross(up, back);
    rpb_dvec slide = rpb_sideways(normal, (rpb_dvec[]){back, side}, 2);
    rpb_dvec rise = rpb_sideways(normal, (rpb_dvec[]){up, back}, 2);
    bool is_wall = fabs(rpb_dot(normal, up)) < 0.7;
    try_escape(r, stopped, is_wall ? rise : slide, &best);
    try_escape(r, stopped, is_wall ? slide : up, &best);
    try_escape(r, stopped, rpb_scale(slide, -1), &best);
    try_escape(r, pivot, up, &best);
    static const double turns[8][2] = {{1, 0},  {1, 1},  {1, -1},  {0, 1},
                                       {0, -1}, {-1, 1}, {-1, -1}, {-1, 0}};
    for (int i = 0; i < 8; i++)
        try_escape(r, pivot,
                   rpb_normalize(rpb_along(rpb_scale(back, turns[i][0]), side, turns[i][1])),
                   &best);
    return best;
}

rpb_status rpb_boom_place(const rpb_boom *boom, const rpb_world *world, const rpb_holder *holder,
                          rpb_vec3 forward, const rpb_cast_options *options, rpb_boom_pose *pose)
{
    rpb_ray aim = rpb_ray_from((rpb_vec3){0, 0, 0}, forward);
    rpb_status status = boom && world && pose ? rpb_holder_check(holder) : RPB_ERROR_NULL;
    if (status == RPB_OK) status = rpb_ray_check(&aim);
    if (status != RPB_OK) return status;

    // Under options that make no sense every sweep would miss, and the camera would clip.
    rig r = {world, holder, .probe = rpb_probe_from(boom->sphere), .mask = boom->desc.mask,
             .radius = boom->desc.radius};
    if (options) r.options = *options;
    if (r.options.ignored_count && !r.options.ignored_ids) return RPB_ERROR_NULL;
    r.options.inside = RPB_INSIDE_SKIP;

    rpb_dvec up = rpb_normalize(rpb_widen(holder->up)), center = rpb_widen(holder->center);
    rpb_dvec ahead = limit_pitch(rpb_normalize(rpb_widen(forward)), up,
                                 boom->desc.max_pitch_degrees * RPB_RADIANS_A_DEGREE);
    advance(&r, &center, up, boom->desc.pivot_height);
    double distance = advance(&r, &center, rpb_scale(ahead, -1), boom->desc.distance);
    rpb_dvec pivot = rpb_along(center, ahead, distance);

    // A boom that is short by its own length, as for a first-person eye, stays where it was put.
    if (rpb_gap_to_holder(holder, center) < r.radius && distance < boom->desc.distance &&
        rpb_gap_to_holder(holder, rpb_along(pivot, ahead, -boom->desc.distance)) > 0) {
        center = escape(&r, center, pivot, up, ahead);
        distance = rpb_length(rpb_sub(center, pivot));
    }
    *pose = (rpb_boom_pose){rpb_narrow(center), rpb_narrow(ahead), rpb_narrow(pivot),
                            (float)distance, rpb_gap_to_holder(holder, center) < 0};
    return RPB_OK;
}
