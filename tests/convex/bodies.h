// Seeded shapes of every type and their places, kept with the numbers that they were made from.
#ifndef TESTS_CONVEX_BODIES_H
#define TESTS_CONVEX_BODIES_H

#include "support/reference_math.h"

enum { ALL_TYPES = RPB_SHAPE_CONVEX + 1 };

typedef struct body {
    specimen form; // A box or a wedge has its corners in `points`.
    bool copied;   // Whether the shape is a support function that copies `form`.
    rpb_transform place;
} body;

// The shape may point into the body, which therefore stays where it is until body_release().
// `size` gives a round shape its top diameter, height and bottom diameter.
void body_make(body *made, rng *random, rpb_shape_type type, rpb_vec3 size);
void body_release(body *made);

// Of about this size, near the origin, and rigid, scaled, mirrored or sheared.
void body_make_random(body *made, rng *random, rpb_shape_type type, float size);

rpb_shape_type random_probe_type(rng *random);
rpb_transform random_place(rng *random);

// A shape that knows `form`, which must outlive it, only by its support function.
rpb_shape *make_copy(const specimen *form);

// A point of a solid that lies farthest along a direction, in its own space.
vector form_support(const specimen *form, vector direction);
vector farthest_of(const rpb_vec3 *points, size_t count, vector direction);

rpb_probe body_probe(const body *made);
rpb_world *body_world(const body *made);
void print_body(const char *label, const body *made);

// rpb_sweep, with a miss written as a batch writes it.
rpb_hit sweep_with(const rpb_world *world, const rpb_probe *probe, rpb_ray ray,
                   const rpb_cast_options *options);

// Counts faults, so that one run shows how many there are and the first few in full.
typedef struct tally {
    size_t faults;
    size_t excused; // Cases that needed a documented exception.
    double worst;   // The largest error, as a share of what was allowed.
} tally;

// These return whether the caller should print the case.
bool tally_fault(tally *count, const char *fault);
bool tally_error(tally *count, const char *what, double error, double allowed);
void assert_no_faults(const tally *count);

#endif
