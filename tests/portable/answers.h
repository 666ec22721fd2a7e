// The hash of the answers to a million seeded queries, which every build must arrive at.
//
// The files that sources.cmake lists call nothing but the public API. Compile them with
// -ffp-contract=off, since they work out the queries.
#ifndef TESTS_PORTABLE_ANSWERS_H
#define TESTS_PORTABLE_ANSWERS_H

#include "tally.h"

#include "rayprobe/world.h"

// To be changed only with the queries, or with an answer that is meant to change.
#define RECORDED_HASH UINT64_C(0xc1f136fdcb919ee6)

enum { STAGE_KINDS = 15, QUERY_KINDS = STAGE_KINDS + 3 }; // Walks, terrain and figures follow.

// Returns 0 if a scene could not be made, as when `isa` is not available. `tallies` may be NULL.
uint64_t hash_answers(rpb_isa isa, tally tallies[QUERY_KINDS]);

#endif
