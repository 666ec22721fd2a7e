// CRDT framing and protobuf, written from the protocol so as to share no mistake with the host.
#ifndef TESTS_DCL_CODEC_H
#define TESTS_DCL_CODEC_H

#include "support/support.h"

enum { PUT = 1, DELETE_COMPONENT = 2, DELETE_ENTITY = 3, APPEND = 4 };

// A small value, such as a component.
typedef struct blob {
    size_t size;
    uint8_t data[248];
} blob;

#define EMPTY ((blob){0})

// Fields back to back.
#define JOIN(...) blob_join((blob[]){__VA_ARGS__}, COUNT_OF(((blob[]){__VA_ARGS__})))

blob blob_join(const blob *parts, size_t count);
blob blob_from_hex(const char *digits); // Spaces are skipped.
blob number(uint32_t field, uint64_t value);
blob real(uint32_t field, double value);
blob text(uint32_t field, const char *value);
blob nested(uint32_t field, blob value);
blob vector(uint32_t field, double x, double y, double z);

// Bytes that grow. It starts zeroed; free `data`.
typedef struct buffer {
    uint8_t *data;
    size_t size, capacity;
} buffer;

void buffer_add(buffer *to, const void *data, size_t size);
void buffer_add_words(buffer *to, const uint32_t *words, size_t count);

#define ADD_WORDS(to, ...)                                                                         \
    buffer_add_words(to, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})))

// Bytes that are someone else's.
typedef struct view {
    const uint8_t *data;
    size_t size;
} view;

typedef struct message {
    uint32_t type, entity, component, timestamp;
    view value;
} message;

void write_put(buffer *to, uint32_t entity, uint32_t component, uint32_t timestamp, blob value);
void write_delete(buffer *to, uint32_t entity, uint32_t component, uint32_t timestamp);

// The readers fail the test on anything that is not well formed.
bool next_message(view *batch, message *next);

typedef struct proto_field {
    uint32_t number; // 0 if there is no such field.
    uint64_t bits;
    view bytes;
} proto_field;

bool next_field(view *rest, proto_field *next);
proto_field field_of(view value, uint32_t field);
uint32_t number_of(view value, uint32_t field);
float real_of(view value, uint32_t field);
rpb_vec3 vector_of(view value, uint32_t field);
uint32_t word_at(view value, size_t index);
float float_at(view value, size_t index);

#endif
