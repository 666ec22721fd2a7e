// The heap behind shortlist.h.
#include "core/base/shortlist.h"

#include "rayprobe/sweep.h"

#include <string.h>

bool rpb_hit_precedes(const void *first, const void *second)
{
    const rpb_hit *a = first, *b = second;
    if (a->distance != b->distance) return a->distance < b->distance;
    return rpb_key_precedes(&(rpb_key){a->id, a->part}, &(rpb_key){b->id, b->part});
}

bool rpb_key_precedes(const void *first, const void *second)
{
    const rpb_key *a = first, *b = second;
    return a->id != b->id ? a->id < b->id : a->part < b->part;
}

bool rpb_triangle_precedes(const void *first, const void *second)
{
    const rpb_triangle_key *a = first, *b = second;
    if (a->id != b->id) return a->id < b->id;
    return a->part != b->part ? a->part < b->part : a->triangle < b->triangle;
}

static void *item_at(const rpb_shortlist *list, size_t index)
{
    return (char *)list->items + index * list->item_size;
}

// Puts `item` in a hole of a heap of `count`, and lets it sink.
static void sink(const rpb_shortlist *list, size_t count, size_t hole, const void *item)
{
    for (size_t child = 2 * hole + 1; child < count; child = 2 * hole + 1) {
        if (child + 1 < count && list->precedes(item_at(list, child), item_at(list, child + 1)))
            child++;
        if (!list->precedes(item, item_at(list, child))) break;
        memcpy(item_at(list, hole), item_at(list, child), list->item_size);
        hole = child;
    }
    memcpy(item_at(list, hole), item, list->item_size);
}

static void make_heap(const rpb_shortlist *list, size_t count)
{
    for (size_t i = count / 2; i-- > 0;) {
        _Alignas(uint64_t) char item[RPB_SHORTLIST_MAX_ITEM];
        memcpy(item, item_at(list, i), list->item_size);
        sink(list, count, i, item);
    }
}

void rpb_shortlist_offer(rpb_shortlist *list, const void *item)
{
    size_t place = list->offered++;
    if (place < list->capacity) {
        memcpy(item_at(list, place), item, list->item_size);
        return;
    }
    if (place == list->capacity) make_heap(list, place);
    if (list->capacity > 0 && list->precedes(item, list->items))
        sink(list, list->capacity, 0, item);
}

size_t rpb_shortlist_finish(rpb_shortlist *list)
{
    size_t count = list->offered < list->capacity ? list->offered : list->capacity, ordered = 1;
    while (ordered < count && !list->precedes(item_at(list, ordered), item_at(list, ordered - 1)))
        ordered++;
    if (ordered >= count) return list->offered;

    if (list->offered <= list->capacity) make_heap(list, count);
    while (count > 1) {
        _Alignas(uint64_t) char displaced[RPB_SHORTLIST_MAX_ITEM];
        memcpy(displaced, item_at(list, --count), list->item_size);
        memcpy(item_at(list, count), list->items, list->item_size);
        sink(list, count, 0, displaced);
    }
    return list->offered;
}
