// Checks the batches that the Decentraland host sends, with a decoder that shares nothing with it.
#ifndef TESTS_FUZZ_REPLIES_H
#define TESTS_FUZZ_REPLIES_H

#include "fuzz.h"

// The four bytes at `bytes`, as a little-endian number.
uint32_t word_at(const uint8_t *bytes);

// A batch must be whole CRDT messages. With `is_own`, which says that the scene wrote none of the
// host's components, those must also decode and hold only finite numbers.
void check_reply(const uint8_t *batch, size_t size, bool is_own);

enum { MOST_INSIDE = 1024 };

// Who is in which TriggerArea, by the replies so far. It starts zeroed.
typedef struct trigger_log {
    uint64_t inside[MOST_INSIDE];
    size_t count;
    uint32_t timestamp;
    bool is_full;
} trigger_log;

// Only what is outside an area may enter it, and only what is inside may stay or exit. The reply
// must have passed check_reply as the host's own.
void check_triggers(trigger_log *log, const uint8_t *batch, size_t size);

// Whether the id of a result that the host writes is anywhere in what a scene sends.
bool names_a_result(const uint8_t *data, size_t size);

#endif
