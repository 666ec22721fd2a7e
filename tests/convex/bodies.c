// Makes the shapes of bodies.h, and says where each reaches farthest.
#include "bodies.h"

enum { PRINTED_FAULTS = 4 };

vector farthest_of(const rpb_vec3 *points, size_t count, vector direction)
{
    vector best = widen(points[0]);
    for (size_t i = 1; i < count; i++)
        if (dot(widen(points[i]), direction) > dot(best, direction)) best = widen(points[i]);
    return best;
}

static vector unit_or_zero(vector v)
{
    return length(v) > 0 ? unit(v) : (vector){0, 0, 0};
}

vector form_support(const specimen *form, vector direction)
{
    if (form->point_count) return farthest_of(form->points, form->point_count, direction);
    vector top = {0, form->height / 2.0, 0}, bottom = scaled(top, -1);
    if (form->type == RPB_SHAPE_SPHERE || form->type == RPB_SHAPE_CAPSULE)
        return along(direction.y > 0 ? top : bottom, unit_or_zero(direction), form->radius_bottom);
    vector out = unit_or_zero((vector){direction.x, 0, direction.z});
    top = along(top, out, form->radius_top);
    bottom = along(bottom, out, form->radius_bottom);
    return dot(top, direction) > dot(bottom, direction) ? top : bottom;
}

static void copy_support(void *context, const double direction[3], double point[3])
{
    vector found = form_support(context, (vector){direction[0], direction[1], direction[2]});
    point[0] = found.x;
    point[1] = found.y;
    point[2] = found.z;
}

rpb_shape *make_copy(const specimen *form)
{
    rpb_convex_desc desc = {.support = copy_support, .context = (void *)form};
    rpb_shape *shape;
    assert_ok(rpb_shape_convex(&desc, &shape));
    return shape;
}

static rpb_vec3 within_size(rpb_vec3 size, rpb_vec3 share)
{
    return V(size.x * share.x / 2, size.y * share.y / 2, size.z * share.z / 2);
}

static rpb_shape *make_cornered(specimen *form)
{
    for (int i = 0; i < 8; i++) {
        rpb_vec3 side = V(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1);
        if (side.y > 0 && form->type == RPB_SHAPE_WEDGE && side.z < 0) continue;
        if (side.y > 0 && form->type == RPB_SHAPE_CORNER_WEDGE && side.x <= side.z) continue;
        form->points[form->point_count++] = within_size(form->size, side);
    }
    rpb_box_desc desc = {.size = form->size};
    rpb_shape *shape = NULL;
    if (form->type == RPB_SHAPE_BOX) assert_ok(rpb_shape_box(&desc, &shape));
    if (form->type == RPB_SHAPE_WEDGE) assert_ok(rpb_shape_wedge(&desc, &shape));
    if (form->type == RPB_SHAPE_CORNER_WEDGE) assert_ok(rpb_shape_corner_wedge(&desc, &shape));
    return shape;
}

static rpb_shape *make_scattered(specimen *form, rng *random)
{
    bool mesh = form->type == RPB_SHAPE_MESH, closed = mesh && rng_below(random, 3) == 0;
    form->point_count = mesh ? 3 + 3 * rng_below(random, 6) : 4 + rng_below(random, 9);
    if (closed) {
        form->point_count = 36;
        write_ball(1, form->points);
    }
    for (size_t i = 0; i < form->point_count; i++)
        form->points[i] =
            within_size(form->size, closed ? form->points[i] : rng_vec3(random, -1, 1));
    return mesh ? make_mesh(form->points, form->point_count / 3)
                : make_hull(form->points, form->point_count);
}

static rpb_shape *make_form(specimen *form, rng *random)
{
    switch (form->type) {
    case RPB_SHAPE_SPHERE:
        form->height = 0;
        return make_sphere(form->radius_bottom);
    case RPB_SHAPE_CAPSULE:
        return make_capsule(form->radius_bottom, form->height);
    case RPB_SHAPE_CYLINDER:
        if (rng_below(random, 2)) form->radius_top = form->radius_bottom;
        return make_cylinder(form->radius_top, form->radius_bottom, form->height);
    case RPB_SHAPE_CONE:
        form->radius_top = 0;
        return make_cone(form->radius_bottom, form->height);
    case RPB_SHAPE_HULL:
    case RPB_SHAPE_MESH:
        return make_scattered(form, random);
    default:
        return make_cornered(form);
    }
}

void body_make(body *made, rng *random, rpb_shape_type type, rpb_vec3 size)
{
    made->copied = type == RPB_SHAPE_CONVEX;
    made->place = rpb_identity();
    made->form =
        (specimen){.type = made->copied ? (rpb_shape_type)rng_below(random, RPB_SHAPE_MESH) : type,
                   .size = size,
                   .radius_top = size.x / 2,
                   .radius_bottom = size.z / 2,
                   .height = size.y};
    made->form.shape = make_form(&made->form, random);
    if (!made->copied) return;
    rpb_shape_release(made->form.shape);
    made->form.shape = make_copy(&made->form);
}

void body_release(body *made)
{
    rpb_shape_release(made->form.shape);
}

rpb_transform random_place(rng *random)
{
    uint32_t kind = rng_below(random, 6);
    rpb_vec3 scale = rng_vec3(random, 0.3f, 2);
    if (kind < 2) scale = V(1, 1, 1);
    if (kind == 2) scale = V(scale.x, scale.x, scale.x);
    if (kind >= 2 && rng_below(random, 3) == 0) scale.y = -scale.y;
    rpb_quat rotation = rng_below(random, 4) ? rng_rotation(random) : NO_TURN;
    rpb_transform inner = rpb_transform_from(V(0, 0, 0), rotation, scale);
    rpb_transform shear = rpb_identity();
    if (kind == 5) {
        rpb_vec3 slant = rng_vec3(random, -1, 1);
        shear.y.x = slant.x;
        shear.z.x = slant.y;
        shear.z.y = slant.z;
    }
    return rpb_transform_multiply(&shear, &inner);
}

void body_make_random(body *made, rng *random, rpb_shape_type type, float size)
{
    body_make(made, random, type, rng_vec3(random, 0.3f * size, 2 * size));
    made->place = random_place(random);
}

rpb_shape_type random_probe_type(rng *random)
{
    uint32_t type = rng_below(random, ALL_TYPES - 1);
    return (rpb_shape_type)(type + (type >= RPB_SHAPE_MESH));
}

rpb_probe body_probe(const body *made)
{
    rpb_probe probe = rpb_probe_from(made->form.shape);
    probe.transform = made->place;
    return probe;
}

rpb_world *body_world(const body *made)
{
    return world_of(rpb_shape_retain(made->form.shape), made->place);
}

void print_body(const char *label, const body *made)
{
    static const char *const names[] = {"box",  "sphere", "capsule", "cylinder",    "cone",
                                        "hull", "mesh",   "wedge",   "corner wedge"};
    const specimen *form = &made->form;
    print_message("%s: %s%s", label, made->copied ? "copy of a " : "", names[form->type]);
    if (form->type == RPB_SHAPE_HULL || form->type == RPB_SHAPE_MESH) {
        for (const rpb_vec3 *p = form->points; p < form->points + form->point_count; p++)
            print_message(" {%.9g, %.9g, %.9g},", (double)p->x, (double)p->y, (double)p->z);
    } else if (form->point_count) {
        print_message(" %.9g %.9g %.9g", (double)form->size.x, (double)form->size.y,
                      (double)form->size.z);
    } else {
        print_message(" top %.9g, bottom or radius %.9g, height %.9g", (double)form->radius_top,
                      (double)form->radius_bottom, (double)form->height);
    }
    print_message("\n");
    print_transform(&made->place);
}

rpb_hit sweep_with(const rpb_world *world, const rpb_probe *probe, rpb_ray ray,
                   const rpb_cast_options *options)
{
    rpb_hit hit = missed_hit();
    bool found = rpb_sweep(world, probe, &ray, options, &hit);
    assert_true(found != is_miss(hit));
    return hit;
}

bool tally_fault(tally *count, const char *fault)
{
    if (++count->faults > PRINTED_FAULTS) return false;
    print_message("Fault: %s\n", fault);
    return true;
}

bool tally_error(tally *count, const char *what, double error, double allowed)
{
    if (fabs(error) > count->worst * allowed) count->worst = fabs(error) / allowed;
    if (fabs(error) <= allowed || !tally_fault(count, what)) return false;
    print_message("It is off by %.3g, and %.3g is allowed\n", error, allowed);
    return true;
}

void assert_no_faults(const tally *count)
{
    print_message("The worst error is %.3g of what is allowed\n", count->worst);
    assert_int_equal(count->faults, 0);
}
