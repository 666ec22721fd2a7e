// Checks the batches that the Decentraland host sends, with a decoder that shares nothing with it.
#ifndef TESTS_FUZZ_REPLIES_H
#define TESTS_FUZZ_REPLIES_H

#include "fuzz.h"

// The four bytes at `bytes`, as a little-endian number.
uint32_t word_at(const uint8_t *bytes);

// A batch must be whole CRDT messages. With `is_own`, which says that the scene wrote none of the
// host's components, those must also decode and hold only finite numbers.
void check_reply(const uint8_t *batch, size_t size, bool is_own);

// Whether the id of a result that the host writes is anywhere in what a scene sends.
bool names_a_result(const uint8_t *data, size_t size);

#endif
