// How the program ends.
#pragma once

// The exit statuses.
enum { EXIT_DONE = 0, EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2 };
