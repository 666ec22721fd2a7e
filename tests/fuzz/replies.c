// Walks the CRDT messages of a reply, and the protobuf of the results among them.
#include "replies.h"

#include <string.h>

enum { PUT = 1, APPEND = 4, HEADER_SIZE = 8, PUT_SIZE = 24 };
enum { TRANSFORM = 1, POINTER_RESULT = 1063, RAYCAST_RESULT = 1068, TWEEN_STATE = 1103 };
enum { TRIGGER_RESULT = 1061, POINTER_INFO = 1209 };
enum { VARINT = 0, BYTES = 2, FLOAT = 5, MESH_NAME = 6 };

uint32_t word_at(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static bool is_finite_at(const uint8_t *bytes)
{
    return (word_at(bytes) >> 23 & 0xFF) != 0xFF;
}

static uint64_t take_varint(const uint8_t **at, const uint8_t *end)
{
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
        REQUIRE(*at < end && shift < 64);
        value |= (uint64_t)(**at & 0x7F) << shift;
        if (*(*at)++ < 0x80) return value;
    }
}

// In a result, every field with a length is a message, but for a hit's mesh name.
static void check_fields(const uint8_t *at, const uint8_t *end, int depth)
{
    while (at < end) {
        uint64_t tag = take_varint(&at, end), type = tag & 7;
        REQUIRE(tag >> 3 != 0 && (type == VARINT || type == BYTES || type == FLOAT));
        uint64_t size = type == FLOAT ? 4 : take_varint(&at, end);
        if (type == VARINT) continue;
        REQUIRE(size <= (uint64_t)(end - at));
        if (type == FLOAT)
            REQUIRE(is_finite_at(at));
        else if (depth == 1 && tag >> 3 == MESH_NAME)
            REQUIRE(is_text((const char *)at, (size_t)size, NULL));
        else
            check_fields(at, at + size, depth + 1);
        at += size;
    }
}

static bool is_result(uint32_t component)
{
    return component == RAYCAST_RESULT || component == POINTER_RESULT || component == TWEEN_STATE ||
           component == TRIGGER_RESULT || component == POINTER_INFO;
}

static void check_write(const uint8_t *message, size_t size, bool is_own)
{
    REQUIRE(size >= PUT_SIZE && word_at(message + 20) == size - PUT_SIZE);
    uint32_t component = word_at(message + 12);
    if (is_own && is_result(component)) check_fields(message + PUT_SIZE, message + size, 0);
    if (component != TRANSFORM || word_at(message + 4) != PUT) return;
    REQUIRE(size == PUT_SIZE + 44);
    for (size_t i = 0; i < 10; i++)
        REQUIRE(is_finite_at(message + PUT_SIZE + 4 * i));
}

void check_reply(const uint8_t *batch, size_t size, bool is_own)
{
    for (size_t at = 0; at < size;) {
        REQUIRE(size - at >= HEADER_SIZE);
        uint32_t length = word_at(batch + at), type = word_at(batch + at + 4);
        REQUIRE(length >= HEADER_SIZE && length <= size - at);
        if (type == PUT || type == APPEND) check_write(batch + at, length, is_own);
        at += length;
    }
}

// Moves to the value of a field, or to the end if there is none. The fields must have been checked.
static const uint8_t *find_field(const uint8_t *at, const uint8_t *end, uint64_t number)
{
    while (at < end) {
        uint64_t tag = take_varint(&at, end), type = tag & 7;
        if (tag >> 3 == number) break;
        uint64_t size = type == FLOAT ? 4 : take_varint(&at, end);
        if (type != VARINT) at += size;
    }
    return at;
}

static uint32_t integer_in(const uint8_t *at, const uint8_t *end, uint64_t number)
{
    at = find_field(at, end, number);
    return at < end ? (uint32_t)take_varint(&at, end) : 0;
}

static void check_trigger_result(trigger_log *log, const uint8_t *at, const uint8_t *end)
{
    enum { ENTER = 0, EXIT = 2 };
    uint32_t event = integer_in(at, end, 4);
    REQUIRE(event <= EXIT && integer_in(at, end, 5) == ++log->timestamp);
    const uint8_t *trigger = find_field(at, end, 6);
    (void)take_varint(&trigger, end); // It is the last field, so its length is what is left.
    uint64_t pair = (uint64_t)integer_in(at, end, 1) << 32 | integer_in(trigger, end, 1);

    size_t place = 0;
    while (place < log->count && log->inside[place] != pair)
        place++;
    bool is_inside = place < log->count;
    REQUIRE(log->is_full || is_inside == (event != ENTER));
    if (event == EXIT && is_inside) log->inside[place] = log->inside[--log->count];
    if (event != ENTER) return;
    log->is_full |= log->count == MOST_INSIDE;
    if (!log->is_full) log->inside[log->count++] = pair;
}

void check_triggers(trigger_log *log, const uint8_t *batch, size_t size)
{
    for (const uint8_t *at = batch; at < batch + size; at += word_at(at))
        if (word_at(at + 4) == APPEND && word_at(at + 12) == TRIGGER_RESULT)
            check_trigger_result(log, at + PUT_SIZE, at + word_at(at));
}

bool names_a_result(const uint8_t *data, size_t size)
{
    for (size_t i = 0; i + 4 <= size; i++)
        if (is_result(word_at(data + i))) return true;
    return false;
}
