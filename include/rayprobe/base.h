// What every other header needs: the version, statuses and the allocator.
//
// Fill in options and descriptions by the names of their fields. A field left at zero takes its
// default unless its comment says otherwise, and NULL options mean all the defaults.
#ifndef RAYPROBE_BASE_H
#define RAYPROBE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RPB_VERSION_MAJOR 2
#define RPB_VERSION_MINOR 0
#define RPB_VERSION_PATCH 0

#if defined(_WIN32) && defined(RPB_BUILDING_SHARED)
#define RPB_VISIBLE __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define RPB_VISIBLE __attribute__((visibility("default")))
#else
#define RPB_VISIBLE
#endif

#ifdef __cplusplus
#define RPB_API extern "C" RPB_VISIBLE
#else
#define RPB_API RPB_VISIBLE
#endif

/// What a call came to. After any error, the objects it was given are as they were.
typedef enum rpb_status {
    RPB_OK = 0,
    RPB_ERROR_OUT_OF_MEMORY = 1,
    RPB_ERROR_NULL = 2,          ///< A pointer that is required is NULL.
    RPB_ERROR_ARGUMENT = 3,      ///< An argument, such as an enum, has a value that it cannot take.
    RPB_ERROR_NOT_FINITE = 5,    ///< A number is NaN or infinite.
    RPB_ERROR_NEGATIVE_SIZE = 6, ///< A size, radius or height is below zero.
    RPB_ERROR_INDEX = 7,         ///< A vertex, joint or clip is named that does not exist.
    RPB_ERROR_ZERO_TRANSFORM = 8, ///< A transform is all zeros, as if it had never been set.
    RPB_ERROR_ZERO_DIRECTION = 9, ///< A ray's direction has no length.
    RPB_ERROR_RANGE = 10,         ///< Not 0 <= min_distance <= max_distance.
    RPB_ERROR_DUPLICATE = 11,     ///< That id and part are taken.
    RPB_ERROR_NOT_FOUND = 12,     ///< Nothing has that id and part.
    RPB_ERROR_LIMIT = 13,         ///< More than a stated limit allows.
    RPB_ERROR_UNSUPPORTED = 14,   ///< Valid, but beyond this build or this processor.
    RPB_ERROR_FILE = 15,          ///< A file could not be opened, read or written.
    RPB_ERROR_FORMAT = 16,        ///< The data breaks the rules of its format.
    RPB_ERROR_TIME = 17,          ///< A time is outside a history, or is not after its last tick.
    RPB_ERROR_NO_SCALE = 18, ///< A collider is mirrored or sheared, so its scale must be given.
} rpb_status;

/// A short English phrase for a status, such as "out of memory". Never NULL.
RPB_API const char *rpb_status_text(rpb_status status);

/// The version of the library that is linked, as "major.minor.patch".
RPB_API const char *rpb_version(void);

/// Where memory comes from. Objects copy this struct; the functions and `context` must outlive
/// them, and must be thread-safe if those objects are made or released on several threads.
typedef struct rpb_allocator {
    /// Returns `size` bytes, never 0, aligned to `alignment`, a power of two up to 64; or NULL.
    void *(*allocate)(void *context, size_t size, size_t alignment);
    /// Takes back a block, never NULL, with the size it was asked for.
    void (*release)(void *context, void *block, size_t size);
    void *context;
} rpb_allocator;

#endif
