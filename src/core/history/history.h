// What a history is made of, and where a time falls in it.
//
// It keeps one whole tick, the newest, as a snapshot. An earlier time is a chain of three worlds:
// that tick without what has changed since, the changes of the time's own interval, and the rests.
// So a collider costs only when it changes, wherever it is stored.
#pragma once

#include "rayprobe/history.h"

#include "core/history/rests.h"

// One interval. A history of a single tick has one that ends when it starts, and has no changes.
typedef struct rpb_period {
    double start, end;
    uint64_t generation; // The world's, at the start.
    rpb_world *changes;  // Chained to the rests. A period in which nothing changed may share them.
    size_t memory;       // Of the changes, unless the next period shares them.
} rpb_period;

struct rpb_history {
    rpb_period *periods; // A ring.
    size_t capacity;     // A power of two.
    size_t first, count;
    double tick_rate;  // Their count over the time that they span.
    rpb_world *newest; // With no entry to its movers if there are intervals, which have them all.
    rpb_rests rests;
    size_t max_ticks, max_memory;
    size_t dropped_count; // For want of memory.
    void (*note_drop)(void *context, size_t tick_count);
    void *context;
    size_t memory, rest_memory; // Of the periods and the shapes given up; and of all else.
    rpb_id_map given_up;        // From a shape's block to the last period in which it was given up.
    bool was_idle;              // Whether nothing changed in the last period.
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

// The first period that holds a time, which one must. Most ticks are evenly spaced.
static inline const rpb_period *rpb_history_period_at(const rpb_history *history, double time)
{
    double place = (time - rpb_history_period(history, 0)->start) * history->tick_rate;
    if (place < (double)history->count) {
        const rpb_period *guess = rpb_history_period(history, (size_t)(int32_t)place);
        if (guess->start < time && time <= guess->end) return guess;
    }
    size_t low = 0;
    for (size_t count = history->count; count > 1; count -= count / 2)
        low +=
            count / 2 & (0 - (size_t)(rpb_history_period(history, low + count / 2)->start < time));
    return rpb_history_period(history, low);
}

// The changes of the interval that holds a time, which one must, and the moment. Its share is 0 or
// 1 only at a tick itself.
static inline const rpb_world *rpb_history_find(const rpb_history *history, double time,
                                                rpb_moment *moment)
{
    const rpb_period *period = rpb_history_period_at(history, time);
    double span = period->end - period->start, passed = (time - period->start) / span;
    if (span > DBL_MAX) // Halves of finite times are never too far apart for a double.
        passed = (time / 2 - period->start / 2) / (period->end / 2 - period->start / 2);
    passed = rpb_min(rpb_max(passed, DBL_MIN), 1 - DBL_EPSILON / 2);
    moment->generation = period->generation;
    moment->share = time == period->end ? 1 : time == period->start ? 0 : passed;
    return period->changes;
}

// The world at a time that the history holds. It is good until that is next recorded or cleared.
static inline void rpb_history_rewind(const rpb_history *history, double time, rpb_world *then)
{
    *then = *history->newest;
    then->next = rpb_history_find(history, time, &then->moment);
}
