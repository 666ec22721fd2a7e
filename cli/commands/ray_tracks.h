// Where the rays of a file go in a scene, for drawing.
#pragma once

#include "commands/stage.h"
#include "rays/lines.h"

typedef struct ray_track {
    rpb_vec3 origin, direction;
    float start, end; // Distances. The end of a miss may be infinite.
    bool is_hit;
    rpb_vec3 contact, normal; // A sweep's contact is off its line.
} ray_track;

// Start one as {0}. Its owner frees `items`.
typedef struct ray_tracks {
    ray_track *items;
    size_t count, capacity;
    rpb_dvec origin; // The stage's, which the tracks are about.
} ray_tracks;

// Casts or sweeps each ray of a file, to its nearest hit. Reports a failure, and returns an exit
// status.
int track_rays(const stage *scene, const line_source *source, ray_tracks *tracks);
