// What this module needs from the rest of the command line, which is not linked.
#include "base/memory.h"
#include "rays/fields.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool refuse(ray_fault *fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fault->cause, sizeof fault->cause, format, arguments);
    va_end(arguments);
    return false;
}

void *resize(void *block, size_t count, size_t item_size)
{
    if (count > SIZE_MAX / item_size) abort();
    void *moved = realloc(block, (count ? count : 1) * item_size);
    if (!moved) abort();
    return moved;
}
