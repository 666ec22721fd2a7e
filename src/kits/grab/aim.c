// What the player sees: the default target and hold point, and whether a prop is still in sight.
#include "kits/grab/aim.h"

#include "kits/grab/check.h"
#include "kits/grab/holder.h"
#include "kits/grab/prop.h"
#include "kits/grab/state.h"

// An engine may not know the holder by its id. What it reports at the holder's centre is the
// holder.
static bool is_holder(const rpb_grab_desc *desc, const rpb_holder *holder, const rpb_ray *ray,
                      uint64_t id)
{
    if (id == holder->id) return true;
    rpb_prop prop;
    rpb_ray within = rpb_ray_past(holder, rpb_widen(holder->center), rpb_widen(ray->direction),
                                  holder->radius / 16, ray->mask);
    uint64_t at_center = 0;
    return !(rpb_prop_get(desc, id, &prop) && prop.can_grab) &&
           desc->cast(desc->context, &within, &at_center) && at_center == id;
}

// Some engines report the capsule that a ray starts in. The ray is then cast again from just beyond
// the capsule, by its own geometry: a fixed skip would jump over a prop that is close.
static bool cast_in_engine(const rpb_grab_desc *desc, const rpb_holder *holder, const rpb_ray *ray,
                           uint64_t *id)
{
    if (!desc->cast(desc->context, ray, id)) return false;
    if (!holder) return true;
    rpb_dvec origin = rpb_widen(ray->origin), way = rpb_widen(ray->direction);
    double rounding = 0x1p-14 * holder->radius + 0x1p-21 * rpb_largest(origin);
    double skip = rpb_leave_holder(holder, rounding, origin, way);
    if (skip <= ray->min_distance || !is_holder(desc, holder, ray, *id)) return true;
    rpb_ray beyond = rpb_ray_past(holder, rpb_along(origin, way, skip), way,
                                  ray->max_distance - skip, ray->mask);
    return skip < ray->max_distance && desc->cast(desc->context, &beyond, id);
}

static bool cast(const rpb_grab *grab, const rpb_holder *holder, const rpb_ray *ray,
                 rpb_inside_rule inside, uint64_t *id)
{
    if (rpb_ray_check(ray) != RPB_OK) return false;
    if (grab->desc.cast) return cast_in_engine(&grab->desc, holder, ray, id);
    rpb_hit hit;
    if (!rpb_cast(grab->desc.world, ray, &(rpb_cast_options){.inside = inside}, &hit)) return false;
    *id = hit.id;
    return true;
}

bool rpb_grab_find_target(const rpb_grab *grab, const rpb_grab_view *view, uint64_t *id)
{
    if (!grab || !id || rpb_grab_view_check(view) != RPB_OK) return false;
    rpb_ray ray =
        rpb_ray_past(view->holder, rpb_widen(view->eye), rpb_normalize(rpb_widen(view->forward)),
                     grab->desc.reach, grab->desc.mask);
    ray.min_distance = view->min_distance;

    // An eye inside a prop grabs it, and an eye inside a wall grabs nothing beyond.
    uint64_t first = 0;
    rpb_prop prop;
    if (!cast(grab, view->holder, &ray, RPB_INSIDE_START, &first)) return false;
    if (!rpb_prop_get(&grab->desc, first, &prop) || !prop.can_grab) return false;
    *id = first;
    return true;
}

rpb_status rpb_grab_hold_point(const rpb_grab *grab, const rpb_grab_view *view, rpb_hold *hold)
{
    rpb_status status = grab && hold ? rpb_grab_view_check(view) : RPB_ERROR_NULL;
    if (status != RPB_OK) return status;

    rpb_dvec eye = rpb_widen(view->eye), forward = rpb_normalize(rpb_widen(view->forward));
    rpb_dvec point = rpb_along(eye, forward, grab->desc.hold_distance);
    if (view->holder) point = rpb_clamp_from_holder(view, grab->desc.holder_margin, point);
    hold->point = rpb_narrow(point);
    hold->seen_from = rpb_narrow(rpb_along(eye, forward, view->min_distance));
    hold->throw_direction = rpb_narrow(forward);
    return RPB_OK;
}

bool rpb_grab_is_hidden(const rpb_grab *grab, const rpb_holder *holder, rpb_vec3 from,
                        rpb_vec3 position)
{
    rpb_dvec way = rpb_sub(rpb_widen(position), rpb_widen(from));
    double length = rpb_length(way);
    if (length == 0) return false;
    rpb_ray ray =
        rpb_ray_past(holder, rpb_widen(from), rpb_divide(way, length), length, grab->desc.mask);
    uint64_t first = 0;
    return cast(grab, holder, &ray, RPB_INSIDE_SKIP, &first) && first != grab->hand.prop;
}
