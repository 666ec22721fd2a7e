// What an rpb_camera holds: one form for every kind of projection.
//
// In view space z is the depth. The edges of the picture are at x, y = -1 and 1 in an orthographic
// view and at x, y = -z and z in a perspective one, with y up. It is an affine image of the world.
#pragma once

#include "rayprobe/pick.h"

#include "core/base/vector.h"

// The points at which rpb_plane_value is 0 or more. With no normal, that is all of them or none.
typedef struct rpb_plane {
    rpb_dvec normal;
    double offset;
} rpb_plane;

static inline double rpb_plane_value(rpb_plane plane, rpb_dvec point)
{
    return rpb_dot(plane.normal, point) + plane.offset;
}

// A negative factor gives the other side.
static inline rpb_plane rpb_plane_scale(rpb_plane plane, double factor)
{
    return (rpb_plane){rpb_scale(plane.normal, factor), plane.offset * factor};
}

typedef struct rpb_camera_view {
    rpb_dvec origin; // Of view space, in the world.
    rpb_dmat axes;   // Likewise.
    rpb_dmat rows;   // Of the inverse of `axes`.
    rpb_plane near_plane, far_plane;
    double left, top, width, height; // Of the picture, on the screen.
    bool is_perspective;
} rpb_camera_view;

// Refuses a camera that was never made.
rpb_status rpb_view_of(const rpb_camera *camera, rpb_camera_view *view);

// The same, and refuses a screen point that is not finite.
rpb_status rpb_view_for_point(const rpb_camera *camera, rpb_vec2 point, rpb_camera_view *view);

// The planes of view space behind a rectangle with these opposite corners, once it is grown by a
// margin and cut to the picture, which runs from -1 to 1. False if nothing of it is left.
bool rpb_view_frustum(const rpb_camera_view *view, rpb_vec2 from, rpb_vec2 to, double margin,
                      rpb_plane planes[RPB_FRUSTUM_PLANES]);

static inline rpb_dvec rpb_view_to_world(const rpb_camera_view *view, rpb_dvec point)
{
    return rpb_add(view->origin, rpb_apply(&view->axes, point));
}

static inline rpb_dvec rpb_view_from_world(const rpb_camera_view *view, rpb_dvec position)
{
    return rpb_apply_transposed(&view->rows, rpb_sub(position, view->origin));
}

// The point of view space that shows at a screen point and lies at a depth.
static inline rpb_dvec rpb_view_from_screen(const rpb_camera_view *view, rpb_vec2 point,
                                            double depth)
{
    double spread = view->is_perspective ? depth : 1;
    return (rpb_dvec){spread * (2 * (point.x - view->left) / view->width - 1),
                      spread * (1 - 2 * (point.y - view->top) / view->height), depth};
}

// The step of one unit of depth along the line of sight through a point of view space.
static inline rpb_dvec rpb_view_sight(const rpb_camera_view *view, rpb_dvec point)
{
    return view->is_perspective ? rpb_divide(point, point.z) : (rpb_dvec){0, 0, 1};
}

// Rounds a result to floats, unless it is beyond them.
static inline rpb_status rpb_give_position(rpb_dvec exact, rpb_vec3 *position)
{
    rpb_vec3 rounded = rpb_narrow(exact);
    if (!rpb_vec3_is_finite(rounded)) return RPB_ERROR_NOT_FINITE;
    *position = rounded;
    return RPB_OK;
}
