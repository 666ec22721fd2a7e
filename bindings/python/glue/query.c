// Answers a range of a query's items, a block at a time.
#include "query.h"

#include "rays.h"

#include <math.h>
#include <stdlib.h>

// A block's rays and hits stay in the second cache. It holds a whole number of the core's packets.
enum { BLOCK = 2048, CACHE_LINE = 64 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

// One call's working memory, which is too much for the stacks of some threads.
typedef struct scratch {
    rpb_ray *rays;
    rpb_hit *hits;
    rpb_vec3 *points;
    char *memory; // To be freed.
} scratch;

static bool make_scratch(size_t item_count, scratch *room)
{
    size_t count = smaller(BLOCK, item_count);
    room->memory =
        malloc(count * (sizeof(rpb_ray) + sizeof(rpb_hit) + sizeof(rpb_vec3)) + CACHE_LINE);
    if (!room->memory) return false;
    room->rays = (void *)(room->memory + (0 - (uintptr_t)room->memory) % CACHE_LINE);
    room->hits = (void *)(room->rays + count);
    room->points = (void *)(room->hits + count);
    rpb_py_clear_rays(room->rays, count);
    return true;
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

static void write_depths(const rpb_ray *rays, const rpb_hit *hits, size_t step, size_t count,
                         float *depths)
{
    for (size_t i = 0; i < count; i++) {
        rpb_vec3 direction = rays[i * step].direction;
        double x = direction.x, y = direction.y, z = direction.z;
        depths[i] = (float)(hits[i * step].distance / sqrt(x * x + y * y + z * z));
    }
}

// Some rows of a grid of rays, which are cast column by column, so that each packet is a compact
// tile and not a thin strip. With one row it may also be the whole grid, in its own order.
typedef struct band {
    size_t first, rows, columns;
} band;

static band find_band(const rpb_py_grid *grid, size_t most_rows, size_t turn)
{
    if (most_rows == 1) return (band){0, 1, SIZE_MAX};
    size_t columns = grid->lengths[grid->axis_count - 1],
           rows = grid->lengths[grid->axis_count - 2];
    size_t row = turn / columns % rows, top = row - row % most_rows;
    return (band){(turn / columns - (row - top)) * columns, smaller(most_rows, rows - top),
                  columns};
}

// Casts `count` of a band's rays, after `skipped` of them.
static void cast_in_band(const rpb_py_query *query, band in, size_t skipped, size_t count,
                         const scratch *room)
{
    rpb_ray *rays = room->rays;
    rpb_hit *hits = room->hits;
    size_t row_count = smaller(in.rows, count), firsts[RPB_PY_TALLEST_TILE],
           counts[RPB_PY_TALLEST_TILE];
    for (size_t i = 0; i < row_count; i++) {
        firsts[i] = in.first + (skipped + i) % in.rows * in.columns + (skipped + i) / in.rows;
        counts[i] = (count - i + in.rows - 1) / in.rows;
        rpb_py_read_rays(query, firsts[i], counts[i], rays + i, in.rows);
    }
    cast_block(query, rays, count, hits);
    for (size_t i = 0; i < row_count; i++) {
        rpb_py_scatter(hits + i, in.rows, counts[i], &query->origin, &query->hits, firsts[i]);
        if (query->distances)
            write_depths(rays + i, hits + i, in.rows, counts[i], query->distances + firsts[i]);
    }
}

rpb_status rpb_py_cast(const rpb_py_query *query, size_t first, size_t count)
{
    scratch room;
    if (!make_scratch(count, &room)) return RPB_ERROR_OUT_OF_MEMORY;
    size_t most_rows = rpb_py_choose_tile_height(query);
    for (size_t turn = first, end = first + count; turn < end;) {
        band in = find_band(&query->grid, most_rows, turn);
        size_t skipped = turn - in.first;
        size_t size = smaller(smaller(BLOCK, end - turn), in.rows * in.columns - skipped);
        cast_in_band(query, in, skipped, size, &room);
        turn += size;
    }
    free(room.memory);
    return RPB_OK;
}

rpb_status rpb_py_occluded(const rpb_py_query *query, size_t first, size_t count)
{
    scratch room;
    if (!make_scratch(count, &room)) return RPB_ERROR_OUT_OF_MEMORY;
    rpb_ray *rays = room.rays;
    for (size_t end = first + count; first < end; first += BLOCK) {
        size_t size = smaller(BLOCK, end - first);
        rpb_py_read_rays(query, first, size, rays, 1);
        bool *answers = query->answers + first;
        if (query->history)
            rpb_history_cast_any_batch(query->history, rays, size, &query->options, answers);
        else
            rpb_cast_any_batch(query->world, rays, size, &query->options, answers);
    }
    free(room.memory);
    return RPB_OK;
}

// Points that have one mask and one reach, as the core's batches take them.
typedef struct point_run {
    const rpb_vec3 *points;
    rpb_hit *hits;
    size_t first, count;
    float max_distance;
    uint32_t mask;
} point_run;

static rpb_status visit_points(const rpb_py_query *query, size_t first, size_t count,
                               void (*answer)(const rpb_py_query *, const point_run *))
{
    scratch room;
    if (!make_scratch(count, &room)) return RPB_ERROR_OUT_OF_MEMORY;
    rpb_ray *starts = room.rays;
    for (size_t end = first + count; first < end; first += BLOCK) {
        size_t size = smaller(BLOCK, end - first);
        rpb_py_read_rays(query, first, size, starts, 1);
        for (size_t i = 0; i < size;) {
            point_run run = {room.points,   room.hits, first + i, 0, starts[i].max_distance,
                             starts[i].mask};
            do {
                room.points[run.count++] = starts[i++].origin;
            } while (i < size && starts[i].mask == run.mask &&
                     starts[i].max_distance == run.max_distance);
            answer(query, &run);
        }
    }
    free(room.memory);
    return RPB_OK;
}

static void answer_closest(const rpb_py_query *query, const point_run *run)
{
    rpb_find_closest_batch(query->world, run->points, run->count, run->max_distance, run->mask,
                           &query->options, run->hits);
    rpb_py_scatter(run->hits, 1, run->count, &query->origin, &query->hits, run->first);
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

rpb_status rpb_py_closest(const rpb_py_query *query, size_t first, size_t count)
{
    return visit_points(query, first, count, answer_closest);
}

rpb_status rpb_py_contains(const rpb_py_query *query, size_t first, size_t count)
{
    return visit_points(query, first, count, answer_contains);
}

rpb_status rpb_py_signed_distance(const rpb_py_query *query, size_t first, size_t count)
{
    return visit_points(query, first, count, answer_signed_distance);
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
    size_t used = 0;
    for (size_t done = 0; done < count; done++) {
        rpb_ray ray;
        rpb_py_clear_rays(&ray, 1);
        rpb_py_read_rays(query, first + done, 1, &ray, 1);
        size_t found = list_one(query, listing, &ray, hits + used, capacity - used);
        counts[first + done] = (int64_t)found;
        if (found > capacity - used) return done;
        used += found;
    }
    return count;
}
