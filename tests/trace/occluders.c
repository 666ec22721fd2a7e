// Seeded scenes of spheres, boxes and triangles, and their hits by brute force in doubles.
#include "trace/occluders.h"

rpb_tracer *tracer_of(const rpb_occluder *occluders, size_t count)
{
    rpb_tracer *tracer;
    assert_ok(rpb_tracer_create(occluders, count, NULL, &tracer));
    return tracer;
}

rpb_occluder shape_occluder(rpb_shape *shape, rpb_transform place)
{
    rpb_collider_desc collider = rpb_collider(1, shape);
    collider.transform = place;
    return rpb_occluder_collider(&collider, MATTE);
}

rpb_material random_material(rng *random)
{
    rpb_material material = rpb_material_from(rng_vec3(random, 0, 1));
    material.kind = (rpb_material_kind)rng_below(random, 3);
    material.emissive = rng_vec3(random, 0, 0.1f);
    material.specular = rng_below(random, 3) ? rng_float(random, 0.1f, 0.9f) : 0;
    material.shininess = rng_float(random, 1, 40);
    return material;
}

rpb_occluder *random_occluders(rng *random, size_t count, float spread)
{
    rpb_occluder *occluders = allocate(count, sizeof *occluders);
    for (size_t i = 0; i < count; i++) {
        rpb_material material = random_material(random);
        rpb_vec3 a = rng_vec3(random, -spread, spread);
        rpb_vec3 b = vec3_along(a, rng_vec3(random, -2, 2), 1);
        rpb_vec3 c = vec3_along(a, rng_vec3(random, -2, 2), 1);
        if (i % 3 == 0) occluders[i] = rpb_occluder_sphere(a, rng_float(random, 0.3f, 1), material);
        if (i % 3 == 1) occluders[i] = rpb_occluder_box(a, b, material);
        if (i % 3 == 2) occluders[i] = rpb_occluder_triangle(a, b, c, material);
    }
    return occluders;
}

void random_lights(rng *random, rpb_light lights[3])
{
    rpb_vec3 v[4];
    for (size_t i = 0; i < COUNT_OF(v); i++)
        v[i] = rng_vec3(random, -6, 6);
    lights[0] = rpb_light_directional(v[0], rng_vec3(random, 0, 1));
    lights[1] = rpb_light_point(v[1], rng_vec3(random, 0, 1), 9);
    lights[2] = rpb_light_spot(v[2], v[3], rng_vec3(random, 0, 1), 7, 70);
    lights[0].intensity = rng_float(random, 0.5f, 1);
    lights[1].falloff = rng_float(random, 0.2f, 2);
}

rpb_trace_ray random_ray(rng *random, float spread)
{
    rpb_vec3 origin = rng_vec3(random, -spread, spread);
    float stride = rng_float(random, 0.25f, 4);
    rpb_trace_ray ray = rpb_trace_ray_from(origin, vec3_scale(rng_direction(random), stride));
    if (rng_below(random, 2)) {
        ray.t_min = rng_float(random, -2, 2);
        ray.t_max = ray.t_min + rng_float(random, 0, 3);
    }
    return ray;
}

static void consider(exact_hit *best, const rpb_trace_ray *ray, double t, vector normal)
{
    if (t >= ray->t_min && t <= ray->t_max && t < best->t) *best = (exact_hit){t, normal, 0};
}

static void try_sphere(exact_hit *best, const rpb_occluder *ball, const rpb_trace_ray *ray)
{
    vector from = minus(widen(ray->origin), widen(ball->points[0])), step = widen(ray->direction);
    double middle = -dot(from, step) / dot(step, step);
    vector nearest = along(from, step, middle);
    double room = (double)ball->radius * ball->radius - dot(nearest, nearest);
    for (int side = -1; ball->radius > 0 && room >= 0 && side <= 1; side += 2) {
        double t = middle + side * sqrt(room / dot(step, step));
        consider(best, ray, t, unit(along(from, step, t)));
    }
}

static void try_box(exact_hit *best, const rpb_occluder *box, const rpb_trace_ray *ray)
{
    const vector axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    vector from = widen(ray->origin), step = widen(ray->direction);
    vector size = minus(widen(box->points[1]), widen(box->points[0]));
    if (size.x == 0 || size.y == 0 || size.z == 0) return;
    for (int face = 0; face < 6; face++) {
        vector axis = axes[face / 2];
        vector near = widen(box->points[face % 2]), far = widen(box->points[1 - face % 2]);
        double t = dot(minus(near, from), axis) / dot(step, axis);
        vector at = along(from, step, t);
        bool within = true;
        for (int i = 1; i < 3; i++) {
            vector other = axes[(face / 2 + i) % 3];
            within &= dot(minus(at, near), other) * dot(minus(at, far), other) <= 0;
        }
        if (within) consider(best, ray, t, scaled(axis, dot(minus(near, far), axis) > 0 ? 1 : -1));
    }
}

static void try_triangle(exact_hit *best, const rpb_occluder *triangle, const rpb_trace_ray *ray)
{
    vector step = widen(ray->direction), p[3];
    for (int i = 0; i < 3; i++)
        p[i] = minus(widen(triangle->points[i]), widen(ray->origin));
    vector normal = cross(minus(p[1], p[0]), minus(p[2], p[0]));
    double facing = dot(normal, step);
    for (int i = 0; i < 3; i++)
        if (dot(cross(p[i], p[(i + 1) % 3]), step) * facing < 0) return;
    consider(best, ray, dot(p[0], normal) / facing, unit(scaled(normal, -facing)));
}

exact_hit exact_hit_on(const rpb_occluder *occluder, const rpb_trace_ray *ray)
{
    exact_hit hit = {.t = INFINITY};
    if (occluder->type == RPB_OCCLUDER_SPHERE) try_sphere(&hit, occluder, ray);
    if (occluder->type == RPB_OCCLUDER_BOX) try_box(&hit, occluder, ray);
    if (occluder->type == RPB_OCCLUDER_TRIANGLE) try_triangle(&hit, occluder, ray);
    return hit;
}

exact_hit exact_closest(const rpb_occluder *occluders, size_t count, const rpb_trace_ray *ray)
{
    exact_hit best = {.t = INFINITY};
    for (size_t i = 0; i < count; i++) {
        exact_hit hit = exact_hit_on(&occluders[i], ray);
        hit.index = i;
        if (hit.t < best.t) best = hit;
    }
    return best;
}

bool assert_traces_to(const rpb_tracer *tracer, const rpb_trace_ray *ray, exact_hit expected)
{
    rpb_trace_hit hit = {.t = -77};
    bool found = rpb_trace_closest(tracer, ray, &hit);
    assert_int_equal(found, expected.t < INFINITY);
    assert_int_equal(rpb_trace_occluded(tracer, ray), found);
    if (!found) {
        assert_true(hit.t == -77);
        return false;
    }
    double tolerance = 1e-5 * (1 + fabs(expected.t));
    vector position = along(widen(ray->origin), widen(ray->direction), expected.t);
    assert_int_equal(hit.occluder, expected.index);
    assert_near(hit.t, expected.t, tolerance);
    assert_true(hit.t >= ray->t_min && hit.t <= ray->t_max);
    assert_vector_near(hit.position, position, tolerance);
    assert_vector_near(hit.normal, expected.normal, 1e-4);
    return true;
}
