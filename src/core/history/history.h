// What a history is made of, and where a time falls in it.
#pragma once

#include "rayprobe/history.h"

#include "core/world/world.h"

// One interval. A history of a single tick has one that ends when it starts, and has no passages.
typedef struct rpb_period {
    double start, end;
    const rpb_world *world;
    size_t memory; // What it holds that the next does not share; or for the last, the live world.
} rpb_period;

struct rpb_history {
    rpb_period *periods; // A ring.
    size_t capacity;     // A power of two.
    size_t first, count;
    size_t max_ticks, max_memory, memory;
    rpb_id_map given_up; // From a shape's address to the last period in which it was given up.
    rpb_allocator allocator;
};

static inline rpb_period *rpb_history_period(const rpb_history *history, size_t index)
{
    return &history->periods[(history->first + index) & (history->capacity - 1)];
}

static inline bool rpb_history_holds(const rpb_history *history, double time)
{
    return history->count > 0 && time >= rpb_history_period(history, 0)->start &&
           time <= rpb_history_period(history, history->count - 1)->end;
}

// The interval that holds a time, which one must, and the share of it that has then passed. That is
// 0 or 1 only at a tick itself.
static inline const rpb_world *rpb_history_find(const rpb_history *history, double time,
                                                double *share)
{
    size_t low = 0;
    for (size_t count = history->count; count > 1; count -= count / 2)
        low +=
            count / 2 & (0 - (size_t)(rpb_history_period(history, low + count / 2)->start < time));
    const rpb_period *period = rpb_history_period(history, low);
    double span = period->end - period->start, passed = (time - period->start) / span;
    if (span > DBL_MAX) // Halves of finite times are never too far apart for a double.
        passed = (time / 2 - period->start / 2) / (period->end / 2 - period->start / 2);
    passed = rpb_min(rpb_max(passed, DBL_MIN), 1 - DBL_EPSILON / 2);
    *share = time == period->end ? 1 : time == period->start ? 0 : passed;
    return period->world;
}
