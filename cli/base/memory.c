// Ends the program when the C library has no more memory.
#include "base/memory.h"

#include "base/exit.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

void run_out_of_memory(void)
{
    fputs("rayprobe: out of memory\n", stderr);
    _Exit(EXIT_BAD_INPUT);
}

void *resize(void *block, size_t count, size_t item_size)
{
    void *moved =
        count <= SIZE_MAX / item_size ? realloc(block, (count ? count : 1) * item_size) : NULL;
    if (!moved) run_out_of_memory();
    return moved;
}
