// The helpers of dcl_frames.h.
#include "cli/dcl_frames.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { PUT = 1, APPEND = 4, PUT_HEADER_SIZE = 24, VARINT = 0, FLOAT = 5 };

static void add_bytes(buffer *out, const void *data, size_t size)
{
    assert_true(size <= sizeof out->bytes - out->size);
    memcpy(out->bytes + out->size, data, size);
    out->size += size;
}

void add_u32(buffer *out, uint32_t value)
{
    const uint8_t bytes[] = {value & 0xFF, value >> 8 & 0xFF, value >> 16 & 0xFF,
                             (uint8_t)(value >> 24)};
    add_bytes(out, bytes, sizeof bytes);
}

void add_put(buffer *batch, uint32_t entity, uint32_t component, const void *data, size_t size)
{
    const uint32_t header[] = {
        PUT_HEADER_SIZE + (uint32_t)size, PUT, entity, component, 1, (uint32_t)size};
    for (size_t i = 0; i < COUNT_OF(header); i++)
        add_u32(batch, header[i]);
    add_bytes(batch, data, size);
}

void add_position(buffer *batch, uint32_t entity, float x, float y, float z)
{
    // The last is the parent, 0, whose bits are a float's zero.
    const float numbers[] = {x, y, z, 0, 0, 0, 1, 1, 1, 1, 0};
    buffer data = {0};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uint32_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        add_u32(&data, bits);
    }
    add_put(batch, entity, TRANSFORM, data.bytes, data.size);
}

void add_box(buffer *batch, uint32_t entity, float x, float y, float z, uint8_t layers)
{
    add_position(batch, entity, x, y, z);
    const uint8_t collider[] = {0x08, layers, 0x12, 0};
    add_put(batch, entity, MESH_COLLIDER, collider, sizeof collider);
}

void add_frame(buffer *frames, uint32_t kind, const void *payload, size_t size)
{
    add_u32(frames, (uint32_t)size);
    add_u32(frames, kind);
    add_bytes(frames, payload, size);
}

void add_json_frame(buffer *frames, uint32_t kind, const char *json)
{
    char *payload = with_quotes(json);
    add_frame(frames, kind, payload, strlen(payload));
    free(payload);
}

static uint32_t u32_at(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static float float_at(const uint8_t *at)
{
    uint32_t bits = u32_at(at);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static slice take(slice *from, size_t size)
{
    assert_true(size <= from->size);
    slice taken = {from->data, size};
    *from = (slice){from->data + size, from->size - size};
    return taken;
}

session serve(const char *arguments, const buffer *frames)
{
    write_bytes("frames.bin", frames->bytes, frames->size);
    int input = open("frames.bin", O_RDONLY | O_CLOEXEC);
    outcome ended = finish_program(start_program(arguments, input, -1, -1));
    struct stat about;
    assert_int_equal(stat("stdout.txt", &about), 0);

    session result = {.status = ended.status, .err = ended.err};
    for (slice rest = {(const uint8_t *)ended.out, (size_t)about.st_size}; rest.size;) {
        slice header = take(&rest, 8);
        assert_int_equal(u32_at(header.data + 4), 0);
        assert_true(result.reply_count < COUNT_OF(result.replies));
        result.replies[result.reply_count++] = take(&rest, u32_at(header.data));
    }
    return result;
}

slice find_component(slice batch, uint32_t entity, uint32_t component)
{
    slice found = {0};
    while (batch.size) {
        slice message = take(&batch, u32_at(batch.data));
        uint32_t type = u32_at(message.data + 4);
        if (type != PUT && type != APPEND) continue;
        slice header = take(&message, PUT_HEADER_SIZE);
        if (u32_at(header.data + 8) == entity && u32_at(header.data + 12) == component)
            found = message;
    }
    return found;
}

static uint32_t take_varint(slice *from)
{
    uint32_t value = 0;
    for (int shift = 0; shift < 32 && from->size; shift += 7) {
        uint8_t byte = *take(from, 1).data;
        value |= (byte & 0x7Fu) << shift;
        if (byte < 0x80) break;
    }
    return value;
}

slice message_field(slice message, uint32_t number)
{
    assert_non_null(message.data);
    while (message.size) {
        uint32_t tag = take_varint(&message), type = tag & 7;
        slice field = message;
        if (type == VARINT)
            take_varint(&message);
        else
            field = take(&message, type == FLOAT ? 4 : take_varint(&message));
        if (tag >> 3 == number) return field;
    }
    return (slice){0};
}

uint32_t whole_field(slice message, uint32_t number)
{
    slice field = message_field(message, number);
    return take_varint(&field);
}

float float_field(slice message, uint32_t number)
{
    slice field = message_field(message, number);
    return field.size ? float_at(field.data) : 0;
}

rpb_vec3 position_of(slice transform)
{
    assert_int_equal(transform.size, 44);
    const uint8_t *at = transform.data;
    return (rpb_vec3){float_at(at), float_at(at + 4), float_at(at + 8)};
}
