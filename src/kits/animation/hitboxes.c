// Scatters points evenly over a figure, and fits a capsule to those of each joint.
#include "kits/animation/hitboxes.h"

#include "core/base/memory.h"
#include "core/base/weights.h"
#include "kits/animation/capsule_fit.h"

enum { SAMPLES = 4096 };

typedef struct group {
    uint32_t keeper;     // The joint whose hitbox has this one's points.
    size_t first, count; // Of its points, once they are sorted.
} group;

typedef struct samples {
    rpb_vec3 points[SAMPLES], sorted[SAMPLES];
    uint32_t joints[SAMPLES];
    double scratch[SAMPLES];
    size_t count;
} samples;

typedef struct fitting {
    rpb_rig *rig;
    size_t triangle_count;
    rpb_vec3 *corners; // At rest, in the model's space.
    samples *samples;
    group *groups; // For each joint.
} fitting;

static rpb_transform rest_of(const rpb_rig *rig, uint32_t joint)
{
    rpb_transform place = rpb_identity();
    (void)rpb_pose_get_joint(rig->rest, joint, &place);
    return place;
}

static double area_of(const rpb_vec3 *p)
{
    rpb_dvec a = rpb_widen(p[0]);
    return rpb_length(rpb_cross(rpb_sub(rpb_widen(p[1]), a), rpb_sub(rpb_widen(p[2]), a))) / 2;
}

// Returns their area.
static double gather_triangles(const fitting *f)
{
    rpb_vec3 *p = f->corners;
    double area = 0;
    for (const rpb_rig_part *part = f->rig->parts; part < f->rig->parts + f->rig->part_count;
         part++) {
        rpb_transform place = rest_of(f->rig, part->joint);
        for (size_t left = rpb_shape_get_triangles(part->shape, p, SIZE_MAX); left > 0;
             left--, p += 3) {
            for (int k = 0; k < 3 && !part->is_skin; k++)
                p[k] = rpb_transform_point(&place, p[k]);
            area += area_of(p);
        }
    }
    return area;
}

// The points follow Roberts's R2 sequence, folded into the triangle.
static void add_sample(samples *s, const rpb_model *model, const rpb_rig_part *part,
                       size_t triangle, const rpb_vec3 *p)
{
    double u = (double)(s->count * 49471 % 65536) / 65536,
           v = (double)(s->count * 37345 % 65536) / 65536;
    if (u + v > 1) u = 1 - u, v = 1 - v;
    rpb_dvec point = rpb_along(rpb_scale(rpb_widen(p[0]), 1 - u - v), rpb_widen(p[1]), u);
    s->points[s->count] = rpb_narrow(rpb_along(point, rpb_widen(p[2]), v));

    const rpb_model_node *node = &model->nodes[part->joint];
    const rpb_model_mesh *mesh = &model->meshes[node->mesh];
    uint32_t joint = part->is_skin
                         ? rpb_heaviest_joint(mesh->influences, mesh->influences_per_vertex,
                                              mesh->indices + 3 * triangle, u, v)
                         : RPB_MODEL_NONE;
    s->joints[s->count++] = joint == RPB_MODEL_NONE ? part->joint : node->skin->joints[joint].node;
}

static void scatter(const fitting *f, const rpb_model *model)
{
    double spacing = gather_triangles(f) / SAMPLES, owed = spacing / 2;
    const rpb_vec3 *p = f->corners;
    f->samples->count = 0;
    for (size_t i = 0; i < f->rig->part_count && spacing > 0 && spacing < INFINITY; i++) {
        const rpb_rig_part *part = &f->rig->parts[i];
        size_t count = rpb_shape_get_triangles(part->shape, NULL, 0);
        for (size_t triangle = 0; triangle < count; triangle++, p += 3) {
            owed += area_of(p);
            while (owed >= spacing && f->samples->count < SAMPLES) {
                add_sample(f->samples, model, part, triangle, p);
                owed -= spacing;
            }
        }
    }
}

// From the model's space to a joint's; false if the joint is flat.
static bool invert(const rpb_transform *joint, rpb_transform *inverse)
{
    rpb_dmat m = rpb_linear_part(joint), cofactors = rpb_cofactors(&m);
    rpb_dmat rows = rpb_inverse_rows(&cofactors, rpb_dot(m.x, cofactors.x));
    *inverse = (rpb_transform){
        rpb_narrow((rpb_dvec){rows.x.x, rows.y.x, rows.z.x}),
        rpb_narrow((rpb_dvec){rows.x.y, rows.y.y, rows.z.y}),
        rpb_narrow((rpb_dvec){rows.x.z, rows.y.z, rows.z.z}),
        rpb_narrow(rpb_apply_transposed(&rows, rpb_scale(rpb_widen(joint->position), -1)))};
    return rpb_transform_is_finite(inverse);
}

// A small group goes to the nearest joint above it that has any points, and stays if there is none.
static void choose_keepers(const fitting *f, double least_area)
{
    const rpb_rig_info *info = &f->rig->info;
    for (size_t i = 0; i < f->samples->count; i++)
        f->groups[f->samples->joints[i]].count++;
    for (uint32_t i = 0; i < info->joint_count; i++) {
        uint32_t parent = info->parents[i];
        bool skips = parent != RPB_NO_JOINT && f->groups[parent].count == 0;
        f->groups[i].keeper = skips ? f->groups[parent].keeper : parent;
    }
    for (uint32_t i = (uint32_t)info->joint_count; i-- > 0;) {
        group *g = &f->groups[i];
        if (g->keeper == RPB_NO_JOINT || (double)g->count >= least_area * SAMPLES) g->keeper = i;
        if (g->keeper != i) f->groups[g->keeper].count += g->count;
    }
    for (uint32_t i = 0; i < info->joint_count; i++)
        f->groups[i].keeper = f->groups[f->groups[i].keeper].keeper;
}

static void sort_points(const fitting *f)
{
    samples *s = f->samples;
    for (size_t i = 0, first = 0; i < f->rig->info.joint_count; i++) {
        f->groups[i].first = first;
        first += f->groups[i].keeper == i ? f->groups[i].count : 0;
        f->groups[i].count = 0;
    }
    for (size_t i = 0; i < s->count; i++) {
        group *g = &f->groups[f->groups[s->joints[i]].keeper];
        s->sorted[g->first + g->count++] = s->points[i];
    }
}

static rpb_status add_hitbox(const fitting *f, uint32_t joint, rpb_hitbox *hitboxes)
{
    rpb_rig *rig = f->rig;
    const group *g = &f->groups[joint];
    rpb_transform place = rest_of(rig, joint), inverse;
    if (g->count == 0 || !invert(&place, &inverse)) return RPB_OK;
    rpb_dmat hints = rpb_linear_part(&place);
    rpb_fitted_capsule c =
        rpb_fit_capsule(f->samples->sorted + g->first, g->count, &hints, f->samples->scratch);
    rpb_dvec across = rpb_any_across(c.axis);
    rpb_transform frame = {rpb_narrow(across), rpb_narrow(c.axis),
                           rpb_narrow(rpb_cross(across, c.axis)), rpb_narrow(c.centre)};

    size_t index = rig->info.hitbox_count++;
    rpb_hitbox *box = &hitboxes[index];
    *box = (rpb_hitbox){joint, rig->carrier_part + 1 + (uint32_t)index, (float)c.radius,
                        (float)c.height, rpb_transform_multiply(&inverse, &frame)};
    rpb_shape *capsule;
    rpb_status status =
        rpb_shape_capsule(&(rpb_capsule_desc){&rig->allocator, box->radius, box->height}, &capsule);
    if (status == RPB_OK)
        status = rpb_shape_attach(capsule, joint, &box->offset, &rig->hitbox_shapes[index]);
    rpb_shape_release(capsule);
    return status;
}

rpb_status rpb_fit_hitboxes(rpb_rig *rig, const rpb_model *model, double least_area)
{
    size_t joint_count = rig->info.joint_count;
    uint64_t total = 0;
    for (size_t i = 0; i < rig->part_count; i++)
        total += rpb_shape_get_triangles(rig->parts[i].shape, NULL, 0);
    if (total > RPB_MAX_TRIANGLES) return RPB_ERROR_LIMIT;

    fitting f = {rig, (size_t)total, .groups = rpb_rig_keep(rig, NULL, joint_count, sizeof(group))};
    rpb_hitbox *hitboxes = rpb_rig_keep(rig, NULL, joint_count, sizeof *hitboxes);
    rig->info.hitboxes = hitboxes;
    rig->hitbox_shapes = rpb_rig_keep(rig, NULL, joint_count, sizeof(rpb_shape *));
    f.corners = rpb_allocate(&rig->allocator, f.triangle_count, 3 * sizeof *f.corners);
    f.samples = rpb_allocate(&rig->allocator, 1, sizeof *f.samples);
    rpb_status status =
        f.corners && f.samples && !rig->is_starved ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY;
    if (status == RPB_OK) {
        scatter(&f, model);
        choose_keepers(&f, least_area);
        sort_points(&f);
    }
    for (uint32_t joint = 0; joint < joint_count && status == RPB_OK; joint++)
        status = add_hitbox(&f, joint, hitboxes);
    rpb_release(&rig->allocator, f.corners, f.triangle_count, 3 * sizeof *f.corners);
    rpb_release(&rig->allocator, f.samples, 1, sizeof *f.samples);
    return status;
}
