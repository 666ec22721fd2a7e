// Gives a scene its camera and lights, and chooses those that its file leaves out.
#include "io/model/common/precise.h"
#include "io/scene/scene.h"

// A long lens distorts a model less. A given eye may be indoors, and gets the frame's usual one.
static const float framing_fov_degrees = 35;
static const double filled_share = 0.94; // Of the picture's width or height, by the scene's box.
static const double radians_a_degree = 3.14159265358979323846 / 180;

typedef struct axes {
    rpb_dvec right, up, back;
} axes;

static axes axes_of(rpb_dvec forward, rpb_dvec up)
{
    rpb_dvec back = rpb_normalize(rpb_scale(forward, -1));
    rpb_dvec right = rpb_normalize(rpb_cross(up, back));
    return (axes){right, rpb_cross(back, right), back};
}

static rpb_dvec mix(const axes *view, double right, double up, double back)
{
    return rpb_apply(&(rpb_dmat){view->right, view->up, view->back}, (rpb_dvec){right, up, back});
}

static rpb_scene_camera choose_camera(const rpb_scene *scene, const rpb_shot *shot)
{
    rpb_scene_camera camera = scene ? scene->camera : (rpb_scene_camera){0};
    camera.eye = rpb_widen(shot->eye ? *shot->eye : rpb_nearest_floats(camera.eye));
    camera.target = rpb_widen(shot->target ? *shot->target : rpb_nearest_floats(camera.target));
    if (shot->up) camera.up = *shot->up;
    if (shot->fov_degrees != 0) camera.fov_degrees = shot->fov_degrees;
    camera.has_eye |= shot->eye != NULL;
    camera.has_target |= shot->target != NULL;
    camera.has_up |= shot->up != NULL;
    return camera;
}

// From the front, a little to the right, and the higher the flatter the scene is.
static axes three_quarter_view(rpb_dvec size, rpb_dvec up)
{
    up = rpb_normalize(up);
    rpb_dvec side = fabs(up.x) < 0.9 ? (rpb_dvec){1, 0, 0} : (rpb_dvec){0, -1, 0};
    axes level = axes_of(rpb_cross(up, side), up);
    double tallness = rpb_min(rpb_dot(size, rpb_abs(up)) / rpb_largest(size), 1);
    return axes_of(mix(&level, -0.55, 0.55 * tallness - 0.9, -1), up);
}

// Backs the eye away from `centre` until the box fits between the sides of the view. Unless the
// centre has to stay in the middle, the eye also slides until opposite margins are equal.
static rpb_dvec fit_eye(rpb_bounds box, rpb_dvec centre, const axes *view, const double slopes[2],
                        bool may_slide)
{
    double slides[2], distance = 0;
    for (int axis = 0; axis < 2; axis++) {
        double most = -INFINITY, least = INFINITY;
        for (int i = 0; i < 8; i++) {
            rpb_dvec corner = {i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                               i & 4 ? box.max.z : box.min.z};
            corner = rpb_sub(corner, centre);
            double across = rpb_dot(corner, axis ? view->up : view->right);
            double widening = slopes[axis] * rpb_dot(corner, view->back);
            most = rpb_max(most, across + widening);
            least = rpb_min(least, across - widening);
        }
        slides[axis] = may_slide ? (most + least) / 2 : 0;
        double reach = rpb_max(most - slides[axis], slides[axis] - least);
        distance = rpb_max(distance, reach / slopes[axis]);
    }
    return rpb_add(centre, mix(view, slides[0], slides[1], distance));
}

static void frame_box(rpb_bounds box, const rpb_scene_camera *camera, rpb_dvec centre,
                      rpb_frame *frame)
{
    if (camera->fov_degrees == 0) frame->fov_degrees = framing_fov_degrees;
    rpb_dvec size = rpb_sub(rpb_widen(box.max), rpb_widen(box.min));
    axes view = three_quarter_view(size, rpb_widen(frame->up));
    double slope = filled_share * tan(0.5 * frame->fov_degrees * radians_a_degree);
    const double slopes[2] = {slope * frame->width / frame->height, slope};
    frame->eye = rpb_narrow(fit_eye(box, centre, &view, slopes, !camera->has_target));
    frame->forward = rpb_narrow(rpb_scale(view.back, -1));
}

static void aim_from_eye(const rpb_scene_camera *camera, rpb_dvec centre, rpb_frame *frame)
{
    rpb_dvec forward = rpb_sub(centre, camera->eye);
    if (rpb_largest(forward) > 0)
        forward = rpb_normalize(forward);
    else if (!camera->has_target)
        forward.z = -1;
    frame->eye = rpb_nearest_floats(camera->eye);
    frame->forward = rpb_narrow(forward);
    if (!camera->has_up && hypot(forward.x, forward.z) < 1e-5)
        frame->up = (rpb_vec3){0, 0, forward.y < 0 ? -1.0f : 1.0f};
}

rpb_status rpb_scene_frame(const rpb_scene *scene, const rpb_tracer *tracer, const rpb_shot *shot,
                           rpb_frame *frame)
{
    if (!tracer || !frame || !shot) return RPB_ERROR_NULL;
    if (shot->width == 0 || shot->height == 0) return RPB_ERROR_ARGUMENT;
    rpb_scene_camera camera = choose_camera(scene, shot);
    if (camera.has_up && rpb_largest(rpb_widen(camera.up)) == 0) return RPB_ERROR_ZERO_DIRECTION;

    rpb_bounds box = rpb_tracer_bounds(tracer);
    if (!(box.min.x < box.max.x || box.min.y < box.max.y || box.min.z < box.max.z))
        box = (rpb_bounds){{-1, -1, -1}, {1, 1, 1}};
    rpb_dvec centre = camera.has_target
                          ? camera.target
                          : rpb_scale(rpb_add(rpb_widen(box.min), rpb_widen(box.max)), 0.5);
    *frame = rpb_frame_from(rpb_nearest_floats(camera.eye), rpb_nearest_floats(camera.target),
                            shot->width, shot->height, NULL);
    frame->up = camera.has_up ? camera.up : (rpb_vec3){0, 1, 0};
    if (camera.fov_degrees != 0) frame->fov_degrees = camera.fov_degrees;
    if (camera.has_eye)
        aim_from_eye(&camera, centre, frame);
    else
        frame_box(box, &camera, centre, frame);
    return RPB_OK;
}

// A warm key, a cool fill and a rim, and a lamp at the eye so that nothing in view is left unlit,
// even indoors. Together they leave a white surface just short of full brightness.
static void light_for_view(const rpb_frame *frame, rpb_light lights[RPB_SPARE_LIGHTS])
{
    axes view = axes_of(rpb_widen(frame->forward), rpb_widen(frame->up));
    lights[0] = rpb_light_directional(rpb_narrow(mix(&view, -0.75, 0.6, 0.42)),
                                      (rpb_vec3){0.72f, 0.66f, 0.56f});
    lights[1] = rpb_light_directional(rpb_narrow(mix(&view, 0.9, 0.1, 0.45)),
                                      (rpb_vec3){0.07f, 0.09f, 0.14f});
    lights[2] = rpb_light_directional(rpb_narrow(mix(&view, 0.5, 0.8, -0.5)),
                                      (rpb_vec3){0.08f, 0.09f, 0.1f});
    lights[3] = rpb_light_point(frame->eye, (rpb_vec3){1, 1, 1}, 0.17f);
    lights[3].falloff = 0;
}

rpb_status rpb_scene_lighting(const rpb_scene *scene, const rpb_frame *frame,
                              rpb_light spare[RPB_SPARE_LIGHTS], rpb_lighting *lighting)
{
    if (!spare || !lighting || !frame) return RPB_ERROR_NULL;
    if (scene && scene->lights) {
        *lighting = rpb_lighting_from(scene->lights, scene->light_count, frame->eye);
    } else {
        light_for_view(frame, spare);
        *lighting = rpb_lighting_from(spare, RPB_SPARE_LIGHTS, frame->eye);
        // Ambient takes no colour from a surface, so more would wash a model out.
        lighting->ambient = (rpb_vec3){0.018f, 0.021f, 0.028f};
    }
    if (scene && scene->has_ambient) lighting->ambient = scene->ambient;
    return RPB_OK;
}
