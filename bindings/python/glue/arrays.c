// Reads NumPy's arrays where they lie, and writes hits into a result's arrays.
#include "arrays.h"

#include <math.h>

void rpb_py_locate(const rpb_py_grid *grid, size_t item, rpb_py_place *place)
{
    place->axis_count = grid->axis_count;
    for (size_t axis = grid->axis_count - 1; axis > 0; axis--) {
        place->along[axis] = item % grid->lengths[axis];
        item /= grid->lengths[axis];
    }
    place->along[0] = item;
}

rpb_py_run rpb_py_run_at(const rpb_py_input *input, const rpb_py_place *place)
{
    ptrdiff_t offset = 0;
    for (size_t axis = 0; axis < place->axis_count; axis++)
        offset += (ptrdiff_t)place->along[axis] * input->strides[axis];
    return (rpb_py_run){input->data + offset, input->strides[place->axis_count - 1],
                        input->component_stride, input->is_float32};
}

void rpb_py_scatter(const rpb_hit *hits, size_t step, size_t count, const rpb_dvec *origin,
                    const rpb_py_columns *columns, size_t first)
{
    const rpb_py_columns to = *columns;
    // Chosen by index, since hits and misses may come in no order that a branch could predict.
    // Subtracting the negated origin keeps the sign of a zero, which adding +0 would not.
    const rpb_dvec shifts[2] = {{0 - origin->x, 0 - origin->y, 0 - origin->z}, {NAN, NAN, NAN}};
    for (size_t i = 0, row = first; i < count; i++, row++) {
        const rpb_hit *hit = &hits[i * step];
        int32_t is_miss = (int32_t)(hit->flags & RPB_HIT_MISS);
        const rpb_dvec *shift = &shifts[is_miss];
        to.distance[row] = hit->distance;
        to.id[row] = (int64_t)hit->id | -is_miss;
        to.part[row] = (int32_t)hit->part | -is_miss;
        to.triangle[row] = (int32_t)hit->triangle;
        to.position[row][0] = hit->position.x - shift->x;
        to.position[row][1] = hit->position.y - shift->y;
        to.position[row][2] = hit->position.z - shift->z;
        memcpy(to.normal[row], &hit->normal, sizeof *to.normal);
        memcpy(to.uv[row], (const char *)hit + offsetof(rpb_hit, u), sizeof *to.uv);
        to.flags[row] = (uint8_t)hit->flags;
        if (to.penetration) to.penetration[row] = hit->depth;
    }
}
