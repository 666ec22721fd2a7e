// The tree is the points' numbers in Morton order, then a box for every eight of those, then a box
// for every eight boxes, and so on. Building it takes linear time, whatever the points.
#include "core/shape/point_tree.h"

#include "core/base/memory.h"

enum { WIDTH = 8, MOST_LEVELS = 12, AXIS_BITS = 10, CELLS = 1 << AXIS_BITS };

// Where each level's boxes start, and how many items it has. Level 0 is the points.
typedef struct levels {
    uint32_t starts[MOST_LEVELS], counts[MOST_LEVELS];
    uint32_t top, box_count;
} levels;

static levels levels_for(uint32_t count)
{
    levels l = {.counts = {count}};
    while (l.counts[l.top] > WIDTH) {
        count = (l.counts[l.top++] + WIDTH - 1) / WIDTH;
        l.counts[l.top] = count;
        l.starts[l.top] = l.box_count;
        l.box_count += count;
    }
    return l;
}

size_t rpb_point_tree_size(uint32_t count)
{
    return count * sizeof(uint32_t) + levels_for(count).box_count * sizeof(rpb_bounds);
}

static uint32_t morton_code(rpb_vec3 point, const rpb_bounds *whole)
{
    rpb_dvec low = rpb_widen(whole->min), offset = rpb_sub(rpb_widen(point), low);
    double size = rpb_max(rpb_largest(rpb_sub(rpb_widen(whole->max), low)), DBL_MIN);
    uint32_t code = 0;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t cell = (uint32_t)(rpb_axis_of(offset, axis) / size * (CELLS - 1));
        for (int bit = 0; bit < AXIS_BITS; bit++)
            code |= (cell >> bit & 1) << (3 * bit + axis);
    }
    return code;
}

// One pass of a radix sort.
static void sort_by_digit(const uint64_t *from, uint64_t *to, uint32_t count, int shift)
{
    uint32_t places[CELLS + 1] = {0};
    for (uint32_t i = 0; i < count; i++)
        places[(from[i] >> shift) % CELLS + 1]++;
    for (size_t digit = 0; digit < CELLS; digit++)
        places[digit + 1] += places[digit];
    for (uint32_t i = 0; i < count; i++)
        to[places[(from[i] >> shift) % CELLS]++] = from[i];
}

static bool order_points(uint32_t *order, const rpb_vec3 *points, uint32_t count,
                         const rpb_allocator *allocator)
{
    uint64_t *keys = rpb_allocate(allocator, 2 * (size_t)count, sizeof *keys);
    if (!keys) return false;
    rpb_bounds whole = rpb_empty_bounds();
    for (uint32_t i = 0; i < count; i++)
        rpb_bounds_include(&whole, points[i]);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (uint64_t)morton_code(points[i], &whole) << 32 | i;
    sort_by_digit(keys, keys + count, count, 32);
    sort_by_digit(keys + count, keys, count, 32 + AXIS_BITS);
    sort_by_digit(keys, keys + count, count, 32 + 2 * AXIS_BITS);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (uint32_t)keys[count + i];
    rpb_release(allocator, keys, 2 * (size_t)count, sizeof *keys);
    return true;
}

bool rpb_point_tree_build(void *tree, const rpb_vec3 *points, uint32_t count,
                          const rpb_allocator *allocator)
{
    uint32_t *order = tree;
    if (!order_points(order, points, count, allocator)) return false;
    levels l = levels_for(count);
    rpb_bounds *boxes = (rpb_bounds *)(order + count);
    for (uint32_t i = 0; i < l.box_count; i++)
        boxes[i] = rpb_empty_bounds();
    for (uint32_t level = 0; level < l.top; level++) {
        for (uint32_t i = 0; i < l.counts[level]; i++) {
            rpb_bounds *parent = &boxes[l.starts[level + 1] + i / WIDTH];
            rpb_bounds child = level > 0 ? boxes[l.starts[level] + i]
                                         : (rpb_bounds){points[order[i]], points[order[i]]};
            rpb_bounds_include(parent, child.min);
            rpb_bounds_include(parent, child.max);
        }
    }
    return true;
}

// Searches the up to eight items of a level from `first` on.
static void search_items(const uint32_t *order, const levels *l, uint32_t level, uint32_t first,
                         rpb_point_search *search)
{
    uint32_t count = l->counts[level] - first < WIDTH ? l->counts[level] - first : WIDTH;
    if (level == 0) {
        for (uint32_t i = 0; i < count; i++)
            search->take(search, order[first + i]);
        return;
    }
    const rpb_bounds *boxes = (const rpb_bounds *)(order + l->counts[0]) + l->starts[level] + first;
    double promises[WIDTH] = {-1};
    for (uint32_t i = 0; i < count; i++)
        promises[i] = search->promise(search, &boxes[i]);
    for (;;) {
        uint32_t best = 0;
        for (uint32_t i = 1; i < count; i++)
            best = promises[best] < 0 || promises[i] > promises[best] ? i : best;
        if (promises[best] < 0) return;
        promises[best] = -1;
        if (!(search->promise(search, &boxes[best]) < 0))
            search_items(order, l, level - 1, WIDTH * (first + best), search);
    }
}

void rpb_point_tree_search(const void *tree, uint32_t count, rpb_point_search *search)
{
    levels l = levels_for(count);
    search_items(tree, &l, l.top, 0, search);
}
