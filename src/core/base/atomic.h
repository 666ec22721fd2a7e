// Reference counts and memos that threads share: the library's only use of atomics.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct rpb_references {
    atomic_size_t count;
} rpb_references;

// Starts with one, the maker's.
static inline void rpb_references_init(rpb_references *references)
{
    atomic_init(&references->count, 1);
}

static inline void rpb_references_add(rpb_references *references)
{
    atomic_fetch_add_explicit(&references->count, 1, memory_order_relaxed);
}

// True if the caller's is the only one, and every other holder's use has been seen to end.
static inline bool rpb_references_sole(rpb_references *references)
{
    return atomic_load_explicit(&references->count, memory_order_acquire) == 1;
}

// True if that was the last, and every other holder's use has been seen to end.
static inline bool rpb_references_drop(rpb_references *references)
{
    return atomic_fetch_sub_explicit(&references->count, 1, memory_order_acq_rel) == 1;
}

// A word that threads may each work out and write, since all arrive at the same. It starts as 0.
typedef atomic_uint rpb_memo;

static inline unsigned rpb_memo_read(rpb_memo *memo)
{
    return atomic_load_explicit(memo, memory_order_relaxed);
}

static inline void rpb_memo_write(rpb_memo *memo, unsigned value)
{
    atomic_store_explicit(memo, value, memory_order_relaxed);
}
