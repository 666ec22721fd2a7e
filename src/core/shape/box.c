// The box.
#include "core/base/compiler.h"
#include "core/shape/clip.h"

// Gives what clipping to the three slabs in turn does, with no branch on which faces are crossed.
// Returns false, with the chord untouched, for a line that is along a face or does not plainly hit.
static bool cross_plainly(const double origin[3], const double direction[3], const double low[3],
                          const double high[3], rpb_chord *chord)
{
    static const rpb_dvec axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double enter = -INFINITY, leave = INFINITY;
    size_t enter_axis = 0, leave_axis = 0;
    RPB_UNROLL
    for (size_t k = 0; k < 3; k++) {
        if (direction[k] == 0) return false;
        double to_low = rpb_difference(low[k], origin[k]) / direction[k];
        double to_high = rpb_difference(high[k], origin[k]) / direction[k];
        double first = rpb_min(to_low, to_high), last = rpb_max(to_low, to_high);
        enter_axis += (k - enter_axis) & (0 - (size_t)(first > enter));
        leave_axis += (k - leave_axis) & (0 - (size_t)(last < leave));
        enter = rpb_max(first, enter);
        leave = rpb_min(last, leave);
    }
    if (!(enter < leave)) return false;
    *chord = (rpb_chord){enter, leave, rpb_scale(axes[enter_axis], -direction[enter_axis]),
                         rpb_scale(axes[leave_axis], direction[leave_axis])};
    return true;
}

static bool clip_box(const rpb_shape *shape, const rpb_local_ray *ray, rpb_chord *chord)
{
    rpb_dvec o = ray->origin, d = ray->direction;
    rpb_dvec low = rpb_scale(rpb_widen(shape->bounds.min), ray->scale);
    rpb_dvec high = rpb_scale(rpb_widen(shape->bounds.max), ray->scale);
    if (cross_plainly((const double[]){o.x, o.y, o.z}, (const double[]){d.x, d.y, d.z},
                      (const double[]){low.x, low.y, low.z},
                      (const double[]){high.x, high.y, high.z}, chord))
        return true;
    return rpb_clip_slab(o.x, d.x, low.x, high.x, (rpb_dvec){1, 0, 0}, chord) &&
           rpb_clip_slab(o.y, d.y, low.y, high.y, (rpb_dvec){0, 1, 0}, chord) &&
           rpb_clip_slab(o.z, d.z, low.z, high.z, (rpb_dvec){0, 0, 1}, chord);
}

static rpb_dvec support_box(const rpb_shape *shape, rpb_dvec d)
{
    rpb_dvec half = rpb_widen(shape->bounds.max);
    return (rpb_dvec){copysign(half.x, d.x), copysign(half.y, d.y), copysign(half.z, d.z)};
}

const rpb_shape_class rpb_box_class = {RPB_SHAPE_BOX, RPB_FAMILY_SOLID,
                                       .solid = {.clip = clip_box, .support = support_box}};

rpb_status rpb_shape_box(const rpb_box_desc *desc, rpb_shape **shape)
{
    rpb_status status = rpb_shape_check_desc(desc, shape);
    if (status != RPB_OK) return status;
    rpb_vec3 half = rpb_narrow(rpb_scale(rpb_widen(desc->size), 0.5));
    return rpb_shape_create_centred(&rpb_box_class, desc->allocator, desc->size, half, shape);
}
