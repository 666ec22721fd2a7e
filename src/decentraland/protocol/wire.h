// The protobuf wire format, as much of it as the components need.
#pragma once

#include "rayprobe/transform.h"

#include <string.h>

typedef struct rpb_slice {
    const uint8_t *data;
    size_t size;
} rpb_slice;

static inline uint32_t rpb_read_u32(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline float rpb_read_float(const uint8_t *bytes)
{
    uint32_t bits = rpb_read_u32(bytes);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Walks the fields of one message:
//
//     for (rpb_proto_fields f = rpb_proto_fields_of(bytes, &fault); rpb_proto_next(&f);)
//         if (f.number == 1) mask = rpb_proto_u32(&f);
//
// A field that is not asked for is skipped. The first fault is kept in `*fault`, which starts as
// NULL and is shared with nested messages; it ends the walk, and reads then give zero.
typedef struct rpb_proto_fields {
    rpb_slice rest;
    const char **fault;
    uint32_t number, type; // Of the present field,
    uint64_t integer;      // with its value if it is a varint,
    rpb_slice bytes;       // or else its bytes.
} rpb_proto_fields;

static inline rpb_proto_fields rpb_proto_fields_of(rpb_slice message, const char **fault)
{
    return (rpb_proto_fields){.rest = message, .fault = fault};
}

bool rpb_proto_next(rpb_proto_fields *fields);

// Records a fault, unless there is one already.
void rpb_proto_fault(const rpb_proto_fields *fields, const char *fault);

// Each is a fault if the field is of another wire type.
uint32_t rpb_proto_u32(const rpb_proto_fields *fields);
bool rpb_proto_bool(const rpb_proto_fields *fields);
rpb_slice rpb_proto_bytes(const rpb_proto_fields *fields);
rpb_proto_fields rpb_proto_message(const rpb_proto_fields *fields);

// These are a fault too if a number is not finite, except that a distance may be infinite.
float rpb_proto_float(const rpb_proto_fields *fields);
float rpb_proto_distance(const rpb_proto_fields *fields);
rpb_vec3 rpb_proto_vec3(const rpb_proto_fields *fields);
rpb_quat rpb_proto_quat(const rpb_proto_fields *fields);

// Each writer takes where to write, which must have room, and returns the end of what it wrote.
// Field numbers are below 16. As in proto3, zeros are left out unless a field is optional.
enum { RPB_MOST_SCALAR_BYTES = 11, RPB_MOST_VEC3_BYTES = 17, RPB_MOST_QUAT_BYTES = 22 };

uint8_t *rpb_write_u32(uint8_t *to, uint32_t value);
uint8_t *rpb_write_float(uint8_t *to, float value);
uint8_t *rpb_put_integer(uint8_t *to, uint32_t number, uint64_t value);
uint8_t *rpb_put_optional(uint8_t *to, uint32_t number, uint64_t value);
uint8_t *rpb_put_float(uint8_t *to, uint32_t number, float value);
uint8_t *rpb_put_vec3(uint8_t *to, uint32_t number, rpb_vec3 value);
uint8_t *rpb_put_quat(uint8_t *to, uint32_t number, rpb_quat value);
uint8_t *rpb_put_bytes(uint8_t *to, uint32_t number, rpb_slice bytes);

// A nested message is written from where rpb_open_message says, and rpb_close_message is given
// that place and its end. The two take up to RPB_MOST_SCALAR_BYTES.
uint8_t *rpb_open_message(uint8_t *to, uint32_t number);
uint8_t *rpb_close_message(uint8_t *start, const uint8_t *end);
