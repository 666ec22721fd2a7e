// Follows rays through their mirror bounces, a batch at a time.
#pragma once

#include "kits/trace/tracer.h"

// Two packets. More would leave no room for a batch of the core on a fibre of 64 KiB.
enum { RPB_MOST_PATHS = 64 };

// Sets the colour of each of up to RPB_MOST_PATHS rays, which it overwrites. The lighting is valid.
void rpb_trace_paths(const rpb_tracer *tracer, const rpb_lighting *lighting, uint32_t bounces,
                     rpb_ray *rays, size_t count, rpb_dvec *colors);
