// Checks and copies what the embedder supplies: avatars, the camera, canvas, pointer and realm.
#include "decentraland/host/inputs.h"

#include "core/base/letter_case.h"
#include "decentraland/scene/scene.h"

// It must stay finite as floats, in any scene.
static bool is_place(double x, double y, double z)
{
    return fabs(x) < 1e30 && fabs(y) < 1e30 && fabs(z) < 1e30;
}

static bool read_pose(rpb_dcl_pose given, rpb_dcl_pose *pose)
{
    rpb_quat q = given.rotation;
    *pose = given;
    if (q.x == 0 && q.y == 0 && q.z == 0 && q.w == 0) pose->rotation.w = 1;
    return is_place(given.x, given.y, given.z) && isfinite((double)q.x + q.y + q.z + q.w);
}

static rpb_status check_avatar(const rpb_dcl_avatar *given)
{
    if (!given) return RPB_ERROR_NULL;
    if (!given->anchors && given->anchor_count > 0) return RPB_ERROR_NULL;
    if (given->id && strlen(given->id) >= RPB_AVATAR_ID_SIZE) return RPB_ERROR_LIMIT;
    if (!is_place(given->height, given->radius, 0)) return RPB_ERROR_NOT_FINITE;
    return given->height < 0 || given->radius < 0 ? RPB_ERROR_NEGATIVE_SIZE : RPB_OK;
}

// The capsule of `before`, which may be NULL, is shared if it is the same size.
static rpb_status read_avatar(const rpb_dcl_host *host, const rpb_dcl_avatar *given,
                              const rpb_avatar *before, rpb_avatar *avatar)
{
    rpb_status status = check_avatar(given);
    if (status != RPB_OK) return status;
    *avatar = (rpb_avatar){.height = given->height > 0 ? given->height : 1.6f};
    avatar->radius = fminf(given->radius > 0 ? given->radius : 0.3f, avatar->height / 2);
    if (given->id)
        rpb_lower_text(memcpy(avatar->id, given->id, strlen(given->id)), strlen(given->id));

    bool is_finite = read_pose(given->pose, &avatar->pose);
    for (size_t i = 0; i < RPB_DCL_ANCHOR_COUNT; i++)
        is_finite &= read_pose(i < given->anchor_count ? given->anchors[i] : given->pose,
                               &avatar->anchors[i]);
    if (!is_finite) return RPB_ERROR_NOT_FINITE;

    if (before && before->height == avatar->height && before->radius == avatar->radius) {
        avatar->capsule = rpb_shape_retain(before->capsule);
        return RPB_OK;
    }
    return rpb_shape_capsule(&(rpb_capsule_desc){.allocator = &host->allocator,
                                                 .radius = avatar->radius,
                                                 .height = avatar->height - 2 * avatar->radius},
                             &avatar->capsule);
}

rpb_status rpb_dcl_host_set_player(rpb_dcl_host *host, const rpb_dcl_avatar *player)
{
    rpb_avatar avatar;
    rpb_status status = host ? read_avatar(host, player, &host->player, &avatar) : RPB_ERROR_NULL;
    if (status != RPB_OK) return status;
    rpb_shape_release(host->player.capsule);
    host->player = avatar;
    return RPB_OK;
}

// Frees an array of `count`, of which the first `made` have capsules.
static void free_avatars(const rpb_dcl_host *host, rpb_avatar *avatars, size_t made, size_t count)
{
    for (size_t i = 0; i < made; i++)
        rpb_shape_release(avatars[i].capsule);
    rpb_release(&host->allocator, avatars, count, sizeof *avatars);
}

void rpb_host_drop_avatars(rpb_dcl_host *host)
{
    rpb_shape_release(host->player.capsule);
    free_avatars(host, host->others, host->other_count, host->other_count);
}

// An avatar with no id is known by its place in the list. Gives 0 for one that is new.
static uint32_t last_entity(const rpb_dcl_host *host, const rpb_avatar *avatar, size_t place)
{
    if (place < host->other_count && strcmp(host->others[place].id, avatar->id) == 0)
        return host->others[place].entity;
    for (size_t i = 0; avatar->id[0] && i < host->other_count; i++)
        if (host->others[i].entity && strcmp(host->others[i].id, avatar->id) == 0)
            return host->others[i].entity;
    return 0;
}

// Entities are given out in turn, so that a newcomer is not taken for one who has just left.
static void give_entities(rpb_dcl_host *host, rpb_avatar *others, size_t count)
{
    bool is_taken[RPB_GUEST_ENTITIES] = {0};
    size_t taken_count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t entity = last_entity(host, &others[i], i);
        if (entity == 0 || is_taken[entity - RPB_FIRST_GUEST]) continue;
        others[i].entity = entity;
        is_taken[entity - RPB_FIRST_GUEST] = true;
        taken_count++;
    }
    for (size_t i = 0; i < count && taken_count < RPB_GUEST_ENTITIES; i++) {
        if (others[i].entity != 0) continue;
        while (is_taken[host->next_guest])
            host->next_guest = (host->next_guest + 1) % RPB_GUEST_ENTITIES;
        others[i].entity = RPB_FIRST_GUEST + host->next_guest;
        is_taken[host->next_guest] = true;
        host->next_guest = (host->next_guest + 1) % RPB_GUEST_ENTITIES;
        taken_count++;
    }
}

rpb_status rpb_dcl_host_set_avatars(rpb_dcl_host *host, const rpb_dcl_avatar *avatars, size_t count)
{
    if (!host || (!avatars && count > 0)) return RPB_ERROR_NULL;
    rpb_avatar *others = rpb_allocate(&host->allocator, count, sizeof *others);
    if (!others) return RPB_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++) {
        const rpb_avatar *before = i < host->other_count ? &host->others[i] : NULL;
        rpb_status status = read_avatar(host, &avatars[i], before, &others[i]);
        if (status == RPB_OK) continue;
        free_avatars(host, others, i, count);
        return status;
    }
    give_entities(host, others, count);
    free_avatars(host, host->others, host->other_count, host->other_count);
    host->others = others;
    host->other_count = count;
    return RPB_OK;
}

rpb_status rpb_dcl_host_set_camera(rpb_dcl_host *host, const rpb_dcl_camera *camera)
{
    if (!host || !camera) return RPB_ERROR_NULL;
    rpb_dcl_camera copy = *camera;
    if (!read_pose(camera->pose, &copy.pose)) return RPB_ERROR_NOT_FINITE;
    if ((uint32_t)camera->mode > RPB_DCL_CINEMATIC) return RPB_ERROR_ARGUMENT;
    host->camera = copy;
    host->has_camera = true;
    return RPB_OK;
}

static double sum_of(rpb_dcl_insets insets)
{
    return (double)insets.top + insets.left + insets.right + insets.bottom;
}

rpb_status rpb_dcl_host_set_canvas(rpb_dcl_host *host, const rpb_dcl_canvas *canvas)
{
    if (!host || !canvas) return RPB_ERROR_NULL;
    if (!isfinite(canvas->device_pixel_ratio + sum_of(canvas->interactable_area) +
                  sum_of(canvas->screen_inset_area)))
        return RPB_ERROR_NOT_FINITE;
    if (canvas->width < 0 || canvas->height < 0 || canvas->device_pixel_ratio < 0)
        return RPB_ERROR_NEGATIVE_SIZE;
    host->canvas = *canvas;
    if (canvas->width == 0) host->canvas.width = 1920;
    if (canvas->height == 0) host->canvas.height = 1080;
    if (canvas->device_pixel_ratio == 0) host->canvas.device_pixel_ratio = 1;
    return RPB_OK;
}

rpb_status rpb_dcl_host_set_pointer(rpb_dcl_host *host, const rpb_dcl_pointer *pointer)
{
    if (!host || !pointer) return RPB_ERROR_NULL;
    if (!is_place(pointer->x, pointer->y, pointer->z) || !rpb_vec3_is_finite(pointer->direction))
        return RPB_ERROR_NOT_FINITE;
    rpb_dvec direction = rpb_widen(pointer->direction);
    host->pointer = *pointer;
    if (rpb_largest(direction) > 0) host->pointer.direction = rpb_narrow(rpb_normalize(direction));
    host->has_pointer = true;
    return RPB_OK;
}

rpb_status rpb_dcl_host_press(rpb_dcl_host *host, uint32_t action, bool is_down)
{
    if (!host) return RPB_ERROR_NULL;
    if (action == RPB_ANY_BUTTON || action >= 32) return RPB_ERROR_ARGUMENT;
    host->presses[host->press_count++ % RPB_KEPT_PRESSES] =
        (rpb_press){host->pointer, action, is_down};
    return RPB_OK;
}

static rpb_slice slice_of(const char *text)
{
    return (rpb_slice){(const uint8_t *)text, text ? strlen(text) : 0};
}

rpb_status rpb_dcl_host_set_realm(rpb_dcl_host *host, const rpb_dcl_realm *realm)
{
    enum { LONGEST_TEXT = 4095, FIELD_COUNT = 7 };
    if (!host || !realm) return RPB_ERROR_NULL;
    rpb_slice url = slice_of(realm->base_url), name = slice_of(realm->realm_name),
              adapter = slice_of(realm->comms_adapter), room = slice_of(realm->room);
    if (url.size > LONGEST_TEXT || name.size > LONGEST_TEXT || adapter.size > LONGEST_TEXT ||
        room.size > LONGEST_TEXT)
        return RPB_ERROR_LIMIT;
    size_t most = url.size + name.size + adapter.size + room.size +
                  (size_t)FIELD_COUNT * RPB_MOST_SCALAR_BYTES;
    uint8_t *to = rpb_grow(&host->allocator, host->realm, &host->realm_capacity, most, 1);
    if (!to) return RPB_ERROR_OUT_OF_MEMORY;

    host->realm = to;
    if (url.size > 0) to = rpb_put_bytes(to, 1, url);
    if (name.size > 0) to = rpb_put_bytes(to, 2, name);
    to = rpb_put_integer(to, 3, (uint64_t)(int64_t)realm->network_id);
    if (adapter.size > 0) to = rpb_put_bytes(to, 4, adapter);
    to = rpb_put_integer(to, 5, realm->is_preview);
    if (realm->room) to = rpb_put_bytes(to, 6, room);
    to = rpb_put_optional(to, 7, realm->is_connected_scene_room);
    host->realm_size = (size_t)(to - host->realm);
    return RPB_OK;
}
