// Reads NumPy's arrays where they lie, and writes hits into a result's arrays.
#include "arrays.h"

#include <math.h>
#include <string.h>

bool rpb_py_is_uniform(const rpb_py_grid *grid, const rpb_py_input *input)
{
    for (size_t axis = 0; axis < grid->axis_count; axis++)
        if (input->strides[axis] != 0) return false;
    return true;
}

static rpb_py_number read_number(const char *at, bool is_float32)
{
    rpb_py_number number;
    if (is_float32) {
        float narrow;
        memcpy(&narrow, at, sizeof narrow);
        number.real = narrow;
    } else {
        memcpy(&number, at, sizeof number);
    }
    return number;
}

// Copies out items that lie along the last axis.
static void read_run(const rpb_py_input *input, ptrdiff_t offset, ptrdiff_t stride, size_t width,
                     size_t count, rpb_py_number *numbers)
{
    const char *data = input->data;
    ptrdiff_t step = input->component_stride;
    bool is_float32 = input->is_float32;
    for (size_t i = 0; i < count; i++, offset += stride, numbers += width) {
        numbers[0] = read_number(data + offset, is_float32);
        if (width == 1) continue;
        numbers[1] = read_number(data + offset + step, is_float32);
        numbers[2] = read_number(data + offset + 2 * step, is_float32);
    }
}

void rpb_py_gather(const rpb_py_grid *grid, const rpb_py_input *input, size_t width, size_t first,
                   size_t count, rpb_py_number *numbers)
{
    size_t last = grid->axis_count - 1;
    while (count > 0) {
        ptrdiff_t offset = 0;
        size_t rest = first;
        for (size_t axis = last; axis > 0; axis--) {
            offset += (ptrdiff_t)(rest % grid->lengths[axis]) * input->strides[axis];
            rest /= grid->lengths[axis];
        }
        offset += (ptrdiff_t)rest * input->strides[0];

        size_t run = grid->lengths[last] - first % grid->lengths[last];
        if (run > count) run = count;
        read_run(input, offset, input->strides[last], width, run, numbers);
        numbers += run * width;
        first += run;
        count -= run;
    }
}

void rpb_py_scatter(const rpb_hit *hits, size_t count, const rpb_dvec *origin,
                    const rpb_py_columns *columns, size_t first)
{
    const rpb_py_columns to = *columns;
    // Chosen by index, since hits and misses may come in no order that a branch could predict.
    // Subtracting the negated origin keeps the sign of a zero, which adding +0 would not.
    const rpb_dvec shifts[2] = {{0 - origin->x, 0 - origin->y, 0 - origin->z}, {NAN, NAN, NAN}};
    for (size_t i = 0, row = first; i < count; i++, row++) {
        const rpb_hit *hit = &hits[i];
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
        to.uv[row][0] = hit->u;
        to.uv[row][1] = hit->v;
        to.flags[row] = (uint8_t)hit->flags;
        if (to.penetration) to.penetration[row] = hit->depth;
    }
}
