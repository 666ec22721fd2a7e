// Finds the kind of record that an occluder is, its inverse transform and its box.
#include "kits/trace/instance.h"

#include "kits/trace/primitives.h"

// Rounding the inverse to floats moves a point by about 2^-24 of its distance, times a condition
// number that only shear raises. A surface can do without an inverse, so it is held to less.
typedef struct inverse_limits {
    double condition, row_length;
} inverse_limits;

static const inverse_limits SOLID_LIMITS = {0x1p22, 0x1p120}, SURFACE_LIMITS = {0x1p6, 0x1p30};

static bool invert(const rpb_transform *transform, const inverse_limits *limits, rpb_vec3 rows[3])
{
    const rpb_dvec columns[3] = {rpb_widen(transform->x), rpb_widen(transform->y),
                                 rpb_widen(transform->z)};
    double determinant = rpb_dot(columns[0], rpb_cross(columns[1], columns[2]));
    if (determinant == 0) return false;
    for (int i = 0; i < 3; i++) {
        rpb_dvec row =
            rpb_divide(rpb_cross(columns[(i + 1) % 3], columns[(i + 2) % 3]), determinant);
        double length = rpb_length(row);
        if (!(length < limits->row_length && length * limits->row_length > 1 &&
              length * rpb_length(columns[i]) < limits->condition))
            return false;
        rows[i] = rpb_narrow(row);
    }
    return true;
}

static rpb_record_kind describe(const rpb_shape_info *info, rpb_vec3 *sizes)
{
    *sizes = (rpb_vec3){info->radius_top, info->height / 2, 0};
    switch (info->type) {
    case RPB_SHAPE_BOX:
        *sizes = info->bounds.max;
        return RPB_RECORD_BOX;
    case RPB_SHAPE_SPHERE:
    case RPB_SHAPE_CAPSULE:
        return RPB_RECORD_CAPSULE;
    case RPB_SHAPE_CYLINDER:
    case RPB_SHAPE_CONE:
        sizes->z = info->radius_bottom;
        return RPB_RECORD_CYLINDER;
    default:
        *sizes = (rpb_vec3){0, info->family == RPB_FAMILY_SOLID ? 1 : 0, info->is_mirrored ? 1 : 0};
        return RPB_RECORD_SUBTREE;
    }
}

bool rpb_instance_classify(rpb_instance *instance, float tolerance, rpb_subtree_key *key)
{
    const rpb_occluder *occluder = &instance->occluder;
    instance->kind = RPB_RECORD_PLAIN;
    if (occluder->type != RPB_OCCLUDER_COLLIDER) return false;

    // Finding a skin's tight bounds costs a pass over its vertices, so moves avoid asking.
    rpb_shape_info info = {.type = RPB_SHAPE_MESH,
                           .family = RPB_FAMILY_SURFACE,
                           .is_mirrored = instance->sizes.z != 0};
    const rpb_subtree *known = instance->subtree;
    if (!known || known->key.shape != occluder->shape || instance->sizes.y != 0)
        (void)rpb_shape_get_info(occluder->shape, &info);
    bool is_solid = info.family == RPB_FAMILY_SOLID;
    rpb_record_kind kind = describe(&info, &instance->sizes);
    bool has_inverse =
        invert(&occluder->transform, is_solid ? &SOLID_LIMITS : &SURFACE_LIMITS, instance->rows);
    if (has_inverse || !is_solid) instance->kind = kind;
    if (instance->kind != RPB_RECORD_SUBTREE) return false;

    *key = (rpb_subtree_key){.shape = occluder->shape,
                             .surfaces = occluder->surfaces,
                             .surface_count = is_solid ? 0 : occluder->surface_count,
                             .applied = rpb_identity(),
                             .tolerance = info.type == RPB_SHAPE_CONVEX ? tolerance : 0};
    if (!has_inverse && !is_solid) {
        memcpy(instance->rows, &key->applied, sizeof instance->rows);
        memcpy(&key->applied, &occluder->transform, offsetof(rpb_transform, position));
    }
    return true;
}

// A point stands for whatever cannot be hit.
static rpb_gpu_primitive plain_primitive(const rpb_occluder *occluder)
{
    bool is_collider = occluder->type == RPB_OCCLUDER_COLLIDER;
    rpb_gpu_primitive primitive = {
        .points = {is_collider ? occluder->transform.position : occluder->points[0]}};
    if (!is_collider && rpb_occluder_can_be_hit(occluder))
        primitive = rpb_plain_primitive(occluder);
    rpb_bound_primitive(&primitive);
    return primitive;
}

bool rpb_instance_bound(rpb_instance *instance)
{
    const rpb_subtree *subtree = instance->subtree;
    if (subtree && subtree->record_count == 0) instance->kind = RPB_RECORD_PLAIN;
    if (instance->kind == RPB_RECORD_PLAIN) {
        instance->bounds = plain_primitive(&instance->occluder).bounds;
        return rpb_bounds_are_finite(&instance->bounds);
    }

    // The shape lies within `radius` of a box.
    rpb_dvec centre = {0, 0, 0}, half = rpb_widen(instance->sizes);
    double radius = 0;
    rpb_dmat m = rpb_linear_part(&instance->occluder.transform);
    if (subtree) {
        centre =
            rpb_scale(rpb_add(rpb_widen(subtree->bounds.min), rpb_widen(subtree->bounds.max)), 0.5);
        half = rpb_sub(rpb_widen(subtree->bounds.max), centre);
        if (!rpb_is_translation(&subtree->key.applied))
            m = (rpb_dmat){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    } else if (instance->kind == RPB_RECORD_CAPSULE) {
        radius = half.x;
        half.x = 0;
    } else if (instance->kind == RPB_RECORD_CYLINDER) {
        half.x = half.z = rpb_max(half.x, half.z);
    }
    rpb_dmat sizes = rpb_abs_matrix(&m);
    rpb_dvec position = rpb_widen(instance->occluder.transform.position);
    half = rpb_along(rpb_apply(&sizes, half), rpb_row_lengths(&m), radius);

    // The padding covers the rounding of the rows, and of the bounds to floats.
    rpb_dvec reach = rpb_add(rpb_add(half, rpb_apply(&sizes, rpb_abs(centre))), rpb_abs(position));
    half = rpb_along(half, (rpb_dvec){1, 1, 1}, RPB_BOX_PADDING * rpb_largest(reach) + FLT_MIN);
    centre = rpb_add(rpb_apply(&m, centre), position);
    instance->bounds =
        (rpb_bounds){rpb_narrow(rpb_sub(centre, half)), rpb_narrow(rpb_add(centre, half))};
    return rpb_bounds_are_finite(&instance->bounds);
}

void rpb_put_instance(float *to, const rpb_instance *instance, uint32_t index, uint32_t root)
{
    const rpb_occluder *occluder = &instance->occluder;
    const rpb_material *material = &occluder->material;
    if (instance->kind == RPB_RECORD_PLAIN) {
        rpb_gpu_primitive primitive = plain_primitive(occluder);
        rpb_put_primitive(to, &primitive, material, index);
        return;
    }
    rpb_vec3 first = instance->sizes;
    if (instance->subtree) first.x = (float)root;
    to = rpb_put_slot(to, first, (float)instance->kind);
    to = rpb_put_slot(to, occluder->transform.position, (float)material->kind);
    to = rpb_put_slot(to, instance->rows[0], (float)index);
    to = rpb_put_slot(to, instance->rows[1], (float)instance->kind);
    to = rpb_put_slot(to, instance->rows[2], 0);
    to = rpb_put_slot(to, material->albedo, material->specular);
    to = rpb_put_slot(to, material->emissive, material->shininess);
    rpb_put_slot(to,
                 (rpb_vec3){(float)(occluder->layers & 0xFFFF), (float)(occluder->layers >> 16),
                            (float)instance->owner},
                 0);
}
