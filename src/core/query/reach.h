// Takes a query into the world's space or a collider's, as the floats that pick its candidates.
#pragma once

#include "core/shape/mover.h"
#include "core/shape/surface.h"
#include "core/world/merged_tree.h"

// In each of these, no record stands for the world. `merged` is the tree whose record it is, or
// NULL.

rough_ray rpb_ray_into(const rpb_line *line, const rpb_record *record,
                       const rpb_merged_tree *merged);

void rpb_reach_along_ray(rpb_reach *reach, const rpb_line *line, rough_ray ray);

void rpb_reach_with_volume(rpb_reach *reach, const rpb_line *line, const rpb_volume *volume,
                           const rpb_record *record, const rpb_merged_tree *merged);
void rpb_reach_from_point(rpb_reach *reach, const rpb_line *line, const rpb_record *record,
                          const rpb_merged_tree *merged);
