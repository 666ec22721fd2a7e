// Writes PrimaryPointerInfo: where the embedder's pointer points, in the world and on the canvas.
#include "decentraland/scene/entities.h"
#include "decentraland/scene/stages.h"
#include "decentraland/scene/state.h"

typedef struct pixel {
    float x, y;
} pixel;

// By Lambert's continued fraction, which has the same bits everywhere, as libm's tan need not.
static double tangent_of_half(double degrees)
{
    double x = degrees * RPB_RADIANS_A_DEGREE / 2, rest = 0;
    for (int odd = 23; odd > 1; odd -= 2)
        rest = x * x / (odd - rest);
    return x / (1 - rest);
}

// From the canvas's bottom left corner. Returns false if the pointer is not ahead of the camera.
static bool project(const rpb_dcl_scene *scene, pixel *at)
{
    const rpb_dcl_host *host = scene->host;
    double x = host->canvas.width / 2.0, y = host->canvas.height / 2.0;
    if (!host->camera.pointer_is_locked) {
        const rpb_dmat *axes = &rpb_entity_find(scene, RPB_CAMERA)->world.linear;
        rpb_dvec direction = rpb_widen(host->pointer.direction);
        double depth = rpb_dot(direction, axes->z);
        if (depth <= 0) return false;
        double view = scene->shot.entity ? scene->shot.field_of_view : RPB_DEFAULT_FIELD_OF_VIEW;
        double pixels = y / (tangent_of_half(view) * depth);
        x += pixels * rpb_dot(direction, axes->x);
        y += pixels * rpb_dot(direction, axes->y);
    }
    if (!(fabs(x) < 1e30 && fabs(y) < 1e30)) return false; // A difference too must be a float.
    *at = (pixel){(float)x, (float)y};
    return true;
}

static uint8_t *put_pixel(uint8_t *to, uint32_t number, pixel at)
{
    return rpb_put_vec3(to, number, (rpb_vec3){at.x, at.y, 0}); // A zero is left out.
}

rpb_status rpb_update_pointer_info(rpb_dcl_scene *scene)
{
    enum { NO_POINTER = 0, MOUSE = 1 };
    const rpb_dcl_host *host = scene->host;
    pixel at = {0, 0}, moved = {0, 0};
    bool is_on_screen = host->has_pointer && project(scene, &at);
    if (scene->was_on_screen) moved = (pixel){at.x - scene->screen_x, at.y - scene->screen_y};

    uint8_t bytes[RPB_MOST_SCALAR_BYTES + 3 * RPB_MOST_VEC3_BYTES];
    uint8_t *to = rpb_put_optional(bytes, 1, host->has_pointer ? MOUSE : NO_POINTER);
    if (is_on_screen) to = put_pixel(put_pixel(to, 2, at), 3, moved);
    if (host->has_pointer) to = rpb_put_vec3(to, 4, host->pointer.direction);
    rpb_status status =
        rpb_state_update(scene, rpb_entity_find(scene, RPB_ROOT), RPB_POINTER_INFO, bytes, to);
    if (status != RPB_OK) return status;
    scene->was_on_screen = is_on_screen;
    scene->screen_x = at.x;
    scene->screen_y = at.y;
    return RPB_OK;
}
