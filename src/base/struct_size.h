// Accepts public structs from programs built against other releases.
#ifndef RPB_BASE_STRUCT_SIZE_H
#define RPB_BASE_STRUCT_SIZE_H

#include "rayprobe/base.h"

#include <string.h>

// The `struct_size` that a struct opens with, or for 0 the size that it stands for.
static inline size_t rpb_struct_size(const void *given, size_t first_size)
{
    uint32_t size;
    memcpy(&size, given, sizeof size);
    return size ? size : first_size;
}

// Checks a struct that the library fills in.
static inline rpb_status rpb_struct_check_output(const void *given, size_t known_size)
{
    if (!given) return RPB_ERROR_NULL;
    return rpb_struct_size(given, known_size) < known_size ? RPB_ERROR_STRUCT_SIZE : RPB_OK;
}

// Checks a struct that the library reads. A newer program's larger one is fine as long as the
// fields that this release does not know are left at their defaults.
static inline rpb_status rpb_struct_check(const void *given, size_t known_size)
{
    rpb_status status = rpb_struct_check_output(given, known_size);
    for (size_t i = known_size; status == RPB_OK && i < rpb_struct_size(given, known_size); i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch): the caller claims these bytes.
        if (((const unsigned char *)given)[i]) status = RPB_ERROR_STRUCT_SIZE;
    }
    return status;
}

#endif
