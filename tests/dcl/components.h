// The shipped protocol's numbers, and the components that tests write and read most.
#ifndef TESTS_DCL_COMPONENTS_H
#define TESTS_DCL_COMPONENTS_H

#include "codec.h"

enum {
    TRANSFORM = 1,
    MESH_COLLIDER = 1019,
    GLTF_CONTAINER = 1041,
    ANIMATOR = 1042,
    ENGINE_INFO = 1048,
    LOADING_STATE = 1049,
    CANVAS = 1054,
    TRIGGER_AREA = 1060,
    TRIGGER_AREA_RESULT = 1061,
    POINTER_EVENTS = 1062,
    POINTER_EVENTS_RESULT = 1063,
    RAYCAST = 1067,
    RAYCAST_RESULT = 1068,
    CAMERA_MODE_AREA = 1071,
    CAMERA_MODE = 1072,
    AVATAR_ATTACH = 1073,
    POINTER_LOCK = 1074,
    MAIN_CAMERA = 1075,
    VIRTUAL_CAMERA = 1076,
    BILLBOARD = 1090,
    TWEEN = 1102,
    TWEEN_STATE = 1103,
    REALM_INFO = 1106,
    POINTER_INFO = 1209,
};

// Raycast's fields.
enum {
    TIMESTAMP = 1,
    ORIGIN_OFFSET = 2,
    GLOBAL_DIRECTION = 3,
    MAX_DISTANCE = 4,
    LOCAL_DIRECTION = 6,
    GLOBAL_TARGET = 7,
    MASK = 9,
    TARGET_ENTITY = 10,
};

#define QUERY_ALL number(5, 1)
#define QUERY_NONE number(5, 2)
#define CONTINUOUS number(8, 1)
#define REACH real(MAX_DISTANCE, 100)

// MeshCollider's shapes.
enum { BOX = 2, SPHERE = 3, CYLINDER = 4, PLANE = 5 };

enum { POINTER_UP = 0, POINTER_DOWN = 1, HOVER_ENTER = 2, HOVER_LEAVE = 3, ANY_BUTTON = 3 };

#define ALL_LAYERS 0xFFFFFFFFu

// In place of an optional number that was left out.
#define ABSENT 0xFFFFFFFFu

// Unless it is literal, a rotation or scale that is all zeros stands for the identity's.
typedef struct placement {
    rpb_vec3 at;
    rpb_quat rotation;
    rpb_vec3 scale;
    uint32_t parent;
    bool is_literal;
} placement;

blob transform_of(placement place);
rpb_quat yaw(double degrees);

// An entry of PointerEvents.
blob pointer_entry(uint32_t type, blob info);

typedef struct ray_hit {
    rpb_vec3 position, origin, direction, normal;
    float length;
    uint32_t entity;
    bool has_name;
    char name[32];
} ray_hit;

typedef struct result {
    uint32_t timestamp, tick;
    rpb_vec3 origin, direction;
    size_t count; // May be more than `hits` holds.
    ray_hit hits[32];
} result;

typedef struct pointer_event {
    uint32_t entity, button, state, timestamp, tick;
    bool has_hit;
    ray_hit hit;
} pointer_event;

result read_result(view value);
pointer_event read_pointer_event(uint32_t entity, view value);

#define assert_hits(r, ...)                                                                        \
    check_hits(r, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})), __FILE__,      \
               __LINE__)
#define assert_no_hits(r) check_hits(r, NULL, 0, __FILE__, __LINE__)

void check_hits(result r, const uint32_t *entities, size_t count, const char *file, int line);

#endif
