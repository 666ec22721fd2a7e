// Chooses a nearby origin for geometry that lies too far out for floats.
#pragma once

#include "io/model/common/precise.h"

// From here out, floats are a thousandth of a unit apart, or more.
static inline bool rpb_is_far(rpb_dvec position)
{
    return rpb_largest(position) >= 8192;
}

// How far rounding may move a part: half a millimetre, if the unit is a metre.
#define RPB_TOLERANCE 0x1p-11

// Some points that stand for many. Start it as zeros.
enum { RPB_MOST_SAMPLES = 63 };
typedef struct rpb_samples {
    rpb_dvec points[RPB_MOST_SAMPLES];
    size_t count;
} rpb_samples;

// The step that spreads the samples over that many points.
static inline size_t rpb_sample_step(size_t count)
{
    return count / RPB_MOST_SAMPLES + 1;
}

// Ignores a point that is not finite, or for which there is no room.
void rpb_samples_add(rpb_samples *samples, rpb_dvec point);

// Zero, unless most of the points lie together and far away. Then it is near their middle.
rpb_dvec rpb_samples_origin(const rpb_samples *samples);

// The nearest point whose coordinates are floats and multiples of 256.
rpb_dvec rpb_round_origin(rpb_dvec point);
