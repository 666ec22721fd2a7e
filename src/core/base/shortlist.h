// Keeps the first few of a stream of items, by some order, in an array of the caller's. Once that
// overflows it is a heap with the last item on top. So n offers cost n log n at worst, or n if they
// fit and come in order, and nothing is allocated.
#pragma once

#include "rayprobe/base.h"

enum { RPB_SHORTLIST_MAX_ITEM = 128 };

typedef struct rpb_shortlist {
    void *items;
    size_t item_size; // Up to RPB_SHORTLIST_MAX_ITEM, with an alignment of up to 8.
    size_t capacity;
    bool (*precedes)(const void *a, const void *b);
    size_t offered;
} rpb_shortlist;

// The orders of every list of hits, for items that open with an rpb_hit, of keys and of triangles.
bool rpb_hit_precedes(const void *first, const void *second);
bool rpb_key_precedes(const void *first, const void *second);
bool rpb_triangle_precedes(const void *first, const void *second);

void rpb_shortlist_offer(rpb_shortlist *list, const void *item);

// Puts the kept items in order, which ends the list, and returns how many were offered.
size_t rpb_shortlist_finish(rpb_shortlist *list);
