// What a host holds. Its scenes read this, and only the files of host/ write it.
#pragma once

#include "rayprobe/dcl.h"

enum { RPB_AVATAR_ID_SIZE = 128, RPB_KEPT_PRESSES = 256 };

// The entities that the protocol keeps for other people's avatars.
enum { RPB_FIRST_GUEST = 32, RPB_GUEST_ENTITIES = 224 };

typedef struct rpb_avatar {
    char id[RPB_AVATAR_ID_SIZE]; // In lower case.
    rpb_dcl_pose pose, anchors[RPB_DCL_ANCHOR_COUNT];
    float height, radius;
    uint32_t entity;    // Of someone else's, for as long as it is listed; 0 if none was free.
    rpb_shape *capsule; // NULL for a player who has not been set.
} rpb_avatar;

typedef struct rpb_press {
    rpb_dcl_pointer pointer;
    uint32_t button;
    bool is_down;
} rpb_press;

struct rpb_dcl_host {
    rpb_dcl_host_options options;
    rpb_allocator allocator;
    rpb_shape *primitives[4]; // From RPB_PRIMITIVE_BOX on, at their default sizes.
    rpb_dcl_scene **scenes;
    size_t scene_count, scene_capacity;
    uint64_t scenes_made, frame;
    double time;

    rpb_avatar player, *others;
    size_t other_count;
    uint32_t next_guest; // Where the search for a free entity starts, from RPB_FIRST_GUEST.
    bool has_camera, has_pointer;
    rpb_dcl_camera camera;
    rpb_dcl_canvas canvas;
    rpb_dcl_pointer pointer;
    uint8_t *realm; // As RealmInfo's bytes; NULL until it is set.
    size_t realm_size, realm_capacity;
    rpb_press presses[RPB_KEPT_PRESSES]; // The latest ones, in a ring.
    uint64_t press_count;
};
