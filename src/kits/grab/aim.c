// What the player sees: the default target and hold point, and whether a prop is still in sight.
#include "kits/grab/aim.h"

#include "kits/grab/check.h"
#include "kits/grab/holder.h"
#include "kits/grab/prop.h"
#include "kits/grab/state.h"

static bool cast(const rpb_grab *grab, const rpb_ray *ray, rpb_inside_rule inside, uint64_t *id)
{
    if (rpb_ray_check(ray) != RPB_OK) return false;
    if (grab->desc.cast) return grab->desc.cast(grab->desc.context, ray, id);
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
    if (!cast(grab, &ray, RPB_INSIDE_START, &first)) return false;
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
    return cast(grab, &ray, RPB_INSIDE_SKIP, &first) && first != grab->hand.prop;
}
