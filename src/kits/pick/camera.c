// Makes a camera from an eye and a target, or from a renderer's matrices.
#include "kits/pick/view.h"

_Static_assert(sizeof(rpb_camera_view) <= sizeof(rpb_camera), "a camera holds a view");

rpb_status rpb_view_of(const rpb_camera *camera, rpb_camera_view *view)
{
    if (!camera) return RPB_ERROR_NULL;
    memcpy(view, camera, sizeof *view);
    return view->width > 0 ? RPB_OK : RPB_ERROR_ARGUMENT;
}

rpb_status rpb_view_for_point(const rpb_camera *camera, rpb_vec2 point, rpb_camera_view *view)
{
    rpb_status status = rpb_view_of(camera, view);
    if (status != RPB_OK) return status;
    return isfinite(point.x) && isfinite(point.y) ? RPB_OK : RPB_ERROR_NOT_FINITE;
}

static void store(const rpb_camera_view *view, rpb_camera *camera)
{
    *camera = (rpb_camera){{0}};
    memcpy(camera, view, sizeof *view);
}

static rpb_status set_viewport(rpb_camera_view *view, const rpb_viewport *port)
{
    if (!isfinite((double)port->x + port->y + port->width + port->height + port->inset))
        return RPB_ERROR_NOT_FINITE;
    if ((unsigned)port->rule > RPB_PIXELS_INDEXED) return RPB_ERROR_ARGUMENT;
    double last_pixel = port->rule == RPB_PIXELS_INDEXED ? 1 : 0;
    view->left = port->x;
    view->top = port->y;
    view->width = port->width - last_pixel;
    view->height = (double)port->height - port->inset - last_pixel;
    return view->width > 0 && view->height > 0 ? RPB_OK : RPB_ERROR_ARGUMENT;
}

// Gives the rows of the inverse from the columns, or its columns from the rows. False if singular.
static bool invert(const rpb_dmat *m, rpb_dmat *inverse)
{
    rpb_dmat cofactors = rpb_cofactors(m);
    double volume = rpb_dot(m->x, cofactors.x);
    if (!(fabs(volume) > 0x1p-40 * rpb_length(m->x) * rpb_length(m->y) * rpb_length(m->z)))
        return false;
    *inverse = (rpb_dmat){rpb_divide(cofactors.x, volume), rpb_divide(cofactors.y, volume),
                          rpb_divide(cofactors.z, volume)};
    return true;
}

static rpb_status check_lens(const rpb_camera_desc *desc)
{
    if (!rpb_vec3_is_finite(desc->eye) || !rpb_vec3_is_finite(desc->target) ||
        !rpb_vec3_is_finite(desc->up) || isnan(desc->far_depth) ||
        !isfinite((double)desc->fov_degrees + desc->view_height + desc->near_depth))
        return RPB_ERROR_NOT_FINITE;
    bool is_perspective =
        desc->fov_degrees > 0 && desc->fov_degrees < 180 && desc->view_height == 0;
    bool is_orthographic = desc->fov_degrees == 0 && desc->view_height > 0;
    if (!is_perspective && !is_orthographic) return RPB_ERROR_ARGUMENT;
    if (is_perspective && desc->near_depth < 0) return RPB_ERROR_RANGE;
    return desc->far_depth == 0 || desc->far_depth > desc->near_depth ? RPB_OK : RPB_ERROR_RANGE;
}

// Finds the unit vectors to the right, up and ahead.
static rpb_status find_frame(const rpb_camera_desc *desc, rpb_dmat *frame)
{
    rpb_dvec ahead = rpb_sub(rpb_widen(desc->target), rpb_widen(desc->eye));
    rpb_dvec up = rpb_widen(desc->up);
    if (rpb_largest(up) == 0)
        up = ahead.x == 0 && ahead.z == 0 ? (rpb_dvec){0, 0, ahead.y} : (rpb_dvec){0, 1, 0};
    rpb_dvec right = rpb_cross(ahead, up);
    if (rpb_largest(right) == 0) return RPB_ERROR_ZERO_DIRECTION;
    frame->x = rpb_normalize(right);
    frame->z = rpb_normalize(ahead);
    frame->y = rpb_cross(frame->x, frame->z);
    return RPB_OK;
}

rpb_status rpb_camera_look_at(const rpb_camera_desc *desc, rpb_camera *camera)
{
    rpb_camera_view view = {0};
    if (!desc || !camera) return RPB_ERROR_NULL;
    rpb_status status = set_viewport(&view, &desc->viewport);
    if (status == RPB_OK) status = check_lens(desc);
    if (status == RPB_OK) status = find_frame(desc, &view.axes);
    if (status != RPB_OK) return status;

    const rpb_viewport *port = &desc->viewport;
    double aspect = port->width / ((double)port->height - port->inset);
    view.is_perspective = desc->fov_degrees > 0;
    double half_height = view.is_perspective ? tan(desc->fov_degrees * RPB_RADIANS_A_DEGREE / 2)
                                             : desc->view_height / 2.0;
    view.axes.x = rpb_scale(view.axes.x, half_height * aspect);
    view.axes.y = rpb_scale(view.axes.y, half_height);
    if (!invert(&view.axes, &view.rows)) return RPB_ERROR_ARGUMENT;
    view.origin = rpb_widen(desc->eye);
    view.near_plane = (rpb_plane){{0, 0, 1}, -desc->near_depth};
    bool is_endless = desc->far_depth == 0 || isinf(desc->far_depth);
    view.far_plane =
        is_endless ? (rpb_plane){{0, 0, 0}, 1} : (rpb_plane){{0, 0, -1}, desc->far_depth};
    store(&view, camera);
    return RPB_OK;
}

// A row of a matrix gives one coordinate of a point, as a plane gives its value.
static rpb_plane row_of(const float matrix[16], int row)
{
    return (rpb_plane){{matrix[row], matrix[4 + row], matrix[8 + row]}, matrix[12 + row]};
}

static rpb_plane mix_rows(rpb_plane a, double share_of_a, rpb_plane b, double share_of_b)
{
    return (rpb_plane){rpb_along(rpb_scale(a.normal, share_of_a), b.normal, share_of_b),
                       a.offset * share_of_a + b.offset * share_of_b};
}

static rpb_status check_matrices(const rpb_matrix_camera_desc *desc)
{
    for (int i = 0; i < 16; i++)
        if (!isfinite(desc->view[i]) || !isfinite(desc->projection[i])) return RPB_ERROR_NOT_FINITE;
    rpb_plane last = row_of(desc->view, 3);
    bool is_affine = rpb_largest(last.normal) == 0 && last.offset > 0;
    bool is_known = (unsigned)desc->depth_range <= RPB_DEPTH_ONE_TO_MINUS_ONE;
    return is_affine && is_known ? RPB_OK : RPB_ERROR_ARGUMENT;
}

// A plane of the camera's space, as one of the world.
static rpb_plane to_world(const float view[16], rpb_plane plane)
{
    rpb_plane x_and_y = mix_rows(row_of(view, 0), plane.normal.x, row_of(view, 1), plane.normal.y);
    rpb_plane z_and_w = mix_rows(row_of(view, 2), plane.normal.z, row_of(view, 3), plane.offset);
    return mix_rows(x_and_y, 1, z_and_w, 1);
}

// Makes view space that whose coordinates are the values of three planes of the world.
static bool set_space(rpb_camera_view *view, rpb_plane x, rpb_plane y, rpb_plane z)
{
    view->rows = (rpb_dmat){x.normal, y.normal, z.normal};
    if (!invert(&view->rows, &view->axes)) return false;
    view->origin = rpb_apply(&view->axes, (rpb_dvec){-x.offset, -y.offset, -z.offset});
    return true;
}

// In an orthographic view depth grows along the lines of sight, into the near plane, from the
// origin of the camera's space.
static bool find_orthographic_depth(const float view[16], rpb_dvec sight, rpb_plane near_plane,
                                    rpb_plane *depth)
{
    rpb_camera_view own;
    double lean = rpb_dot(sight, near_plane.normal);
    if (lean == 0 || !set_space(&own, row_of(view, 0), row_of(view, 1), row_of(view, 2)))
        return false;
    rpb_dvec ahead = rpb_scale(rpb_normalize(sight), lean > 0 ? 1 : -1);
    *depth = (rpb_plane){ahead, -rpb_dot(ahead, own.origin)};
    return true;
}

static rpb_plane to_view(const rpb_camera_view *view, rpb_plane plane)
{
    return (rpb_plane){rpb_apply_transposed(&view->axes, plane.normal),
                       rpb_plane_value(plane, view->origin)};
}

// The planes come straight from the rows (Gribb and Hartmann 2001). No point is unprojected, so an
// infinite far plane is no special case, and a close near plane costs no precision.
static rpb_status set_projection(rpb_camera_view *view, const rpb_matrix_camera_desc *desc)
{
    static const double ends[][2] = {{-1, 1}, {0, 1}, {1, 0}, {1, -1}};
    double near_end = ends[desc->depth_range][0], far_end = ends[desc->depth_range][1];
    double sign = far_end > near_end ? 1 : -1;
    rpb_plane z = row_of(desc->projection, 2), w = row_of(desc->projection, 3);
    rpb_plane near_plane = to_world(desc->view, mix_rows(z, sign, w, -sign * near_end));
    rpb_plane far_plane = to_world(desc->view, mix_rows(z, -sign, w, sign * far_end));
    rpb_plane x = to_world(desc->view, row_of(desc->projection, 0));
    rpb_plane y = to_world(desc->view, row_of(desc->projection, 1));
    w = to_world(desc->view, w);

    view->is_perspective = rpb_largest(w.normal) > 0;
    double unit = view->is_perspective ? rpb_length(w.normal) : w.offset;
    if (!(unit > 0)) return RPB_ERROR_ARGUMENT;
    rpb_plane depth = rpb_plane_scale(w, 1 / unit);
    if (!view->is_perspective &&
        !find_orthographic_depth(desc->view, rpb_cross(x.normal, y.normal), near_plane, &depth))
        return RPB_ERROR_ARGUMENT;
    x = rpb_plane_scale(x, 1 / unit);
    y = rpb_plane_scale(y, (desc->y_down ? -1 : 1) / unit);
    if (!set_space(view, x, y, depth)) return RPB_ERROR_ARGUMENT;

    view->near_plane = to_view(view, near_plane);
    view->far_plane = to_view(view, far_plane);
    return view->is_perspective && view->near_plane.offset >= 0 ? RPB_ERROR_RANGE : RPB_OK;
}

rpb_status rpb_camera_from_matrices(const rpb_matrix_camera_desc *desc, rpb_camera *camera)
{
    rpb_camera_view view = {0};
    if (!desc || !camera) return RPB_ERROR_NULL;
    rpb_status status = set_viewport(&view, &desc->viewport);
    if (status == RPB_OK) status = check_matrices(desc);
    if (status == RPB_OK) status = set_projection(&view, desc);
    if (status == RPB_OK) store(&view, camera);
    return status;
}
