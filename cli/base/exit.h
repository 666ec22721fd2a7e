// How the program ends.
#ifndef CLI_BASE_EXIT_H
#define CLI_BASE_EXIT_H

// The exit statuses.
enum { EXIT_DONE = 0, EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2 };

#endif
