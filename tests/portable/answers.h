// The hash of the answers to a million seeded queries, which every build must arrive at.
//
// answers.c and stage.c call nothing but the core's public API. Compile them with
// -ffp-contract=off, since they work out the queries.
#ifndef TESTS_PORTABLE_ANSWERS_H
#define TESTS_PORTABLE_ANSWERS_H

#include "rayprobe/world.h"

// To be changed only with the queries, or with an answer that is meant to change.
#define RECORDED_HASH UINT64_C(0x1d6a5c5541a57a2f)

enum { QUERY_KINDS = 14 };

// What one kind of query came to, which tells where two builds part.
typedef struct tally {
    const char *name;
    uint32_t asked, hit;
    uint64_t hash;
} tally;

// Returns 0 if a scene could not be made, as when `isa` is not available. `tallies` may be NULL.
uint64_t hash_answers(rpb_isa isa, tally tallies[QUERY_KINDS]);

#endif
