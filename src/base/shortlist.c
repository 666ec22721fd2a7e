// The heap behind shortlist.h.
#include "base/shortlist.h"

#include "rayprobe/cast.h"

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

static void *item_at(const rpb_shortlist *list, size_t index)
{
    return (char *)list->items + index * list->item_size;
}

// Puts `item` in place of the top of a heap of `count`, and lets it sink.
static void replace_top(const rpb_shortlist *list, size_t count, const void *item)
{
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        if (child + 1 < count && list->precedes(item_at(list, child), item_at(list, child + 1)))
            child++;
        if (!list->precedes(item, item_at(list, child))) break;
        memcpy(item_at(list, hole), item_at(list, child), list->item_size);
        hole = child;
    }
    memcpy(item_at(list, hole), item, list->item_size);
}

void rpb_shortlist_offer(rpb_shortlist *list, const void *item)
{
    size_t hole = list->offered++;
    if (hole >= list->capacity) {
        if (list->capacity > 0 && list->precedes(item, list->items))
            replace_top(list, list->capacity, item);
        return;
    }
    for (; hole > 0 && list->precedes(item_at(list, (hole - 1) / 2), item); hole = (hole - 1) / 2)
        memcpy(item_at(list, hole), item_at(list, (hole - 1) / 2), list->item_size);
    memcpy(item_at(list, hole), item, list->item_size);
}

size_t rpb_shortlist_finish(rpb_shortlist *list)
{
    size_t count = list->offered < list->capacity ? list->offered : list->capacity;
    while (count > 1) {
        _Alignas(max_align_t) char displaced[RPB_SHORTLIST_MAX_ITEM];
        memcpy(displaced, item_at(list, --count), list->item_size);
        memcpy(item_at(list, count), list->items, list->item_size);
        replace_top(list, count, displaced);
    }
    return list->offered;
}
