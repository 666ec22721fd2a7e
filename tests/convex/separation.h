// Distances and depths between convex pieces, in doubles, by methods that the library does not use.
//
// The gap between two pieces along a direction is concave in that direction, and its greatest value
// over the unit ball is their distance. The ellipsoid method (Shor 1977) finds it with no simplex.
#ifndef TESTS_CONVEX_SEPARATION_H
#define TESTS_CONVEX_SEPARATION_H

#include "bodies.h"

// A solid, one triangle or a point, in the world.
typedef struct piece {
    const specimen *form;     // NULL for a point.
    const rpb_vec3 *triangle; // Its corners, if the form is a mesh.
    vector axes[3], position;
    vector path; // The piece is all that it covers in moving by this.
} piece;

size_t piece_count(const body *whole);
piece piece_of(const body *whole, size_t index);
piece point_piece(rpb_vec3 point);
piece piece_moved(piece start, vector step, double steps);

// Half the diagonal of its bounds.
double piece_size(const piece *of);

// How far `probe` is clear of `other` along a normal that points at the probe; below 0 if it is
// not.
double gap_along(const piece *probe, const piece *other, vector normal);

// 0 if they meet.
double distance_between(const piece *probe, const piece *other);

// How far the probe goes, up to `limit`, before they meet, by bisection; INFINITY if they do not.
double first_contact(const piece *probe, const piece *other, vector direction, double limit);

// The shortest way out that a dense search over directions finds: never less than the true depth.
double searched_depth(const piece *probe, const piece *other);

// The documented skin of a probe that has come this far.
double skin_of(const piece *probe, double travelled);

#endif
