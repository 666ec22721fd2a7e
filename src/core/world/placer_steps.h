// The steps of placer.h. A file includes this to compile them for its instruction set.
#pragma once

#include "core/world/placer.h"

// Eight moves. Lanes beyond `last` repeat it.
typedef struct eight {
    const rpb_move_arrays *moves;
    size_t first, last;
    size_t start; // Their place in the run.
    rpb_record *const *records;
} eight;

RPB_INLINE size_t lane_of(eight e, size_t i)
{
    return i < e.last ? i : e.last;
}

// These read four floats from each move's item, record or shape, or only three, as four fields.
RPB_INLINE void read_items(eight e, rpb_array array, size_t offset, size_t width, rpb_f8 fields[4])
{
    rpb_f4 items[8];
    const char *item = rpb_item_of(array, e.first) + offset;
    RPB_UNROLL
    for (size_t i = 0; i < 8; i++) {
        items[i] = width == 3 ? rpb_read_vector(item) : rpb_f4_load(item);
        item += i < e.last ? array.stride : 0;
    }
    rpb_f8_from_items(items, fields);
}

RPB_INLINE void read_records(eight e, size_t offset, rpb_f8 fields[4])
{
    rpb_f4 items[8];
    RPB_UNROLL
    for (size_t i = 0; i < 8; i++)
        items[i] = rpb_f4_load((const char *)e.records[lane_of(e, i)] + offset);
    rpb_f8_from_items(items, fields);
}

RPB_INLINE void read_shapes(eight e, size_t offset, rpb_f8 fields[4])
{
    rpb_f4 items[8];
    RPB_UNROLL
    for (size_t i = 0; i < 8; i++)
        items[i] = rpb_f4_load((const char *)e.records[lane_of(e, i)]->shape + offset);
    rpb_f8_from_items(items, fields);
}

// Eight moves' numbers, by field and then by move.
typedef struct fields {
    float rotation[4][8], scale[3][8], matrix[9][8];
} fields;

RPB_INLINE rpb_dn twice(rpb_dn value)
{
    return rpb_dn_add(value, value);
}

// rpb_transform_from, by operations that round alike.
RPB_INLINE void compose_lanes(fields *f, size_t lane)
{
    rpb_dn x = rpb_dn_widen(f->rotation[0] + lane), y = rpb_dn_widen(f->rotation[1] + lane);
    rpb_dn z = rpb_dn_widen(f->rotation[2] + lane), w = rpb_dn_widen(f->rotation[3] + lane);
    rpb_dn xx = rpb_dn_mul(x, x), yy = rpb_dn_mul(y, y), zz = rpb_dn_mul(z, z);
    rpb_dn xy = rpb_dn_mul(x, y), xz = rpb_dn_mul(x, z), yz = rpb_dn_mul(y, z);
    rpb_dn xw = rpb_dn_mul(x, w), yw = rpb_dn_mul(y, w), zw = rpb_dn_mul(z, w);
    rpb_dn ww = rpb_dn_mul(w, w), norm = rpb_dn_add(rpb_dn_add(xx, yy), rpb_dn_add(zz, ww));
    const rpb_dn magnified[9] = {rpb_dn_sub(rpb_dn_add(ww, xx), rpb_dn_add(yy, zz)),
                                 twice(rpb_dn_add(xy, zw)),
                                 twice(rpb_dn_sub(xz, yw)),
                                 twice(rpb_dn_sub(xy, zw)),
                                 rpb_dn_sub(rpb_dn_add(ww, yy), rpb_dn_add(xx, zz)),
                                 twice(rpb_dn_add(yz, xw)),
                                 twice(rpb_dn_add(xz, yw)),
                                 twice(rpb_dn_sub(yz, xw)),
                                 rpb_dn_sub(rpb_dn_add(ww, zz), rpb_dn_add(xx, yy))};
    rpb_dn shrink = rpb_dn_div(rpb_dn_splat(1), norm);
    RPB_UNROLL
    for (size_t column = 0; column < 3; column++) {
        rpb_dn factor = rpb_dn_mul(rpb_dn_widen(f->scale[column] + lane), shrink);
        RPB_UNROLL
        for (size_t k = 3 * column; k < 3 * column + 3; k++)
            rpb_dn_narrow(f->matrix[k] + lane, rpb_dn_mul(magnified[k], factor));
    }
}

RPB_INLINE void compose(eight e, rpb_f8 matrix[9])
{
    fields f;
    rpb_f8 rotation[4], scale[4];
    read_items(e, e.moves->rotations, 0, 4, rotation);
    if (e.moves->scales.first) {
        read_items(e, e.moves->scales, 0, 3, scale);
    } else {
        read_records(e, offsetof(rpb_record, scale), scale);
    }
    RPB_UNROLL
    for (size_t k = 0; k < 4; k++) {
        rpb_f8_store(f.rotation[k], rotation[k]);
        if (k < 3) rpb_f8_store(f.scale[k], scale[k]);
    }
    RPB_UNROLL
    for (size_t lane = 0; lane < 8; lane += RPB_DN_LANES)
        compose_lanes(&f, lane);
    RPB_UNROLL
    for (size_t k = 0; k < 9; k++) // Adding zero turns -0 into 0.
        matrix[k] = rpb_f8_add(rpb_f8_join(rpb_f4_load(f.matrix[k]), rpb_f4_load(f.matrix[k] + 4)),
                               rpb_f8_splat(0));
}

// Gives the twelve numbers of each new transform, both by field and in `placed`.
RPB_INLINE void find_transforms(eight e, rpb_f8 numbers[12], rpb_placed *placed)
{
    const rpb_move_arrays *moves = e.moves;
    if (moves->transforms.first) {
        RPB_UNROLL
        for (size_t k = 0; k < 12; k += 4)
            read_items(e, moves->transforms, k * sizeof(float), 4, numbers + k);
        RPB_UNROLL
        for (size_t i = 0; i < 8; i++)
            memcpy(&placed->transforms[e.start + i],
                   rpb_item_of(moves->transforms, e.first + lane_of(e, i)), sizeof(rpb_transform));
        return;
    }
    if (moves->rotations.first) {
        compose(e, numbers);
    } else {
        RPB_UNROLL
        for (size_t k = 0; k < 12; k += 4)
            read_records(e, offsetof(rpb_record, transform) + k * sizeof(float), numbers + k);
    }
    rpb_f8 position[4];
    read_items(e, moves->positions, 0, 3, position);
    numbers[9] = position[0], numbers[10] = position[1], numbers[11] = position[2];
    RPB_UNROLL
    for (size_t k = 0; k < 12; k += 4) {
        rpb_f4 items[8];
        rpb_f8_to_items(numbers + k, items);
        RPB_UNROLL
        for (size_t i = 0; i < 8; i++)
            rpb_f4_store((char *)&placed->transforms[e.start + i] + k * sizeof(float), items[i]);
    }
}

typedef struct transforms {
    vectors columns[3], sizes[3], position; // `sizes` are the columns' magnitudes.
} transforms;

RPB_INLINE transforms transforms_of(const rpb_f8 n[12])
{
    vectors x = {n[0], n[1], n[2]}, y = {n[3], n[4], n[5]}, z = {n[6], n[7], n[8]};
    return (transforms){
        {x, y, z}, {vectors_abs(x), vectors_abs(y), vectors_abs(z)}, {n[9], n[10], n[11]}};
}

RPB_INLINE rpb_f8 vectors_sum(vectors v)
{
    return rpb_f8_add(rpb_f8_add(v.x, v.y), v.z);
}

// The determinant's sign is sure beyond a share of its terms' sizes, and beyond underflow. The
// bound overflows whenever a term does.
RPB_INLINE void find_handedness(const transforms *t, size_t start, rpb_placed *placed)
{
    rpb_f8 determinant = vectors_dot(t->columns[0], vectors_cross(t->columns[1], t->columns[2]));
    rpb_f8 tiny = rpb_f8_splat(0x1p-80f);
    rpb_f8 terms = rpb_f8_mul_add(vectors_sum(t->sizes[1]), vectors_sum(t->sizes[2]), tiny);
    terms = rpb_f8_mul_add(vectors_sum(t->sizes[0]), terms, tiny);
    rpb_f8 error_bound = rpb_f8_mul(terms, rpb_f8_splat(0x1p-20f));
    placed->mirrored |= rpb_f8_bit(determinant, 31) << start;
    placed->irregular |= (rpb_f8_less(error_bound, rpb_f8_abs(determinant)) ^ 0xFF) << start;
}

// How far the capsule that holds a shape reaches along one axis, once it is turned.
RPB_INLINE rpb_f8 capsule_reach(const transforms *t, int axis, rpb_f8 radius, rpb_f8 core)
{
    vectors row = {vectors_part(t->sizes[0], axis), vectors_part(t->sizes[1], axis),
                   vectors_part(t->sizes[2], axis)};
    rpb_f8 stretch = rpb_f8_sqrt(rpb_f8_add(vectors_dot(row, row), rpb_f8_splat(0x1p-120f)));
    return rpb_f8_mul_add(stretch, radius, rpb_f8_mul(row.y, core));
}

_Static_assert(offsetof(rpb_shape, core_half_height) == offsetof(rpb_shape, bounds) + 28,
               "a shape's bounds, reach and core are eight floats in a row");

// The box of rpb_record_box: the lesser of the shape's box and its capsule, each turned.
RPB_INLINE void place_eight(eight e, rpb_placed *placed)
{
    rpb_f8 numbers[12], own[8], before[4];
    find_transforms(e, numbers, placed);
    transforms t = transforms_of(numbers);
    find_handedness(&t, e.start, placed);

    read_shapes(e, offsetof(rpb_shape, bounds), own);
    read_shapes(e, offsetof(rpb_shape, bounds) + 16, own + 4);
    vectors min = {own[0], own[1], own[2]}, max = {own[3], own[4], own[5]};
    vectors middle = vectors_scale(vectors_add(min, max), rpb_f8_splat(0.5f));
    vectors by_box = vectors_combine(t.sizes, vectors_sub(max, middle));
    vectors centre = vectors_add(vectors_combine(t.columns, middle), t.position);

    // The padding grows by what these sums round: up to 14 times at the size of the shape, and 3 at
    // that of the position. Denormals round by more than any share of themselves.
    vectors size = vectors_add(by_box, vectors_combine(t.sizes, vectors_abs(middle)));
    rpb_f8 away = vectors_largest(t.position), zero = rpb_f8_splat(0);
    rpb_f8 padding =
        rpb_f8_mul_add(away, rpb_f8_splat(1.25f * RPB_BOX_PADDING), rpb_f8_splat(0x1p-120f));
    padding = rpb_f8_mul_add(vectors_sum(size), rpb_f8_splat(2 * RPB_BOX_PADDING), padding);
    placed->irregular |=
        ((rpb_f8_less(padding, rpb_f8_splat(0x1p80f)) & rpb_f8_less(zero, away)) ^ 0xFF) << e.start;

    read_records(e, offsetof(rpb_record, transform.z.z), before);
    vectors way = vectors_sub(t.position, (vectors){before[1], before[2], before[3]});
    placed->far |= rpb_f8_less(vectors_sum(by_box), vectors_largest(way)) << e.start;
    RPB_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        rpb_f8 half =
            rpb_f8_min(capsule_reach(&t, axis, own[6], own[7]), vectors_part(by_box, axis));
        half = rpb_f8_add(half, padding);
        rpb_f8_store(placed->planes[axis][0] + e.start,
                     rpb_f8_sub(vectors_part(centre, axis), half));
        rpb_f8_store(placed->planes[axis][1] + e.start,
                     rpb_f8_add(vectors_part(centre, axis), half));
    }
}

RPB_INLINE void place_run(const rpb_move_arrays *moves, size_t first, size_t count,
                          rpb_record *const *records, rpb_placed *placed)
{
    placed->mirrored = placed->irregular = placed->far = 0;
    size_t done = 0;
    for (; done + 8 <= count; done += 8)
        place_eight((eight){moves, first + done, 7, done, records + done}, placed);
    if (done < count)
        place_eight((eight){moves, first + done, count - done - 1, done, records + done}, placed);
}
