// The tests' own writer and reader of CRDT messages and protobuf fields.
#include "codec.h"

#include <stdlib.h>
#include <string.h>

static void blob_add(blob *to, const void *data, size_t size)
{
    assert_true(size <= sizeof to->data - to->size);
    memcpy(to->data + to->size, data, size);
    to->size += size;
}

static void blob_add_varint(blob *to, uint64_t value)
{
    for (; value > 127; value >>= 7)
        blob_add(to, &(uint8_t){(uint8_t)(value | 128)}, 1);
    blob_add(to, &(uint8_t){(uint8_t)value}, 1);
}

static blob tagged(uint32_t field, uint32_t wire_type)
{
    blob out = {0};
    blob_add_varint(&out, (uint64_t)field << 3 | wire_type);
    return out;
}

blob blob_join(const blob *parts, size_t count)
{
    blob out = {0};
    for (size_t i = 0; i < count; i++)
        blob_add(&out, parts[i].data, parts[i].size);
    return out;
}

blob blob_from_hex(const char *digits)
{
    blob out = {0};
    for (; *digits; digits++) {
        if (*digits == ' ') continue;
        const char pair[] = {digits[0], digits[1], 0};
        blob_add(&out, &(uint8_t){(uint8_t)strtoul(pair, NULL, 16)}, 1);
        digits++;
    }
    return out;
}

blob number(uint32_t field, uint64_t value)
{
    blob out = tagged(field, 0);
    blob_add_varint(&out, value);
    return out;
}

blob real(uint32_t field, double value)
{
    blob out = tagged(field, 5);
    uint32_t bits;
    memcpy(&bits, &(float){(float)value}, 4);
    for (int i = 0; i < 4; i++)
        blob_add(&out, &(uint8_t){(uint8_t)(bits >> 8 * i)}, 1);
    return out;
}

blob text(uint32_t field, const char *value)
{
    blob bytes = {0};
    blob_add(&bytes, value, strlen(value));
    return nested(field, bytes);
}

blob nested(uint32_t field, blob value)
{
    blob out = tagged(field, 2);
    blob_add_varint(&out, value.size);
    blob_add(&out, value.data, value.size);
    return out;
}

blob vector(uint32_t field, double x, double y, double z)
{
    return nested(field, JOIN(x != 0 ? real(1, x) : EMPTY, y != 0 ? real(2, y) : EMPTY,
                              z != 0 ? real(3, z) : EMPTY));
}

void buffer_add(buffer *to, const void *data, size_t size)
{
    if (size == 0) return;
    if (size > to->capacity - to->size) {
        to->capacity = 2 * (to->size + size);
        uint8_t *grown = realloc(to->data, to->capacity);
        assert_non_null(grown);
        to->data = grown;
    }
    memcpy(to->data + to->size, data, size);
    to->size += size;
}

void buffer_add_words(buffer *to, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t w = words[i];
        uint8_t bytes[] = {(uint8_t)w, (uint8_t)(w >> 8), (uint8_t)(w >> 16), (uint8_t)(w >> 24)};
        buffer_add(to, bytes, 4);
    }
}

void write_put(buffer *to, uint32_t entity, uint32_t component, uint32_t timestamp, blob value)
{
    uint32_t size = (uint32_t)value.size;
    ADD_WORDS(to, 24 + size, PUT, entity, component, timestamp, size);
    buffer_add(to, value.data, size);
}

void write_delete(buffer *to, uint32_t entity, uint32_t component, uint32_t timestamp)
{
    ADD_WORDS(to, 20, DELETE_COMPONENT, entity, component, timestamp);
}

static view take(view *rest, size_t size)
{
    assert_true(size <= rest->size);
    view taken = {rest->data, size};
    *rest = (view){rest->data + size, rest->size - size};
    return taken;
}

static uint64_t take_varint(view *rest)
{
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
        assert_true(shift < 64);
        uint8_t byte = *take(rest, 1).data;
        value |= (uint64_t)(byte & 127) << shift;
        if (byte < 128) return value;
    }
}

uint32_t word_at(view value, size_t index)
{
    assert_true(4 * index + 4 <= value.size);
    const uint8_t *p = value.data + 4 * index;
    return p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
}

static float float_from(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, 4);
    return value;
}

float float_at(view value, size_t index)
{
    return float_from(word_at(value, index));
}

bool next_message(view *batch, message *next)
{
    if (batch->size == 0) return false;
    view body = take(batch, word_at(*batch, 0));
    *next = (message){.type = word_at(body, 1), .entity = word_at(body, 2)};
    assert_true(next->type >= PUT && next->type <= APPEND);
    if (next->type == DELETE_ENTITY) {
        assert_int_equal(body.size, 12);
        return true;
    }
    next->component = word_at(body, 3);
    next->timestamp = word_at(body, 4);
    if (next->type == DELETE_COMPONENT) {
        assert_int_equal(body.size, 20);
        return true;
    }
    assert_int_equal(word_at(body, 5), body.size - 24);
    next->value = (view){body.data + 24, body.size - 24};
    return true;
}

bool next_field(view *rest, proto_field *next)
{
    if (rest->size == 0) return false;
    uint64_t tag = take_varint(rest);
    *next = (proto_field){.number = (uint32_t)(tag >> 3)};
    if ((tag & 7) == 0) {
        next->bits = take_varint(rest);
    } else if ((tag & 7) == 5) {
        next->bits = word_at(take(rest, 4), 0);
    } else {
        assert_int_equal(tag & 7, 2);
        next->bytes = take(rest, (size_t)take_varint(rest));
    }
    return true;
}

proto_field field_of(view value, uint32_t field)
{
    for (proto_field next; next_field(&value, &next);)
        if (next.number == field) return next;
    return (proto_field){0};
}

uint32_t number_of(view value, uint32_t field)
{
    return (uint32_t)field_of(value, field).bits;
}

float real_of(view value, uint32_t field)
{
    return float_from(number_of(value, field));
}

rpb_vec3 vector_of(view value, uint32_t field)
{
    view inner = field_of(value, field).bytes;
    return (rpb_vec3){real_of(inner, 1), real_of(inner, 2), real_of(inner, 3)};
}
