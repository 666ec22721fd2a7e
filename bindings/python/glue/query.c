// Answers a range of a query's items, a block at a time.
#include "query.h"

#include <math.h>

// A block's rays and hits stay in the cache, and take under 128 KiB of stack. It holds a whole
// number of the core's packets.
enum { BLOCK = 512 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

// The values of one input for a block. Item `i` starts at `numbers[i * step]`.
typedef struct values {
    size_t step;
    rpb_py_number numbers[3 * BLOCK];
} values;

static void read_values(const rpb_py_query *query, const rpb_py_input *input, size_t width,
                        size_t first, size_t count, values *out)
{
    bool is_uniform = rpb_py_is_uniform(&query->grid, input);
    out->step = is_uniform ? 0 : width;
    rpb_py_gather(&query->grid, input, width, first, is_uniform ? 1 : count, out->numbers);
}

static rpb_py_number number_at(const values *from, size_t i)
{
    return from->numbers[i * from->step];
}

static rpb_dvec vector_at(const values *from, size_t i)
{
    const rpb_py_number *numbers = &from->numbers[i * from->step];
    return (rpb_dvec){numbers[0].real, numbers[1].real, numbers[2].real};
}

static rpb_vec3 about(rpb_dvec origin, rpb_dvec point)
{
    return (rpb_vec3){(float)(point.x - origin.x), (float)(point.y - origin.y),
                      (float)(point.z - origin.z)};
}

// Rounds a direction to floats, first scaling it exactly if its length is beyond them.
static rpb_vec3 narrow_direction(rpb_dvec d)
{
    double size = fabs(d.x) + fabs(d.y) + fabs(d.z);
    if ((size < 0x1p-100 || size > 0x1p100) && size > 0 && isfinite(size)) {
        int exponent = -ilogb(size);
        d = (rpb_dvec){scalbn(d.x, exponent), scalbn(d.y, exponent), scalbn(d.z, exponent)};
    }
    return (rpb_vec3){(float)d.x, (float)d.y, (float)d.z};
}

static void read_directions(const rpb_py_query *query, size_t first, size_t count, rpb_ray *rays)
{
    values directions;
    read_values(query, &query->directions, 3, first, count, &directions);
    if (!query->gains.data) {
        for (size_t i = 0; i < count; i++)
            rays[i].direction = narrow_direction(vector_at(&directions, i));
        return;
    }
    values gains, offsets;
    read_values(query, &query->gains, 1, first, count, &gains);
    read_values(query, &query->offsets, 3, first, count, &offsets);
    for (size_t i = 0; i < count; i++) {
        rpb_dvec d = vector_at(&directions, i), offset = vector_at(&offsets, i);
        double gain = number_at(&gains, i).real;
        rays[i].direction = narrow_direction(
            (rpb_dvec){d.x * gain + offset.x, d.y * gain + offset.y, d.z * gain + offset.z});
    }
}

// Reads all but the directions. A point is a ray without one.
static void read_starts(const rpb_py_query *query, size_t first, size_t count, rpb_ray *rays)
{
    values v;
    read_values(query, &query->origins, 3, first, count, &v);
    for (size_t i = 0; i < count; i++)
        rays[i] = (rpb_ray){.origin = about(query->origin_of_inputs, vector_at(&v, i)),
                            .max_distance = INFINITY,
                            .mask = RPB_ALL_LAYERS};
    if (query->min_distances.data) {
        read_values(query, &query->min_distances, 1, first, count, &v);
        for (size_t i = 0; i < count; i++)
            rays[i].min_distance = (float)number_at(&v, i).real;
    }
    if (query->max_distances.data) {
        read_values(query, &query->max_distances, 1, first, count, &v);
        for (size_t i = 0; i < count; i++)
            rays[i].max_distance = (float)number_at(&v, i).real;
    }
    if (query->masks.data) {
        read_values(query, &query->masks, 1, first, count, &v);
        for (size_t i = 0; i < count; i++)
            rays[i].mask = (uint32_t)number_at(&v, i).integer;
    }
    if (query->ignore_ids.data) {
        read_values(query, &query->ignore_ids, 1, first, count, &v);
        for (size_t i = 0; i < count; i++) {
            rays[i].ignore_id = (uint64_t)number_at(&v, i).integer;
            rays[i].flags = number_at(&v, i).integer == -1 ? 0 : RPB_RAY_IGNORE_ID;
        }
    }
    if (query->times.data) {
        read_values(query, &query->times, 1, first, count, &v);
        for (size_t i = 0; i < count; i++)
            rays[i].time = number_at(&v, i).real;
    }
}

static void read_rays(const rpb_py_query *query, size_t first, size_t count, rpb_ray *rays)
{
    read_starts(query, first, count, rays);
    if (query->directions.data) read_directions(query, first, count, rays);
}

// A time that the history does not hold gives a miss, so its status is not needed.
static void cast_block(const rpb_py_query *query, const rpb_ray *rays, size_t count, rpb_hit *hits)
{
    const rpb_cast_options *options = &query->options;
    if (query->history && query->probe) {
        for (size_t i = 0; i < count; i++)
            rpb_history_sweep(query->history, query->probe, &rays[i], options, &hits[i]);
    } else if (query->history) {
        rpb_history_cast_batch(query->history, rays, count, options, hits);
    } else if (query->probe) {
        rpb_sweep_batch(query->world, query->probe, rays, count, options, hits);
    } else {
        rpb_cast_batch(query->world, rays, count, options, hits);
    }
}

static void write_depths(const rpb_ray *rays, const rpb_hit *hits, size_t count, float *depths)
{
    for (size_t i = 0; i < count; i++) {
        double x = rays[i].direction.x, y = rays[i].direction.y, z = rays[i].direction.z;
        depths[i] = (float)(hits[i].distance / sqrt(x * x + y * y + z * z));
    }
}

void rpb_py_cast(const rpb_py_query *query, size_t first, size_t count)
{
    rpb_ray rays[BLOCK];
    rpb_hit hits[BLOCK];
    for (size_t end = first + count; first < end; first += BLOCK) {
        size_t size = smaller(BLOCK, end - first);
        read_rays(query, first, size, rays);
        cast_block(query, rays, size, hits);
        rpb_py_scatter(hits, size, &query->origin, &query->hits, first);
        if (query->distances) write_depths(rays, hits, size, query->distances + first);
    }
}

void rpb_py_occluded(const rpb_py_query *query, size_t first, size_t count)
{
    rpb_ray rays[BLOCK];
    for (size_t end = first + count; first < end; first += BLOCK) {
        size_t size = smaller(BLOCK, end - first);
        read_rays(query, first, size, rays);
        bool *answers = query->answers + first;
        if (query->history)
            rpb_history_cast_any_batch(query->history, rays, size, &query->options, answers);
        else
            rpb_cast_any_batch(query->world, rays, size, &query->options, answers);
    }
}

// Points that have one mask and one reach, as the core's batches take them.
typedef struct point_run {
    const rpb_vec3 *points;
    size_t first, count;
    float max_distance;
    uint32_t mask;
} point_run;

static void visit_points(const rpb_py_query *query, size_t first, size_t count,
                         void (*answer)(const rpb_py_query *, const point_run *))
{
    rpb_ray starts[BLOCK];
    rpb_vec3 points[BLOCK];
    for (size_t end = first + count; first < end; first += BLOCK) {
        size_t size = smaller(BLOCK, end - first);
        read_starts(query, first, size, starts);
        for (size_t i = 0; i < size;) {
            point_run run = {points, first + i, 0, starts[i].max_distance, starts[i].mask};
            do {
                points[run.count++] = starts[i++].origin;
            } while (i < size && starts[i].mask == run.mask &&
                     starts[i].max_distance == run.max_distance);
            answer(query, &run);
        }
    }
}

static void answer_closest(const rpb_py_query *query, const point_run *run)
{
    rpb_hit hits[BLOCK];
    rpb_find_closest_batch(query->world, run->points, run->count, run->max_distance, run->mask,
                           &query->options, hits);
    rpb_py_scatter(hits, run->count, &query->origin, &query->hits, run->first);
}

static void answer_contains(const rpb_py_query *query, const point_run *run)
{
    rpb_contains_batch(query->world, run->points, run->count, run->mask, &query->options,
                       query->answers + run->first);
}

static void answer_signed_distance(const rpb_py_query *query, const point_run *run)
{
    rpb_signed_distance_batch(query->world, run->points, run->count, run->mask, &query->options,
                              query->distances + run->first);
}

void rpb_py_closest(const rpb_py_query *query, size_t first, size_t count)
{
    visit_points(query, first, count, answer_closest);
}

void rpb_py_contains(const rpb_py_query *query, size_t first, size_t count)
{
    visit_points(query, first, count, answer_contains);
}

void rpb_py_signed_distance(const rpb_py_query *query, size_t first, size_t count)
{
    visit_points(query, first, count, answer_signed_distance);
}

static size_t list_one(const rpb_py_query *query, rpb_py_listing listing, const rpb_ray *ray,
                       rpb_hit *hits, size_t capacity)
{
    const rpb_cast_options *options = &query->options;
    if (listing == RPB_PY_OVERLAP) {
        rpb_probe probe = *query->probe;
        probe.transform.position.x += ray->origin.x;
        probe.transform.position.y += ray->origin.y;
        probe.transform.position.z += ray->origin.z;
        return rpb_overlap(query->world, &probe, ray->mask, options, hits, capacity);
    }
    if (listing == RPB_PY_THROUGH)
        return rpb_cast_through(query->world, ray, options, hits, capacity);
    if (query->probe)
        return rpb_sweep_all(query->world, query->probe, ray, options, hits, capacity);
    return rpb_cast_all(query->world, ray, options, hits, capacity);
}

size_t rpb_py_list(const rpb_py_query *query, rpb_py_listing listing, size_t first, size_t count,
                   rpb_hit *hits, size_t capacity, int64_t *counts)
{
    rpb_ray rays[BLOCK];
    size_t used = 0;
    for (size_t done = 0; done < count;) {
        size_t size = smaller(BLOCK, count - done);
        read_rays(query, first + done, size, rays);
        for (size_t i = 0; i < size; i++, done++) {
            size_t found = list_one(query, listing, &rays[i], hits + used, capacity - used);
            counts[first + done] = (int64_t)found;
            if (found > capacity - used) return done;
            used += found;
        }
    }
    return count;
}
