// A lasso as a polygon of the screen, and how a convex patch of the screen stands to it.
#pragma once

#include "rayprobe/pick.h"

enum { RPB_OUTLINE_RUNS = 24 };

typedef struct rpb_screen_point {
    double x, y;
} rpb_screen_point;

typedef struct rpb_screen_box {
    rpb_screen_point min, max;
} rpb_screen_box;

// Edges are grouped in runs that follow each other, so that a patch passes over most by their box.
typedef struct rpb_outline {
    const rpb_vec2 *points;
    size_t count, run_length;
    rpb_screen_box bounds, runs[RPB_OUTLINE_RUNS];
} rpb_outline;

// Keeps `points`. False if one is not finite.
bool rpb_outline_make(const rpb_vec2 *points, size_t count, rpb_outline *outline);

typedef enum rpb_overlap_kind { RPB_OUTSIDE, RPB_ACROSS, RPB_WITHIN } rpb_overlap_kind;

// The patch has one corner or more, in order either way round, and may have no area. It is across
// the outline if it so much as touches an edge.
rpb_overlap_kind rpb_outline_judge(const rpb_outline *outline, const rpb_screen_point *patch,
                                   int count);
