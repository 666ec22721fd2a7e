// Reads and checks the arrays of a batch of moves, whose items need not be aligned.
#pragma once

#include "rayprobe/world.h"

#include "core/base/simd.h"

#include <string.h>

// A batch is taken in runs of this many moves.
enum { RPB_RUN = 32 };

// Sets each stride that was left as 0. Absent parts and flags become one zero, with a stride of 0.
// The rest of this file needs that done.
rpb_status rpb_complete_arrays(rpb_move_arrays *moves);

// Checks some moves' flags, and that their transforms will be finite.
rpb_status rpb_check_moves(const rpb_move_arrays *moves, size_t first, size_t count);

RPB_INLINE const char *rpb_item_of(rpb_array array, size_t index)
{
    return (const char *)array.first + index * array.stride;
}

RPB_INLINE uint32_t rpb_word_of(rpb_array array, size_t index)
{
    uint32_t word;
    memcpy(&word, rpb_item_of(array, index), sizeof word);
    return word;
}

// Reads three floats and no more.
RPB_INLINE rpb_f4 rpb_read_vector(const char *from)
{
    float x, y, z;
    memcpy(&x, from, sizeof x);
    memcpy(&y, from + sizeof x, sizeof y);
    memcpy(&z, from + 2 * sizeof x, sizeof z);
    return rpb_f4_set(x, y, z, 0);
}
