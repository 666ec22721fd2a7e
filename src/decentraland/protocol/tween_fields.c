// Decodes the Tween component.
#include "decentraland/protocol/tween_fields.h"

#include "core/base/vector.h"

enum { DURATION = 1, EASING = 2, PLAYING = 6, CURRENT_TIME = 7 };

// Fields 1 to 6 of MoveRotateScale. Move, Rotate and Scale each have one pair of them.
static void read_end(const rpb_proto_fields *field, uint32_t number, rpb_tween_path *path)
{
    rpb_trs *end = number % 2 ? &path->start : &path->end;
    if (number <= 2) {
        end->position = rpb_proto_vec3(field);
        path->moves = true;
    } else if (number <= 4) {
        end->rotation = rpb_proto_quat(field);
        path->rotates = true;
    } else if (number <= 6) {
        end->scale = rpb_proto_vec3(field);
        path->scales = true;
    }
}

static void read_path_field(const rpb_proto_fields *field, rpb_tween_path *path)
{
    uint32_t number = field->number;
    switch (path->mode) {
    case RPB_TWEEN_MOVE:
    case RPB_TWEEN_ROTATE:
    case RPB_TWEEN_SCALE:
        if (number <= 2)
            read_end(field, number + 2 * (uint32_t)(path->mode - RPB_TWEEN_MOVE), path);
        if (number == 3 && path->mode == RPB_TWEEN_MOVE)
            path->faces_direction = rpb_proto_bool(field);
        break;
    case RPB_TWEEN_MOVE_ROTATE_SCALE:
        read_end(field, number, path);
        break;
    case RPB_TWEEN_KEEP_ROTATING: // Its direction is a quaternion, whose x, y and z are the axis.
    case RPB_TWEEN_KEEP_MOVING:
        if (number == 1) path->direction = rpb_proto_vec3(field);
        if (number == 2) path->speed = rpb_proto_float(field);
        break;
    default:
        break;
    }
}

// Fowler, Noll and Vo's FNV-1a.
static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash;
}

static void read_path(const rpb_proto_fields *field, rpb_tween_fields *tween)
{
    tween->path = (rpb_tween_path){.mode = (rpb_tween_mode)field->number};
    for (rpb_proto_fields f = rpb_proto_message(field); rpb_proto_next(&f);)
        read_path_field(&f, &tween->path);
    rpb_slice bytes = rpb_proto_bytes(field);
    tween->motion = hash_bytes(field->number, bytes.data, bytes.size);
}

const char *rpb_tween_decode(rpb_slice bytes, rpb_tween_fields *tween)
{
    const char *fault = NULL;
    *tween = (rpb_tween_fields){.is_playing = true};
    for (rpb_proto_fields f = rpb_proto_fields_of(bytes, &fault); rpb_proto_next(&f);) {
        if (f.number == DURATION)
            tween->duration = rpb_max(rpb_proto_distance(&f), 0) / 1000;
        else if (f.number == EASING)
            tween->easing = rpb_proto_u32(&f);
        else if (f.number == PLAYING)
            tween->is_playing = rpb_proto_bool(&f);
        else if (f.number == CURRENT_TIME)
            tween->current_time = (float)rpb_min(rpb_max(rpb_proto_float(&f), 0), 1);
        else if (f.number <= RPB_TWEEN_MOVE_ROTATE_SCALE)
            read_path(&f, tween);
    }
    // Scenes write Infinity for a tween that never ends, and 0 times that would be NaN.
    tween->duration = rpb_min(tween->duration, 1e36);
    tween->motion = hash_bytes(tween->motion, &tween->duration, sizeof tween->duration);
    tween->motion = hash_bytes(tween->motion, &tween->easing, sizeof tween->easing);
    return fault;
}

const char *rpb_tween_check(rpb_slice tween)
{
    rpb_tween_fields fields;
    return rpb_tween_decode(tween, &fields);
}
