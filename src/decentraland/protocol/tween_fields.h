// The Tween component, decoded.
#pragma once

#include "decentraland/protocol/wire.h"

// What a Transform holds beside its parent.
typedef struct rpb_trs {
    rpb_vec3 position;
    rpb_quat rotation; // Any length; all zeros is no rotation.
    rpb_vec3 scale;
} rpb_trs;

// The numbers of the fields that give the mode.
typedef enum rpb_tween_mode {
    RPB_TWEEN_NO_MODE = 0,
    RPB_TWEEN_MOVE = 3,
    RPB_TWEEN_ROTATE = 4,
    RPB_TWEEN_SCALE = 5,
    RPB_TWEEN_TEXTURE = 8,
    RPB_TWEEN_KEEP_ROTATING = 9,
    RPB_TWEEN_KEEP_MOVING = 10,
    RPB_TWEEN_KEEP_TEXTURE = 11,
    RPB_TWEEN_MOVE_ROTATE_SCALE = 12,
} rpb_tween_mode;

typedef struct rpb_tween_path {
    rpb_tween_mode mode;
    bool moves, rotates, scales; // The parts of `start` and `end` that count.
    rpb_trs start, end;
    bool faces_direction;
    rpb_vec3 direction; // Of a continuous move, or the axis of a continuous turn; any length.
    float speed;        // Metres or degrees a second.
} rpb_tween_path;

typedef struct rpb_tween_fields {
    rpb_tween_path path;
    double duration; // Seconds, from 0 up.
    uint32_t easing;
    bool is_playing;
    float current_time; // From 0 to 1.
    uint64_t motion;    // A hash of all but the last two.
} rpb_tween_fields;

// Returns NULL, or what is wrong with the bytes.
const char *rpb_tween_decode(rpb_slice bytes, rpb_tween_fields *tween);

// NULL, or what is wrong with a component's bytes.
const char *rpb_tween_check(rpb_slice tween);
