// The one traversal. A kernel's file includes this, and is compiled for its instruction set.
#pragma once

#include "core/query/batch.h"
#include "core/query/carry.h"
#include "core/query/kernel.h"
#include "core/query/lone.h"
#include "core/query/packet.h"

// Rays go in packets where that pays, and else in flight. Each failed packet doubles the stretch
// before the next is tried, so that rays which make none lose next to nothing.
static size_t cast_closest_batch(rpb_ray_batch *batch)
{
    enum { LONGEST_STRETCH = 2048 };
    if (meets_passages(batch)) return fly_among_passages(batch, false);
    size_t hit_count = 0, stretch = BEAM_RAYS / 2;
    for (size_t next = 0; next < batch->count;) {
        size_t first = next;
        const rpb_ray *rays = batch->rays + first;
        if (batch->count - first >= BEAM_RAYS && share_origin(rays, rays + BEAM_RAYS - 1)) {
            hit_count += cast_packets(batch, &next);
            stretch = next - first > stretch ? BEAM_RAYS : 2 * stretch;
        } else {
            stretch = LONGEST_STRETCH;
        }
        stretch = stretch < LONGEST_STRETCH ? stretch : LONGEST_STRETCH;
        size_t end = batch->count - next < stretch ? batch->count : next + stretch;
        if (next < end) hit_count += fly_closest(batch, next, end, NULL);
        next = end;
    }
    return hit_count;
}

#define RPB_KERNEL_FUNCTIONS                                                                       \
    cast_closest, cast_any, cast_all, cast_closest_batch, cast_any_batch, screen_volume,           \
        screen_point, carry
