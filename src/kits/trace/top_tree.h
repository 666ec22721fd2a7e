// The tree over an instanced scene's instances, with one in each leaf.
#pragma once

#include "kits/trace/canvas.h"
#include "kits/trace/instance.h"

// Sums over the inner nodes. Areas show a few instances that have gone far. Their exponents show
// many that have drifted, which the area of one vast collider would hide.
typedef struct rpb_tree_cost {
    double areas, exponents;
} rpb_tree_cost;

// Writes the tree anew, and its cost.
void rpb_top_tree_build(rpb_canvas *canvas, const rpb_instance *instances, uint32_t count,
                        rpb_tree_cost *built);

// Fits the tree to its instances' bounds, or builds it if its cost is then far from `built`.
void rpb_top_tree_refit(rpb_canvas *canvas, const rpb_instance *instances, uint32_t count,
                        rpb_tree_cost *built);
