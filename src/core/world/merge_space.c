// The best space is that of the transform which most triangles have. Their corners then need no
// rounding, and a level that has been turned keeps its tight boxes. Failing that it is the world's,
// about the middle of the largest member.
#include "core/world/merge_space.h"

#include "core/shape/mesh.h"
#include "core/world/axes.h"

// How far from the tree's origin a member may reach before rounding lets through too many
// candidates: in sizes of its own triangles, and of a typical one, since all share a margin. That
// margin is far wider in a space that is turned or scaled.
#define OWN_REACH 0x1p15
#define SHARED_REACH 0x1p20
#define TURNED_REACH 0x1p13

// A guess at the size of a member's triangles, as if they tiled its box.
static double triangle_size(const rpb_mesh_list *meshes, size_t index)
{
    rpb_box box = rpb_listed_box(meshes, index);
    double size = rpb_f4_x(rpb_f4_max3(rpb_f4_sub(box.max, box.min)));
    return rpb_max(size / sqrt(rpb_listed_triangles(meshes, index)), FLT_MIN);
}

// Roughly the geometric mean.
static double typical_triangle_size(const rpb_mesh_list *meshes, const uint32_t *samples)
{
    int exponents = 0;
    for (size_t i = 0; i < RPB_MEMBER_SAMPLES; i++)
        exponents += rpb_exponent_of(triangle_size(meshes, samples[i]));
    return rpb_power_of_two(exponents / RPB_MEMBER_SAMPLES);
}

// The transform that more than half of the samples have, or NULL (Boyer and Moore's vote).
static const rpb_transform *find_majority(const rpb_mesh_list *meshes, const uint32_t *samples)
{
    const rpb_transform *leader = NULL;
    for (int i = 0, lead = 0; i < RPB_MEMBER_SAMPLES; i++) {
        const rpb_transform *own = &rpb_listed_mesh(meshes, samples[i])->transform;
        if (lead == 0) leader = own;
        lead += rpb_transforms_equal(own, leader) ? 1 : -1;
    }
    int votes = 0;
    for (int i = 0; i < RPB_MEMBER_SAMPLES; i++)
        votes += rpb_transforms_equal(&rpb_listed_mesh(meshes, samples[i])->transform, leader);
    return 2 * votes > RPB_MEMBER_SAMPLES ? leader : NULL;
}

// The area of the box around a triangle with these two edges from one corner.
static double box_area(rpb_dvec e1, rpb_dvec e2)
{
    // Along each axis, the three edges add up to twice the size.
    rpb_dvec size = rpb_add(rpb_add(rpb_abs(e1), rpb_abs(e2)), rpb_abs(rpb_sub(e1, e2)));
    return size.x * (size.y + size.z) + size.y * size.z;
}

// Whether triangles' boxes along a space's axes are about as small as along the world's.
static bool keeps_boxes_tight(const rpb_mesh_list *meshes, const uint32_t *samples,
                              const rpb_transform *space)
{
    rpb_dmat axes = {rpb_normalize(rpb_widen(space->x)), rpb_normalize(rpb_widen(space->y)),
                     rpb_normalize(rpb_widen(space->z))};
    double shares = 0;
    for (size_t i = 0; i < RPB_MEMBER_SAMPLES; i++) {
        const rpb_record *mesh = rpb_listed_mesh(meshes, samples[i]);
        const rpb_leaf *leaves = mesh->shape->data;
        const rpb_leaf *leaf = &leaves[i * 7919 % rpb_mesh_leaf_count(mesh->shape)];
        rpb_dmat linear = rpb_linear_part(&mesh->transform);
        rpb_dvec a = rpb_widen(rpb_leaf_corner(leaf, 0, 0));
        rpb_dvec e1 = rpb_apply(&linear, rpb_sub(rpb_widen(rpb_leaf_corner(leaf, 0, 1)), a));
        rpb_dvec e2 = rpb_apply(&linear, rpb_sub(rpb_widen(rpb_leaf_corner(leaf, 0, 2)), a));
        double turned = box_area(rpb_apply_transposed(&axes, e1), rpb_apply_transposed(&axes, e2));
        double both = turned + box_area(e1, e2);
        shares += both > 0 ? turned / both : 0.5;
    }
    return shares < 0.53 * RPB_MEMBER_SAMPLES;
}

// Whether a space is only moved; or is also turned and scaled about evenly, with every member near.
static bool is_precise(const rpb_mesh_list *meshes, const rpb_transform *space, double typical)
{
    if (rpb_is_translation(space)) return true;
    rpb_axes axes = rpb_axes_of(space);
    if (!rpb_axes_are_square(&axes) ||
        rpb_f4_x(rpb_f4_max3(axes.squares)) > 16 * rpb_f4_x(rpb_f4_min3(axes.squares)))
        return false;
    for (size_t i = 0; i < meshes->member_count; i++)
        if (rpb_listed_reach(meshes, i, space->position) > TURNED_REACH * typical) return false;
    return true;
}

static rpb_transform about_largest_member(const rpb_mesh_list *meshes)
{
    float centre[4];
    rpb_f4_store(centre, rpb_box_centre(rpb_listed_box(meshes, rpb_largest_member(meshes))));
    return rpb_translation(centre[0], centre[1], centre[2]);
}

rpb_transform rpb_choose_merge_space(rpb_mesh_list *meshes)
{
    uint32_t samples[RPB_MEMBER_SAMPLES];
    rpb_sample_members(meshes, samples);
    double typical = typical_triangle_size(meshes, samples);
    const rpb_transform *majority = find_majority(meshes, samples);
    bool suits = majority && is_precise(meshes, majority, typical) &&
                 keeps_boxes_tight(meshes, samples, majority);
    rpb_transform space = suits ? *majority : about_largest_member(meshes);

    for (size_t i = meshes->member_count; i-- > 0;) {
        double limit = rpb_min(OWN_REACH * triangle_size(meshes, i), SHARED_REACH * typical);
        if (!rpb_transforms_equal(&rpb_listed_mesh(meshes, i)->transform, &space) &&
            rpb_listed_reach(meshes, i, space.position) > limit)
            rpb_set_aside(meshes, i);
    }
    return space;
}
