// The components by which a scene steers the camera. `fault` is as in components.h.
#pragma once

#include "decentraland/protocol/wire.h"

typedef struct rpb_camera_mode_area {
    rpb_vec3 size;
    uint32_t mode;
} rpb_camera_mode_area;

rpb_camera_mode_area rpb_read_camera_mode_area(rpb_slice bytes, const char **fault);

// The entity that a MainCamera names, or 0.
uint32_t rpb_read_main_camera(rpb_slice bytes, const char **fault);

// In degrees, from the bottom of the view to its top.
enum { RPB_DEFAULT_FIELD_OF_VIEW = 60 };

typedef struct rpb_virtual_camera {
    float seconds, speed; // Of the transition towards it. At most one is not 0.
    bool has_target;
    uint32_t target;
    float field_of_view; // Above 0 and below 180.
} rpb_virtual_camera;

rpb_virtual_camera rpb_read_virtual_camera(rpb_slice bytes, const char **fault);
