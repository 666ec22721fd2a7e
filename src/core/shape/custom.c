// A convex shape given by the caller's support function, and hit by a GJK ray cast.
#include "core/shape/gjk.h"

typedef struct callbacks {
    rpb_support *support;
    void *context;
    void (*release)(void *context);
} callbacks;

static rpb_dvec ask(const callbacks *given, rpb_dvec direction)
{
    direction = rpb_normalize(rpb_rescale(direction));
    double point[3] = {0, 0, 0};
    given->support(given->context, (const double[]){direction.x, direction.y, direction.z}, point);
    return (rpb_dvec){point[0], point[1], point[2]};
}

// Held to the bounds, so that even a faulty function gives no NaN, and no hit that a tree would
// cull.
static rpb_dvec support_custom(const rpb_shape *shape, rpb_dvec direction)
{
    rpb_dvec p = ask(shape->data, direction);
    rpb_vec3 min = shape->bounds.min, max = shape->bounds.max;
    return (rpb_dvec){rpb_min(rpb_max(p.x, min.x), max.x), rpb_min(rpb_max(p.y, min.y), max.y),
                      rpb_min(rpb_max(p.z, min.z), max.z)};
}

// One cast from before the shape finds the entry, and one back from beyond it the exit.
static bool clip_custom(const rpb_shape *shape, const rpb_local_ray *ray, rpb_chord *chord)
{
    double speed = rpb_length(ray->direction), per_unit = ray->scale / speed;
    rpb_dvec forward = rpb_scale(ray->direction, 1 / speed),
             origin = rpb_divide(ray->origin, ray->scale);
    const rpb_transform identity = rpb_identity();
    rpb_convex point = rpb_convex_of_point((rpb_dvec){0, 0, 0});
    rpb_convex solid;
    rpb_convex_set_solid(&solid, shape, &identity, &origin);
    rpb_pair pair = rpb_pair_of(&point, &solid);
    double middle = rpb_dot(solid.inner, forward), room = 2 * solid.size + 4 * pair.tolerance;

    rpb_contact in, out;
    rpb_path there = {forward, middle - room, middle + room, 0};
    rpb_path back = {rpb_scale(forward, -1), -middle - room, -middle + room, 0};
    if (rpb_gjk_cast(&pair, &there, &in) != RPB_ARRIVES) return false;
    if (rpb_gjk_cast(&pair, &back, &out) != RPB_ARRIVES)
        out = (rpb_contact){-in.distance, in.normal, in.point};

    // A ray that starts on the surface does so at exactly 0, as on the other solids.
    double enter = in.distance, leave = rpb_max(-out.distance, enter);
    if (fabs(enter * rpb_dot(in.normal, forward)) <= 2 * pair.tolerance &&
        fabs(enter) <= 0x1p-20 * room)
        enter = 0;
    if (fabs(leave * rpb_dot(out.normal, forward)) <= 2 * pair.tolerance &&
        fabs(leave) <= 0x1p-20 * room)
        leave = 0;
    *chord = (rpb_chord){enter * per_unit, leave * per_unit, in.normal, out.normal};
    return true;
}

static void finish_custom(rpb_shape *shape)
{
    const callbacks *given = shape->data;
    if (given->release) given->release(given->context);
}

static const rpb_shape_class custom_class = {
    RPB_SHAPE_CONVEX, RPB_FAMILY_SOLID, .solid = {.clip = clip_custom, .support = support_custom},
    .finish = finish_custom};

// Asks along the 26 directions of a cube's faces, edges and corners. False if an answer is not
// finite.
static bool survey(const callbacks *given, rpb_bounds *bounds, rpb_vec3 *inner)
{
    rpb_dvec sum = {0, 0, 0};
    *bounds = rpb_empty_bounds();
    for (int i = 0; i < 27; i++) {
        const int steps[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        if (i == 13) continue;
        rpb_dvec p = ask(given, (rpb_dvec){steps[0], steps[1], steps[2]});
        if (!(fabs(p.x) + fabs(p.y) + fabs(p.z) < FLT_MAX)) return false;
        for (int side = 0; side < 2; side++) {
            float limit = side ? INFINITY : -INFINITY;
            rpb_bounds_include(bounds, (rpb_vec3){rpb_round_towards(p.x, limit),
                                                  rpb_round_towards(p.y, limit),
                                                  rpb_round_towards(p.z, limit)});
        }
        sum = rpb_add(sum, p);
    }
    *inner = rpb_narrow(rpb_divide(sum, 26));
    return true;
}

rpb_status rpb_shape_convex(const rpb_convex_desc *desc, rpb_shape **shape)
{
    rpb_status status = rpb_shape_check_desc(desc, shape);
    if (status != RPB_OK) return status;
    if (!desc->support) return RPB_ERROR_NULL;
    const callbacks given = {desc->support, desc->context, desc->release};
    rpb_bounds bounds;
    rpb_vec3 inner;
    if (!survey(&given, &bounds, &inner)) return RPB_ERROR_NOT_FINITE;

    status = rpb_shape_create(&custom_class, desc->allocator, sizeof given, shape);
    if (status != RPB_OK) return status;
    *(callbacks *)(*shape)->data = given;
    (*shape)->bounds = bounds;
    (*shape)->inner = inner;
    (*shape)->reach = (float)rpb_length(rpb_sub(rpb_widen(bounds.max), rpb_bounds_centre(&bounds)));
    return RPB_OK;
}
