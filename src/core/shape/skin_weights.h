// A skin's weights, checked and put in one form, so that a vertex that is repeated along a seam
// moves alike however its influences were listed.
#pragma once

#include "rayprobe/skin.h"

// Each vertex has its joints once each and in order, with weights above 0 that add up to 1. Here
// they are bindings: the joints of the description that weigh on a triangle, numbered afresh.
typedef struct rpb_skin_weights {
    rpb_model_influence *influences; // `stride` for each vertex, of which those left over weigh 0.
    size_t stride, vertex_count;
    rpb_model_joint *bindings;
    uint32_t binding_count;
    size_t binding_room;
    // The weights have been scaled before, so their sums are only checked. Scaling them again could
    // change their last bits.
    bool keeps_weights;
} rpb_skin_weights;

// The mesh has been checked, and has this many triangles. Release the weights even if it fails.
rpb_status rpb_skin_weights_make(const rpb_skin_desc *desc, uint32_t triangle_count,
                                 bool keeps_weights, const rpb_allocator *allocator,
                                 rpb_skin_weights *weights);
void rpb_skin_weights_release(rpb_skin_weights *weights, const rpb_allocator *allocator);
