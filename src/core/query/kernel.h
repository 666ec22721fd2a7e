// The casts and the screens, as compiled for one instruction set. Their pointers have been checked.
#pragma once

#include "rayprobe/history.h"

#include "core/base/shortlist.h"
#include "core/shape/surface.h"

// A batch to cast, with room for hits or for whether each ray is blocked.
typedef struct rpb_ray_batch {
    const rpb_world *world;
    const rpb_history *history; // If not NULL, each ray's time picks its world from this.
    const rpb_cast_options *options;
    const rpb_ray *rays;
    size_t count;
    rpb_hit *hits;
    bool *blocked;
    bool has_bad_times; // Set if the history does not hold some ray's time.
} rpb_ray_batch;

// Finds which of a leaf's triangles may be within a reach that has a frame, and how soon.
typedef void rpb_screen(const rpb_leaf *leaf, const rpb_reach *reach, rpb_near_boxes *near);

// Takes the triangles of a leaf that have passed a screen.
typedef void rpb_lane_taker(rpb_surface_query *query, const rpb_leaf *leaf, rpb_near_boxes *near);

typedef struct rpb_kernel {
    bool (*closest)(const rpb_world *world, const rpb_ray *ray, const rpb_cast_options *options,
                    rpb_hit *hit);
    bool (*any)(const rpb_world *world, const rpb_ray *ray, const rpb_cast_options *options);
    // Offers the nearest hit on each collider to `hits`. `index` is for the predicate.
    void (*all)(const rpb_world *world, const rpb_ray *ray, size_t index,
                const rpb_cast_options *options, rpb_shortlist *hits);
    // These return how many rays hit.
    size_t (*closest_batch)(rpb_ray_batch *batch);
    size_t (*any_batch)(rpb_ray_batch *batch);
    rpb_screen *screen_volume, *screen_point;
    // A quicker way to screen a surface, for an RPB_REACH_RAY that has a frame. False if the kernel
    // does not know how that one is stored.
    bool (*carry)(const rpb_shape *surface, rpb_surface_query *query, rpb_lane_taker *take);
} rpb_kernel;

extern const rpb_kernel rpb_kernel_scalar, rpb_kernel_sse2, rpb_kernel_avx2, rpb_kernel_avx512,
    rpb_kernel_neon, rpb_kernel_simd128;

const rpb_kernel *rpb_kernel_of(const rpb_world *world);

// The same for a cast's arguments. A NULL world becomes an empty one, and so does any under options
// that make no sense; NULL options become the defaults.
const rpb_kernel *rpb_kernel_for(const rpb_world **world, const rpb_cast_options **options);
