// Turns occluders into primitives, and refuses what floats cannot hold.
#include "kits/trace/primitives.h"

#include "core/base/memory.h"
#include "kits/trace/tessellate.h"

// It goes over the occluders twice, and the first time only counts, so that too many are refused
// before any is listed.
typedef struct lister {
    const rpb_tracer *tracer;
    double tolerance;
    const rpb_allocator *allocator;
    rpb_primitives *primitives; // It has no items while they are counted.
    const char **reason;
    rpb_triangles *tessellations;   // For each occluder; none where it has those of an earlier one.
    const rpb_triangles *triangles; // The last of those, and what they were made from.
    const rpb_shape *shape;
    rpb_shape_info info;
} lister;

// a + b as a float on the side of `limit`, even where a double cannot hold the sum.
static float sum_towards(double a, double b, float limit)
{
    float rounded = (float)(a + b);
    double excess = fabs(a) > fabs(b) ? (rounded - a) - b : (rounded - b) - a;
    return (limit > 0 ? excess < 0 : excess > 0) ? nextafterf(rounded, limit) : rounded;
}

static rpb_bounds bounds_around(rpb_vec3 centre, rpb_dvec half)
{
    return (rpb_bounds){
        {sum_towards(centre.x, -half.x, -INFINITY), sum_towards(centre.y, -half.y, -INFINITY),
         sum_towards(centre.z, -half.z, -INFINITY)},
        {sum_towards(centre.x, half.x, INFINITY), sum_towards(centre.y, half.y, INFINITY),
         sum_towards(centre.z, half.z, INFINITY)}};
}

rpb_gpu_primitive rpb_plain_primitive(const rpb_occluder *occluder)
{
    rpb_gpu_primitive primitive = {.type = occluder->type, .triangle = RPB_NO_TRIANGLE};
    memcpy(primitive.points, occluder->points, sizeof primitive.points);
    if (occluder->type == RPB_OCCLUDER_SPHERE) primitive.radius = occluder->radius;
    return primitive;
}

void rpb_bound_primitive(rpb_gpu_primitive *primitive)
{
    double radius = rpb_max(primitive->radius, 0);
    primitive->bounds = bounds_around(primitive->points[0], (rpb_dvec){radius, radius, radius});
    for (int i = 1; i <= (int)primitive->type; i++)
        rpb_bounds_include(&primitive->bounds, primitive->points[i]);
}

void rpb_put_primitive(float *to, const rpb_gpu_primitive *primitive, const rpb_material *material,
                       uint32_t original_index)
{
    const rpb_vec3 zero = {0, 0, 0}, *points = primitive->points;
    rpb_vec3 first = zero, second = zero;
    if (primitive->type == RPB_OCCLUDER_SPHERE) first = points[0], second.x = primitive->radius;
    if (primitive->type == RPB_OCCLUDER_BOX)
        first = primitive->bounds.min, second = primitive->bounds.max;

    size_t step = primitive->type == RPB_OCCLUDER_TRIANGLE; // The others repeat their first point.
    to = rpb_put_slot(to, first, (float)primitive->type);
    to = rpb_put_slot(to, second, (float)material->kind);
    to = rpb_put_slot(to, points[0], (float)original_index);
    to = rpb_put_slot(to, points[step], 0);
    to = rpb_put_slot(to, points[2 * step], 0);
    to = rpb_put_slot(to, material->albedo, material->specular);
    to = rpb_put_slot(to, material->emissive, material->shininess);
    rpb_put_slot(to, zero, 0);
}

static rpb_status add(lister *l, rpb_gpu_primitive *primitive)
{
    rpb_primitives *list = l->primitives;
    if (!list->items) return ++list->count > RPB_MOST_PRIMITIVES ? RPB_ERROR_LIMIT : RPB_OK;
    rpb_bound_primitive(primitive);
    list->items[list->count++] = *primitive;
    if (rpb_bounds_are_finite(&primitive->bounds)) return RPB_OK;
    *l->reason = RPB_BEYOND_FLOATS;
    return RPB_ERROR_LIMIT;
}

// Colliders often share a shape, or have round ones of the same sizes.
static bool has_last_triangles(const lister *l, const rpb_shape *shape, const rpb_shape_info *info)
{
    bool is_round = info->type >= RPB_SHAPE_SPHERE && info->type <= RPB_SHAPE_CONE;
    return l->shape == shape ||
           (is_round && info->type == l->info.type && info->height == l->info.height &&
            info->radius_top == l->info.radius_top && info->radius_bottom == l->info.radius_bottom);
}

static rpb_status add_triangles(lister *l, uint32_t index, const rpb_shape_info *info)
{
    const rpb_occluder *occluder = &l->tracer->occluders[index];
    bool has_holes = info->type == RPB_SHAPE_HEIGHTFIELD, is_counting = !l->primitives->items;
    rpb_status status = RPB_OK;
    if (is_counting && rpb_has_more_triangles(occluder->shape, RPB_MOST_PRIMITIVES))
        return RPB_ERROR_LIMIT;
    if (!l->triangles || !has_last_triangles(l, occluder->shape, info)) {
        if (is_counting)
            status = rpb_tessellate(occluder->shape, l->tolerance, l->allocator,
                                    &l->tessellations[index]);
        l->triangles = &l->tessellations[index];
        l->shape = occluder->shape;
        l->info = *info;
    }
    rpb_gpu_primitive triangle = {.type = RPB_OCCLUDER_TRIANGLE, .occluder = index};
    for (uint32_t i = 0; i < l->triangles->count && status == RPB_OK; i++) {
        const rpb_vec3 *corners = &l->triangles->corners[3 * (size_t)i];
        if (has_holes && rpb_vec3_equal(corners[0], corners[1])) continue;
        triangle.triangle = i;
        for (size_t k = 0; k < 3 && !is_counting; k++)
            triangle.points[k] = rpb_transform_point(&occluder->transform, corners[k]);
        status = add(l, &triangle);
    }
    return status;
}

static bool is_along_an_axis(rpb_dvec v)
{
    return (v.x != 0) + (v.y != 0) + (v.z != 0) == 1;
}

static rpb_status add_collider(lister *l, uint32_t index)
{
    const rpb_occluder *occluder = &l->tracer->occluders[index];
    rpb_shape_info info = {0};
    (void)rpb_shape_get_info(occluder->shape, &info);
    rpb_dmat m = rpb_linear_part(&occluder->transform), sizes = rpb_abs_matrix(&m);
    rpb_vec3 position = occluder->transform.position;
    if (info.family == RPB_FAMILY_SOLID && rpb_dot(m.x, rpb_cross(m.y, m.z)) == 0) return RPB_OK;

    rpb_gpu_primitive whole = {
        .points = {position}, .occluder = index, .triangle = RPB_NO_TRIANGLE};
    if (info.type == RPB_SHAPE_SPHERE && rpb_even_scale(&m) > 0) {
        double scale = rpb_largest((rpb_dvec){rpb_length(m.x), rpb_length(m.y), rpb_length(m.z)});
        whole.radius = rpb_round_towards(info.radius_top * scale, INFINITY);
        return add(l, &whole);
    }
    if (info.type == RPB_SHAPE_BOX && is_along_an_axis(m.x) && is_along_an_axis(m.y) &&
        is_along_an_axis(m.z)) {
        rpb_bounds box = bounds_around(position, rpb_apply(&sizes, rpb_widen(info.bounds.max)));
        whole.type = RPB_OCCLUDER_BOX;
        whole.points[0] = box.min;
        whole.points[1] = box.max;
        return add(l, &whole);
    }
    return add_triangles(l, index, &info);
}

static bool has_finite_material(const rpb_occluder *occluder)
{
    const rpb_material *m = &occluder->material;
    bool is_finite = rpb_vec3_is_finite(m->albedo) && rpb_vec3_is_finite(m->emissive) &&
                     isfinite(m->specular) && isfinite(m->shininess);
    for (size_t i = 0; i < occluder->surface_count; i++) {
        const float *color = occluder->surfaces[i].color;
        is_finite &= rpb_vec3_is_finite((rpb_vec3){color[0], color[1], color[2]});
    }
    return is_finite;
}

rpb_status rpb_check_packable(const rpb_occluder *occluder, const char **reason)
{
    bool has_geometry = rpb_occluder_is_finite(occluder);
    if (has_geometry && has_finite_material(occluder)) return RPB_OK;
    *reason = has_geometry ? "an occluder's material is NaN or infinite"
                           : "an occluder's geometry is NaN or infinite";
    return RPB_ERROR_NOT_FINITE;
}

static rpb_status add_occluder(lister *l, uint32_t index)
{
    const rpb_occluder *occluder = &l->tracer->occluders[index];
    rpb_status status = rpb_check_packable(occluder, l->reason);
    if (status != RPB_OK) return status;
    if (occluder->type == RPB_OCCLUDER_COLLIDER) return add_collider(l, index);
    rpb_gpu_primitive primitive = rpb_plain_primitive(occluder);
    primitive.occluder = index;
    return add(l, &primitive);
}

static rpb_status add_occluders(lister *l, uint32_t *firsts)
{
    rpb_status status = RPB_OK;
    l->triangles = NULL;
    l->primitives->count = firsts[0] = 0;
    for (uint32_t i = 0; i < l->tracer->count && status == RPB_OK; i++) {
        status = add_occluder(l, i);
        firsts[i + 1] = (uint32_t)l->primitives->count;
    }
    return status;
}

rpb_status rpb_list_primitives(const rpb_tracer *tracer, double tolerance,
                               const rpb_allocator *allocator, rpb_primitives *primitives,
                               uint32_t *firsts, const char **reason)
{
    lister l = {.tracer = tracer,
                .tolerance = tolerance,
                .allocator = allocator,
                .primitives = primitives,
                .reason = reason,
                .tessellations = rpb_allocate(allocator, tracer->count, sizeof(rpb_triangles))};
    if (!l.tessellations) return RPB_ERROR_OUT_OF_MEMORY;
    memset(l.tessellations, 0, tracer->count * sizeof(rpb_triangles));
    rpb_status status = add_occluders(&l, firsts);
    if (status == RPB_OK) {
        primitives->capacity = primitives->count;
        primitives->items = rpb_allocate(allocator, primitives->count, sizeof *primitives->items);
        status = primitives->items ? add_occluders(&l, firsts) : RPB_ERROR_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < tracer->count; i++)
        rpb_triangles_release(&l.tessellations[i], allocator);
    rpb_release(allocator, l.tessellations, tracer->count, sizeof(rpb_triangles));
    return status;
}
