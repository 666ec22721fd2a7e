// The script that uses every component.
#include "busy.h"

static void write_start(client *c)
{
    for (uint32_t i = 0; i < 20; i++) {
        PLACE(c, 600 + i, .at = {0, 0, 1.5f}, .parent = i ? 599 + i : 512);
        put(c, 600 + i, MESH_COLLIDER, nested(BOX + i % 4, i == 2 ? real(1, 0.25) : EMPTY));
    }
    put(c, 513, GLTF_CONTAINER, JOIN(text(1, "names.glb"), number(4, 1)));
    put(c, 514, GLTF_CONTAINER, text(1, "lift.glb"));
    put(c, 515, GLTF_CONTAINER, text(1, "absent.glb"));
    put(c, 516, TWEEN, JOIN(real(1, 600), nested(3, JOIN(vector(1, 0, 0, 1), vector(2, 0, 0, 9)))));
    put(c, 516, MESH_COLLIDER, EMPTY);
    put(c, 517, BILLBOARD, EMPTY);
    put(c, 518, AVATAR_ATTACH, text(1, "guest"));
    put(c, 600, POINTER_EVENTS,
        JOIN(pointer_entry(POINTER_DOWN, EMPTY), pointer_entry(HOVER_ENTER, real(3, 20))));
    put(c, 514, POINTER_EVENTS, pointer_entry(HOVER_ENTER, EMPTY));
    for (uint32_t entity = 516; entity < 522; entity++)
        put(c, entity, RAYCAST,
            JOIN(vector(LOCAL_DIRECTION, 0, 0, 1), REACH, number(5, entity % 3), CONTINUOUS,
                 number(MASK, 15)));
    put(c, 522, RAYCAST, JOIN(REACH, QUERY_ALL, number(TARGET_ENTITY, 619)));

    PLACE(c, 523, .at = {0, 0, 30}, .scale = {4, 4, 61.5f});
    put(c, 523, TRIGGER_AREA, number(2, 15));
    put(c, 523, CAMERA_MODE_AREA, JOIN(vector(1, 4, 4, 42), number(2, 1)));
    put(c, 523, VIRTUAL_CAMERA, JOIN(nested(1, real(1, 0.5)), number(2, 516)));
    add_box(c, 524, 0, 0, 55, 1);
    put(c, 524, POINTER_EVENTS,
        JOIN(nested(1, JOIN(number(1, 4), number(3, 1))),
             nested(1, JOIN(number(1, 0), number(3, 1)))));
}

void busy_write(client *c, int step)
{
    if (step == 0) {
        write_start(c);
    } else if (step == 1) {
        PLACE(c, 512, .at = {0, 0, 2}, .parent = 610);
        put(c, 514, ANIMATOR, nested(1, JOIN(text(2, "away"), number(3, 1), real(5, 2))));
        write_put(&c->batch, 601, MESH_COLLIDER, 0, EMPTY);
        drop(c, 522, RAYCAST);
        drop(c, 522, RAYCAST_RESULT);
        put(c, 602, TRANSFORM, EMPTY);
        put(c, CAMERA, MAIN_CAMERA, number(1, 523));
    } else if (step == 2) {
        delete_entity(c, 605);
        add_box(c, 0x10000 | 605, 0, 0, 40, 1);
        put(c, 513, GLTF_CONTAINER, text(1, "lift.glb"));
        put(c, 515, GLTF_CONTAINER, text(1, "names.glb"));
        put(c, 522, RAYCAST, JOIN(number(TIMESTAMP, 9), REACH, QUERY_ALL));
    } else {
        delete_entity(c, 514);
        drop(c, 516, TWEEN);
        drop(c, 518, AVATAR_ATTACH);
        drop(c, 523, TRIGGER_AREA);
        drop(c, 515, GLTF_CONTAINER);
        drop(c, 603, TRANSFORM);
        put(c, 604, MESH_COLLIDER, nested(CYLINDER, real(2, 2)));
    }
}

bool recovers(client *c, rpb_status status)
{
    if (status == RPB_OK) return false;
    assert_status(status, RPB_ERROR_OUT_OF_MEMORY);
    assert_true(c->memory.fail_from && c->memory.calls >= c->memory.fail_from);
    c->memory.fail_from = 0;
    return true;
}

void busy_surround(client *c, int step)
{
    const rpb_dcl_pose anchor = {.x = step};
    const rpb_dcl_avatar player = {
        .pose = {.y = -1, .z = 50 + step}, .anchors = &anchor, .anchor_count = 1};
    const rpb_dcl_avatar guest = {.id = "guest", .pose = {.y = -1, .z = 60 + step}};
    const rpb_dcl_camera camera = {.pose = {.x = step, .z = -5}, .pointer_is_locked = step % 2};
    const rpb_dcl_pointer pointer = {.z = -1, .direction = {0, 0, 1}};
    RETRY(c, rpb_dcl_host_set_player(c->host, &player));
    RETRY(c, rpb_dcl_host_set_avatars(c->host, &guest, 1));
    RETRY(c, rpb_dcl_host_set_camera(c->host, &camera));
    RETRY(c, rpb_dcl_host_set_pointer(c->host, &pointer));
    RETRY(c, rpb_dcl_host_press(c->host, 0, step % 2 == 0));
}
