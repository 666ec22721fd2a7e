// Writes CRDT batches and frames for the dcl commands, and finds components in their replies.
#ifndef TESTS_DCL_FRAMES_H
#define TESTS_DCL_FRAMES_H

#include "cli/program.h"
#include "dcl/codec.h"

enum { TRANSFORM = 1, MESH_COLLIDER = 1019, GLTF_CONTAINER = 1041, ENGINE_INFO = 1048 };

// Start one as {0}.
typedef struct packet {
    uint8_t bytes[1 << 14];
    size_t size;
} packet;

// A string literal as the bytes of a component.
#define LITERAL(text) text, sizeof(text) - 1

void add_u32(packet *out, uint32_t value);
void add_put(packet *batch, uint32_t entity, uint32_t component, const void *data, size_t size);
void add_position(packet *batch, uint32_t entity, float x, float y, float z);

// A unit box on these layers, which must be below 128.
void add_box(packet *batch, uint32_t entity, float x, float y, float z, uint8_t layers);

void add_frame(packet *frames, uint32_t kind, const void *payload, size_t size);

// Its payload is with_quotes(json).
void add_json_frame(packet *frames, uint32_t kind, const char *json);

typedef struct session {
    int status;
    const char *err;
    view replies[16];
    size_t reply_count;
} session;

// Runs the program on these frames. Its output must be whole frames of kind 0.
session serve(const char *arguments, const packet *frames);

// The data of the last PUT or APPEND of a component in a batch; `data` is NULL for none.
view find_component(view batch, uint32_t entity, uint32_t component);

rpb_vec3 position_of(view transform);

#endif
