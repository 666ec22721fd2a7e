// The steps of a ray, a swept box or a beam over a height field.
//
// A step tests 64 boxes, so a ray takes half as many as in a mesh. A line passes a grid's rows in
// order, and the cells of each row too, so nothing needs sorting. No step has a branch on the data.
//
// `is_beam` is always a constant.
#pragma once

#include "core/query/beam.h"
#include "core/query/stack.h"
#include "core/shape/field.h"

// What a walk has come to: a child of the level with that number, or its end. The root counts as
// a child of the level above it.
enum { AT_LEAF = RPB_PATCH_LEVEL, AT_PATCH, AT_TILE, AT_END = RPB_FIELD_LEVELS + 1 };

// A box has two planes along each axis. A ray enters by the first and leaves by the second. A
// beam's are the low and the high, as beam.h has them. Plane n of a kind is crossed at
// n * rate + offset.
typedef struct field_aim {
    float rates[2][2][RPB_FIELD_LEVELS], offsets[2][2][RPB_FIELD_LEVELS]; // By x or z, then plane.
    float height_rates[2], height_offsets[2];
    uint32_t height_sides[2]; // Whether each is a box's top.
    uint32_t enters[2];       // For a beam: a bit for each axis by whose plane it enters.
    float min, max;
} field_aim;

typedef struct field_walk {
    field_aim aim;
    // The children of each level's open parent, mirrored so that the nearest has the lowest bit.
    uint64_t waiting[AT_END + 1];
    rpb_field_place parents[AT_END + 1], at;
    uint64_t mirrors[2]; // All ones if it goes against x, and against z.
    uint32_t mirror;     // Takes a child's index to its bit, and back, by exclusive or.
    uint32_t open;       // A bit for each level at which children wait.
    const rpb_field *field;
    union { // The last node that was opened, which above a patch is a tile's.
        const rpb_field_node *node;
        const rpb_field_tile *tile;
    };
    const rpb_field_patch *patch;
} field_walk;

// `sides` has a bit for each axis along which the plane is a box's high one.
RPB_INLINE void aim_at_planes(field_aim *aim, const rpb_field *field, size_t plane,
                              const float inverse[4], const float offset[4], uint32_t sides)
{
    RPB_UNROLL
    for (size_t i = 0; i < 2; i++) {
        size_t is_high = sides >> 2 * i & 1;
        rpb_f4 pace = rpb_f4_splat(inverse[2 * i]);
        rpb_f4_store(aim->rates[i][plane], rpb_f4_mul(rpb_f4_load(field->child_sizes[i]), pace));
        rpb_f4_store(aim->offsets[i][plane],
                     rpb_f4_mul_add(rpb_f4_load(field->first_sides[i][is_high]), pace,
                                    rpb_f4_splat(offset[2 * i])));
    }
    aim->height_rates[plane] = inverse[1];
    aim->height_offsets[plane] = offset[1];
    aim->height_sides[plane] = sides >> 1 & 1;
}

// Each function that moves a walk returns what it has come to.
RPB_INLINE uint32_t enter_field(field_walk *f, const rpb_field *field, uint32_t backwards,
                                float min, float max)
{
    f->field = field;
    f->tile = NULL;
    f->patch = NULL;
    f->aim.min = min;
    f->aim.max = max;
    f->mirrors[0] = 0 - (uint64_t)(backwards & 1);
    f->mirrors[1] = 0 - (uint64_t)(backwards >> 2 & 1);
    f->mirror = (uint32_t)((f->mirrors[0] & 007) | (f->mirrors[1] & 070));
    f->open = 1u << AT_END;
    f->waiting[AT_END] = 1;
    f->parents[AT_END] = f->at = (rpb_field_place){0, 0};
    return field->top + 1;
}

// Skips to the smallest parent that holds all of a ray's way between the field's lowest and highest
// points. For a short or a steep ray that is a patch. `stop` is the root's.
RPB_INLINE uint32_t skip_ahead(field_walk *f, const box_aim *ray, uint32_t stop)
{
    const rpb_field *field = f->field;
    const field_aim *aim = &f->aim;
    float enter = field->heights[aim->height_sides[0]] * ray->inverse[1] + ray->enter_offset[1];
    float leave = field->heights[aim->height_sides[1]] * ray->inverse[1] + ray->leave_offset[1];
    enter = enter > aim->min ? enter : aim->min;
    leave = leave < aim->max ? leave : aim->max;

    // The ray's rear at the start and its front at the end: along x, and then z, in patches.
    rpb_f4 times = rpb_f4_set(enter - ray->leave_offset[0], leave - ray->enter_offset[0],
                              enter - ray->leave_offset[2], leave - ray->enter_offset[2]);
    rpb_f4 paces = rpb_f4_pick(rpb_f4_load(ray->inverse), (const uint32_t[]){0, 0, 2, 2});
    rpb_f4 ends = rpb_f4_div(times, paces);
    rpb_f4 outwards =
        rpb_f4_mul(rpb_f4_with_sign(rpb_f4_splat(field->padding), paces), rpb_f4_set(-1, 1, -1, 1));
    ends = rpb_f4_sub(rpb_f4_add(ends, outwards), rpb_f4_load(field->corner));
    ends = rpb_f4_mul(ends, rpb_f4_load(field->patch_density));
    if (RPB_RARELY(rpb_f4_at_most(ends, ends) != 15)) return stop;
    int32_t patches[4];
    rpb_f4_truncate(patches,
                    rpb_f4_min(rpb_f4_max(ends, rpb_f4_splat(0)), rpb_f4_load(field->last_patch)));
    uint32_t apart = (uint32_t)((patches[0] ^ patches[1]) | (patches[2] ^ patches[3]));
    uint32_t level = (uint32_t)(apart >= 1) + (apart >= 8) + (apart >= 64);
    rpb_field_place patch = {(uint32_t)patches[0], (uint32_t)patches[2]};
    f->tile = rpb_field_tile_at(field, rpb_field_parent(patch));
    f->at = (rpb_field_place){patch.column >> 3 * level, patch.row >> 3 * level};
    return level + 1;
}

RPB_LONG_INLINE uint32_t enter_field_with_ray(field_walk *f, const rpb_field *field,
                                              const box_aim *ray, float min, float max)
{
    uint32_t backwards = rpb_f4_bit(rpb_f4_load(ray->inverse), 31);
    aim_at_planes(&f->aim, field, 0, ray->inverse, ray->enter_offset, backwards);
    aim_at_planes(&f->aim, field, 1, ray->inverse, ray->leave_offset, ~backwards);
    return skip_ahead(f, ray, enter_field(f, field, backwards, min, max));
}

RPB_INLINE uint32_t enter_field_with_beam(field_walk *f, const rpb_field *field, const beam *b,
                                          float max)
{
    for (uint32_t side = 0; side < 2; side++) {
        aim_at_planes(&f->aim, field, side, b->inverse[side], b->offset[side], 0 - side);
        f->aim.enters[side] = b->enters[side];
    }
    return enter_field(f, field, rpb_f4_bit(rpb_f4_load(b->middle), 31), 0, max);
}

RPB_INLINE uint32_t advance_in_field(field_walk *f)
{
    uint32_t level = rpb_lowest_bit(f->open);
    uint64_t waiting = f->waiting[level];
    f->at = rpb_field_child(f->parents[level], rpb_lowest_bit(waiting) ^ f->mirror);
    f->waiting[level] = waiting &= waiting - 1;
    f->open ^= (uint32_t)(waiting == 0) << level;
    return level;
}

// Swaps each of the bits in `lower` with the one `gap` above it.
RPB_INLINE uint64_t swap_bits(uint64_t bits, uint64_t lower, uint32_t gap)
{
    uint64_t unlike = (bits >> gap ^ bits) & lower;
    return bits ^ unlike ^ unlike << gap;
}

RPB_INLINE uint64_t mirror_children(const field_walk *f, uint64_t children)
{
    uint64_t in_x = f->mirrors[0], in_z = f->mirrors[1];
    children ^= (children ^ rpb_reverse_bytes(children)) & in_z;
    children = swap_bits(children, in_every_byte(0x0F) & in_x, 4);
    children = swap_bits(children, in_every_byte(0x33) & in_x, 2);
    return swap_bits(children, in_every_byte(0x55) & in_x, 1);
}

// Narrows spans by one of the two planes along an axis, which is crossed at `t`.
RPB_INLINE void cross_plane(box_spans *spans, const field_aim *aim, size_t axis, size_t plane,
                            rpb_f8 t, bool is_beam)
{
    if (is_beam ? aim->enters[plane] >> axis & 1 : plane == 0) {
        spans->enter = rpb_f8_max(t, spans->enter);
    } else {
        spans->leave = rpb_f8_min(t, spans->leave);
    }
}

// Crosses the columns of a level's open parent, or its rows.
RPB_INLINE box_spans cross_strips(const field_walk *f, uint32_t level, size_t of_rows, bool is_beam)
{
    const field_aim *aim = &f->aim;
    box_spans spans = {rpb_f8_splat(aim->min), rpb_f8_splat(aim->max)};
    rpb_f8 strips = rpb_field_strips(of_rows ? f->parents[level].row : f->parents[level].column);
    RPB_UNROLL
    for (size_t i = 0; i < 2; i++) {
        rpb_f8 t = rpb_f8_mul_add(strips, rpb_f8_splat(aim->rates[of_rows][is_beam ? i : 0][level]),
                                  rpb_f8_splat(aim->offsets[of_rows][i][level]));
        cross_plane(&spans, aim, 2 * of_rows, i, t, is_beam);
    }
    return spans;
}

// Where a parent's columns and rows are entered and left.
typedef struct field_strips {
    box_spans columns, rows;
} field_strips;

// Opening a node or a patch takes three steps, so that a batch can run each in a short loop.
RPB_INLINE void start_opening(field_walk *f, uint32_t level, bool is_patch, field_strips *strips,
                              bool is_beam)
{
    if (is_patch) {
        f->patch = &f->tile->patches[rpb_patch_index(f->tile, f->at)];
        rpb_fetch_lines(f->patch, 0, sizeof *f->patch / 64);
    } else {
        f->node = rpb_field_node_at(f->field, level, f->at);
    }
    f->parents[level].column = f->at.column;
    f->parents[level].row = f->at.row;
    strips->columns = cross_strips(f, level, 0, is_beam);
    strips->rows = cross_strips(f, level, 1, is_beam);
}

// A patch's heights are kept so low that neither product with its `base` or `step` can overflow.
RPB_INLINE uint64_t cross_children(const field_walk *f, const field_strips *strips, bool is_patch,
                                   bool is_beam)
{
    const field_aim *aim = &f->aim;
    box_spans columns = strips->columns;
    const box_spans *rows = &strips->rows;
    RPB_PIN(rows); // Their lanes are quickest to splat from memory.
    rpb_f8 rates[2], offsets[2];
    RPB_UNROLL
    for (size_t i = 0; i < 2; i++) {
        rates[i] = rpb_f8_splat(aim->height_rates[is_beam ? i : 0]);
        offsets[i] = rpb_f8_splat(aim->height_offsets[i]);
        if (!is_patch) continue;
        offsets[i] = rpb_f8_mul_add(rpb_f8_splat(f->patch->base), rates[i], offsets[i]);
        rates[i] = rpb_f8_mul(rpb_f8_splat(f->patch->step), rates[i]);
    }
    uint64_t children = 0;
    RPB_UNROLL
    for (size_t row = 0; row < RPB_FIELD_FAN; row++) {
        box_spans spans = {rpb_f8_max(splat_lane(&rows->enter, row), columns.enter),
                           rpb_f8_min(splat_lane(&rows->leave, row), columns.leave)};
        RPB_UNROLL
        for (size_t i = 0; i < 2; i++) {
            size_t side = aim->height_sides[i];
            rpb_f8 heights = is_patch ? rpb_f8_from_bytes(f->patch->levels[side][row])
                                      : rpb_f8_load(f->node->heights[side][row]);
            cross_plane(&spans, aim, 1, i, rpb_f8_mul_add(heights, rates[i], offsets[i]), is_beam);
        }
        children |= (uint64_t)rpb_f8_at_most(spans.enter, spans.leave) << row * RPB_FIELD_FAN;
    }
    return children & (is_patch ? f->patch->present : f->node->present);
}

RPB_INLINE uint32_t finish_opening(field_walk *f, uint32_t level, uint64_t children)
{
    f->waiting[level] = mirror_children(f, children);
    f->open |= (uint32_t)(children != 0) << level;
    return advance_in_field(f);
}

RPB_INLINE uint32_t open_parent(field_walk *f, uint32_t level, bool is_patch, bool is_beam)
{
    field_strips strips;
    start_opening(f, level, is_patch, &strips, is_beam);
    return finish_opening(f, level, cross_children(f, &strips, is_patch, is_beam));
}

// Goes on from a stop until it comes to a leaf; false if it comes to the end.
RPB_INLINE bool descend_field(field_walk *f, uint32_t stop, bool is_beam)
{
    for (; stop != AT_LEAF; stop = open_parent(f, RPB_PATCH_LEVEL, true, is_beam))
        for (; stop != AT_PATCH; stop = open_parent(f, stop - 1, false, is_beam))
            if (stop == AT_END) return false;
    return true;
}

RPB_INLINE void make_field_leaf(const field_walk *f, rpb_leaf *leaf)
{
    rpb_field_make_leaf(f->field, f->tile, f->patch, f->at, leaf);
}

// Shortens the range, and drops the children whose row or column is no longer within it.
RPB_INLINE void prune_field(field_walk *f, float max, bool is_beam)
{
    if (max == f->aim.max) return;
    f->aim.max = max;
    for (uint32_t level = 0; level <= f->field->top; level++) {
        box_spans columns = cross_strips(f, level, 0, is_beam);
        box_spans rows = cross_strips(f, level, 1, is_beam);
        // Byte r keeps the bit of row r, which a carry then takes to the byte's top.
        uint64_t flags = in_every_byte(rpb_f8_at_most(rows.enter, rows.leave)) & 0x8040201008040201;
        flags = (flags + in_every_byte(0x7F)) >> 7 & in_every_byte(1);
        f->waiting[level] &=
            mirror_children(f, flags * rpb_f8_at_most(columns.enter, columns.leave));
        f->open &= ~((uint32_t)(f->waiting[level] == 0) << level);
    }
}

// The same for a ray, which nearly always ends within its leaf. All that waits is in a later row or
// column.
RPB_INLINE void shorten_field_ray(field_walk *f, float max)
{
    bool is_over = true;
    RPB_UNROLL
    for (size_t i = 0; i < 2; i++) {
        int32_t next = (int32_t)(i ? f->at.row : f->at.column) + ((int32_t)f->mirrors[i] | 1);
        is_over &= max < (float)next * f->aim.rates[i][0][0] + f->aim.offsets[i][0][0];
    }
    f->aim.max = max;
    f->open = is_over ? 1u << AT_END : f->open;
}
