// Gives a saved shape's bytes the size and the checksum that loading expects, whatever they hold.
#ifndef TESTS_FUZZ_SEAL_H
#define TESTS_FUZZ_SEAL_H

#include <stdint.h>
#include <string.h>

enum { SAVED_HEADER_SIZE = 24, SAVED_WORD = 8 };

// `size` is a multiple of SAVED_WORD, and more than SAVED_HEADER_SIZE.
static inline void seal(void *bytes, size_t size)
{
    uint64_t word = size, sum = 0;
    memcpy((char *)bytes + SAVED_WORD, &word, sizeof word);
    for (size_t i = 0; i < size - SAVED_WORD; i += SAVED_WORD) {
        memcpy(&word, (char *)bytes + i, sizeof word);
        sum = (sum ^ word) * 0x9E3779B97F4A7C15u;
        sum ^= sum >> 32;
    }
    memcpy((char *)bytes + size - SAVED_WORD, &sum, sizeof sum);
}

#endif
