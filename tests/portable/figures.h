// Animated figures, and the shots that are fired at them, now and in the past.
#ifndef TESTS_PORTABLE_FIGURES_H
#define TESTS_PORTABLE_FIGURES_H

#include "tally.h"

#include "rayprobe/world.h"

// False if the library refused any call.
bool shoot_at_figures(rpb_isa isa, tally *shots);

#endif
