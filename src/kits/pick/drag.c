// Drags a point on a plane or along an axis.
//
// Meeting the pointer's ray with either divides by a sine that vanishes as they turn parallel. Here
// the answer is worked out from how far the pointer is from the anchor, at the anchor's own depth,
// so that the sine is the anchor's and can be damped. With no state, nothing can creep.
#include "kits/pick/view.h"

// Below this sine of the angle to the line of sight, the response fades to nothing.
static const double LEAST_SINE = 1.0 / 64;

// The least ratio of the anchor's depth to the result's, in perspective.
static const double LEAST_NEARNESS = 1.0 / 64;

typedef struct drag {
    rpb_camera_view view;
    rpb_dvec anchor, direction; // The direction is the unit normal or axis.
    double depth;               // Of the anchor.
    rpb_dvec sight;             // Through the anchor, for one unit of depth.
    rpb_dvec pull;              // From the anchor to the pointer, at that depth.
} drag;

static rpb_status start_drag(const rpb_camera *camera, rpb_vec2 point, rpb_vec3 anchor,
                             rpb_vec3 direction, drag *d)
{
    rpb_status status = rpb_view_for_point(camera, point, &d->view);
    if (status != RPB_OK) return status;
    if (!rpb_vec3_is_finite(anchor) || !rpb_vec3_is_finite(direction)) return RPB_ERROR_NOT_FINITE;
    if (rpb_largest(rpb_widen(direction)) == 0) return RPB_ERROR_ZERO_DIRECTION;
    d->anchor = rpb_widen(anchor);
    d->direction = rpb_normalize(rpb_widen(direction));

    rpb_dvec seen = rpb_view_from_world(&d->view, d->anchor);
    if (d->view.is_perspective && !(seen.z > 0)) return RPB_ERROR_RANGE;
    d->depth = seen.z;
    d->sight = rpb_apply(&d->view.axes, rpb_view_sight(&d->view, seen));
    d->pull =
        rpb_apply(&d->view.axes, rpb_sub(rpb_view_from_screen(&d->view, point, seen.z), seen));
    return RPB_OK;
}

rpb_status rpb_drag_on_plane(const rpb_camera *camera, rpb_vec2 point, rpb_vec3 anchor,
                             rpb_vec3 normal, rpb_vec3 *position)
{
    drag d;
    rpb_status status = position ? start_drag(camera, point, anchor, normal, &d) : RPB_ERROR_NULL;
    if (status != RPB_OK) return status;
    double slope = rpb_dot(d.direction, d.sight), least_slope = LEAST_SINE * rpb_length(d.sight);
    double approach =
        rpb_dot(d.direction, d.pull) * slope / rpb_max(slope * slope, least_slope * least_slope);

    // In perspective it is the reciprocal of a plane's depth that is linear across the screen.
    double depth = d.view.is_perspective ? d.depth / rpb_max(1 + approach / d.depth, LEAST_NEARNESS)
                                         : d.depth - approach;
    rpb_dvec reached = rpb_view_to_world(&d.view, rpb_view_from_screen(&d.view, point, depth));
    double height = rpb_dot(rpb_sub(reached, d.anchor), d.direction);
    return rpb_give_position(rpb_along(reached, d.direction, -height), position);
}

rpb_status rpb_drag_along_axis(const rpb_camera *camera, rpb_vec2 point, rpb_vec3 anchor,
                               rpb_vec3 axis, rpb_vec3 *position)
{
    drag d;
    rpb_status status = position ? start_drag(camera, point, anchor, axis, &d) : RPB_ERROR_NULL;
    if (status != RPB_OK) return status;
    double descent = rpb_dot(d.view.rows.z, d.direction);
    rpb_dvec apparent = rpb_along(d.direction, d.sight, -descent);
    double travel =
        rpb_dot(d.pull, apparent) / rpb_max(rpb_dot(apparent, apparent), LEAST_SINE * LEAST_SINE);

    // Undoes the foreshortening, and stops short of the vanishing point.
    if (d.view.is_perspective) {
        double nearness = 1 - travel * descent / d.depth;
        travel = nearness > LEAST_NEARNESS ? travel / nearness
                                           : (1 / LEAST_NEARNESS - 1) * d.depth / descent;
    }
    return rpb_give_position(rpb_along(d.anchor, d.direction, travel), position);
}
