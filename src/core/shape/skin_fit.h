// The part of a skin's tree that depends on its vertices, which a morph changes.
#pragma once

#include "core/shape/skin_tree.h"

// Copies the vertices into the leaves, and bounds them for each joint. The mesh has been checked.
rpb_status rpb_skin_tree_fit(rpb_skin_tree *tree, const rpb_mesh_desc *mesh);
