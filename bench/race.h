// Casts one set of rays on both sides, in interleaved rounds, at worlds that stand still.
#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include "measure.h"
#include "peer.h"

// The calls that our side makes. The peer has no batch that beats its single rays, except for
// coherent ones.
typedef enum cast_style { CLOSEST_SINGLE, CLOSEST_BATCH, ANY_SINGLE, ANY_BATCH } cast_style;

typedef struct race {
    const rpb_world *world;
    const peer *embree;
    const plain_ray *rays;
    size_t count; // A multiple of 64.
    cast_style style;
    bool coherent;     // The peer uses packets if they prove faster.
    bool of_triangles; // Answers name triangles, not colliders.
    float tolerance;   // On distances.
} race;

// Millions of rays a second, with the share of them that hit as a detail.
result race_run(const race *setup, int rounds);

#endif
