// The flat faces of a piece. Their normals say more about a surface than those of its edges do.
#pragma once

#include "core/shape/gjk.h"

enum { RPB_MOST_FACES = 3 };

// The unit normals of the faces that meet at a contact on a piece, each for both its senses, and
// perhaps of others. Returns how many.
int rpb_faces_near(const rpb_convex *piece, const rpb_contact *contact,
                   rpb_dvec faces[RPB_MOST_FACES]);

// Known only of a triangle or a box.
bool rpb_is_face_normal(const rpb_convex *piece, rpb_dvec normal);
