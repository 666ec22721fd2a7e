// Just enough of CRDT messages and protobuf for the benchmark, which sees only the public API.
#include "crdt.h"

#include <string.h>

enum { PUT = 1, HEADER_SIZE = 24 };
enum { TRANSFORM = 1, MESH_COLLIDER = 1019, RAYCAST = 1067, RAYCAST_RESULT = 1068 };
enum { VARINT = 0, BYTES = 2, FLOAT = 5 };

static uint8_t *put_u32(uint8_t *to, uint32_t value)
{
    for (int shift = 0; shift < 32; shift += 8)
        *to++ = (uint8_t)(value >> shift);
    return to;
}

static uint8_t *put_float(uint8_t *to, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return put_u32(to, bits);
}

static uint8_t *put_tag(uint8_t *to, int number, int type)
{
    *to = (uint8_t)(number << 3 | type);
    return to + 1;
}

// Writes the header before a component's data, which ends at `end`.
static uint8_t *finish_put(uint8_t *start, uint8_t *end, uint32_t entity, uint32_t component,
                           uint32_t timestamp)
{
    uint32_t size = (uint32_t)(end - start);
    const uint32_t words[] = {size, PUT, entity, component, timestamp, size - HEADER_SIZE};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        start = put_u32(start, words[i]);
    return end;
}

uint8_t *crdt_put_transform(uint8_t *to, uint32_t entity, uint32_t timestamp, rpb_vec3 position,
                            rpb_quat rotation, rpb_vec3 size)
{
    const float numbers[] = {position.x, position.y, position.z, rotation.x, rotation.y,
                             rotation.z, rotation.w, size.x,     size.y,     size.z};
    uint8_t *end = to + HEADER_SIZE;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        end = put_float(end, numbers[i]);
    return finish_put(to, put_u32(end, 0), entity, TRANSFORM, timestamp);
}

uint8_t *crdt_put_collider(uint8_t *to, uint32_t entity, crdt_shape shape)
{
    uint8_t *end = put_tag(to + HEADER_SIZE, (int)shape, BYTES);
    *end++ = 0;
    return finish_put(to, end, entity, MESH_COLLIDER, 1);
}

uint8_t *crdt_put_continuous_ray(uint8_t *to, uint32_t entity, const plain_ray *ray)
{
    enum { GLOBAL_DIRECTION = 3, MAX_DISTANCE = 4, CONTINUOUS = 8, VECTOR_SIZE = 15 };
    uint8_t *end = put_tag(to + HEADER_SIZE, GLOBAL_DIRECTION, BYTES);
    *end++ = VECTOR_SIZE;
    end = put_float(put_tag(end, 1, FLOAT), ray->direction.x);
    end = put_float(put_tag(end, 2, FLOAT), ray->direction.y);
    end = put_float(put_tag(end, 3, FLOAT), ray->direction.z);
    end = put_float(put_tag(end, MAX_DISTANCE, FLOAT), ray->reach);
    end = put_tag(end, CONTINUOUS, VARINT);
    *end++ = 1;
    return finish_put(to, end, entity, RAYCAST, 1);
}

typedef struct bytes {
    const uint8_t *at, *end;
} bytes;

static uint32_t u32_at(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static uint32_t take_varint(bytes *from)
{
    uint32_t value = 0;
    for (int shift = 0; shift < 32 && from->at < from->end; shift += 7) {
        value |= (*from->at & 0x7Fu) << shift;
        if (*from->at++ < 0x80) break;
    }
    return value;
}

// The bytes of the first field with this number; none if it is absent.
static bytes find_field(bytes message, uint32_t number)
{
    while (message.at < message.end) {
        uint32_t tag = take_varint(&message), type = tag & 7;
        const uint8_t *start = message.at;
        uint32_t value = type == FLOAT ? 4 : take_varint(&message);
        if (type == BYTES) start = message.at;
        if (type != VARINT) message.at += value;
        if (tag >> 3 == number) return (bytes){start, message.at};
    }
    return (bytes){message.end, message.end};
}

static float float_field(bytes message, uint32_t number)
{
    bytes field = find_field(message, number);
    uint32_t bits = field.at < field.end ? u32_at(field.at) : 0;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static answer answer_of(bytes result)
{
    enum { HITS = 4, NORMAL_HIT = 4, LENGTH = 5, ENTITY_ID = 7 };
    bytes hit = find_field(result, HITS);
    if (hit.at == hit.end) return (answer){.distance = -1};
    bytes normal = find_field(hit, NORMAL_HIT), entity = find_field(hit, ENTITY_ID);
    return (answer){float_field(hit, LENGTH),
                    take_varint(&entity),
                    {float_field(normal, 1), float_field(normal, 2), float_field(normal, 3)}};
}

void crdt_read_answers(const uint8_t *batch, size_t size, uint32_t first, answer *answers,
                       size_t count)
{
    size_t found = 0;
    for (const uint8_t *at = batch; at < batch + size; at += u32_at(at)) {
        if (u32_at(at + 4) != PUT || u32_at(at + 12) != RAYCAST_RESULT) continue;
        uint32_t index = u32_at(at + 8) - first;
        if (index >= count) fail("the host", "it answered a ray that was not cast");
        answers[index] = answer_of((bytes){at + HEADER_SIZE, at + u32_at(at)});
        found++;
    }
    if (found != count) fail("the host", "it did not answer each ray once");
}
