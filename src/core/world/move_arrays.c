// Checks all of a batch of moves but its keys.
#include "core/world/move_arrays.h"

#include <math.h>

// Gives an array its stride, or else makes it all zeros. Returns false if its items would overlap.
static bool complete(rpb_array *array, size_t item_size, const uint32_t *zero)
{
    if (!array->first) {
        *array = (rpb_array){zero, 0};
        return true;
    }
    if (array->stride == 0) array->stride = item_size;
    return array->stride >= item_size;
}

rpb_status rpb_complete_arrays(rpb_move_arrays *moves)
{
    static const uint32_t zero = 0;
    bool has_parts = moves->positions.first || moves->rotations.first || moves->scales.first;
    if (moves->transforms.first && has_parts) return RPB_ERROR_ARGUMENT;
    if (!moves->ids.first || !(moves->transforms.first || moves->positions.first) ||
        (moves->scales.first && !moves->rotations.first))
        return RPB_ERROR_NULL;
    bool is_sound = complete(&moves->ids, sizeof(uint64_t), NULL) &&
                    complete(&moves->parts, sizeof zero, &zero) &&
                    complete(&moves->flags, sizeof zero, &zero) &&
                    complete(&moves->positions, sizeof(rpb_vec3), NULL) &&
                    complete(&moves->rotations, sizeof(rpb_quat), NULL) &&
                    complete(&moves->scales, sizeof(rpb_vec3), NULL) &&
                    complete(&moves->transforms, sizeof(rpb_transform), NULL);
    return is_sound ? RPB_OK : RPB_ERROR_ARGUMENT;
}

// Zero in each lane that is finite, and NaN in any other, which a sum then keeps.
RPB_INLINE rpb_f4 poison_of(rpb_f4 v)
{
    return rpb_f4_sub(v, v);
}

static rpb_f4 poison_of_vectors(rpb_array vectors, size_t first, size_t end)
{
    rpb_f4 poison = rpb_f4_splat(0);
    for (size_t i = first; i < end; i++)
        poison = rpb_f4_add(poison, poison_of(rpb_read_vector(rpb_item_of(vectors, i))));
    return poison;
}

// A rotation that is all zeros makes NaNs too.
static rpb_f4 poison_of_poses(rpb_array positions, rpb_array rotations, size_t first, size_t end)
{
    rpb_f4 poison = rpb_f4_splat(0);
    for (size_t i = first; i < end; i++) {
        rpb_f4 rotation = rpb_f4_load(rpb_item_of(rotations, i));
        if (RPB_RARELY(!rpb_f4_less(rpb_f4_splat(0), rpb_f4_abs(rotation))))
            return rpb_f4_splat(NAN);
        rpb_f4 position = rpb_read_vector(rpb_item_of(positions, i));
        poison = rpb_f4_add(poison, rpb_f4_add(poison_of(rotation), poison_of(position)));
    }
    return poison;
}

static rpb_f4 poison_of_transforms(rpb_array transforms, size_t first, size_t end)
{
    rpb_f4 poison = rpb_f4_splat(0);
    for (size_t i = first; i < end; i++) {
        const char *numbers = rpb_item_of(transforms, i);
        rpb_f4 own =
            rpb_f4_add(poison_of(rpb_f4_load(numbers)), poison_of(rpb_f4_load(numbers + 16)));
        poison = rpb_f4_add(poison, rpb_f4_add(own, poison_of(rpb_f4_load(numbers + 32))));
    }
    return poison;
}

rpb_status rpb_check_moves(const rpb_move_arrays *moves, size_t first, size_t count)
{
    size_t end = first + count;
    uint32_t flags = 0;
    for (size_t i = first; moves->flags.stride > 0 && i < end; i++)
        flags |= rpb_word_of(moves->flags, i);
    if (flags & ~(uint32_t)RPB_MOVE_TELEPORT) return RPB_ERROR_ARGUMENT;

    rpb_f4 poison = moves->transforms.first ? poison_of_transforms(moves->transforms, first, end)
                    : moves->rotations.first
                        ? poison_of_poses(moves->positions, moves->rotations, first, end)
                        : poison_of_vectors(moves->positions, first, end);
    if (moves->scales.first)
        poison = rpb_f4_add(poison, poison_of_vectors(moves->scales, first, end));
    return rpb_f4_at_most(poison, rpb_f4_splat(0)) == 15 ? RPB_OK : RPB_ERROR_NOT_FINITE;
}
