// Saved shapes for tests.
#ifndef TESTS_SAVED_H
#define TESTS_SAVED_H

#include "support/fixtures.h"

// The bytes are for free().
typedef struct saved {
    unsigned char *bytes;
    size_t size;
} saved;

saved save_shape(const rpb_shape *shape);

// A failure must leave no shape. With NULL for `shape`, the loaded one is released.
rpb_status try_loading(const void *bytes, size_t size, const rpb_allocator *allocator,
                       rpb_shape **shape);

// The fuzzer's seeds, one for each way to save, which the WebAssembly build wrote.
enum { SEED_BOX, SEED_HULL, SEED_MESH, SEED_FIELD, SEED_SKIN, SEED_ATTACHED, SEED_COUNT };
saved read_seed(int seed);

#endif
