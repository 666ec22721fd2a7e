// Runs one function on several threads at once.
#pragma once

// How many processors this program may use.
unsigned count_processors(void);

// Calls `work` on up to `count` threads, this one included, and waits for them all. Each gets its
// own index below `count`. The system may grant fewer, so they must share out the work as they go.
void run_on_threads(unsigned count, void (*work)(void *context, unsigned index), void *context);
