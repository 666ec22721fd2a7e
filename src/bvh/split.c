// Binned surface area splits (Wald 2007, "On fast Construction of SAH-based Bounding Volume
// Hierarchies"), and median splits for when those run too deep.
#include "bvh/split.h"

enum { MAX_BINS = 32 };

// Maps the centres of boxes to bins, along all three axes at once.
typedef struct binning {
    rpb_f4 start, scale, last;
    uint32_t count;
} binning;

typedef struct bins {
    rpb_box boxes[3][MAX_BINS];
    uint32_t counts[3][MAX_BINS];
} bins;

static rpb_box bound_centres(const rpb_box *items, uint32_t count)
{
    rpb_box centres = rpb_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        rpb_f4 centre = rpb_box_centre(items[i]);
        centres = rpb_box_join(centres, (rpb_box){centre, centre});
    }
    return centres;
}

static binning plan_bins(const rpb_box *items, uint32_t count)
{
    uint32_t bin_count = count < 8 ? count : count < 100 ? 6 + count / 4 : MAX_BINS;
    rpb_box centres = bound_centres(items, count);
    rpb_f4 size = rpb_f4_max(rpb_f4_sub(centres.max, centres.min), rpb_f4_splat(0x1p-100f));
    return (binning){centres.min, rpb_f4_div(rpb_f4_splat((float)bin_count), size),
                     rpb_f4_splat((float)(bin_count - 1)), bin_count};
}

RPB_INLINE void find_bins(const binning *plan, rpb_box item, int32_t found[4])
{
    rpb_f4 place = rpb_f4_mul(rpb_f4_sub(rpb_box_centre(item), plan->start), plan->scale);
    rpb_f4_truncate(found, rpb_f4_min(place, plan->last));
}

static void fill_bins(bins *filled, const binning *plan, const rpb_box *items, uint32_t count)
{
    for (int axis = 0; axis < 3; axis++) {
        for (uint32_t i = 0; i < plan->count; i++) {
            filled->boxes[axis][i] = rpb_box_empty();
            filled->counts[axis][i] = 0;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        int32_t found[4];
        rpb_box item = items[i];
        find_bins(plan, item, found);
        RPB_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            rpb_box *box = &filled->boxes[axis][found[axis]];
            *box = rpb_box_join(*box, item);
            filled->counts[axis][found[axis]]++;
        }
    }
}

// NaN for no items, which no comparison takes for the cheapest.
RPB_INLINE float side_cost(rpb_box box, uint32_t count, uint32_t leaf_shift)
{
    return rpb_box_area(box) * (float)(int32_t)((count + (1u << leaf_shift) - 1) >> leaf_shift);
}

// Lowers `*cheapest` if a cut along this axis beats it, and returns the first bin after that cut.
static int32_t sweep_axis(const rpb_box *boxes, const uint32_t *counts, uint32_t bin_count,
                          uint32_t leaf_shift, float *cheapest)
{
    float after[MAX_BINS];
    rpb_box box = rpb_box_empty();
    uint32_t count = 0;
    for (uint32_t i = bin_count - 1; i > 0; i--) {
        box = rpb_box_join(box, boxes[i]);
        count += counts[i];
        after[i] = side_cost(box, count, leaf_shift);
    }
    int32_t cut = 0;
    float least = *cheapest;
    box = rpb_box_empty();
    count = 0;
    for (uint32_t i = 1; i < bin_count; i++) {
        box = rpb_box_join(box, boxes[i - 1]);
        count += counts[i - 1];
        float cost = side_cost(box, count, leaf_shift) + after[i];
        cut += ((int32_t)i - cut) & -(int32_t)(cost < least);
        least = cost < least ? cost : least;
    }
    *cheapest = least;
    return cut;
}

uint32_t rpb_split_cheapest(rpb_box *items, uint32_t count, uint32_t leaf_shift)
{
    bins filled;
    binning plan = plan_bins(items, count);
    fill_bins(&filled, &plan, items, count);

    float cheapest = INFINITY;
    int32_t cut = 0, cut_axis = 0;
    for (int axis = 0; axis < 3; axis++) {
        int32_t better =
            sweep_axis(filled.boxes[axis], filled.counts[axis], plan.count, leaf_shift, &cheapest);
        if (better) cut = better, cut_axis = axis;
    }
    if (cut == 0) return 0;

    // Always swapping costs less than a branch that goes each way half the time.
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        int32_t found[4];
        rpb_box item = items[i];
        find_bins(&plan, item, found);
        items[i] = items[first];
        items[first] = item;
        first += found[cut_axis] < cut;
    }
    return first;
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
    rpb_box centres = bound_centres(items, count);
    rpb_f4 size = rpb_f4_sub(centres.max, centres.min);
    uint32_t longest = rpb_lowest_bit(rpb_f4_at_most(rpb_f4_max3(size), size) | 4);
    select_nth(items, (int32_t)count, (int32_t)first, longest);
    return first;
}
