// The words for statuses, and the version.
#include "rayprobe/base.h"

#define QUOTE(text) #text
#define VERSION_TEXT(major, minor, patch) QUOTE(major) "." QUOTE(minor) "." QUOTE(patch)

const char *rpb_version(void)
{
    return VERSION_TEXT(RPB_VERSION_MAJOR, RPB_VERSION_MINOR, RPB_VERSION_PATCH);
}

const char *rpb_status_text(rpb_status status)
{
    static const char *const texts[] = {
        [RPB_OK] = "no error",
        [RPB_ERROR_OUT_OF_MEMORY] = "out of memory",
        [RPB_ERROR_NULL] = "a required pointer is NULL",
        [RPB_ERROR_ARGUMENT] = "an argument has a value that it cannot take",
        [RPB_ERROR_NOT_FINITE] = "a number is NaN or infinite",
        [RPB_ERROR_NEGATIVE_SIZE] = "a size, radius or height is negative",
        [RPB_ERROR_INDEX] = "a vertex, joint or clip is named that does not exist",
        [RPB_ERROR_ZERO_TRANSFORM] = "the transform is all zeros",
        [RPB_ERROR_ZERO_DIRECTION] = "the direction has no length",
        [RPB_ERROR_RANGE] = "the range must have 0 <= min_distance <= max_distance",
        [RPB_ERROR_DUPLICATE] = "that id and part are taken",
        [RPB_ERROR_NOT_FOUND] = "nothing has that id and part",
        [RPB_ERROR_LIMIT] = "a limit is exceeded",
        [RPB_ERROR_UNSUPPORTED] = "not supported by this build or this processor",
        [RPB_ERROR_FILE] = "a file could not be opened, read or written",
        [RPB_ERROR_FORMAT] = "the data breaks the rules of its format",
        [RPB_ERROR_TIME] = "the time is outside the history, or is not after its last tick",
        [RPB_ERROR_NO_SCALE] = "a collider is mirrored or sheared, so its scale must be given",
    };
    bool is_known = (size_t)status < sizeof texts / sizeof *texts && texts[status];
    return is_known ? texts[status] : "unknown status";
}
