// Gives out a height field's leaves, by number or for a surface query.
#include "core/shape/field.h"

#include "core/shape/surface.h"

static void shrink_lane(rpb_leaf *leaf, uint32_t lane, rpb_vec3 point)
{
    for (size_t k = 0; k < 3; k++) {
        leaf->corners[k][0][lane] = point.x;
        leaf->corners[k][1][lane] = point.y;
        leaf->corners[k][2][lane] = point.z;
    }
}

uint32_t rpb_field_cut_holes(const rpb_field *field, const rpb_field_tile *tile, rpb_field_place at,
                             rpb_leaf *leaf)
{
    uint32_t cut = 0, left = 0;
    rpb_vec3 point = field->anchor;
    for (uint32_t lane = 0; lane < RPB_LEAF_SIZE; lane++) {
        uint32_t row = lane / 4, column = lane / 2 % 2;
        size_t near = rpb_leaf_sample(tile, at) + (size_t)row * tile->columns + column;
        size_t far = near + tile->columns;
        if (rpb_tile_has_hole(tile, lane % 2 ? far + 1 : near) || rpb_tile_has_hole(tile, far) ||
            rpb_tile_has_hole(tile, near + 1)) {
            bool is_beyond = RPB_LEAF_CELLS * at.column + column + 1 >= field->grid.columns ||
                             RPB_LEAF_CELLS * at.row + row + 1 >= field->grid.rows;
            leaf->triangles[lane] |= is_beyond ? RPB_LANE_EMPTY : RPB_LANE_IDLE;
            cut |= 1u << lane;
        } else if (left++ == 0) {
            point = rpb_leaf_corner(leaf, lane, 0);
        }
    }
    for (; cut; cut &= cut - 1)
        shrink_lane(leaf, rpb_lowest_bit(cut), point);
    return left;
}

static const rpb_field_patch *patch_at(const rpb_field *field, rpb_field_place at)
{
    const rpb_field_tile *tile = rpb_field_tile_at(field, rpb_field_parent(at));
    return &tile->patches[rpb_patch_index(tile, at)];
}

static const rpb_leaf *leaf_at(const rpb_field *field, rpb_field_place at, rpb_leaf *room)
{
    rpb_field_place patch = rpb_field_parent(at);
    rpb_field_make_leaf(field, rpb_field_tile_at(field, rpb_field_parent(patch)),
                        patch_at(field, patch), at, room);
    return room;
}

const rpb_leaf *rpb_field_get_leaf(const rpb_shape *shape, double share, uint32_t number,
                                   rpb_leaf *room)
{
    (void)share;
    const rpb_field *field = shape->data;
    rpb_field_place at = {number % field->leaf_columns, number / field->leaf_columns};
    return leaf_at(field, at, room);
}

typedef struct field_search {
    const rpb_field *field;
    rpb_surface_query *query;
    rpb_leaf leaf;
} field_search;

static rpb_f8 sides_of(const rpb_field *field, uint32_t level, size_t axis, uint32_t parent,
                       size_t is_high)
{
    return rpb_f8_mul_add(rpb_field_strips(parent), rpb_f8_splat(field->child_sizes[axis][level]),
                          rpb_f8_splat(field->first_sides[axis][is_high][level]));
}

static rpb_f8 heights_in_row(const void *parent, bool is_patch, size_t row, size_t is_high)
{
    if (!is_patch) return rpb_f8_load(((const rpb_field_node *)parent)->heights[is_high][row]);
    const rpb_field_patch *patch = parent;
    return rpb_f8_mul_add(rpb_f8_from_bytes(patch->levels[is_high][row]), rpb_f8_splat(patch->step),
                          rpb_f8_splat(patch->base));
}

static uint32_t rows_of(uint64_t children)
{
    uint32_t rows = 0;
    for (uint32_t row = 0; row < RPB_FIELD_FAN; row++)
        rows |= (uint32_t)((uint8_t)(children >> row * RPB_FIELD_FAN) != 0) << row;
    return rows;
}

// Takes a parent's children as a tree of two levels: the nearest row, and the nearest in it. It
// recurses no deeper than the field has levels.
static void find_under(field_search *s, uint32_t level, rpb_field_place at)
{
    const rpb_field *field = s->field;
    const rpb_reach *reach = &s->query->reach;
    bool is_patch = level == RPB_PATCH_LEVEL;
    const void *parent =
        is_patch ? (const void *)patch_at(field, at) : rpb_field_node_at(field, level, at);
    uint64_t present =
        is_patch ? patch_at(field, at)->present : ((const rpb_field_node *)parent)->present;
    float of_rows[3][2][RPB_FIELD_FAN], in_row[3][2][RPB_FIELD_FAN];
    for (size_t side = 0; side < 2; side++) {
        rpb_f8_store(in_row[0][side], sides_of(field, level, 0, at.column, side));
        rpb_f8_store(of_rows[0][side], rpb_f8_splat(in_row[0][side][side * (RPB_FIELD_FAN - 1)]));
        rpb_f8_store(of_rows[1][side], rpb_f8_splat(field->heights[side]));
        rpb_f8_store(of_rows[2][side], sides_of(field, level, 1, at.row, side));
    }
    rpb_near_boxes rows, children;
    rpb_find_near_boxes(reach, of_rows, rows_of(present), &rows);
    for (uint32_t row; rpb_take_nearest_box(reach, &rows, &row);) {
        for (size_t side = 0; side < 2; side++) {
            rpb_f8_store(in_row[1][side], heights_in_row(parent, is_patch, row, side));
            rpb_f8_store(in_row[2][side], rpb_f8_splat(of_rows[2][side][row]));
        }
        rpb_find_near_boxes(reach, in_row, (uint8_t)(present >> row * RPB_FIELD_FAN), &children);
        for (uint32_t column; rpb_take_nearest_box(reach, &children, &column);) {
            rpb_field_place child = rpb_field_child(at, row * RPB_FIELD_FAN + column);
            if (is_patch) {
                s->query->take(s->query, leaf_at(field, child, &s->leaf),
                               child.row * field->leaf_columns + child.column);
            } else {
                find_under(s, level - 1, child);
            }
        }
    }
}

void rpb_field_find_near(const rpb_shape *shape, rpb_surface_query *query)
{
    field_search s;
    s.field = shape->data;
    s.query = query;
    find_under(&s, s.field->top, (rpb_field_place){0, 0});
}
