// Goes between the screen and the world, and casts the ray of a screen point.
#include "kits/pick/view.h"

// Narrows a range of depths along a line of view space to the part within a plane.
static void clip_depths(rpb_plane plane, rpb_dvec start, rpb_dvec step, double *least, double *most)
{
    double value = rpb_plane_value(plane, start), rate = rpb_dot(plane.normal, step);
    if (rate > 0) *least = rpb_max(*least, -value / rate);
    if (rate < 0) *most = rpb_min(*most, -value / rate);
    if (rate == 0 && value < 0) *most = -INFINITY;
}

static rpb_status make_ray(const rpb_camera_view *view, rpb_vec2 point, rpb_ray *ray)
{
    rpb_dvec start = rpb_view_from_screen(view, point, 0);
    rpb_dvec step = rpb_view_sight(view, rpb_view_from_screen(view, point, 1));
    double least = view->is_perspective ? 0 : -INFINITY, most = INFINITY;
    clip_depths(view->near_plane, start, step, &least, &most);
    clip_depths(view->far_plane, start, step, &least, &most);
    if (!(least <= most)) return RPB_ERROR_RANGE;

    double first = rpb_min(least, 0);
    rpb_dvec origin = rpb_view_to_world(view, rpb_along(start, step, first));
    rpb_dvec direction = rpb_apply(&view->axes, step);
    double length = rpb_length(direction);
    rpb_ray made = rpb_ray_from(rpb_narrow(origin), rpb_narrow(rpb_divide(direction, length)));
    made.min_distance = (float)((least - first) * length) + 0.0f;
    made.max_distance = (float)((most - first) * length);
    rpb_status status = rpb_ray_check(&made);
    if (status == RPB_OK) *ray = made;
    return status;
}

rpb_status rpb_camera_ray(const rpb_camera *camera, rpb_vec2 point, rpb_ray *ray)
{
    rpb_camera_view view;
    rpb_status status = ray ? rpb_view_for_point(camera, point, &view) : RPB_ERROR_NULL;
    return status == RPB_OK ? make_ray(&view, point, ray) : status;
}

rpb_status rpb_camera_to_world(const rpb_camera *camera, rpb_vec2 point, float depth,
                               rpb_vec3 *position)
{
    rpb_camera_view view;
    rpb_status status = position ? rpb_view_for_point(camera, point, &view) : RPB_ERROR_NULL;
    if (status != RPB_OK) return status;
    return rpb_give_position(rpb_view_to_world(&view, rpb_view_from_screen(&view, point, depth)),
                             position);
}

rpb_status rpb_camera_to_screen(const rpb_camera *camera, rpb_vec3 position, rpb_vec2 *point,
                                float *depth)
{
    rpb_camera_view view;
    rpb_status status = point ? rpb_view_of(camera, &view) : RPB_ERROR_NULL;
    if (status != RPB_OK) return status;
    if (!rpb_vec3_is_finite(position)) return RPB_ERROR_NOT_FINITE;
    rpb_dvec seen = rpb_view_from_world(&view, rpb_widen(position));
    double spread = view.is_perspective ? seen.z : 1;
    if (!(spread > 0)) return RPB_ERROR_RANGE;

    rpb_dvec exact = {view.left + (1 + seen.x / spread) * view.width / 2,
                      view.top + (1 - seen.y / spread) * view.height / 2, seen.z};
    rpb_vec3 shown;
    status = rpb_give_position(exact, &shown);
    if (status != RPB_OK) return status;
    *point = (rpb_vec2){shown.x, shown.y};
    if (depth) *depth = shown.z;
    return RPB_OK;
}

// False if the point is outside the viewport, or has no ray.
static bool aim(const rpb_camera *camera, rpb_vec2 point, uint32_t mask, rpb_ray *ray)
{
    rpb_camera_view view;
    if (rpb_view_for_point(camera, point, &view) != RPB_OK) return false;
    double x = point.x - view.left, y = point.y - view.top;
    if (x < 0 || x > view.width || y < 0 || y > view.height) return false;
    if (make_ray(&view, point, ray) != RPB_OK) return false;
    ray->mask = mask;
    return true;
}

bool rpb_pick(const rpb_world *world, const rpb_camera *camera, rpb_vec2 point, uint32_t mask,
              const rpb_cast_options *options, rpb_hit *hit)
{
    rpb_ray ray;
    return aim(camera, point, mask, &ray) && rpb_cast(world, &ray, options, hit);
}

size_t rpb_pick_all(const rpb_world *world, const rpb_camera *camera, rpb_vec2 point, uint32_t mask,
                    const rpb_cast_options *options, rpb_hit *hits, size_t capacity)
{
    rpb_ray ray;
    return aim(camera, point, mask, &ray) ? rpb_cast_all(world, &ray, options, hits, capacity) : 0;
}
