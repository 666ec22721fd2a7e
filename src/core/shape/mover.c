// Works out a probe's skin, its form and the volume around it.
#include "core/shape/mover.h"

static const rpb_dmat WORLD_AXES = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

RPB_INLINE rpb_side side_of(const rpb_mover *mover, rpb_dvec normal, double reach)
{
    double speed = rpb_dot(normal, mover->direction);
    return (rpb_side){rpb_scale(normal, -copysign(1, speed)), reach + mover->convex.radius,
                      fabs(speed), 1 / fabs(speed)};
}

// Finds the box around a shape. False if that is too thin for the skin, and so has no sound way to
// the cube.
static bool find_box(rpb_mover *mover)
{
    const rpb_dmat *linear = &mover->convex.linear;
    const rpb_bounds *bounds = &mover->convex.shape->bounds;
    rpb_dvec middle = rpb_bounds_centre(bounds), half = rpb_sub(rpb_widen(bounds->max), middle);
    mover->centre = rpb_add(rpb_apply(linear, middle), mover->convex.position);
    rpb_dmat arms = {rpb_scale(linear->x, half.x), rpb_scale(linear->y, half.y),
                     rpb_scale(linear->z, half.z)};
    rpb_dmat normals = WORLD_AXES;
    mover->arms = arms;
    mover->is_upright = fabs(arms.x.y) + fabs(arms.x.z) + fabs(arms.y.x) + fabs(arms.y.z) +
                            fabs(arms.z.x) + fabs(arms.z.y) ==
                        0;
    if (!mover->is_upright) {
        rpb_dmat sides = rpb_cofactors(&arms);
        normals =
            (rpb_dmat){rpb_normalize(sides.x), rpb_normalize(sides.y), rpb_normalize(sides.z)};
    }
    rpb_dvec reach = {rpb_dot(normals.x, arms.x), rpb_dot(normals.y, arms.y),
                      rpb_dot(normals.z, arms.z)};
    mover->sides[0] = side_of(mover, normals.x, fabs(reach.x));
    mover->sides[1] = side_of(mover, normals.y, fabs(reach.y));
    mover->sides[2] = side_of(mover, normals.z, fabs(reach.z));
    rpb_dvec share = {1 / reach.x, 1 / reach.y, 1 / reach.z};
    mover->rows = (rpb_dmat){rpb_scale(normals.x, share.x), rpb_scale(normals.y, share.y),
                             rpb_scale(normals.z, share.z)};
    mover->row_lengths = rpb_abs(share);
    double least = 8 * mover->skin;
    return fabs(reach.x) > least && fabs(reach.y) > least && fabs(reach.z) > least;
}

void rpb_mover_complete(rpb_mover *mover, const rpb_dvec *start)
{
    const rpb_convex *convex = &mover->convex;
    mover->skin =
        0x1p-15 * convex->size + 0x1p-23 * (rpb_largest(*start) + rpb_largest(convex->inner));
    mover->has_sides = convex->shape && find_box(mover);
    mover->form = RPB_FORM_OTHER;
    if (mover->has_sides && convex->shape->kind == &rpb_box_class) mover->form = RPB_FORM_BOX;
    if (convex->shape) return;
    mover->form = RPB_FORM_SEGMENT;
    mover->centre = convex->position;
    mover->arms.y = rpb_sub(convex->points[0], convex->position);
}

rpb_mover rpb_mover_shifted(const rpb_mover *mover, rpb_dvec shift)
{
    rpb_mover shifted = *mover;
    rpb_convex *convex = &shifted.convex;
    convex->position = rpb_add(convex->position, shift);
    shifted.centre = rpb_add(shifted.centre, shift);
    convex->inner = rpb_add(convex->inner, shift);
    for (int i = 0; i < convex->point_count; i++)
        convex->points[i] = rpb_add(convex->points[i], shift);
    return shifted;
}

rpb_mover rpb_mover_shrunk(const rpb_mover *mover, double depth)
{
    return (rpb_mover){.convex = rpb_convex_shrunk(&mover->convex, depth),
                       .direction = mover->direction,
                       .skin = mover->skin,
                       .form = RPB_FORM_OTHER};
}

// Axes whose y is along `up`, which is not zero, and whose z is square to `ahead` if it can be.
static rpb_dmat axes_along(rpb_dvec up, rpb_dvec ahead)
{
    rpb_dvec y = rpb_normalize(up), z = rpb_cross(ahead, y);
    if (!(rpb_largest(z) > 0x1p-10 * rpb_largest(ahead)))
        z = fabs(y.x) > fabs(y.y) ? (rpb_dvec){-y.z, 0, y.x} : (rpb_dvec){0, y.z, -y.y};
    z = rpb_normalize(z);
    return (rpb_dmat){rpb_cross(y, z), y, z};
}

static void surround_segment(const rpb_mover *mover, rpb_volume *volume)
{
    rpb_dvec arm = mover->arms.y;
    volume->is_turned = arm.x != 0 || arm.z != 0;
    volume->half = (rpb_dvec){0, volume->is_turned ? rpb_length(arm) : fabs(arm.y), 0};
    if (volume->is_turned) volume->axes = axes_along(arm, mover->direction);
}

static void surround_box(const rpb_mover *mover, rpb_volume *volume)
{
    rpb_dmat arms = mover->arms;
    volume->is_turned = !mover->is_upright;
    if (volume->is_turned) {
        // The longest arm gets an axis of its own, which matters once the others are sheared.
        rpb_dvec longest = rpb_largest(arms.x) > rpb_largest(arms.y) ? arms.x : arms.y;
        rpb_dvec other = rpb_largest(arms.x) > rpb_largest(arms.y) ? arms.y : arms.x;
        bool is_z_longest = rpb_largest(arms.z) > rpb_largest(longest);
        volume->axes = is_z_longest ? axes_along(arms.z, longest) : axes_along(longest, other);
        arms = (rpb_dmat){rpb_apply_transposed(&volume->axes, arms.x),
                          rpb_apply_transposed(&volume->axes, arms.y),
                          rpb_apply_transposed(&volume->axes, arms.z)};
    }
    volume->half = rpb_add(rpb_add(rpb_abs(arms.x), rpb_abs(arms.y)), rpb_abs(arms.z));
}

void rpb_volume_around(const rpb_mover *mover, rpb_volume *volume)
{
    volume->centre = mover->centre;
    volume->direction = mover->direction;
    volume->is_round = mover->form == RPB_FORM_SEGMENT;
    volume->radius = mover->convex.radius + mover->skin;
    if (volume->is_round) {
        surround_segment(mover, volume);
    } else {
        surround_box(mover, volume);
    }
}
