// The light that one lamp puts on one point. docs/tracing.md has the formulas.
#pragma once

#include "kits/trace/tracer.h"

typedef struct rpb_lit {
    rpb_dvec color;   // Were nothing in the way.
    rpb_dvec towards; // Unit, to the light.
    double distance;  // Infinite for a directional light.
} rpb_lit;

// False if the light cannot reach that side of the surface.
bool rpb_shine_on(const rpb_light *light, rpb_vec3 eye, const rpb_trace_hit *at, rpb_lit *lit);

// Whether the way to a light crosses a sphere. With `spare_holders`, those around the point do not
// count.
bool rpb_spheres_block(rpb_dvec point, rpb_dvec towards, double distance,
                       const rpb_shadow_sphere *spheres, size_t count, bool spare_holders);

// RPB_OK, or the cause with `*reason` in words.
rpb_status rpb_lighting_check(const rpb_lighting *lighting, const char **reason);
