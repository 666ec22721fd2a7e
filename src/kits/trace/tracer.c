// Builds a tracer's world from its occluders, and frees it.
#include "kits/trace/tracer.h"

#include "core/base/memory.h"

#include <float.h>

typedef struct span3 {
    rpb_dvec min, max;
} span3;

static const span3 NOTHING = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static void include(span3 *box, rpb_dvec p)
{
    box->min =
        (rpb_dvec){rpb_min(p.x, box->min.x), rpb_min(p.y, box->min.y), rpb_min(p.z, box->min.z)};
    box->max =
        (rpb_dvec){rpb_max(p.x, box->max.x), rpb_max(p.y, box->max.y), rpb_max(p.z, box->max.z)};
}

// A solid's box is tight. A mesh's is that of its own box, turned.
static span3 bound_collider(const rpb_occluder *occluder)
{
    span3 box = NOTHING;
    rpb_shape_info info = {0};
    (void)rpb_shape_get_info(occluder->shape, &info);
    rpb_vec3 low = info.bounds.min, high = info.bounds.max;
    rpb_dmat m = rpb_linear_part(&occluder->transform);
    for (int i = 0; i < 8 && low.x <= high.x; i++) {
        rpb_vec3 point = {i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z};
        if (info.family == RPB_FAMILY_SOLID) {
            double sign = i & 1 ? 1 : -1;
            rpb_dvec axis = {sign * (i / 2 == 0), sign * (i / 2 == 1), sign * (i / 2 == 2)};
            rpb_vec3 direction = rpb_narrow(rpb_apply_transposed(&m, axis));
            if (rpb_shape_get_support(occluder->shape, direction, &point) != RPB_OK) continue;
        }
        include(&box,
                rpb_add(rpb_apply(&m, rpb_widen(point)), rpb_widen(occluder->transform.position)));
    }
    return box;
}

static span3 bound(const rpb_occluder *occluder)
{
    span3 box = NOTHING;
    if (!rpb_occluder_can_be_hit(occluder)) return box;
    if (occluder->type == RPB_OCCLUDER_COLLIDER) return bound_collider(occluder);
    for (int i = 0; i <= (int)occluder->type; i++)
        include(&box, rpb_widen(occluder->points[i]));
    double radius = occluder->type == RPB_OCCLUDER_SPHERE ? occluder->radius : 0;
    return (span3){rpb_sub(box.min, (rpb_dvec){radius, radius, radius}),
                   rpb_add(box.max, (rpb_dvec){radius, radius, radius})};
}

static void measure(rpb_tracer *tracer)
{
    span3 whole = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    for (size_t i = 0; i < tracer->count; i++) {
        span3 box = bound(&tracer->occluders[i]);
        tracer->spheres[i] = (rpb_shadow_sphere){0};
        if (box.min.x > box.max.x) continue;
        tracer->spheres[i] =
            (rpb_shadow_sphere){rpb_narrow(rpb_scale(rpb_add(box.min, box.max), 0.5)),
                                (float)(0.5 * rpb_length(rpb_sub(box.max, box.min)))};
        include(&whole, box.min);
        include(&whole, box.max);
    }
    tracer->bounds = (rpb_bounds){rpb_narrow(whole.min), rpb_narrow(whole.max)};
}

// A box is placed by its centre, which floats may not hold. Its corners then make a hull instead.
static rpb_status make_box(const rpb_allocator *allocator, const rpb_vec3 corners[2],
                           rpb_collider_desc *collider)
{
    rpb_dvec a = rpb_widen(corners[0]), b = rpb_widen(corners[1]);
    rpb_dvec centre = rpb_scale(rpb_add(a, b), 0.5), size = rpb_abs(rpb_sub(a, b));
    if (rpb_largest(rpb_sub(rpb_widen(rpb_narrow(centre)), centre)) == 0 &&
        rpb_largest(rpb_sub(rpb_widen(rpb_narrow(size)), size)) == 0) {
        collider->transform.position = rpb_narrow(centre);
        return rpb_shape_box(&(rpb_box_desc){allocator, rpb_narrow(size)}, &collider->shape);
    }
    rpb_vec3 points[8];
    for (int i = 0; i < 8; i++)
        points[i] = (rpb_vec3){corners[i & 1].x, corners[i >> 1 & 1].y, corners[i >> 2].z};
    return rpb_shape_hull(&(rpb_hull_desc){allocator, points, 8, 0}, &collider->shape);
}

// Those that cannot be hit keep their places, with no area.
static rpb_status make_mesh(const rpb_allocator *allocator, const rpb_occluder *run, size_t count,
                            rpb_shape **shape)
{
    rpb_vec3 *corners = rpb_allocate(allocator, 3 * count, sizeof *corners);
    if (!corners) return RPB_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < 3 * count; i++)
        corners[i] =
            rpb_occluder_is_finite(&run[i / 3]) ? run[i / 3].points[i % 3] : run->points[0];
    rpb_status status = rpb_shape_mesh(
        &(rpb_mesh_desc){.allocator = allocator, .vertices = corners, .vertex_count = 3 * count},
        shape);
    rpb_release(allocator, corners, 3 * count, sizeof *corners);
    return status;
}

// Makes the collider for the occluders from `*next` on that share one, and moves past them.
static rpb_status make_collider(const rpb_tracer *tracer, size_t *next, rpb_collider_desc *collider)
{
    const rpb_occluder *first = &tracer->occluders[*next];
    const rpb_allocator *allocator = &tracer->allocator;
    *collider = rpb_collider((*next)++, NULL);
    switch (first->type) {
    case RPB_OCCLUDER_SPHERE:
        collider->transform.position = first->points[0];
        return rpb_shape_sphere(&(rpb_sphere_desc){allocator, first->radius}, &collider->shape);
    case RPB_OCCLUDER_BOX:
        return make_box(allocator, first->points, collider);
    case RPB_OCCLUDER_TRIANGLE:
        while (*next < tracer->count && tracer->occluders[*next].type == RPB_OCCLUDER_TRIANGLE)
            ++*next;
        return make_mesh(allocator, first, *next - (size_t)collider->id, &collider->shape);
    default:
        collider->shape = rpb_shape_retain(first->shape);
        collider->transform = first->transform;
        return RPB_OK;
    }
}

static rpb_status fill_world(rpb_tracer *tracer)
{
    rpb_collider_desc *colliders =
        rpb_allocate(&tracer->allocator, tracer->count, sizeof *colliders);
    rpb_status status = colliders ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY;
    size_t made = 0;
    for (size_t next = 0; next < tracer->count && status == RPB_OK;) {
        if (rpb_occluder_can_be_hit(&tracer->occluders[next])) {
            status = make_collider(tracer, &next, &colliders[made++]);
        } else {
            next++;
        }
    }
    if (status == RPB_OK) status = rpb_world_add_batch(tracer->world, colliders, made);
    for (size_t i = 0; i < made; i++)
        rpb_shape_release(colliders[i].shape);
    rpb_release(&tracer->allocator, colliders, tracer->count, sizeof *colliders);
    return status;
}

static rpb_status copy_occluder(const rpb_allocator *allocator, const rpb_occluder *given,
                                rpb_occluder *copy)
{
    if ((uint32_t)given->type > RPB_OCCLUDER_COLLIDER ||
        (uint32_t)given->material.kind > RPB_MATERIAL_PBR)
        return RPB_ERROR_ARGUMENT;
    bool is_collider = given->type == RPB_OCCLUDER_COLLIDER;
    size_t count = is_collider ? given->surface_count : 0;
    if ((is_collider && !given->shape) || (count > 0 && !given->surfaces)) return RPB_ERROR_NULL;

    rpb_model_surface *surfaces =
        count > 0 ? rpb_allocate(allocator, count, sizeof *surfaces) : NULL;
    if (count > 0 && !surfaces) return RPB_ERROR_OUT_OF_MEMORY;
    if (count > 0) memcpy(surfaces, given->surfaces, count * sizeof *surfaces);
    *copy = *given;
    copy->shape = is_collider ? rpb_shape_retain(given->shape) : NULL;
    copy->surfaces = surfaces;
    copy->surface_count = count;
    return RPB_OK;
}

static rpb_status set_up(rpb_tracer *tracer, const rpb_occluder *occluders)
{
    tracer->occluders = rpb_allocate(&tracer->allocator, tracer->count, sizeof *tracer->occluders);
    tracer->spheres = rpb_allocate(&tracer->allocator, tracer->count, sizeof *tracer->spheres);
    if (!tracer->occluders || !tracer->spheres) return RPB_ERROR_OUT_OF_MEMORY;

    for (size_t i = 0; occluders && i < tracer->count; i++) {
        rpb_status status = copy_occluder(&tracer->allocator, &occluders[i], &tracer->occluders[i]);
        if (status != RPB_OK) return status;
        tracer->copied++;
    }
    measure(tracer);
    return fill_world(tracer);
}

rpb_status rpb_tracer_create(const rpb_occluder *occluders, size_t count,
                             const rpb_tracer_options *options, rpb_tracer **tracer)
{
    if (!tracer) return RPB_ERROR_NULL;
    *tracer = NULL;
    if (!occluders && count > 0) return RPB_ERROR_NULL;
    if (count > RPB_MAX_TRIANGLES) return RPB_ERROR_LIMIT;
    static const rpb_tracer_options defaults = {0};
    rpb_tracer made = {.count = count};
    if (!options) options = &defaults;
    rpb_status status = rpb_world_create(
        &(rpb_world_options){.allocator = options->allocator, .isa = options->isa}, &made.world);
    if (status == RPB_OK) status = rpb_allocator_choose(options->allocator, &made.allocator);
    if (status == RPB_OK) *tracer = rpb_allocate(&made.allocator, 1, sizeof made);
    if (!*tracer) {
        rpb_world_destroy(made.world);
        return status != RPB_OK ? status : RPB_ERROR_OUT_OF_MEMORY;
    }
    **tracer = made;
    status = set_up(*tracer, occluders);
    if (status == RPB_OK) return RPB_OK;
    rpb_tracer_destroy(*tracer);
    *tracer = NULL;
    return status;
}

void rpb_tracer_destroy(rpb_tracer *tracer)
{
    if (!tracer) return;
    rpb_allocator allocator = tracer->allocator;
    for (size_t i = 0; i < tracer->copied; i++) {
        const rpb_occluder *occluder = &tracer->occluders[i];
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it loses count of those copied.
        rpb_shape_release(occluder->shape);
        rpb_release(&allocator, occluder->surfaces, occluder->surface_count,
                    sizeof *occluder->surfaces);
    }
    rpb_release(&allocator, tracer->occluders, tracer->count, sizeof *tracer->occluders);
    rpb_release(&allocator, tracer->spheres, tracer->count, sizeof *tracer->spheres);
    rpb_world_destroy(tracer->world);
    rpb_release(&allocator, tracer, 1, sizeof *tracer);
}

rpb_bounds rpb_tracer_bounds(const rpb_tracer *tracer)
{
    return tracer ? tracer->bounds : (rpb_bounds){{1, 1, 1}, {-1, -1, -1}};
}

const rpb_shadow_sphere *rpb_tracer_shadow_spheres(const rpb_tracer *tracer, size_t *count)
{
    if (count) *count = tracer ? tracer->count : 0;
    return tracer ? tracer->spheres : NULL;
}
