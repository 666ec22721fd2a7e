// The helpers of dcl_frames.h.
#include "cli/dcl_frames.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { PUT_HEADER_SIZE = 24 };

static void add_bytes(packet *out, const void *data, size_t size)
{
    assert_true(size <= sizeof out->bytes - out->size);
    memcpy(out->bytes + out->size, data, size);
    out->size += size;
}

void add_u32(packet *out, uint32_t value)
{
    const uint8_t bytes[] = {value & 0xFF, value >> 8 & 0xFF, value >> 16 & 0xFF,
                             (uint8_t)(value >> 24)};
    add_bytes(out, bytes, sizeof bytes);
}

void add_put(packet *batch, uint32_t entity, uint32_t component, const void *data, size_t size)
{
    const uint32_t header[] = {
        PUT_HEADER_SIZE + (uint32_t)size, PUT, entity, component, 1, (uint32_t)size};
    for (size_t i = 0; i < COUNT_OF(header); i++)
        add_u32(batch, header[i]);
    add_bytes(batch, data, size);
}

void add_position(packet *batch, uint32_t entity, float x, float y, float z)
{
    // The last is the parent, 0, whose bits are a float's zero.
    const float numbers[] = {x, y, z, 0, 0, 0, 1, 1, 1, 1, 0};
    packet data = {0};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uint32_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        add_u32(&data, bits);
    }
    add_put(batch, entity, TRANSFORM, data.bytes, data.size);
}

void add_box(packet *batch, uint32_t entity, float x, float y, float z, uint8_t layers)
{
    add_position(batch, entity, x, y, z);
    const uint8_t collider[] = {0x08, layers, 0x12, 0};
    add_put(batch, entity, MESH_COLLIDER, collider, sizeof collider);
}

void add_frame(packet *frames, uint32_t kind, const void *payload, size_t size)
{
    add_u32(frames, (uint32_t)size);
    add_u32(frames, kind);
    add_bytes(frames, payload, size);
}

void add_json_frame(packet *frames, uint32_t kind, const char *json)
{
    char *payload = with_quotes(json);
    add_frame(frames, kind, payload, strlen(payload));
    free(payload);
}

session serve(const char *arguments, const packet *frames)
{
    write_bytes("frames.bin", frames->bytes, frames->size);
    int input = open("frames.bin", O_RDONLY | O_CLOEXEC);
    outcome ended = finish_program(start_program(arguments, input, -1, -1));
    struct stat about;
    assert_int_equal(stat("stdout.txt", &about), 0);

    session result = {.status = ended.status, .err = ended.err};
    for (view rest = {(const uint8_t *)ended.out, (size_t)about.st_size}; rest.size;) {
        view payload = {rest.data + 8, word_at(rest, 0)};
        assert_int_equal(word_at(rest, 1), 0);
        assert_true(payload.size <= rest.size - 8 && result.reply_count < COUNT_OF(result.replies));
        result.replies[result.reply_count++] = payload;
        rest = (view){payload.data + payload.size, rest.size - 8 - payload.size};
    }
    return result;
}

view find_component(view batch, uint32_t entity, uint32_t component)
{
    view found = {0};
    for (message next; next_message(&batch, &next);)
        if ((next.type == PUT || next.type == APPEND) && next.entity == entity &&
            next.component == component)
            found = next.value;
    return found;
}

rpb_vec3 position_of(view transform)
{
    assert_int_equal(transform.size, 44);
    return (rpb_vec3){float_at(transform, 0), float_at(transform, 1), float_at(transform, 2)};
}
