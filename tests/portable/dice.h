// Seeded numbers that are the same bits under every compiler, with no call to libm.
//
// C leaves the order of arguments and initialisers open, so a statement may throw only once.
#ifndef TESTS_PORTABLE_DICE_H
#define TESTS_PORTABLE_DICE_H

#include "rayprobe/transform.h"

typedef struct dice {
    uint64_t state;
} dice;

// The high half of a linear congruential generator, with Knuth's MMIX constants.
static inline uint32_t throw_bits(dice *d)
{
    d->state = d->state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(d->state >> 32);
}

static inline uint32_t throw_below(dice *d, uint32_t limit)
{
    return (uint32_t)((uint64_t)throw_bits(d) * limit >> 32);
}

// From -reach to reach.
static inline float throw_float(dice *d, float reach)
{
    return (float)((int32_t)(throw_bits(d) >> 7) - (1 << 24)) * 0x1p-24f * reach;
}

static inline rpb_vec3 throw_vec3(dice *d, float reach)
{
    float x = throw_float(d, reach);
    float y = throw_float(d, reach);
    return (rpb_vec3){x, y, throw_float(d, reach)};
}

// Whole numbers from -reach to reach.
static inline rpb_vec3 throw_whole_vec3(dice *d, uint32_t reach)
{
    float x = (float)throw_below(d, 2 * reach + 1) - (float)reach;
    float y = (float)throw_below(d, 2 * reach + 1) - (float)reach;
    return (rpb_vec3){x, y, (float)throw_below(d, 2 * reach + 1) - (float)reach};
}

static inline rpb_quat throw_rotation(dice *d)
{
    rpb_vec3 axis = throw_vec3(d, 1);
    return (rpb_quat){axis.x, axis.y, axis.z, throw_float(d, 1)};
}

#endif
