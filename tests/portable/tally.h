// A running hash of answers.
#ifndef TESTS_PORTABLE_TALLY_H
#define TESTS_PORTABLE_TALLY_H

#include <stdint.h>

// What one kind of query came to, which tells where two builds part.
typedef struct tally {
    const char *name;
    uint32_t asked, hit;
    uint64_t hash;
} tally;

// Each step can be undone, so a change to any one word changes the hash.
static inline uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15u;
    return hash ^ hash >> 29;
}

#endif
