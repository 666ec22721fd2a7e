// Finds the frustum behind a rectangle of the screen.
#include "kits/pick/view.h"

// What shows at `edge` or farther along an axis of the picture, which runs from -1 to 1.
static rpb_plane side_plane(const rpb_camera_view *view, double x, double y, double edge)
{
    return view->is_perspective ? (rpb_plane){{x, y, -edge}, 0} : (rpb_plane){{x, y, 0}, -edge};
}

bool rpb_view_frustum(const rpb_camera_view *view, rpb_vec2 from, rpb_vec2 to, double margin,
                      rpb_plane planes[RPB_FRUSTUM_PLANES])
{
    rpb_dvec a = rpb_view_from_screen(view, from, 1), b = rpb_view_from_screen(view, to, 1);
    double left = rpb_max(rpb_min(a.x, b.x) - margin, -1);
    double right = rpb_min(rpb_max(a.x, b.x) + margin, 1);
    double bottom = rpb_max(rpb_min(a.y, b.y) - margin, -1);
    double top = rpb_min(rpb_max(a.y, b.y) + margin, 1);
    planes[0] = side_plane(view, 1, 0, left);
    planes[1] = side_plane(view, -1, 0, -right);
    planes[2] = side_plane(view, 0, 1, bottom);
    planes[3] = side_plane(view, 0, -1, -top);
    planes[4] = view->near_plane;
    planes[5] = view->far_plane;
    return left <= right && bottom <= top;
}
