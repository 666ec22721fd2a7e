// Cameras for tests, which must be valid.
#ifndef TESTS_PICK_VIEWS_H
#define TESTS_PICK_VIEWS_H

#include "rayprobe/pick.h"
#include "support/fixtures.h"

#define AT(x, y) ((rpb_vec2){x, y})

// 800 by 600, with a field of view of 70 degrees or a height of 12.
static inline rpb_camera_desc view_from(rpb_vec3 eye, rpb_vec3 target, bool is_perspective)
{
    return (rpb_camera_desc){.viewport = {.width = 800, .height = 600},
                             .eye = eye,
                             .target = target,
                             .fov_degrees = is_perspective ? 70 : 0,
                             .view_height = is_perspective ? 0 : 12};
}

static inline rpb_camera make_camera(rpb_camera_desc desc)
{
    rpb_camera camera;
    assert_ok(rpb_camera_look_at(&desc, &camera));
    return camera;
}

static inline rpb_vec2 shown_at(const rpb_camera *camera, rpb_vec3 position)
{
    rpb_vec2 point;
    assert_ok(rpb_camera_to_screen(camera, position, &point, NULL));
    return point;
}

static inline rpb_vec3 seen_at(const rpb_camera *camera, rpb_vec2 point, float depth)
{
    rpb_vec3 position;
    assert_ok(rpb_camera_to_world(camera, point, depth, &position));
    return position;
}

#endif
