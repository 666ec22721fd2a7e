// Turns occluders into primitives, and refuses what floats cannot hold.
#include "kits/trace/primitives.h"

#include "core/base/memory.h"
#include "kits/trace/tessellate.h"

typedef struct lister {
    const rpb_tracer *tracer;
    double tolerance;
    rpb_primitives *primitives;
    const char **reason;
    const rpb_shape *shape; // The last that was tessellated, since colliders often share one.
    rpb_triangles triangles;
} lister;

static rpb_status refuse(const lister *l, rpb_status status, const char *reason)
{
    *l->reason = reason;
    return status;
}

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

static rpb_status add(lister *l, rpb_gpu_primitive primitive)
{
    double radius = rpb_max(primitive.radius, 0);
    primitive.bounds = bounds_around(primitive.points[0], (rpb_dvec){radius, radius, radius});
    for (int i = 1; i <= (int)primitive.type; i++)
        rpb_bounds_include(&primitive.bounds, primitive.points[i]);
    if (!rpb_vec3_is_finite(primitive.bounds.min) || !rpb_vec3_is_finite(primitive.bounds.max))
        return refuse(l, RPB_ERROR_LIMIT, "an occluder's bounds are beyond the range of floats");

    rpb_primitives *list = l->primitives;
    if (list->count == RPB_MOST_PACKED_FLOATS / RPB_RECORD_FLOATS)
        return refuse(l, RPB_ERROR_LIMIT, RPB_TOO_MANY_FLOATS);
    rpb_gpu_primitive *items = rpb_grow(&l->tracer->allocator, list->items, &list->capacity,
                                        list->count + 1, sizeof *items);
    if (!items) return RPB_ERROR_OUT_OF_MEMORY;
    list->items = items;
    items[list->count++] = primitive;
    return RPB_OK;
}

static rpb_status add_triangles(lister *l, uint32_t index, bool has_holes)
{
    const rpb_occluder *occluder = &l->tracer->occluders[index];
    rpb_status status = RPB_OK;
    if (l->shape != occluder->shape) {
        rpb_triangles_release(&l->triangles, &l->tracer->allocator);
        status =
            rpb_tessellate(occluder->shape, l->tolerance, &l->tracer->allocator, &l->triangles);
        l->shape = occluder->shape;
    }
    for (uint32_t i = 0; i < l->triangles.count && status == RPB_OK; i++) {
        const rpb_vec3 *corners = &l->triangles.corners[3 * (size_t)i];
        if (has_holes && rpb_vec3_equal(corners[0], corners[1])) continue;
        rpb_gpu_primitive triangle = {
            .type = RPB_OCCLUDER_TRIANGLE, .occluder = index, .triangle = i};
        for (size_t k = 0; k < 3; k++)
            triangle.points[k] = rpb_transform_point(&occluder->transform, corners[k]);
        status = add(l, triangle);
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
        return add(l, whole);
    }
    if (info.type == RPB_SHAPE_BOX && is_along_an_axis(m.x) && is_along_an_axis(m.y) &&
        is_along_an_axis(m.z)) {
        rpb_bounds box = bounds_around(position, rpb_apply(&sizes, rpb_widen(info.bounds.max)));
        whole.type = RPB_OCCLUDER_BOX;
        whole.points[0] = box.min;
        whole.points[1] = box.max;
        return add(l, whole);
    }
    return add_triangles(l, index, info.type == RPB_SHAPE_HEIGHTFIELD);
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

static rpb_status add_occluder(lister *l, uint32_t index)
{
    const rpb_occluder *occluder = &l->tracer->occluders[index];
    if (!rpb_occluder_is_finite(occluder))
        return refuse(l, RPB_ERROR_NOT_FINITE, "an occluder's geometry is NaN or infinite");
    if (!has_finite_material(occluder))
        return refuse(l, RPB_ERROR_NOT_FINITE, "an occluder's material is NaN or infinite");
    if (occluder->type == RPB_OCCLUDER_COLLIDER) return add_collider(l, index);

    rpb_gpu_primitive primitive = {
        .type = occluder->type, .occluder = index, .triangle = RPB_NO_TRIANGLE};
    memcpy(primitive.points, occluder->points, sizeof primitive.points);
    if (occluder->type == RPB_OCCLUDER_SPHERE) primitive.radius = occluder->radius;
    return add(l, primitive);
}

rpb_status rpb_list_primitives(const rpb_tracer *tracer, double tolerance,
                               rpb_primitives *primitives, uint32_t *firsts, const char **reason)
{
    lister l = {
        .tracer = tracer, .tolerance = tolerance, .primitives = primitives, .reason = reason};
    rpb_status status = RPB_OK;
    firsts[0] = 0;
    for (uint32_t i = 0; i < tracer->count && status == RPB_OK; i++) {
        status = add_occluder(&l, i);
        firsts[i + 1] = (uint32_t)primitives->count;
    }
    rpb_triangles_release(&l.triangles, &tracer->allocator);
    return status;
}
