// Divides a run of boxes in two, as the builder does at each level.
#pragma once

#include "core/bvh/box.h"

#include <string.h>

// An item is its finite box, with a number below RPB_ITEM_NUMBERS in a spare lane, so that it moves
// as one. The tag makes that lane a normal float, which no processor is slow with.
#define RPB_ITEM_NUMBERS 0x20000000u
#define RPB_ITEM_TAG 0x40000000u

RPB_INLINE rpb_box rpb_item(rpb_box box, uint32_t number)
{
    uint32_t tagged = number | RPB_ITEM_TAG;
    memcpy((char *)&box.min + 3 * sizeof(float), &tagged, sizeof tagged);
    return box;
}

RPB_INLINE uint32_t rpb_item_number(const rpb_box *item)
{
    uint32_t tagged;
    memcpy(&tagged, (const char *)&item->min + 3 * sizeof(float), sizeof tagged);
    return tagged & ~RPB_ITEM_TAG;
}

// These reorder `items`, of which there are more than a leaf holds, and return how many come
// first. A leaf holds 2^leaf_shift, and costs the same however full it is.

// The cheapest split by the surface area heuristic, or 0 if the items cannot be told apart.
uint32_t rpb_split_cheapest(rpb_box *items, uint32_t count, uint32_t leaf_shift);

// The same, where each leaf also costs an area of `leaf_charge`, which favours full ones.
uint32_t rpb_split_with_charge(rpb_box *items, uint32_t count, uint32_t leaf_shift,
                               float leaf_charge);

// A quick split across the middle of the longest axis, or 0 if the items cannot be told apart.
uint32_t rpb_split_midway(rpb_box *items, uint32_t count);

// A split that halves the number of leaves needed.
uint32_t rpb_split_evenly(rpb_box *items, uint32_t count, uint32_t leaf_shift);
