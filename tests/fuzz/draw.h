// Draws the arguments of API calls from a fuzzer's bytes. Once those run out, each byte is zero.
#ifndef TESTS_FUZZ_DRAW_H
#define TESTS_FUZZ_DRAW_H

#include "fuzz.h"

#include "rayprobe/sweep.h"

typedef struct source {
    const uint8_t *at, *end;
    float unit;      // Of the grid that most floats lie on.
    bool is_extreme; // Some finite float has been outside the range that has one answer.
} source;

uint8_t draw_byte(source *from);
uint32_t draw_below(source *from, size_t limit);

// Mostly from a coarse grid, so that things touch; or at the edges of what floats hold; or any
// bits.
float draw_float(source *from);
rpb_vec3 draw_vec3(source *from);

// These may be invalid.
rpb_transform draw_transform(source *from);
rpb_ray draw_ray(source *from);
rpb_cast_options draw_options(source *from);

// A shape of any type, which may be a refit of `old`; NULL if the library refused it.
rpb_shape *draw_shape(source *from, const rpb_allocator *allocator, const rpb_shape *old);

#endif
