// Finds a region's corners, and probes the world with their hull in double precision.
#include "kits/pick/region.h"

#include "rayprobe/sweep.h"

#include "core/base/memory.h"

// One for every three planes, since a corner where more than three meet is found more than once.
enum {
    MAX_CORNERS =
        RPB_REGION_MAX_PLANES * (RPB_REGION_MAX_PLANES - 1) * (RPB_REGION_MAX_PLANES - 2) / 6
};

typedef struct hull {
    rpb_dvec corners[MAX_CORNERS]; // In the world.
    int count;
} hull;

// The memory of one support-function shape, which then needs no heap.
typedef struct shape_room {
    _Alignas(RPB_CACHE_LINE) unsigned char bytes[1024];
    bool is_taken;
} shape_room;

rpb_region rpb_region_of_box(rpb_dvec min, rpb_dvec max)
{
    return (rpb_region){{{{1, 0, 0}, -min.x},
                         {{0, 1, 0}, -min.y},
                         {{0, 0, 1}, -min.z},
                         {{-1, 0, 0}, max.x},
                         {{0, -1, 0}, max.y},
                         {{0, 0, -1}, max.z}},
                        6};
}

// Finds where three of the planes meet; false if they do not, or if another cuts that point off.
static bool find_corner(const rpb_region *region, int i, int j, int k, rpb_dvec *corner)
{
    const rpb_plane *planes = region->planes;
    rpb_dmat cofactors =
        rpb_cofactors(&(rpb_dmat){planes[i].normal, planes[j].normal, planes[k].normal});
    double volume = rpb_dot(planes[i].normal, cofactors.x);
    rpb_dvec offsets = {planes[i].offset, planes[j].offset, planes[k].offset};
    if (volume == 0) return false;
    *corner = rpb_divide(rpb_apply(&cofactors, offsets), -volume);
    for (int other = 0; other < region->count; other++) {
        double rounding = 0x1p-44 * rpb_largest(planes[other].normal) * rpb_largest(*corner);
        if (!(rpb_plane_value(planes[other], *corner) >= -rounding)) return false;
    }
    return isfinite(rpb_length(*corner));
}

static void find_hull(const rpb_region *region, const rpb_camera_view *view, hull *found)
{
    found->count = 0;
    rpb_dvec corner;
    for (int i = 0; i < region->count; i++)
        for (int j = 0; j < i; j++)
            for (int k = 0; k < j; k++)
                if (find_corner(region, i, j, k, &corner))
                    found->corners[found->count++] = rpb_view_to_world(view, corner);
}

static void support_hull(void *context, const double direction[3], double point[3])
{
    const hull *given = context;
    rpb_dvec along = {direction[0], direction[1], direction[2]}, best = given->corners[0];
    for (int i = 1; i < given->count; i++)
        if (rpb_dot(rpb_sub(given->corners[i], best), along) > 0) best = given->corners[i];
    point[0] = best.x;
    point[1] = best.y;
    point[2] = best.z;
}

static void *take_room(void *context, size_t size, size_t alignment)
{
    (void)alignment;
    shape_room *room = context;
    if (room->is_taken || size > sizeof room->bytes) return NULL;
    room->is_taken = true;
    return room->bytes;
}

static void leave_room(void *context, void *block, size_t size)
{
    (void)block;
    (void)size;
    ((shape_room *)context)->is_taken = false;
}

rpb_status rpb_region_touches(const rpb_region *region, const rpb_camera_view *view,
                              const rpb_world *world, uint32_t mask,
                              const rpb_cast_options *options, bool stops_early, bool *touches)
{
    *touches = false;
    hull corners;
    find_hull(region, view, &corners);
    if (corners.count == 0) return RPB_OK;

    shape_room room = {.is_taken = false};
    rpb_allocator allocator = {take_room, leave_room, &room};
    rpb_convex_desc desc = {.allocator = &allocator, .support = support_hull, .context = &corners};
    rpb_shape *shape;
    rpb_status status = rpb_shape_convex(&desc, &shape);
    if (status != RPB_OK) return status;

    // A sweep of no length ends at the first triangle that the probe is sunk in, where an overlap
    // measures them all. It overlooks a mere touch, so only its yes is final.
    rpb_probe probe = rpb_probe_from(shape);
    rpb_ray nowhere = {.direction = {0, 1, 0}, .mask = mask};
    *touches = (stops_early && rpb_sweep_any(world, &probe, &nowhere, options)) ||
               rpb_overlap(world, &probe, mask, options, NULL, 0) > 0;
    rpb_shape_release(shape);
    return RPB_OK;
}
