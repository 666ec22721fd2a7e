// Allocation through the caller's allocator. Header-only, so that librayprobe-io can share it
// without the core exporting it.
#pragma once

#include "rayprobe/base.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <malloc.h>
#endif

enum { RPB_CACHE_LINE = 64 };

static inline void *rpb_libc_allocate(void *context, size_t size, size_t alignment)
{
    (void)context;
#ifdef _WIN32
    return _aligned_malloc(size, alignment);
#else
    if (alignment <= _Alignof(max_align_t)) return malloc(size);
    if (size > SIZE_MAX - alignment) return NULL;
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
#endif
}

static inline void rpb_libc_release(void *context, void *block, size_t size)
{
    (void)context;
    (void)size;
#ifdef _WIN32
    _aligned_free(block);
#else
    free(block);
#endif
}

// The allocator that options name: a copy of `wanted`, or the C library's for NULL.
static inline rpb_status rpb_allocator_choose(const rpb_allocator *wanted, rpb_allocator *chosen)
{
    if (wanted && (!wanted->allocate || !wanted->release)) return RPB_ERROR_NULL;
    *chosen = wanted ? *wanted : (rpb_allocator){rpb_libc_allocate, rpb_libc_release, NULL};
    return RPB_OK;
}

// Room for `count` items, not cleared; NULL only on failure or overflow. Items are aligned as any
// type of their size could need, up to a cache line.
static inline void *rpb_allocate(const rpb_allocator *allocator, size_t count, size_t item_size)
{
    if (count > SIZE_MAX / item_size) return NULL;
    size_t alignment = item_size & (0 - item_size);
    if (alignment > RPB_CACHE_LINE) alignment = RPB_CACHE_LINE;
    return allocator->allocate(allocator->context, (count ? count : 1) * item_size, alignment);
}

// Takes back what rpb_allocate gave for the same count and size. NULL is allowed.
static inline void rpb_release(const rpb_allocator *allocator, const void *items, size_t count,
                               size_t item_size)
{
    if (!items) return;
    allocator->release(allocator->context, (void *)items, (count ? count : 1) * item_size);
}

// Makes room for `needed` items in a growing array that has room for `*capacity`, keeping its
// contents. Returns where the array now is, or NULL, with the old one untouched.
static inline void *rpb_grow(const rpb_allocator *allocator, void *items, size_t *capacity,
                             size_t needed, size_t item_size)
{
    if (items && needed <= *capacity) return items;
    size_t larger = *capacity + *capacity / 2 + 8;
    if (larger < needed) larger = needed;
    void *moved = rpb_allocate(allocator, larger, item_size);
    if (!moved) return NULL;
    if (items) memcpy(moved, items, *capacity * item_size);
    rpb_release(allocator, items, *capacity, item_size);
    *capacity = larger;
    return moved;
}
