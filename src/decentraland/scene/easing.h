// The easing functions of the Tween component.
#pragma once

#include <stdint.h>

// How far a tween has gone at `time`, from 0 to 1. It is exactly 0 and 1 at the ends, and may
// overshoot between them. `easing` is the protocol's number; an unknown one is linear.
double rpb_ease(uint32_t easing, double time);
