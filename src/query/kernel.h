// The casts, as compiled for one instruction set. Their pointers have been checked.
#ifndef RPB_QUERY_KERNEL_H
#define RPB_QUERY_KERNEL_H

#include "rayprobe/cast.h"

#include "base/shortlist.h"

typedef struct rpb_kernel {
    bool (*closest)(const rpb_world *world, const rpb_ray *ray, const rpb_cast_options *options,
                    rpb_hit *hit);
    bool (*any)(const rpb_world *world, const rpb_ray *ray, const rpb_cast_options *options);
    // Offers the nearest hit on each collider to `hits`. `index` is for the predicate.
    void (*all)(const rpb_world *world, const rpb_ray *ray, size_t index,
                const rpb_cast_options *options, rpb_shortlist *hits);
    size_t (*closest_batch)(const rpb_world *world, const rpb_ray *rays, size_t count,
                            const rpb_cast_options *options, rpb_hit *hits);
    size_t (*any_batch)(const rpb_world *world, const rpb_ray *rays, size_t count,
                        const rpb_cast_options *options, bool *blocked);
} rpb_kernel;

extern const rpb_kernel rpb_kernel_scalar, rpb_kernel_sse2, rpb_kernel_avx2;

#endif
