// Checks and converts the values in the JSON frames of dcl serve.
#include "commands/dcl_json.h"

#include "rayprobe/dcl.h"

#include <float.h>
#include <math.h>

static bool is_member(const member *members, const char *key)
{
    for (; members->key; members++)
        if (strcmp(members->key, key) == 0) return true;
    return false;
}

bool read_members(const char *what, json_t *object, const member *members, void *fields,
                  ray_fault *fault)
{
    if (!json_is_object(object)) return refuse(fault, "%s must be an object", what);
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        if (!is_member(members, json_object_iter_key(at)))
            return refuse(fault, "%s cannot have '%.40s'", what, json_object_iter_key(at));
    for (; members->key; members++) {
        json_t *value = json_object_get(object, members->key);
        if (!value || json_is_null(value)) continue;
        if (!members->read(members->key, value, (char *)fields + members->offset, fault))
            return false;
    }
    return true;
}

static bool is_between(const json_t *value, double least, double most)
{
    double number = json_number_value(value);
    return json_is_number(value) && number >= least && number <= most;
}

static bool read_numbers(const char *key, const json_t *list, double *numbers, size_t count,
                         ray_fault *fault)
{
    bool is_valid = json_array_size(list) == count;
    for (size_t i = 0; i < count; i++) {
        is_valid = is_valid && is_between(json_array_get(list, i), -FLT_MAX, FLT_MAX);
        numbers[i] = json_number_value(json_array_get(list, i));
    }
    return is_valid || refuse(fault, "%s must be %zu numbers that fit in floats", key, count);
}

bool member_flag(const char *key, json_t *value, void *field, ray_fault *fault)
{
    if (!json_is_boolean(value)) return refuse(fault, "%s must be true or false", key);
    *(bool *)field = json_is_true(value);
    return true;
}

bool member_whole(const char *key, json_t *value, void *field, ray_fault *fault)
{
    double number = json_number_value(value);
    if (!is_between(value, 0, INT32_MAX) || number != floor(number))
        return refuse(fault, "%s must be a whole number, 0 or more", key);
    *(int32_t *)field = (int32_t)number;
    return true;
}

bool member_size(const char *key, json_t *value, void *field, ray_fault *fault)
{
    if (!is_between(value, 0, FLT_MAX)) return refuse(fault, "%s must be a number, 0 or more", key);
    *(float *)field = (float)json_number_value(value);
    return true;
}

bool member_position(const char *key, json_t *value, void *field, ray_fault *fault)
{
    double parts[3];
    if (!read_numbers(key, value, parts, 3, fault)) return false;
    rpb_dcl_pose *pose = field;
    *pose = (rpb_dcl_pose){parts[0], parts[1], parts[2], pose->rotation};
    return true;
}

bool member_vec3(const char *key, json_t *value, void *field, ray_fault *fault)
{
    double parts[3];
    if (!read_numbers(key, value, parts, 3, fault)) return false;
    *(rpb_vec3 *)field = (rpb_vec3){(float)parts[0], (float)parts[1], (float)parts[2]};
    return true;
}

bool member_quat(const char *key, json_t *value, void *field, ray_fault *fault)
{
    double parts[4];
    if (!read_numbers(key, value, parts, 4, fault)) return false;
    *(rpb_quat *)field =
        (rpb_quat){(float)parts[0], (float)parts[1], (float)parts[2], (float)parts[3]};
    return true;
}
