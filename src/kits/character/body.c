// Makes a character's body, and puts its queries to the world.
#include "kits/character/body.h"

#include "core/base/rotation.h"

// Two unit normals whose cosine is above this are of one surface.
static const double SAME_SURFACE = 0.999;

// Turns +Y to `up` by the shortest way, and then applies the character's own rotation.
rpb_transform rpb_character_transform(const rpb_character *character)
{
    if (!character) return rpb_identity();
    rpb_dvec up = rpb_normalize(rpb_widen(character->up));
    rpb_dquat stand = {up.z, 0, -up.x, 1 + up.y};
    if (up.x == 0 && up.z == 0) stand = (rpb_dquat){up.y<0, 0, 0, up.y> 0};
    rpb_dmat m = rpb_rotation_matrix(
        rpb_dquat_multiply(rpb_dquat_widen(character->rotation), stand), (rpb_dvec){1, 1, 1});
    return (rpb_transform){rpb_narrow(m.x), rpb_narrow(m.y), rpb_narrow(m.z), character->position};
}

// Taylor's series, since each C library rounds its own cosine differently.
static double cosine_of(double degrees)
{
    double angle = degrees * RPB_RADIANS_A_DEGREE, sum = 1;
    for (int power = 12; power > 0; power -= 2)
        sum = 1 - sum * angle * angle / (power * (power - 1));
    return sum;
}

static rpb_status check_limits(const rpb_character *c)
{
    rpb_vec3 lengths = {c->step_height, c->snap_distance, c->gap};
    if (!rpb_vec3_is_finite(c->position) || !rpb_vec3_is_finite(c->up) ||
        !rpb_vec3_is_finite(lengths) || !isfinite(c->max_slope_degrees))
        return RPB_ERROR_NOT_FINITE;
    if (rpb_largest(rpb_widen(c->up)) == 0) return RPB_ERROR_ZERO_DIRECTION;
    if (lengths.x < 0 || lengths.y < 0 || lengths.z < 0) return RPB_ERROR_NEGATIVE_SIZE;
    return c->max_slope_degrees < 0 || c->max_slope_degrees > 90 ? RPB_ERROR_ARGUMENT : RPB_OK;
}

static void measure_shape(rpb_body *body)
{
    rpb_shape_info info = {0};
    rpb_vec3 lowest = {0, 0, 0};
    rpb_dmat axes = rpb_linear_part(&body->bare.transform);
    rpb_dvec down = rpb_apply_transposed(&axes, rpb_scale(body->up, -1));
    (void)rpb_shape_get_info(body->bare.shape, &info);
    (void)rpb_shape_get_support(body->bare.shape, rpb_narrow(down), &lowest);
    rpb_dvec widths = rpb_sub(rpb_widen(info.bounds.max), rpb_widen(info.bounds.min));
    body->foot = rpb_dot(rpb_widen(lowest), down);
    body->girth = rpb_min(widths.x, widths.z) / 2;
    body->size = rpb_largest(widths);
    body->box_half = info.type == RPB_SHAPE_BOX ? info.bounds.max : (rpb_vec3){0, 0, 0};
}

// A box with sharp edges is swept three times as fast, so it is given its gap by being scaled.
void rpb_body_set_gap(rpb_body *body, float gap)
{
    rpb_vec3 half = body->box_half;
    rpb_transform *axes = &body->probe.transform;
    body->gap = gap;
    body->probe = body->bare;
    if (!(fminf(fminf(half.x, half.y), half.z) > gap)) {
        body->probe.gap = gap;
        return;
    }
    axes->x = rpb_narrow(rpb_scale(rpb_widen(axes->x), 1 + (double)gap / half.x));
    axes->y = rpb_narrow(rpb_scale(rpb_widen(axes->y), 1 + (double)gap / half.y));
    axes->z = rpb_narrow(rpb_scale(rpb_widen(axes->z), 1 + (double)gap / half.z));
}

rpb_status rpb_body_make(const rpb_world *world, const rpb_character *character,
                         const rpb_shape *shape, const rpb_cast_options *options, rpb_body *body)
{
    if (!world) return RPB_ERROR_NULL;
    rpb_status status = check_limits(character);
    if (status != RPB_OK) return status;
    body->bare = (rpb_probe){shape, rpb_character_transform(character), 0};
    body->bare.transform.position = (rpb_vec3){0, 0, 0};
    if ((status = rpb_probe_check(&body->bare)) != RPB_OK) return status;

    // Under invalid options every sweep would miss, and the character would pass through walls.
    body->options = options ? *options : (rpb_cast_options){0};
    if (!body->options.ignored_ids && body->options.ignored_count > 0) return RPB_ERROR_NULL;
    body->options.inside = RPB_INSIDE_SKIP;
    body->options.skip_overlaps = body->options.cull_back_faces = false;
    body->world = world;
    body->ray = (rpb_ray){.mask = character->mask, .ignore_id = character->id};
    if (character->id != RPB_NO_CHARACTER_ID) body->ray.flags = RPB_RAY_IGNORE_ID;

    body->up = rpb_normalize(rpb_widen(character->up));
    measure_shape(body);
    rpb_body_set_gap(
        body, (float)rpb_max(character->gap, 4 * rpb_slop(body, rpb_widen(character->position))));
    body->step_height = character->step_height;
    body->snap_distance = character->snap_distance;
    // A ramp at just the limit is within it, however its corners were rounded.
    body->least_cosine = rpb_max(cosine_of(character->max_slope_degrees + 0.05), 0x1p-6);
    body->most_gradient = sqrt(1 - body->least_cosine * body->least_cosine) / body->least_cosine;
    body->has_swept = body->is_sunk = false;
    body->touch_count = 0;
    return RPB_OK;
}

rpb_ray rpb_body_ray(const rpb_body *body, rpb_dvec origin, rpb_dvec direction, double length)
{
    rpb_ray ray = body->ray;
    ray.origin = rpb_narrow(origin);
    ray.direction = rpb_narrow(direction);
    ray.max_distance = (float)length;
    return ray;
}

bool rpb_body_cast(const rpb_body *body, rpb_dvec origin, rpb_dvec direction, double length,
                   rpb_hit *hit)
{
    rpb_ray ray = rpb_body_ray(body, origin, direction, length);
    return rpb_cast(body->world, &ray, &body->options, hit);
}

bool rpb_body_is_sunk(const rpb_body *body, rpb_dvec at, rpb_hit *hit)
{
    rpb_ray ray = rpb_body_ray(body, at, body->up, 0);
    return rpb_sweep(body->world, &body->probe, &ray, &body->options, hit) &&
           (hit->flags & RPB_HIT_OVERLAP);
}

// How far to go towards a hit. A long way is rounded by more than the slop.
static double safe_distance(const rpb_body *body, rpb_dvec at, rpb_dvec direction,
                            const rpb_hit *hit)
{
    double distance = hit->distance * (1 - 0x1p-20);
    double slop = rpb_slop(body, rpb_along(at, direction, distance));
    double closing = -rpb_dot(direction, rpb_widen(hit->normal));
    return distance * closing > 2 * slop ? distance - slop / closing : 0;
}

// Rounding may have taken some of the gap, which is put back here. A body that is sunk deeper stays
// where it is.
static bool find_hit(rpb_body *body, rpb_dvec *at, rpb_dvec direction, double length, rpb_hit *hit)
{
    bool is_first = !body->has_swept;
    body->has_swept = true;
    for (int nudges = 0; !body->is_sunk; nudges++) {
        rpb_ray ray = rpb_body_ray(body, *at, direction, length);
        if (!rpb_sweep(body->world, &body->probe, &ray, &body->options, hit)) return false;
        *at = rpb_widen(ray.origin);
        if (!(hit->flags & RPB_HIT_OVERLAP)) return true;
        if (hit->depth > 2 * body->gap || nudges == 2) {
            body->is_sunk = is_first;
            break;
        }
        *at = rpb_along(*at, rpb_widen(hit->normal), hit->depth);
        if (is_first && hit->depth > 4 * rpb_slop(body, *at))
            rpb_body_touch(body, hit, (rpb_dvec){0, 0, 0});
    }
    if (body->is_sunk) *hit = (rpb_hit){.flags = RPB_HIT_OVERLAP, .joint = RPB_NO_JOINT};
    hit->normal = rpb_narrow(rpb_scale(direction, -1));
    hit->depth = 0;
    return true;
}

bool rpb_body_sweep(rpb_body *body, rpb_dvec *at, rpb_dvec move, rpb_hit *hit, double *left)
{
    double length = rpb_length(move);
    *left = 0;
    if (!(length > 0)) return false;
    rpb_dvec direction = rpb_divide(move, length);
    if (!find_hit(body, at, direction, length, hit)) {
        *at = rpb_add(*at, move);
        return false;
    }
    double distance = rpb_min(safe_distance(body, *at, direction, hit), length);
    *at = rpb_along(*at, direction, distance);
    *left = 1 - distance / length;
    return true;
}

rpb_touch rpb_touch_of(const rpb_hit *hit)
{
    return (rpb_touch){hit->id,     hit->part, hit->triangle, hit->position,
                       hit->normal, 0,         hit->depth};
}

void rpb_body_touch(rpb_body *body, const rpb_hit *hit, rpb_dvec stopped)
{
    rpb_dvec normal = rpb_widen(hit->normal);
    rpb_touch *touch = body->touches, *end = touch + body->touch_count;
    while (touch < end && !(touch->id == hit->id && touch->part == hit->part &&
                            rpb_dot(rpb_widen(touch->normal), normal) > SAME_SURFACE))
        touch++;
    if (touch == body->touches + RPB_MAX_TOUCHES) return;
    if (touch == end) *touch = rpb_touch_of(hit), body->touch_count++;
    touch->push += (float)rpb_max(-rpb_dot(stopped, normal), 0);
}
