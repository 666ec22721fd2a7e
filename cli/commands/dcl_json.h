// Reads a JSON object over a struct, by a table of its members.
#pragma once

#include "rays/fields.h"

#include <jansson.h>

// Reads the value of `key` into a field, or says what is wrong with it.
typedef bool member_reader(const char *key, json_t *value, void *field, ray_fault *fault);

typedef struct member {
    const char *key; // NULL ends a table.
    member_reader *read;
    size_t offset;
} member;

// Reads in the table's order. A member that is absent or null leaves its field as it was; one that
// the table lacks is refused.
// @param what names the object in a message.
bool read_members(const char *what, json_t *object, const member *members, void *fields,
                  ray_fault *fault);

// The readers, each with the type of its field. Numbers must fit in a float.
member_reader member_flag;     // bool
member_reader member_whole;    // int32_t, 0 or more
member_reader member_size;     // float, 0 or more
member_reader member_position; // rpb_dcl_pose, but for its rotation
member_reader member_vec3;     // rpb_vec3
member_reader member_quat;     // rpb_quat
