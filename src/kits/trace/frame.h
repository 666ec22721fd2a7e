// A frame's camera, as the renderer and the shaders use it.
#pragma once

#include "kits/trace/tracer.h"

typedef struct rpb_frame_basis {
    rpb_dvec forward, right, up; // Unit.
    double tangent;              // Of half the vertical field.
    double aspect;
} rpb_frame_basis;

// The frame must be valid.
rpb_frame_basis rpb_frame_basis_of(const rpb_frame *frame);

// How near and how far a scene's box is from a point; both 0 if it is empty.
void rpb_tracer_range(const rpb_tracer *tracer, rpb_vec3 from, double *nearest, double *farthest);
