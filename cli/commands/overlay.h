// Draws rays and their hits over a picture.
#pragma once

#include "commands/ray_tracks.h"

// `rgb` is the whole picture of the stage's frame.
void draw_tracks(const stage *scene, const ray_tracks *tracks, uint8_t *rgb);
