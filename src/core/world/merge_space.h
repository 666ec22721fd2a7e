// Chooses the space that a merged tree is built in.
#pragma once

#include "core/world/mesh_list.h"

// Also sets aside the members that floats would place too coarsely there. There must be a member.
rpb_transform rpb_choose_merge_space(rpb_mesh_list *meshes);
