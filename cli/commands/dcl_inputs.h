// The frames that set what a renderer knows: the player, camera, canvas, pointer, avatars and
// realm.
#pragma once

#include "commands/dcl_scene.h"
#include "rays/fields.h"

typedef enum frame_kind {
    FRAME_BATCH = 0,
    FRAME_PLAYER = 1,
    FRAME_CAMERA = 2,
    FRAME_CANVAS = 3,
    FRAME_POINTER = 4,
    FRAME_AVATARS = 5,
    FRAME_REALM = 6,
    FRAME_KIND_COUNT
} frame_kind;

// The last value of every field, since a frame need give only those that change.
typedef struct dcl_inputs dcl_inputs;

dcl_inputs *dcl_inputs_create(const dcl_scene *opened);
void dcl_inputs_destroy(dcl_inputs *inputs);

// Passes the JSON of a frame that is not a batch on to the host. A bad one changes nothing.
bool dcl_inputs_apply(dcl_inputs *inputs, frame_kind kind, const text *payload, ray_fault *fault);
