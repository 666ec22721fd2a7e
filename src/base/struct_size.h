// Accepts public structs from programs built against other releases.
#ifndef RPB_BASE_STRUCT_SIZE_H
#define RPB_BASE_STRUCT_SIZE_H

#include "rayprobe/base.h"

#include <string.h>

// Checks a struct that opens with `struct_size`. A newer program's larger one is fine as long as
// the fields that this release does not know are left at their defaults.
static inline rpb_status rpb_struct_check(const void *given, size_t known_size)
{
    if (!given) return RPB_ERROR_NULL;
    uint32_t size;
    memcpy(&size, given, sizeof size);
    if (size != 0 && size < known_size) return RPB_ERROR_STRUCT_SIZE;
    for (size_t i = known_size; i < size; i++)
        if (((const unsigned char *)given)[i]) return RPB_ERROR_STRUCT_SIZE;
    return RPB_OK;
}

#endif
