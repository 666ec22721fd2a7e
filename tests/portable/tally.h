// A running hash of answers.
#ifndef TESTS_PORTABLE_TALLY_H
#define TESTS_PORTABLE_TALLY_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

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

// `size` is a multiple of 8.
static inline void note_bytes(tally *t, const void *bytes, size_t size, bool is_hit)
{
    t->asked++;
    t->hit += is_hit;
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, (const char *)bytes + at, sizeof word);
        t->hash = mix(t->hash, word);
    }
}

#endif
