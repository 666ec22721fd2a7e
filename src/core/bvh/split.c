// Binned surface area splits (Wald 2007, "On fast Construction of SAH-based Bounding Volume
// Hierarchies"), and median splits for when those run too deep.
#include "core/bvh/split.h"

enum { MAX_BINS = 32 };

// A sample of about this many triangles finds as good a cut as all do. Colliders vary more in size.
enum { LEAST_SAMPLED = 1024 };

// Items are placed a block at a time, and only then acted on. A store whose address waits on
// arithmetic would hold up the loads behind it.
enum { BLOCK_SIZE = 64 };

// Maps the centres of boxes to bins, along all three axes at once.
typedef struct binning {
    rpb_f4 start, scale;
    uint32_t count;
} binning;

// For each axis, the items in one slice along it.
typedef struct bin {
    rpb_box boxes[3];
    int32_t counts[3];
} bin;

// Items go first if they are in a bin before this one along this axis. Bin 0 means no cut.
typedef struct cut {
    uint32_t axis, bin;
} cut;

// Only their order matters, so centres are left doubled. One that overflows goes in the last bin.
RPB_INLINE rpb_f4 centre_of(rpb_box item)
{
    return rpb_f4_add(item.min, item.max);
}

static rpb_box bound_centres(const rpb_box *items, uint32_t count)
{
    rpb_box centres = rpb_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        rpb_f4 centre = centre_of(items[i]);
        centres = rpb_box_join(centres, (rpb_box){centre, centre});
    }
    return centres;
}

RPB_INLINE uint32_t longest_axis(rpb_box box)
{
    rpb_f4 size = rpb_f4_sub(box.max, box.min);
    return rpb_lowest_bit(rpb_f4_at_most(rpb_f4_max3(size), size) | 4);
}

RPB_INLINE binning plan_bins(rpb_box centres, uint32_t bin_count)
{
    rpb_f4 size = rpb_f4_max(rpb_f4_sub(centres.max, centres.min), rpb_f4_splat(0x1p-100f));
    return (binning){centres.min, rpb_f4_div(rpb_f4_splat((float)bin_count), size), bin_count};
}

// An item's bin along each axis, before rounding down. It may be beyond the last, or NaN.
RPB_INLINE rpb_f4 place_of(binning plan, rpb_box item)
{
    return rpb_f4_mul(rpb_f4_sub(centre_of(item), plan.start), plan.scale);
}

static void clear_bins(bin *bins, uint32_t bin_count)
{
    for (uint32_t i = 0; i < bin_count; i++) {
        bins[i].boxes[0] = bins[i].boxes[1] = bins[i].boxes[2] = rpb_box_empty();
        memset(bins[i].counts, 0, sizeof bins[i].counts);
    }
}

// Bins `count` items that are `stride` apart.
static void fill_bins(bin *bins, binning plan, const rpb_box *items, uint32_t count, size_t stride)
{
    rpb_f4 last = rpb_f4_splat((float)(plan.count - 1));
    for (uint32_t start = 0; start < count; start += BLOCK_SIZE) {
        uint32_t size = count - start < BLOCK_SIZE ? count - start : BLOCK_SIZE;
        const rpb_box *block = items + start * stride;
        int32_t found[BLOCK_SIZE][4];
        for (uint32_t i = 0; i < size; i++)
            rpb_f4_truncate(found[i], rpb_f4_min(place_of(plan, block[i * stride]), last));
        for (uint32_t i = 0; i < size; i++) {
            rpb_box item = block[i * stride];
            bin *into[3] = {&bins[found[i][0]], &bins[found[i][1]], &bins[found[i][2]]};
            RPB_UNROLL
            for (int axis = 0; axis < 3; axis++) {
                into[axis]->boxes[axis] = rpb_box_join(into[axis]->boxes[axis], item);
                into[axis]->counts[axis]++;
            }
        }
    }
}

// For each axis, the items on one side of a cut along it.
typedef struct side {
    rpb_box boxes[3];
    rpb_f4 counts;
} side;

// Adds a bin to a side, and gives the side's cost along each axis: NaN if it has no items.
RPB_INLINE rpb_f4 grow_side(side *grown, const bin *next, float item_share, float leaf_charge)
{
    rpb_f4 sizes[3], along[3];
    RPB_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        grown->boxes[axis] = rpb_box_join(grown->boxes[axis], next->boxes[axis]);
        sizes[axis] = rpb_f4_sub(grown->boxes[axis].max, grown->boxes[axis].min);
    }
    rpb_f4_transpose(sizes, along);
    rpb_f4 areas = rpb_f4_add(rpb_f4_mul(along[0], rpb_f4_add(along[1], along[2])),
                              rpb_f4_mul(along[1], along[2]));

    const int32_t *counts = next->counts;
    rpb_f4 more = rpb_f4_set((float)counts[0], (float)counts[1], (float)counts[2], 0);
    grown->counts = rpb_f4_add(grown->counts, more);

    // Going by way of 2^23 rounds to the nearest whole number; the bias makes that round up.
    rpb_f4 bias = rpb_f4_splat((1 - item_share) / 2), whole = rpb_f4_splat(0x1p23f);
    rpb_f4 leaves = rpb_f4_add(rpb_f4_scale(grown->counts, item_share), bias);
    leaves = rpb_f4_sub(rpb_f4_add(leaves, whole), whole);
    return rpb_f4_mul(rpb_f4_add(areas, rpb_f4_splat(leaf_charge)), leaves);
}

static cut find_cut(const bin *bins, uint32_t bin_count, uint32_t leaf_shift, float leaf_charge)
{
    float item_share = 1 / (float)(1u << leaf_shift);
    rpb_f4 costs[MAX_BINS], least = rpb_f4_splat(INFINITY);
    side before = {{rpb_box_empty(), rpb_box_empty(), rpb_box_empty()}, rpb_f4_splat(0)};
    side after = before;
    for (uint32_t i = bin_count; i-- > 1;)
        costs[i] = grow_side(&after, &bins[i], item_share, leaf_charge);
    for (uint32_t i = 1; i < bin_count; i++) {
        costs[i] = rpb_f4_add(costs[i], grow_side(&before, &bins[i - 1], item_share, leaf_charge));
        least = rpb_f4_min(costs[i], least);
    }

    rpb_f4 cheapest = rpb_f4_min3(least);
    if (rpb_f4_x(cheapest) == INFINITY) return (cut){0, 0};
    uint32_t axis = rpb_lowest_bit(rpb_f4_at_most(least, cheapest));
    for (uint32_t i = 1; i < bin_count; i++)
        if (rpb_f4_at_most(costs[i], cheapest) >> axis & 1) return (cut){axis, i};
    return (cut){0, 0};
}

// Returns how many items come before the cut, or 0 if all are on one side.
static uint32_t partition(rpb_box *items, uint32_t count, binning plan, cut at)
{
    rpb_f4 limit = rpb_f4_splat((float)at.bin);
    uint32_t first = 0;
    for (uint32_t start = 0; start < count; start += BLOCK_SIZE) {
        uint32_t size = count - start < BLOCK_SIZE ? count - start : BLOCK_SIZE;
        rpb_box *block = items + start;
        uint64_t before = 0;
        for (uint32_t i = size; i-- > 0;)
            before = 2 * before + (rpb_f4_less(place_of(plan, block[i]), limit) >> at.axis & 1);
        for (; before; before &= before - 1) {
            rpb_box *item = &block[rpb_lowest_bit(before)], moved = *item;
            *item = items[first];
            items[first++] = moved;
        }
    }
    return first < count ? first : 0;
}

uint32_t rpb_split_with_charge(rpb_box *items, uint32_t count, uint32_t leaf_shift,
                               float leaf_charge)
{
    uint32_t bin_count = count < 8 ? count : count < 100 ? 6 + count / 4 : MAX_BINS;
    binning plan = plan_bins(bound_centres(items, count), bin_count);
    bin bins[MAX_BINS];
    clear_bins(bins, bin_count);
    uint32_t stride = leaf_shift > 0 ? count / LEAST_SAMPLED | 1 : 1;
    fill_bins(bins, plan, items, count / stride, stride);
    return partition(items, count, plan, find_cut(bins, bin_count, leaf_shift, leaf_charge));
}

uint32_t rpb_split_cheapest(rpb_box *items, uint32_t count, uint32_t leaf_shift)
{
    return rpb_split_with_charge(items, count, leaf_shift, 0);
}

uint32_t rpb_split_midway(rpb_box *items, uint32_t count)
{
    rpb_box centres = bound_centres(items, count);
    return partition(items, count, plan_bins(centres, 2), (cut){longest_axis(centres), 1});
}

static float centre_along(rpb_box item, uint32_t axis)
{
    float centre[4];
    rpb_f4_store(centre, rpb_box_centre(item));
    return centre[axis];
}

// Hoare's selection, with a bound on its rounds: if they run out, the split is merely a poor one.
static void select_nth(rpb_box *items, int32_t count, int32_t nth, uint32_t axis)
{
    int32_t low = 0, high = count - 1;
    for (int round = 0; round < 48 && low < high; round++) {
        float pivot = centre_along(items[low + (high - low) / 2], axis);
        int32_t i = low, j = high;
        while (i <= j) {
            while (centre_along(items[i], axis) < pivot)
                i++;
            while (centre_along(items[j], axis) > pivot)
                j--;
            if (i > j) break;
            rpb_box swapped = items[i];
            items[i++] = items[j];
            items[j--] = swapped;
        }
        if (nth > j) low = i;
        if (nth < i) high = j;
    }
}

uint32_t rpb_split_evenly(rpb_box *items, uint32_t count, uint32_t leaf_shift)
{
    uint32_t leaves = (count + (1u << leaf_shift) - 1) >> leaf_shift;
    uint32_t first = leaves / 2 << leaf_shift;
    select_nth(items, (int32_t)count, (int32_t)first, longest_axis(bound_centres(items, count)));
    return first;
}
