// The ids and the fields of Decentraland's components, as its protocol ships them.
#include "decentraland/protocol/components.h"

#include "core/base/vector.h"

static const struct {
    uint32_t id;
    const char *name;
} known[RPB_COMPONENT_COUNT] = {
    [RPB_TRANSFORM] = {1, "Transform"},
    [RPB_MESH_COLLIDER] = {1019, "MeshCollider"},
    [RPB_GLTF_CONTAINER] = {1041, "GltfContainer"},
    [RPB_RAYCAST] = {1067, "Raycast"},
    [RPB_BILLBOARD] = {1090, "Billboard"},
    [RPB_AVATAR_ATTACH] = {1073, "AvatarAttach"},
    [RPB_ANIMATOR] = {1042, "Animator"},
    [RPB_TWEEN] = {1102, "Tween"},
    [RPB_POINTER_EVENTS] = {1062, "PointerEvents"},
    [RPB_TRIGGER_AREA] = {1060, "TriggerArea"},
    [RPB_CAMERA_MODE_AREA] = {1071, "CameraModeArea"},
    [RPB_MAIN_CAMERA] = {1075, "MainCamera"},
    [RPB_VIRTUAL_CAMERA] = {1076, "VirtualCamera"},
    [RPB_RAYCAST_RESULT] = {1068, "RaycastResult"},
    [RPB_LOADING_STATE] = {1049, "GltfContainerLoadingState"},
    [RPB_TWEEN_STATE] = {1103, "TweenState"},
    [RPB_ENGINE_INFO] = {1048, "EngineInfo"},
    [RPB_CANVAS_INFO] = {1054, "UiCanvasInformation"},
    [RPB_CAMERA_MODE] = {1072, "CameraMode"},
    [RPB_POINTER_LOCK] = {1074, "PointerLock"},
    [RPB_POINTER_INFO] = {1209, "PrimaryPointerInfo"},
    [RPB_REALM_INFO] = {1106, "RealmInfo"},
    [RPB_WINDOW_IDLE] = {0, "WindowIdle"},
};

uint32_t rpb_component_id(rpb_component component, uint32_t idle_id)
{
    return component == RPB_WINDOW_IDLE ? idle_id : known[component].id;
}

rpb_component rpb_component_of(uint32_t id, uint32_t idle_id)
{
    for (rpb_component component = 0; id != 0 && component < RPB_COMPONENT_COUNT; component++)
        if (rpb_component_id(component, idle_id) == id) return component;
    return RPB_COMPONENT_COUNT;
}

const char *rpb_component_name(rpb_component component)
{
    return known[component].name;
}

rpb_transform_component rpb_read_transform(const uint8_t bytes[RPB_TRANSFORM_BYTES])
{
    float n[10];
    for (size_t i = 0; i < 10; i++)
        n[i] = rpb_read_float(bytes + 4 * i);
    return (rpb_transform_component){
        {{n[0], n[1], n[2]}, {n[3], n[4], n[5], n[6]}, {n[7], n[8], n[9]}},
        rpb_read_u32(bytes + 40)};
}

void rpb_write_transform(uint8_t bytes[RPB_TRANSFORM_BYTES], rpb_transform_component transform)
{
    rpb_vec3 p = transform.local.position, s = transform.local.scale;
    rpb_quat r = transform.local.rotation;
    const float numbers[10] = {p.x, p.y, p.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z};
    for (int i = 0; i < 10; i++)
        bytes = rpb_write_float(bytes, numbers[i]);
    rpb_write_u32(bytes, transform.parent);
}

static const char *check_transform(rpb_slice bytes)
{
    if (bytes.size != RPB_TRANSFORM_BYTES) return "it is not 44 bytes long";
    for (size_t i = 0; i < 10; i++)
        if (!isfinite(rpb_read_float(bytes.data + 4 * i))) return "a number is NaN or infinite";
    return NULL;
}

rpb_mesh_collider rpb_read_mesh_collider(rpb_slice bytes, const char **fault)
{
    rpb_mesh_collider read = {RPB_PRIMITIVE_BOX, RPB_DEFAULT_LAYERS, 0, 0};
    for (rpb_proto_fields f = rpb_proto_fields_of(bytes, fault); rpb_proto_next(&f);) {
        if (f.number == 1) read.layers = rpb_proto_u32(&f);
        if (f.number < RPB_PRIMITIVE_BOX || f.number > RPB_PRIMITIVE_PLANE) continue;
        read = (rpb_mesh_collider){(rpb_mesh_collider_type)f.number, read.layers, 0.5f, 0.5f};
        for (rpb_proto_fields shape = rpb_proto_message(&f); rpb_proto_next(&shape);) {
            if (read.primitive != RPB_PRIMITIVE_CYLINDER) continue;
            if (shape.number == 1) read.radius_top = rpb_proto_float(&shape);
            if (shape.number == 2) read.radius_bottom = rpb_proto_float(&shape);
        }
        if (read.radius_top < 0 || read.radius_bottom < 0)
            rpb_proto_fault(&f, "a radius is negative");
    }
    return read;
}

rpb_gltf_container rpb_read_gltf_container(rpb_slice bytes, const char **fault)
{
    rpb_gltf_container read = {.invisible_layers = RPB_DEFAULT_LAYERS};
    for (rpb_proto_fields f = rpb_proto_fields_of(bytes, fault); rpb_proto_next(&f);) {
        if (f.number == 1) read.path = rpb_proto_bytes(&f);
        if (f.number == 4) read.visible_layers = rpb_proto_u32(&f);
        if (f.number == 5) read.invisible_layers = rpb_proto_u32(&f);
    }
    return read;
}

rpb_raycast rpb_read_raycast(rpb_slice bytes, const char **fault)
{
    rpb_raycast read = {.aim = RPB_AIM_GLOBAL_DIRECTION, .vector = {0, 0, 1}};
    for (rpb_proto_fields f = rpb_proto_fields_of(bytes, fault); rpb_proto_next(&f);) {
        switch (f.number) {
        case 1:
            read.has_timestamp = true;
            read.timestamp = rpb_proto_u32(&f);
            break;
        case 2:
            read.origin_offset = rpb_proto_vec3(&f);
            break;
        case 4:
            read.max_distance = rpb_proto_distance(&f);
            break;
        case 5:
            read.query = rpb_proto_u32(&f);
            break;
        case 8:
            read.is_continuous = rpb_proto_bool(&f);
            break;
        case 9:
            read.has_mask = true;
            read.mask = rpb_proto_u32(&f);
            break;
        case RPB_AIM_GLOBAL_DIRECTION:
        case RPB_AIM_LOCAL_DIRECTION:
        case RPB_AIM_GLOBAL_TARGET:
            read.aim = (rpb_aim)f.number;
            read.vector = rpb_proto_vec3(&f);
            break;
        case RPB_AIM_TARGET_ENTITY:
            read.aim = RPB_AIM_TARGET_ENTITY;
            read.target = rpb_proto_u32(&f);
            break;
        default:
            break;
        }
    }
    return read;
}

rpb_billboard rpb_read_billboard(rpb_slice bytes, const char **fault)
{
    enum { EVERY_AXIS = 7, CAMERA = 2 };
    rpb_billboard read = {EVERY_AXIS, CAMERA};
    for (rpb_proto_fields f = rpb_proto_fields_of(bytes, fault); rpb_proto_next(&f);) {
        if (f.number == 1) read.mode = rpb_proto_u32(&f);
        if (f.number == 2) read.target = rpb_proto_u32(&f);
    }
    return read;
}

rpb_avatar_attach rpb_read_avatar_attach(rpb_slice bytes, const char **fault)
{
    rpb_avatar_attach read = {0};
    for (rpb_proto_fields f = rpb_proto_fields_of(bytes, fault); rpb_proto_next(&f);) {
        if (f.number == 1) read.avatar = rpb_proto_bytes(&f);
        if (f.number == 2) read.anchor = rpb_proto_u32(&f);
    }
    return read;
}

rpb_trigger_area rpb_read_trigger_area(rpb_slice bytes, const char **fault)
{
    enum { SPHERE = 1 };
    rpb_trigger_area read = {RPB_PRIMITIVE_BOX, RPB_LAYER_PLAYER};
    for (rpb_proto_fields f = rpb_proto_fields_of(bytes, fault); rpb_proto_next(&f);) {
        if (f.number == 1)
            read.primitive = rpb_proto_u32(&f) == SPHERE ? RPB_PRIMITIVE_SPHERE : RPB_PRIMITIVE_BOX;
        if (f.number == 2) read.mask = rpb_proto_u32(&f);
    }
    return read;
}

rpb_animator_state rpb_read_animator_state(const rpb_proto_fields *state)
{
    rpb_animator_state wanted = {.loops = true, .weight = 1, .speed = 1};
    for (rpb_proto_fields f = rpb_proto_message(state); rpb_proto_next(&f);) {
        if (f.number == 2) wanted.clip = rpb_proto_bytes(&f);
        if (f.number == 3) wanted.is_playing = rpb_proto_bool(&f);
        if (f.number == 4) wanted.weight = (float)rpb_max(rpb_proto_float(&f), 0);
        if (f.number == 5) wanted.speed = rpb_proto_float(&f);
        if (f.number == 6) wanted.loops = rpb_proto_bool(&f);
        if (f.number == 7) wanted.should_reset = rpb_proto_bool(&f);
    }
    return wanted;
}

static const char *check_animator(rpb_slice component)
{
    const char *fault = NULL;
    for (rpb_proto_fields f = rpb_proto_fields_of(component, &fault); rpb_proto_next(&f);)
        if (f.number == 1) rpb_read_animator_state(&f);
    return fault;
}

static void read_pointer_info(rpb_proto_fields info, rpb_pointer_entry *entry)
{
    float distance = -1, alias = -1; // max_distance and max_player_distance.
    while (rpb_proto_next(&info)) {
        if (info.number == 1) entry->button = rpb_proto_u32(&info);
        if (info.number == 3) distance = fmaxf(rpb_proto_distance(&info), 0);
        if (info.number == 6) alias = fmaxf(rpb_proto_distance(&info), 0);
        if (info.number == 7) entry->priority = rpb_proto_u32(&info);
        if (info.number == 8) entry->camera_reach = fmaxf(rpb_proto_distance(&info), 0);
    }
    entry->player_reach = fmaxf(distance, alias);
}

bool rpb_next_pointer_entry(rpb_proto_fields *entries, rpb_pointer_entry *entry)
{
    do
        if (!rpb_proto_next(entries)) return false;
    while (entries->number != 1);

    *entry = (rpb_pointer_entry){.button = RPB_ANY_BUTTON, .player_reach = -1, .camera_reach = -1};
    for (rpb_proto_fields f = rpb_proto_message(entries); rpb_proto_next(&f);) {
        if (f.number == 1) entry->event = rpb_proto_u32(&f);
        if (f.number == 2) read_pointer_info(rpb_proto_message(&f), entry);
        if (f.number == 3) entry->interaction = rpb_proto_u32(&f);
    }
    if (entry->player_reach < 0 && entry->camera_reach < 0) entry->player_reach = 10;
    return true;
}

const char *rpb_component_check(rpb_component component, rpb_slice bytes)
{
    const char *fault = NULL;
    rpb_proto_fields entries = rpb_proto_fields_of(bytes, &fault);
    rpb_pointer_entry entry;
    if (component == RPB_TRANSFORM) return check_transform(bytes);
    if (component == RPB_ANIMATOR) return check_animator(bytes);
    if (component == RPB_TWEEN) return rpb_tween_check(bytes);
    if (component == RPB_MESH_COLLIDER) rpb_read_mesh_collider(bytes, &fault);
    if (component == RPB_GLTF_CONTAINER) rpb_read_gltf_container(bytes, &fault);
    if (component == RPB_RAYCAST) rpb_read_raycast(bytes, &fault);
    if (component == RPB_BILLBOARD) rpb_read_billboard(bytes, &fault);
    if (component == RPB_AVATAR_ATTACH) rpb_read_avatar_attach(bytes, &fault);
    if (component == RPB_TRIGGER_AREA) rpb_read_trigger_area(bytes, &fault);
    if (component == RPB_CAMERA_MODE_AREA) rpb_read_camera_mode_area(bytes, &fault);
    if (component == RPB_MAIN_CAMERA) rpb_read_main_camera(bytes, &fault);
    if (component == RPB_VIRTUAL_CAMERA) rpb_read_virtual_camera(bytes, &fault);
    while (component == RPB_POINTER_EVENTS && rpb_next_pointer_entry(&entries, &entry))
        continue;
    return fault;
}
