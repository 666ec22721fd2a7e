// Allocation that never returns NULL.
#pragma once

#include <stddef.h>

// Ends the program with a message.
_Noreturn void run_out_of_memory(void);

// Resizes a block, or makes one from NULL. Ends the program if memory has run out.
void *resize(void *block, size_t count, size_t item_size);
