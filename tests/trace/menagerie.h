// Seeded shapes of every type that packs exactly, and transforms of every kind.
#ifndef TESTS_TRACE_MENAGERIE_H
#define TESTS_TRACE_MENAGERIE_H

#include "trace/occluders.h"

// The first SOLID_SPECIES are solids.
enum { SOLID_SPECIES = 9, FIELD_SPECIES = 10, SKIN_SPECIES = 11, SPECIES = 12 };

// A metre or two across. One is attached to joint 0, and the skin has only that joint.
rpb_shape *random_shape(rng *random, size_t species);

// A lumpy ball of 12 * cells * cells triangles.
rpb_shape *ball_mesh(uint32_t cells);

// Within `spread` of the origin: rigid, scaled, mirrored, sheared, or now and then flat.
rpb_transform random_place(rng *random, float spread);

// Whether random_place made it flat, so that a mesh's triangles may lie on each other.
bool is_flat(const rpb_transform *place);

#endif
