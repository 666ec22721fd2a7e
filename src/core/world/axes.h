// A transform in float vectors. Nearly every collider is only turned and scaled, and for those a
// few of these are enough to invert it.
#pragma once

#include "core/base/simd.h"
#include "core/shape/shape.h"

typedef struct rpb_axes {
    rpb_f4 columns[3], rows[3];
    rpb_f4 squares; // Of the columns' lengths.
    rpb_f4 position;
} rpb_axes;

RPB_INLINE rpb_f4 rpb_position_of(const rpb_transform *t)
{
    return rpb_f4_set(t->position.x, t->position.y, t->position.z, 0);
}

RPB_INLINE rpb_axes rpb_axes_of(const rpb_transform *t)
{
    rpb_axes axes = {.columns = {rpb_f4_load(&t->x), rpb_f4_load(&t->y), rpb_f4_load(&t->z)},
                     .position = rpb_position_of(t)};
    rpb_f4_transpose(axes.columns, axes.rows);
    axes.squares = rpb_f4_dots(axes.rows, axes.rows);
    return axes;
}

// The dot product of each column with the next.
RPB_INLINE rpb_f4 rpb_axes_skew(const rpb_axes *axes)
{
    const rpb_f4 *rows = axes->rows;
    const rpb_f4 next[3] = {rpb_f4_yzx(rows[0]), rpb_f4_yzx(rows[1]), rpb_f4_yzx(rows[2])};
    return rpb_f4_dots(rows, next);
}

// Whether the columns are of moderate lengths, and at right angles to within 1.25 * 2^-20.
RPB_INLINE bool rpb_axes_are_square(const rpb_axes *axes)
{
    rpb_f4 skew = rpb_f4_scale(rpb_axes_skew(axes), 0x1p20f), squares = axes->squares;
    rpb_f4 moderate = rpb_f4_min(squares, rpb_f4_splat(0x1p24f));
    moderate = rpb_f4_max(moderate, rpb_f4_splat(0x1p-24f));
    return (rpb_f4_at_most(rpb_f4_mul(skew, skew), rpb_f4_mul(squares, rpb_f4_yzx(squares))) &
            rpb_f4_at_most(rpb_f4_abs(rpb_f4_sub(squares, moderate)), rpb_f4_splat(0)) & 7) == 7;
}

// How far along each world axis the corners of a box with these half extents can go.
RPB_INLINE rpb_f4 rpb_carry_extent(const rpb_f4 columns[3], rpb_f4 extent)
{
    const rpb_f4 sizes[3] = {rpb_f4_abs(columns[0]), rpb_f4_abs(columns[1]),
                             rpb_f4_abs(columns[2])};
    return rpb_f4_combine(sizes, extent);
}

// How far a shape's box reaches from its origin along each axis.
RPB_INLINE rpb_f4 rpb_shape_extent(const rpb_shape *shape)
{
    return rpb_f4_max(rpb_f4_abs(rpb_f4_load(&shape->bounds.min)),
                      rpb_f4_abs(rpb_f4_load(&shape->bounds.max)));
}
