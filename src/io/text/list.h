// Arrays that grow, for readers that learn their counts as they go. Each starts as all zeros.
#pragma once

#include "core/base/memory.h"
#include "io/text/reader.h"

#define RPB_LIST(type)                                                                             \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

// Makes room for `more` items after the count, or returns from the calling function.
#define RPB_RESERVE(reader, list, more)                                                            \
    do {                                                                                           \
        void *moved = rpb_grow(&(reader)->allocator, (list).items, &(list).capacity,               \
                               (list).count + (more), sizeof *(list).items);                       \
        if (!moved) return rpb_fail_memory(reader);                                                \
        (list).items = moved;                                                                      \
    } while (0)

// Appends an item, or returns from the calling function.
#define RPB_APPEND(reader, list, item)                                                             \
    do {                                                                                           \
        RPB_RESERVE(reader, list, 1);                                                              \
        (list).items[(list).count++] = (item);                                                     \
    } while (0)

#define RPB_RELEASE(allocator, list)                                                               \
    rpb_release(allocator, (list).items, (list).capacity, sizeof *(list).items)
