// Makes the core's rays of a query's inputs.
#include "rays.h"

#include <math.h>

static rpb_vec3 about(rpb_dvec origin, rpb_dvec point)
{
    return (rpb_vec3){(float)(point.x - origin.x), (float)(point.y - origin.y),
                      (float)(point.z - origin.z)};
}

// Rounds a direction to floats, first scaling it exactly if its length is beyond them.
static inline rpb_vec3 narrow_direction(rpb_dvec d)
{
    double size = fabs(d.x) + fabs(d.y) + fabs(d.z);
    if ((size < 0x1p-100 || size > 0x1p100) && size > 0 && isfinite(size)) {
        int exponent = -ilogb(size);
        d = (rpb_dvec){scalbn(d.x, exponent), scalbn(d.y, exponent), scalbn(d.z, exponent)};
    }
    return (rpb_vec3){(float)d.x, (float)d.y, (float)d.z};
}

// Rays that come from items in a row along the grid's last axis.
typedef struct ray_run {
    rpb_py_place place;
    rpb_ray *rays;
    size_t step, count;
} ray_run;

void rpb_py_clear_rays(rpb_ray *rays, size_t count)
{
    for (size_t i = 0; i < count; i++)
        rays[i] = (rpb_ray){.max_distance = INFINITY, .mask = RPB_ALL_LAYERS};
}

// Whether each vector is laid out as the core's.
static bool is_packed(rpb_py_run run)
{
    return run.is_float32 && run.component_stride == sizeof(float);
}

static rpb_vec3 packed_vector(rpb_py_run run, size_t index)
{
    rpb_vec3 vector;
    memcpy(&vector, run.data + (ptrdiff_t)index * run.stride, sizeof vector);
    return vector;
}

static void read_origins(const rpb_py_query *query, const ray_run *to)
{
    rpb_py_run origins = rpb_py_run_at(&query->origins, &to->place);
    rpb_dvec zero = query->origin_of_inputs;
    rpb_ray *rays = to->rays;
    size_t step = to->step, count = to->count;
    if (origins.stride == 0) {
        rpb_vec3 shared = about(zero, rpb_py_vector(origins, 0));
        for (size_t i = 0; i < count; i++)
            rays[i * step].origin = shared;
    } else if (is_packed(origins) && zero.x == 0 && zero.y == 0 && zero.z == 0) {
        for (size_t i = 0; i < count; i++)
            rays[i * step].origin = packed_vector(origins, i);
    } else {
        for (size_t i = 0; i < count; i++)
            rays[i * step].origin = about(zero, rpb_py_vector(origins, i));
    }
}

static void read_directions(const rpb_py_query *query, const ray_run *to)
{
    rpb_py_run directions = rpb_py_run_at(&query->directions, &to->place);
    rpb_ray *rays = to->rays;
    size_t step = to->step, count = to->count;
    if (query->gains.data) {
        rpb_py_run gains = rpb_py_run_at(&query->gains, &to->place);
        rpb_py_run offsets = rpb_py_run_at(&query->offsets, &to->place);
        for (size_t i = 0; i < count; i++) {
            rpb_dvec d = rpb_py_vector(directions, i), offset = rpb_py_vector(offsets, i);
            double gain = rpb_py_real(gains, i);
            rays[i * step].direction = narrow_direction(
                (rpb_dvec){d.x * gain + offset.x, d.y * gain + offset.y, d.z * gain + offset.z});
        }
    } else if (is_packed(directions)) {
        for (size_t i = 0; i < count; i++)
            rays[i * step].direction = packed_vector(directions, i);
    } else {
        for (size_t i = 0; i < count; i++)
            rays[i * step].direction = narrow_direction(rpb_py_vector(directions, i));
    }
}

static void read_options(const rpb_py_query *query, const ray_run *to)
{
    if (query->min_distances.data) {
        rpb_py_run run = rpb_py_run_at(&query->min_distances, &to->place);
        for (size_t i = 0; i < to->count; i++)
            to->rays[i * to->step].min_distance = (float)rpb_py_real(run, i);
    }
    if (query->max_distances.data) {
        rpb_py_run run = rpb_py_run_at(&query->max_distances, &to->place);
        for (size_t i = 0; i < to->count; i++)
            to->rays[i * to->step].max_distance = (float)rpb_py_real(run, i);
    }
    if (query->masks.data) {
        rpb_py_run run = rpb_py_run_at(&query->masks, &to->place);
        for (size_t i = 0; i < to->count; i++)
            to->rays[i * to->step].mask = (uint32_t)rpb_py_integer(run, i);
    }
    if (query->ignore_ids.data) {
        rpb_py_run run = rpb_py_run_at(&query->ignore_ids, &to->place);
        for (size_t i = 0; i < to->count; i++) {
            int64_t id = rpb_py_integer(run, i);
            to->rays[i * to->step].ignore_id = (uint64_t)id;
            to->rays[i * to->step].flags = id == -1 ? 0 : RPB_RAY_IGNORE_ID;
        }
    }
    if (query->times.data) {
        rpb_py_run run = rpb_py_run_at(&query->times, &to->place);
        for (size_t i = 0; i < to->count; i++)
            to->rays[i * to->step].time = rpb_py_real(run, i);
    }
}

void rpb_py_read_rays(const rpb_py_query *query, size_t first, size_t count, rpb_ray *rays,
                      size_t step)
{
    size_t last = query->grid.axis_count - 1;
    ray_run to;
    to.step = step;
    for (size_t done = 0; done < count; done += to.count) {
        rpb_py_locate(&query->grid, first + done, &to.place);
        to.rays = rays + done * step;
        to.count = query->grid.lengths[last] - to.place.along[last];
        if (to.count > count - done) to.count = count - done;
        read_origins(query, &to);
        if (query->directions.data) read_directions(query, &to);
        read_options(query, &to);
    }
}

// The sine of the angle between two rays, or infinity unless they leave one point the same way.
static double measure_gap(const rpb_ray *first, const rpb_ray *second)
{
    if (memcmp(&first->origin, &second->origin, sizeof(rpb_vec3)) != 0) return INFINITY;
    rpb_dvec a = {first->direction.x, first->direction.y, first->direction.z};
    rpb_dvec b = {second->direction.x, second->direction.y, second->direction.z};
    double dot = a.x * b.x + a.y * b.y + a.z * b.z;
    double lengths = (a.x * a.x + a.y * a.y + a.z * a.z) * (b.x * b.x + b.y * b.y + b.z * b.z);
    return dot > 0 ? sqrt(fmax(0, 1 - dot * dot / lengths)) : INFINITY;
}

size_t rpb_py_choose_tile_height(const rpb_py_query *query)
{
    enum { PACKET = 32, LEAST_RAYS = 256 };
    const rpb_py_grid *grid = &query->grid;
    if (grid->axis_count < 2 || query->probe) return 1;
    size_t columns = grid->lengths[grid->axis_count - 1],
           rows = grid->lengths[grid->axis_count - 2];
    if (rows < 2 || columns < 2 || rows * columns < LEAST_RAYS) return 1;

    rpb_ray pair[2], below;
    size_t middle = (rows - 1) / 2 * columns + (columns - 1) / 2;
    rpb_py_read_rays(query, middle, 2, pair, 1);
    rpb_py_read_rays(query, middle + columns, 1, &below, 1);
    double across = measure_gap(&pair[0], &pair[1]), down = measure_gap(&pair[0], &below);
    if (!isfinite(across + down)) return 1;

    // Doubling the height shortens a tile's outline below a factor of 2. The rest pays for the
    // shorter runs in which rays are read and hits are written.
    size_t height = 1;
    while (height < RPB_PY_TALLEST_TILE && 2 * height <= rows &&
           2.5 * down * (double)(height * height) < across * PACKET)
        height *= 2;
    return height;
}
