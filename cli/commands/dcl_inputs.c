// Reads each kind of JSON frame over its last values, and gives the result to the host.
#include "commands/dcl_inputs.h"

#include "commands/dcl_json.h"

#include <stdlib.h>
#include <strings.h>

enum { PARCEL_SIZE = 16, ID_SIZE = 128, TEXT_SIZE = 4096, MOST_AVATARS = 4096, ANY_BUTTON = 3 };

// Poses are kept in the scene's coordinates, as frames give them.
typedef struct avatar {
    char id[ID_SIZE];
    rpb_dcl_pose pose;
    float height, radius;
    rpb_dcl_pose anchors[RPB_DCL_ANCHOR_COUNT];
    bool has_anchor[RPB_DCL_ANCHOR_COUNT];
} avatar;

typedef struct avatar_list {
    avatar *items;
    size_t count;
} avatar_list;

typedef struct pointer {
    rpb_dcl_pose origin;
    rpb_vec3 direction;
    int32_t button;
    bool is_down;
} pointer;

typedef struct realm {
    char base_url[TEXT_SIZE], realm_name[TEXT_SIZE], comms_adapter[TEXT_SIZE], room[TEXT_SIZE];
    int32_t network_id;
    bool is_preview, is_connected_scene_room;
} realm;

struct dcl_inputs {
    rpb_dcl_host *host;
    rpb_dcl_parcel base;
    avatar player;
    avatar_list others;
    rpb_dcl_camera camera;
    rpb_dcl_canvas canvas;
    pointer pointer;
    realm realm;
};

static rpb_dcl_pose in_world(const dcl_inputs *inputs, rpb_dcl_pose pose)
{
    pose.x += (double)PARCEL_SIZE * inputs->base.x;
    pose.z += (double)PARCEL_SIZE * inputs->base.y;
    return pose;
}

static bool is_accepted(rpb_status status, ray_fault *fault)
{
    return status == RPB_OK || refuse(fault, "%s", rpb_status_text(status));
}

static bool is_given(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return value && !json_is_null(value);
}

static bool read_string(const char *key, json_t *value, char *to, size_t size, ray_fault *fault)
{
    size_t length = json_string_length(value);
    if (!json_is_string(value) || length >= size)
        return refuse(fault, "%s must be a string of up to %d bytes", key, (int)size - 1);
    memcpy(to, json_string_value(value), length + 1);
    return true;
}

static bool member_id(const char *key, json_t *value, void *field, ray_fault *fault)
{
    return read_string(key, value, field, ID_SIZE, fault);
}

static bool member_text(const char *key, json_t *value, void *field, ray_fault *fault)
{
    return read_string(key, value, field, TEXT_SIZE, fault);
}

// Its field is the whole avatar, since a new anchor starts from the avatar's pose.
static bool member_anchors(const char *key, json_t *value, void *field, ray_fault *fault)
{
    static const member members[] = {
        {"position", member_position, 0},
        {"rotation", member_quat, offsetof(rpb_dcl_pose, rotation)},
        {0},
    };
    if (!json_is_array(value) || json_array_size(value) > RPB_DCL_ANCHOR_COUNT)
        return refuse(fault, "%s must be a list of up to %d", key, RPB_DCL_ANCHOR_COUNT);
    avatar *owner = field;
    for (size_t i = 0; i < RPB_DCL_ANCHOR_COUNT; i++) {
        json_t *anchor = json_array_get(value, i);
        if (!owner->has_anchor[i]) owner->anchors[i] = owner->pose;
        owner->has_anchor[i] = anchor && !json_is_null(anchor);
        if (!owner->has_anchor[i]) continue;
        if (!read_members("an anchor", anchor, members, &owner->anchors[i], fault)) return false;
    }
    return true;
}

static const member avatar_members[] = {
    {"id", member_id, offsetof(avatar, id)},
    {"position", member_position, offsetof(avatar, pose)},
    {"rotation", member_quat, offsetof(avatar, pose.rotation)},
    {"height", member_size, offsetof(avatar, height)},
    {"radius", member_size, offsetof(avatar, radius)},
    {"anchors", member_anchors, 0},
    {0},
};

// The result points into `from` and `anchors`.
static rpb_dcl_avatar describe_avatar(const dcl_inputs *inputs, const avatar *from,
                                      rpb_dcl_pose anchors[RPB_DCL_ANCHOR_COUNT])
{
    for (size_t i = 0; i < RPB_DCL_ANCHOR_COUNT; i++)
        anchors[i] = in_world(inputs, from->has_anchor[i] ? from->anchors[i] : from->pose);
    return (rpb_dcl_avatar){.id = from->id[0] ? from->id : NULL,
                            .pose = in_world(inputs, from->pose),
                            .height = from->height,
                            .radius = from->radius,
                            .anchors = anchors,
                            .anchor_count = RPB_DCL_ANCHOR_COUNT};
}

static bool apply_player(dcl_inputs *inputs, json_t *frame, ray_fault *fault)
{
    avatar player = inputs->player;
    if (!read_members("the player", frame, avatar_members, &player, fault)) return false;
    rpb_dcl_pose anchors[RPB_DCL_ANCHOR_COUNT];
    rpb_dcl_avatar described = describe_avatar(inputs, &player, anchors);
    if (!is_accepted(rpb_dcl_host_set_player(inputs->host, &described), fault)) return false;
    inputs->player = player;
    return true;
}

// The avatar that had this entry's id in the last list, or a new one.
static avatar last_values(const avatar_list *last, const json_t *entry)
{
    const char *id = json_string_value(json_object_get(entry, "id"));
    for (size_t i = 0; id && *id && i < last->count; i++)
        if (strcasecmp(last->items[i].id, id) == 0) return last->items[i];
    return (avatar){0};
}

// Points its field at a new list for the caller to free, even if it fails.
static bool member_avatars(const char *key, json_t *value, void *field, ray_fault *fault)
{
    size_t count = json_array_size(value);
    if (!json_is_array(value) || count > MOST_AVATARS)
        return refuse(fault, "%s must be a list of up to %d", key, MOST_AVATARS);
    avatar_list *list = field, last = *list;
    *list = (avatar_list){resize(NULL, count, sizeof(avatar)), count};
    for (size_t i = 0; i < count; i++) {
        json_t *entry = json_array_get(value, i);
        list->items[i] = last_values(&last, entry);
        if (!read_members("an avatar", entry, avatar_members, &list->items[i], fault)) return false;
    }
    return true;
}

static rpb_status set_avatars(const dcl_inputs *inputs, avatar_list list)
{
    rpb_dcl_avatar *described = resize(NULL, list.count, sizeof *described);
    rpb_dcl_pose *anchors = resize(NULL, list.count * RPB_DCL_ANCHOR_COUNT, sizeof *anchors);
    for (size_t i = 0; i < list.count; i++)
        described[i] = describe_avatar(inputs, &list.items[i], anchors + i * RPB_DCL_ANCHOR_COUNT);
    rpb_status status =
        rpb_dcl_host_set_avatars(inputs->host, list.count ? described : NULL, list.count);
    free(described);
    free(anchors);
    return status;
}

static bool apply_avatars(dcl_inputs *inputs, json_t *frame, ray_fault *fault)
{
    static const member members[] = {{"avatars", member_avatars, 0}, {0}};
    avatar_list list = inputs->others;
    bool is_applied = read_members("the frame", frame, members, &list, fault) &&
                      is_accepted(set_avatars(inputs, list), fault);
    if (list.items != inputs->others.items) free(is_applied ? inputs->others.items : list.items);
    if (is_applied) inputs->others = list;
    return is_applied;
}

static bool member_mode(const char *key, json_t *value, void *field, ray_fault *fault)
{
    int32_t mode;
    if (!member_whole(key, value, &mode, fault) || mode > RPB_DCL_CINEMATIC)
        return refuse(fault, "%s must be 0, 1 or 2", key);
    *(rpb_dcl_camera_mode *)field = (rpb_dcl_camera_mode)mode;
    return true;
}

static bool apply_camera(dcl_inputs *inputs, json_t *frame, ray_fault *fault)
{
    static const member members[] = {
        {"position", member_position, offsetof(rpb_dcl_camera, pose)},
        {"rotation", member_quat, offsetof(rpb_dcl_camera, pose.rotation)},
        {"mode", member_mode, offsetof(rpb_dcl_camera, mode)},
        {"pointer_locked", member_flag, offsetof(rpb_dcl_camera, pointer_is_locked)},
        {"window_idle", member_flag, offsetof(rpb_dcl_camera, window_is_idle)},
        {0},
    };
    rpb_dcl_camera camera = inputs->camera;
    if (!read_members("the camera", frame, members, &camera, fault)) return false;
    rpb_dcl_camera placed = camera;
    placed.pose = in_world(inputs, camera.pose);
    if (!is_accepted(rpb_dcl_host_set_camera(inputs->host, &placed), fault)) return false;
    inputs->camera = camera;
    return true;
}

static bool member_insets(const char *key, json_t *value, void *field, ray_fault *fault)
{
    static const member members[] = {
        {"top", member_size, offsetof(rpb_dcl_insets, top)},
        {"left", member_size, offsetof(rpb_dcl_insets, left)},
        {"right", member_size, offsetof(rpb_dcl_insets, right)},
        {"bottom", member_size, offsetof(rpb_dcl_insets, bottom)},
        {0},
    };
    return read_members(key, value, members, field, fault);
}

static bool apply_canvas(dcl_inputs *inputs, json_t *frame, ray_fault *fault)
{
    static const member members[] = {
        {"width", member_whole, offsetof(rpb_dcl_canvas, width)},
        {"height", member_whole, offsetof(rpb_dcl_canvas, height)},
        {"device_pixel_ratio", member_size, offsetof(rpb_dcl_canvas, device_pixel_ratio)},
        {"interactable_area", member_insets, offsetof(rpb_dcl_canvas, interactable_area)},
        {"screen_inset_area", member_insets, offsetof(rpb_dcl_canvas, screen_inset_area)},
        {0},
    };
    rpb_dcl_canvas canvas = inputs->canvas;
    if (!read_members("the canvas", frame, members, &canvas, fault)) return false;
    if (!is_accepted(rpb_dcl_host_set_canvas(inputs->host, &canvas), fault)) return false;
    inputs->canvas = canvas;
    return true;
}

static rpb_status aim_pointer(const dcl_inputs *inputs, const pointer *from)
{
    rpb_dcl_pose at = in_world(inputs, from->origin);
    rpb_dcl_pointer ray = {.x = at.x, .y = at.y, .z = at.z, .direction = from->direction};
    return rpb_dcl_host_set_pointer(inputs->host, &ray);
}

static bool apply_pointer(dcl_inputs *inputs, json_t *frame, ray_fault *fault)
{
    static const member members[] = {
        {"origin", member_position, offsetof(pointer, origin)},
        {"direction", member_vec3, offsetof(pointer, direction)},
        {"button", member_whole, offsetof(pointer, button)},
        {"down", member_flag, offsetof(pointer, is_down)},
        {0},
    };
    pointer next = inputs->pointer;
    if (!read_members("the pointer", frame, members, &next, fault)) return false;
    if (next.button == ANY_BUTTON) return refuse(fault, "button 3 means any, and is not a button");
    rpb_status status = aim_pointer(inputs, &next);
    if (status == RPB_OK && (is_given(frame, "button") || is_given(frame, "down")))
        status = rpb_dcl_host_press(inputs->host, (uint32_t)next.button, next.is_down);
    if (status == RPB_OK)
        inputs->pointer = next;
    else
        (void)aim_pointer(inputs, &inputs->pointer); // The host has taken this one before.
    return is_accepted(status, fault);
}

static bool apply_realm(dcl_inputs *inputs, json_t *frame, ray_fault *fault)
{
    static const member members[] = {
        {"base_url", member_text, offsetof(realm, base_url)},
        {"realm_name", member_text, offsetof(realm, realm_name)},
        {"comms_adapter", member_text, offsetof(realm, comms_adapter)},
        {"room", member_text, offsetof(realm, room)},
        {"network_id", member_whole, offsetof(realm, network_id)},
        {"is_preview", member_flag, offsetof(realm, is_preview)},
        {"is_connected_scene_room", member_flag, offsetof(realm, is_connected_scene_room)},
        {0},
    };
    realm next = inputs->realm;
    if (!read_members("the realm", frame, members, &next, fault)) return false;
    rpb_dcl_realm described = {.base_url = next.base_url,
                               .realm_name = next.realm_name,
                               .comms_adapter = next.comms_adapter,
                               .room = next.room[0] ? next.room : NULL,
                               .network_id = next.network_id,
                               .is_preview = next.is_preview,
                               .is_connected_scene_room = next.is_connected_scene_room};
    if (!is_accepted(rpb_dcl_host_set_realm(inputs->host, &described), fault)) return false;
    inputs->realm = next;
    return true;
}

bool dcl_inputs_apply(dcl_inputs *inputs, frame_kind kind, const text *payload, ray_fault *fault)
{
    static bool (*const appliers[FRAME_KIND_COUNT])(dcl_inputs *, json_t *, ray_fault *) = {
        [FRAME_PLAYER] = apply_player,   [FRAME_CAMERA] = apply_camera,
        [FRAME_CANVAS] = apply_canvas,   [FRAME_POINTER] = apply_pointer,
        [FRAME_AVATARS] = apply_avatars, [FRAME_REALM] = apply_realm,
    };
    if (payload->length == 0) return refuse(fault, "it is empty, and must hold a JSON object");
    json_error_t error;
    json_t *frame = json_loadb(payload->bytes, payload->length, JSON_DECODE_INT_AS_REAL, &error);
    if (!frame) return refuse(fault, "not valid JSON: %s", error.text);
    bool is_applied = appliers[kind](inputs, frame, fault);
    json_decref(frame);
    return is_applied;
}

dcl_inputs *dcl_inputs_create(const dcl_scene *opened)
{
    dcl_inputs *inputs = resize(NULL, 1, sizeof *inputs);
    *inputs = (dcl_inputs){.host = opened->host, .base = opened->base, .pointer.is_down = true};
    return inputs;
}

void dcl_inputs_destroy(dcl_inputs *inputs)
{
    free(inputs->others.items);
    free(inputs);
}
