// The public casts: they check their arguments and go to the world's kernel.
#include "core/base/isa.h"
#include "core/query/kernel.h"
#include "core/query/search.h"
#include "core/world/world.h"

static const rpb_world empty_world = {.isa = RPB_ISA_SCALAR};

const rpb_kernel *rpb_kernel_of(const rpb_world *world)
{
    (void)world;
#if RPB_X86_KERNELS
    if (world->isa == RPB_ISA_AVX2) return &rpb_kernel_avx2;
    if (world->isa == RPB_ISA_AVX512) return &rpb_kernel_avx512;
    if (world->isa == RPB_ISA_SSE2) return &rpb_kernel_sse2;
#elif RPB_NEON_KERNEL
    if (world->isa == RPB_ISA_NEON) return &rpb_kernel_neon;
#endif
#if RPB_SCALAR_KERNEL
    return &rpb_kernel_scalar;
#else
    return &rpb_kernel_simd128;
#endif
}

const rpb_kernel *rpb_kernel_for(const rpb_world **world, const rpb_cast_options **options)
{
    *options = rpb_usable_options(*options);
    if (!*world || !*options) {
        *world = &empty_world;
        *options = rpb_usable_options(NULL);
    }
    return rpb_kernel_of(*world);
}

bool rpb_cast(const rpb_world *world, const rpb_ray *ray, const rpb_cast_options *options,
              rpb_hit *hit)
{
    if (!hit) return rpb_cast_any(world, ray, options);
    const rpb_kernel *kernel = rpb_kernel_for(&world, &options);
    return ray && kernel->closest(world, ray, options, hit);
}

bool rpb_cast_any(const rpb_world *world, const rpb_ray *ray, const rpb_cast_options *options)
{
    const rpb_kernel *kernel = rpb_kernel_for(&world, &options);
    return ray && kernel->any(world, ray, options);
}

size_t rpb_cast_batch(const rpb_world *world, const rpb_ray *rays, size_t count,
                      const rpb_cast_options *options, rpb_hit *hits)
{
    const rpb_kernel *kernel = rpb_kernel_for(&world, &options);
    rpb_ray_batch batch = {
        .world = world, .options = options, .rays = rays, .count = count, .hits = hits};
    return rays && hits ? kernel->closest_batch(&batch) : 0;
}

size_t rpb_cast_any_batch(const rpb_world *world, const rpb_ray *rays, size_t count,
                          const rpb_cast_options *options, bool *blocked)
{
    const rpb_kernel *kernel = rpb_kernel_for(&world, &options);
    rpb_ray_batch batch = {
        .world = world, .options = options, .rays = rays, .count = count, .blocked = blocked};
    return rays && blocked ? kernel->any_batch(&batch) : 0;
}

size_t rpb_cast_all_batch(const rpb_world *world, const rpb_ray *rays, size_t count,
                          const rpb_cast_options *options, rpb_hit *hits, size_t capacity,
                          rpb_hit_range *ranges)
{
    const rpb_kernel *kernel = rpb_kernel_for(&world, &options);
    if (!rays || !ranges) return 0;
    size_t stored = 0, total = 0;
    for (size_t i = 0; i < count; i++) {
        size_t room = hits ? capacity - stored : 0;
        rpb_shortlist list = {room ? hits + stored : NULL, sizeof *hits, room, rpb_hit_precedes, 0};
        kernel->all(world, &rays[i], i, options, &list);
        size_t found = rpb_shortlist_finish(&list);
        ranges[i] = (rpb_hit_range){stored, found < room ? found : room, found};
        stored += ranges[i].count;
        total += found;
    }
    return total;
}

size_t rpb_cast_all(const rpb_world *world, const rpb_ray *ray, const rpb_cast_options *options,
                    rpb_hit *hits, size_t capacity)
{
    rpb_hit_range range;
    return rpb_cast_all_batch(world, ray, 1, options, hits, capacity, &range);
}
