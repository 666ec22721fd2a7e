// Reads and writes protobuf fields.
#include "decentraland/protocol/wire.h"

#include <math.h>

enum { VARINT = 0, FIXED_64 = 1, DELIMITED = 2, FIXED_32 = 5 };

void rpb_proto_fault(const rpb_proto_fields *fields, const char *fault)
{
    if (!*fields->fault) *fields->fault = fault;
}

static rpb_slice take(rpb_proto_fields *fields, uint64_t size)
{
    if (size > fields->rest.size) {
        rpb_proto_fault(fields, "a field runs past the end of its message");
        return (rpb_slice){0};
    }
    rpb_slice taken = {fields->rest.data, (size_t)size};
    fields->rest = (rpb_slice){taken.data + size, fields->rest.size - taken.size};
    return taken;
}

static uint64_t take_varint(rpb_proto_fields *fields)
{
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        rpb_slice byte = take(fields, 1);
        if (byte.size == 0) return 0;
        value |= (uint64_t)(*byte.data & 0x7F) << shift;
        if (*byte.data < 0x80) return value;
    }
    rpb_proto_fault(fields, "a varint is longer than ten bytes");
    return 0;
}

bool rpb_proto_next(rpb_proto_fields *fields)
{
    if (*fields->fault || fields->rest.size == 0) return false;
    uint64_t tag = take_varint(fields);
    fields->number = (uint32_t)(tag >> 3);
    fields->type = tag & 7;
    if (fields->number == 0 || tag > UINT32_MAX) rpb_proto_fault(fields, "a field has no number");
    switch (fields->type) {
    case VARINT:
        fields->integer = take_varint(fields);
        break;
    case FIXED_64:
    case FIXED_32:
        fields->bytes = take(fields, fields->type == FIXED_64 ? 8 : 4);
        break;
    case DELIMITED:
        fields->bytes = take(fields, take_varint(fields));
        break;
    default:
        rpb_proto_fault(fields, "a field has an unknown wire type");
    }
    return !*fields->fault;
}

static bool expect(const rpb_proto_fields *fields, uint32_t type)
{
    if (fields->type != type) rpb_proto_fault(fields, "a field has the wrong wire type");
    return !*fields->fault;
}

uint32_t rpb_proto_u32(const rpb_proto_fields *fields)
{
    return expect(fields, VARINT) ? (uint32_t)fields->integer : 0;
}

bool rpb_proto_bool(const rpb_proto_fields *fields)
{
    return expect(fields, VARINT) && fields->integer != 0;
}

rpb_slice rpb_proto_bytes(const rpb_proto_fields *fields)
{
    return expect(fields, DELIMITED) ? fields->bytes : (rpb_slice){0};
}

rpb_proto_fields rpb_proto_message(const rpb_proto_fields *fields)
{
    return rpb_proto_fields_of(rpb_proto_bytes(fields), fields->fault);
}

float rpb_proto_distance(const rpb_proto_fields *fields)
{
    float value = expect(fields, FIXED_32) ? rpb_read_float(fields->bytes.data) : 0;
    if (isnan(value)) rpb_proto_fault(fields, "a number is NaN");
    return *fields->fault ? 0 : value;
}

float rpb_proto_float(const rpb_proto_fields *fields)
{
    float value = rpb_proto_distance(fields);
    if (isinf(value)) rpb_proto_fault(fields, "a number is infinite");
    return *fields->fault ? 0 : value;
}

static rpb_quat read_floats(const rpb_proto_fields *fields, uint32_t count)
{
    float values[4] = {0};
    for (rpb_proto_fields f = rpb_proto_message(fields); rpb_proto_next(&f);)
        if (f.number <= count) values[f.number - 1] = rpb_proto_float(&f);
    return (rpb_quat){values[0], values[1], values[2], values[3]};
}

rpb_vec3 rpb_proto_vec3(const rpb_proto_fields *fields)
{
    rpb_quat values = read_floats(fields, 3);
    return (rpb_vec3){values.x, values.y, values.z};
}

rpb_quat rpb_proto_quat(const rpb_proto_fields *fields)
{
    return read_floats(fields, 4);
}

uint8_t *rpb_write_u32(uint8_t *to, uint32_t value)
{
    const uint8_t bytes[4] = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16),
                              (uint8_t)(value >> 24)};
    memcpy(to, bytes, sizeof bytes);
    return to + sizeof bytes;
}

uint8_t *rpb_write_float(uint8_t *to, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return rpb_write_u32(to, bits);
}

static uint8_t *put_varint(uint8_t *to, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *to++ = (uint8_t)(value | 0x80);
    *to++ = (uint8_t)value;
    return to;
}

static uint8_t *put_tag(uint8_t *to, uint32_t number, uint32_t type)
{
    *to = (uint8_t)(number << 3 | type);
    return to + 1;
}

uint8_t *rpb_put_optional(uint8_t *to, uint32_t number, uint64_t value)
{
    return put_varint(put_tag(to, number, VARINT), value);
}

uint8_t *rpb_put_integer(uint8_t *to, uint32_t number, uint64_t value)
{
    return value != 0 ? rpb_put_optional(to, number, value) : to;
}

uint8_t *rpb_put_float(uint8_t *to, uint32_t number, float value)
{
    return value != 0 ? rpb_write_float(put_tag(to, number, FIXED_32), value) : to;
}

uint8_t *rpb_put_vec3(uint8_t *to, uint32_t number, rpb_vec3 value)
{
    uint8_t *start = rpb_open_message(to, number);
    to = rpb_put_float(start, 1, value.x);
    to = rpb_put_float(to, 2, value.y);
    return rpb_close_message(start, rpb_put_float(to, 3, value.z));
}

uint8_t *rpb_put_quat(uint8_t *to, uint32_t number, rpb_quat value)
{
    uint8_t *start = rpb_open_message(to, number);
    to = rpb_put_float(start, 1, value.x);
    to = rpb_put_float(to, 2, value.y);
    to = rpb_put_float(to, 3, value.z);
    return rpb_close_message(start, rpb_put_float(to, 4, value.w));
}

uint8_t *rpb_put_bytes(uint8_t *to, uint32_t number, rpb_slice bytes)
{
    to = put_varint(put_tag(to, number, DELIMITED), bytes.size);
    if (bytes.size > 0) memcpy(to, bytes.data, bytes.size);
    return to + bytes.size;
}

// One byte is left for the length. The rare message that needs more is moved up afterwards.
uint8_t *rpb_open_message(uint8_t *to, uint32_t number)
{
    return put_tag(to, number, DELIMITED) + 1;
}

uint8_t *rpb_close_message(uint8_t *start, const uint8_t *end)
{
    size_t size = (size_t)(end - start), extra = 0;
    for (size_t rest = size >> 7; rest > 0; rest >>= 7)
        extra++;
    if (extra > 0) memmove(start + extra, start, size);
    return put_varint(start - 1, size) + size;
}
