// Makes and frees the trees of skins.
#pragma once

#include "core/shape/skin_tree.h"

// These two give the caller one reference, or leave `*tree` as it was.
rpb_status rpb_skin_tree_build(const rpb_skin_desc *desc, bool keeps_weights, rpb_skin_tree **tree);

// A copy with other vertices, from a mesh that has been checked and has as many triangles.
rpb_status rpb_skin_tree_refit(const rpb_skin_tree *original, const rpb_mesh_desc *mesh,
                               rpb_skin_tree **tree);

void rpb_skin_tree_release(rpb_skin_tree *tree);
