// Sets up the tests of boxes and the frame for a query, each with the slack for its rounding.
#include "core/query/reach.h"

#include "core/query/space.h"

// Framing a corner and testing it along an axis rounds under twenty times, each by 2^-24 of the
// magnitudes involved.
static const double FRAME_PADDING = 0x1p-19;

// Beyond this, products of three coordinates could overflow.
static const double LARGEST_FRAME = 0x1p40;

static bool is_placed(const rpb_record *record)
{
    return record && record->placement != RPB_PLACED_AS_IS;
}

RPB_INLINE rpb_f4 narrow(rpb_dvec v)
{
    return rpb_f4_narrow(v.x, v.y, v.z, 0);
}

// Works out a record's space, and returns it; or NULL if that is the world's.
RPB_INLINE const space *find_space(const rpb_record *record, const rpb_merged_tree *merged,
                                   space *room)
{
    if (!is_placed(record)) return NULL;
    *room = mesh_space(record, merged);
    return room;
}

RPB_INLINE rough_ray ray_into(const rpb_line *line, rpb_dvec direction, const space *own)
{
    rpb_f4 origin = rpb_f4_load(&line->origin);
    return own ? rough_local_ray(own, origin, narrow(direction))
               : rough_world_ray(origin, narrow(direction));
}

rough_ray rpb_ray_into(const rpb_line *line, const rpb_record *record,
                       const rpb_merged_tree *merged)
{
    space room;
    return ray_into(line, rpb_scale(rpb_widen(line->direction), 1 / line->length),
                    find_space(record, merged, &room));
}

void rpb_reach_along_ray(rpb_reach *reach, const rpb_line *line, rough_ray ray)
{
    reach->line = line;
    reach->kind = RPB_REACH_RAY;
    reach->has_frame = false;
    aim_at_boxes(&reach->ray, ray);
}

static rpb_dmat inverse_of(const space *own)
{
    float m[3][4];
    for (int k = 0; k < 3; k++)
        rpb_f4_store(m[k], own->columns[k]);
    return (rpb_dmat){
        {m[0][0], m[0][1], m[0][2]}, {m[1][0], m[1][1], m[1][2]}, {m[2][0], m[2][1], m[2][2]}};
}

// The half extents of a box with these, once a matrix has been applied.
RPB_INLINE rpb_dvec spread(const rpb_dmat *m, rpb_dvec half)
{
    rpb_dmat sizes = rpb_abs_matrix(m);
    return rpb_apply(&sizes, half);
}

// Widens a ray by the volume's box in the ray's space.
static rough_ray thicken(rough_ray ray, const rpb_volume *volume, const space *own)
{
    double size = rpb_largest(volume->half) + volume->radius + rpb_largest(volume->centre);
    rpb_dvec centre = volume->centre, ball = {1, 1, 1};
    rpb_dvec half = volume->half;
    if (own) {
        rpb_dmat m = inverse_of(own), axes = m;
        if (volume->is_turned)
            axes = (rpb_dmat){rpb_apply(&m, volume->axes.x), rpb_apply(&m, volume->axes.y),
                              rpb_apply(&m, volume->axes.z)};
        half = spread(&axes, half);
        centre = rpb_apply(&m, centre);
        ball = rpb_row_lengths(&m);
    } else if (volume->is_turned) {
        half = spread(&volume->axes, half);
    }
    half = rpb_along(half, ball, volume->radius + 0x1p-16 * size);
    return (rough_ray){rpb_f4_add(ray.origin, narrow(centre)), ray.direction,
                       rpb_f4_add(ray.slack, narrow(half))};
}

// How many times larger the terms of a product with a matrix can be than the product.
static double cancellation_in(const rpb_dmat *m)
{
    rpb_dmat cofactors = rpb_cofactors(m);
    rpb_dvec ones = {1, 1, 1};
    rpb_dmat rows = rpb_abs_matrix(&cofactors);
    double determinant = fabs(rpb_dot(m->x, cofactors.x));
    return rpb_largest(spread(m, rpb_apply_transposed(&rows, ones))) / determinant;
}

// Sets the rows of a frame whose origin is `centre` from the line's, and its drift. With no axes it
// has the world's. Returns how far a framed corner may be off along each, or INFINITY.
RPB_INLINE double place_frame(rpb_frame *frame, const rpb_line *line, rpb_dvec centre,
                              const rpb_dmat *axes, const rpb_record *record,
                              const rpb_merged_tree *merged)
{
    rpb_dmat m = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    rpb_dvec offset = rpb_scale(rpb_widen(line->origin), -1), extent = {0, 0, 0};
    if (record) {
        m = rpb_linear_part(&record->transform);
        offset = rpb_add(offset, rpb_widen(record->transform.position));
        extent = rpb_bounds_extent(&record->shape->bounds);
    }
    double near = rpb_largest(offset) + rpb_largest(centre);
    offset = rpb_sub(offset, centre);
    if (axes) {
        m = (rpb_dmat){rpb_apply_transposed(axes, m.x), rpb_apply_transposed(axes, m.y),
                       rpb_apply_transposed(axes, m.z)};
        offset = rpb_apply_transposed(axes, offset);
        near *= 2;
    }
    frame->is_only_moved = !axes && !is_placed(record);
    rpb_f4_store(frame->rows[0], rpb_f4_narrow(m.x.x, m.y.x, m.z.x, offset.x));
    rpb_f4_store(frame->rows[1], rpb_f4_narrow(m.x.y, m.y.y, m.z.y, offset.y));
    rpb_f4_store(frame->rows[2], rpb_f4_narrow(m.x.z, m.y.z, m.z.z, offset.z));

    // Corners near the query round less than the surface's farthest, which may be a backdrop's.
    double far = rpb_largest(spread(&m, extent)),
           gain = far > 16 * near ? cancellation_in(&m) : INFINITY;
    bool drifts = gain < 16;
    frame->drift = drifts ? (float)(FRAME_PADDING * gain) : 0;
    double slack = FRAME_PADDING * (near + (drifts ? gain * near : far)) + LEAST_SLACK;
    if (merged && merged->is_rounded) {
        const float *blur = merged->inverse.margin;
        slack += rpb_largest(spread(&m, (rpb_dvec){blur[0], blur[1], blur[2]}));
    }
    return near + far < LARGEST_FRAME ? slack : INFINITY;
}

// `direction` is in the frame.
RPB_INLINE void finish_frame(rpb_reach *reach, const rpb_volume *volume, rpb_f4 direction,
                             float slack)
{
    rpb_frame *frame = &reach->frame;
    float radius = (float)volume->radius;
    reach->has_frame = slack < (float)(FRAME_PADDING * LARGEST_FRAME);
    rpb_f4_store(frame->direction, direction);
    rpb_f4_store(frame->pace, rpb_f4_div(rpb_f4_splat(1), direction));
    rpb_f4_store(frame->half, rpb_f4_add(narrow(volume->half), rpb_f4_splat(radius + slack)));
    frame->core = (float)volume->half.y;
    frame->radius = radius + 2 * slack;
    frame->is_round = volume->is_round;
    frame->steps = reach->line->max > reach->line->min ? 2 : 1;
}

static void frame_volume(rpb_reach *reach, const rpb_volume *volume, const rpb_record *record,
                         const rpb_merged_tree *merged)
{
    const rpb_dmat *axes = volume->is_turned ? &volume->axes : NULL;
    double slack = place_frame(&reach->frame, reach->line, volume->centre, axes, record, merged);
    slack += FRAME_PADDING * (rpb_largest(volume->half) + volume->radius);
    rpb_dvec direction = axes ? rpb_apply_transposed(axes, volume->direction) : volume->direction;
    finish_frame(reach, volume, narrow(direction), (float)slack);
}

// The commonest case in a few instructions: an upright volume in a level that is not placed.
RPB_INLINE void reach_plainly(rpb_reach *reach, const rpb_volume *volume, const rpb_shape *shape)
{
    rpb_frame *frame = &reach->frame;
    rpb_f4 origin = rpb_f4_load(&reach->line->origin), offset = narrow(volume->centre);
    rpb_f4 half = rpb_f4_add(narrow(volume->half), rpb_f4_splat((float)volume->radius));
    rpb_f4 sizes = rpb_f4_add(rpb_f4_add(rpb_f4_abs(origin), rpb_f4_abs(offset)), half);
    float slack = rpb_f4_x(rpb_f4_max3(sizes)) * (float)FRAME_PADDING + LEAST_SLACK;
    rough_ray ray = {rpb_f4_add(origin, offset), narrow(volume->direction),
                     rpb_f4_add(half, rpb_f4_splat(slack))};
    aim_at_boxes(&reach->ray, ray);

    float centre[4];
    rpb_f4_store(centre, ray.origin);
    for (int k = 0; k < 3; k++)
        rpb_f4_store(frame->rows[k], rpb_f4_set(k == 0, k == 1, k == 2, -centre[k]));
    frame->is_only_moved = true;
    frame->drift = (float)FRAME_PADDING;
    finish_frame(reach, volume, ray.direction, slack);
    reach->has_frame &= rpb_largest(rpb_bounds_extent(&shape->bounds)) < LARGEST_FRAME;
}

void rpb_reach_with_volume(rpb_reach *reach, const rpb_line *line, const rpb_volume *volume,
                           const rpb_record *record, const rpb_merged_tree *merged)
{
    reach->line = line;
    reach->kind = RPB_REACH_RAY;
    if (record && !is_placed(record) && !volume->is_turned) {
        reach_plainly(reach, volume, record->shape);
        return;
    }
    space room;
    const space *own = find_space(record, merged, &room);
    aim_at_boxes(&reach->ray, thicken(ray_into(line, volume->direction, own), volume, own));

    // A box along the space's axes fits a ball as well whichever way either is turned, and fits any
    // other volume nearly as well unless that is long or flat.
    rpb_dvec size = rpb_along(volume->half, (rpb_dvec){1, 1, 1}, volume->radius);
    bool is_slender = rpb_largest(size) > 3 * rpb_min(rpb_min(size.x, size.y), size.z);
    bool fits_poorly =
        is_slender && (volume->is_turned || (record && !rpb_is_translation(&record->transform)));
    if (record || fits_poorly) frame_volume(reach, volume, record, merged);
    if (fits_poorly && reach->has_frame) reach->kind = RPB_REACH_TURNED;
}

// A gap along each axis counts by that column's length, less what leaning columns could cancel:
// Gershgorin's bound, which loses nothing where they are at right angles.
static void weigh_axes(rpb_rough_point *point, const rpb_record *record, const space *own)
{
    rpb_dmat m = rpb_linear_part(&record->transform), inverse = inverse_of(own);
    rpb_dvec lengths = {rpb_length(m.x), rpb_length(m.y), rpb_length(m.z)};
    double xy = fabs(rpb_dot(m.x, m.y)) / (lengths.x * lengths.y);
    double yz = fabs(rpb_dot(m.y, m.z)) / (lengths.y * lengths.z);
    double zx = fabs(rpb_dot(m.z, m.x)) / (lengths.z * lengths.x);
    double lean = xy + yz + zx - rpb_min(rpb_min(xy, yz), zx);
    double least = rpb_min(rpb_min(lengths.x, lengths.y), lengths.z);
    bool has_true_inverse = lean < 1 - 0x1p-10 && least > 0x1p-20 * rpb_largest(lengths) &&
                            least > 0x1p-40 && least < 0x1p40;
    rpb_f4_store(point->weights, narrow(rpb_scale(lengths, has_true_inverse ? sqrt(1 - lean) : 0)));
    rpb_f4 across = rpb_f4_div(rpb_f4_splat(1), narrow(rpb_row_lengths(&inverse)));
    rpb_f4_store(point->across, rpb_f4_min(across, rpb_f4_splat(0x1p60f)));
    point->is_sheared = !has_true_inverse || lean > 0x1p-6;
}

void rpb_reach_from_point(rpb_reach *reach, const rpb_line *line, const rpb_record *record,
                          const rpb_merged_tree *merged)
{
    space room;
    const space *own = find_space(record, merged, &room);
    rough_ray at = ray_into(line, (rpb_dvec){0, 0, 0}, own);
    reach->line = line;
    reach->kind = RPB_REACH_POINT;
    reach->point = (rpb_rough_point){.weights = {1, 1, 1}};
    rpb_f4_store(reach->point.position, at.origin);
    rpb_f4_store(reach->point.slack, at.slack);
    if (own) weigh_axes(&reach->point, record, own);
    if (!record) return;
    double slack = place_frame(&reach->frame, line, (rpb_dvec){0, 0, 0}, NULL, record, merged);
    reach->has_frame = slack < INFINITY;
    reach->frame.radius = (float)(2 * slack);
}
