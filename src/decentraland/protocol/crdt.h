// The messages of a batch, and the last-write-wins rule that merges them (ADR-117).
#pragma once

#include "decentraland/protocol/wire.h"

typedef enum rpb_message_type {
    RPB_UNKNOWN_MESSAGE = 0,
    RPB_PUT = 1,
    RPB_DELETE_COMPONENT = 2,
    RPB_DELETE_ENTITY = 3,
    RPB_APPEND = 4,
} rpb_message_type;

// The most bytes of a message before its data.
enum { RPB_PUT_SIZE = 24 };

// A write to one component of one entity.
typedef struct rpb_crdt_write {
    uint32_t timestamp;
    bool is_present; // Or else it deletes.
    rpb_slice bytes;
} rpb_crdt_write;

typedef struct rpb_crdt_message {
    rpb_message_type type;
    uint32_t entity, component;
    rpb_crdt_write write;
} rpb_crdt_message;

// The last write to one component of one entity, which may be its deletion.
typedef struct rpb_crdt_value {
    uint32_t timestamp;
    uint32_t size, capacity;
    uint32_t corrected_in; // One more than the tick in which it was last sent as a correction.
    bool is_present;
    uint8_t data[];
} rpb_crdt_value;

// The length of the message that `batch` opens with, or 0 if that is impossible.
size_t rpb_crdt_length(rpb_slice batch);

// Returns false if a message's length does not fit its type and its data.
bool rpb_crdt_decode(rpb_slice bytes, rpb_crdt_message *message);

// Writes any message but an entity's deletion, and returns its length.
size_t rpb_crdt_encode(const rpb_crdt_message *message, uint8_t *to);

// Positive if a write beats what is kept, negative if it loses, and 0 if it is the same.
int rpb_crdt_compare(const rpb_crdt_value *kept, rpb_crdt_write write);
