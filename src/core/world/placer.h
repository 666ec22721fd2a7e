// The arithmetic of a batch of moves, eight colliders at a time.
#pragma once

#include "core/world/move_arrays.h"
#include "core/world/record.h"

// A run of moves, as they will leave their colliders. The masks have a bit for each.
typedef struct rpb_placed {
    float planes[3][2][RPB_RUN]; // The padded boxes, by axis and then min and max.
    rpb_transform transforms[RPB_RUN];
    uint32_t mirrored;
    uint32_t irregular; // Huge, nearly flat or perhaps the identity: left to place.h.
    uint32_t far;       // Gone farther than their own size.
} rpb_placed;

static inline rpb_box rpb_placed_box(const rpb_placed *placed, size_t i)
{
    const float(*p)[2][RPB_RUN] = placed->planes;
    return (rpb_box){rpb_f4_set(p[0][0][i], p[1][0][i], p[2][0][i], 0),
                     rpb_f4_set(p[0][1][i], p[1][1][i], p[2][1][i], 0)};
}

// Works out the run of `count` moves from `first` on, given their records, whose scales must be
// known if they are needed.
typedef void rpb_placer(const rpb_move_arrays *moves, size_t first, size_t count,
                        rpb_record *const *records, rpb_placed *placed);

rpb_placer rpb_place_avx2;

rpb_placer *rpb_placer_for(rpb_isa isa);
