// Shapes given by a support function, and wedges, against the closed forms that they must equal.
#include "separation.h"

typedef struct twins {
    body original, copy;
    rpb_world *exact, *copied;
} twins;

static void twins_make(twins *made, rng *random, size_t number, float size)
{
    rpb_shape_type type = (rpb_shape_type)(number % (RPB_SHAPE_CONVEX - 1));
    body_make_random(&made->original, random, type + (type >= RPB_SHAPE_MESH), size);
    made->original.place.position = rng_vec3(random, -size, size);
    made->copy = made->original;
    made->copy.copied = true;
    made->copy.form.shape = make_copy(&made->copy.form);
    made->exact = body_world(&made->original);
    made->copied = body_world(&made->copy);
}

static void twins_release(twins *made)
{
    rpb_world_destroy(made->exact);
    rpb_world_destroy(made->copied);
    body_release(&made->original);
    body_release(&made->copy);
}

static rpb_ray ray_near(rng *random, const body *aim, float size, float range)
{
    rpb_vec3 target = vec3_along(aim->place.position, rng_vec3(random, -0.6f, 0.6f), size);
    rpb_vec3 direction = rng_below(random, 8) ? rng_direction(random) : V(0, -1, 0);
    return rpb_ray_from(vec3_along(target, direction, -range * size), direction);
}

// A distance is judged across the surface, since a glancing ray stretches any error along it.
static bool differs(tally *count, const rpb_ray *ray, rpb_hit hit, rpb_hit expected, double size)
{
    if (hit.flags != expected.flags) return tally_fault(count, "flags");
    if (is_miss(hit)) return false;
    double slack = 0x1p-21 * (size + (double)expected.distance);
    double approach = dot(widen(expected.normal), unit(widen(ray->direction)));
    double late = (double)hit.distance - (double)expected.distance;
    return tally_error(count, "distance", late * approach, slack) ||
           tally_error(count, "normal", length(minus(widen(hit.normal), widen(expected.normal))),
                       2e-5);
}

static void compare(tally *count, const twins *pair, rpb_ray ray, rpb_hit hit, rpb_hit expected,
                    const body *other)
{
    piece whole = piece_of(&pair->original, 0), second = piece_of(other, 0);
    if (!differs(count, &ray, hit, expected, piece_size(&whole) + piece_size(&second))) return;
    print_body("copy", &pair->copy);
    if (other != &pair->original) print_body("other", other);
    print_ray(&ray);
    print_hit("copy", &hit);
    print_hit("closed form", &expected);
}

static const float sizes[] = {1, 1e-3f, 1e4f};

static void copy_is_hit_by_rays_as_its_closed_form_is(void **state)
{
    (void)state;
    rng random = {11};
    tally count = {0};
    size_t exits = 0;
    for (size_t i = 0; i < 1200; i++) {
        twins pair;
        float size = sizes[i % 3];
        twins_make(&pair, &random, i, size);
        for (size_t j = 0; j < 30; j++) {
            static const float ranges[] = {0, 0.5f, 3, 5, 1000};
            rpb_ray ray = ray_near(&random, &pair.original, size, ranges[j % 5]);
            if (j % 4 == 0) ray.min_distance = ranges[j % 5] * size;
            if (j % 7 == 0) ray.max_distance = (ranges[j % 5] + 0.2f) * size;
            rpb_cast_options options = cast_variant(j % 3);
            rpb_hit expected = cast_with(pair.exact, ray, &options);
            compare(&count, &pair, ray, cast_with(pair.copied, ray, &options), expected,
                    &pair.original);
            exits += (expected.flags & RPB_HIT_EXIT) != 0;

            rpb_hit crossings[2][2] = {{missed_hit(), missed_hit()}, {missed_hit(), missed_hit()}};
            rpb_cast_through(pair.copied, &ray, &options, crossings[0], 2);
            rpb_cast_through(pair.exact, &ray, &options, crossings[1], 2);
            for (size_t k = 0; k < 2; k++)
                compare(&count, &pair, ray, crossings[0][k], crossings[1][k], &pair.original);
        }
        twins_release(&pair);
    }
    assert_no_faults(&count);
    assert_true(exits > 1000);
}

static void copy_sweeps_and_is_swept_as_its_closed_form(void **state)
{
    (void)state;
    rng random = {12};
    tally count = {0};
    size_t hits = 0;
    for (size_t i = 0; i < 6000; i++) {
        twins pair;
        body other;
        float size = sizes[i % 3];
        twins_make(&pair, &random, i, size);
        body_make_random(&other, &random, random_probe_type(&random), size);
        rpb_probe probe = body_probe(&other);
        rpb_ray ray = ray_near(&random, &pair.original, size, 15);
        rpb_hit expected = sweep_with(pair.exact, &probe, ray, NULL);
        compare(&count, &pair, ray, sweep_with(pair.copied, &probe, ray, NULL), expected, &other);
        hits += !is_miss(expected);

        rpb_world *world = body_world(&other);
        rpb_probe exact = body_probe(&pair.original), copied = body_probe(&pair.copy);
        ray = ray_near(&random, &other, size, 15);
        compare(&count, &pair, ray, sweep_with(world, &copied, ray, NULL),
                sweep_with(world, &exact, ray, NULL), &other);
        rpb_world_destroy(world);
        body_release(&other);
        twins_release(&pair);
    }
    assert_no_faults(&count);
    assert_true(hits > 3000);
}

static void support_of_a_point(void *context, const double direction[3], double point[3])
{
    (void)context;
    (void)direction;
    point[0] = point[1] = point[2] = 0;
}

static void count_release(void *context)
{
    ++*(int *)context;
}

static void context_is_released_once_with_the_last_reference(void **state)
{
    (void)state;
    int releases = 0;
    rpb_convex_desc desc = {
        .support = support_of_a_point, .context = &releases, .release = count_release};
    rpb_shape *shape;
    assert_ok(rpb_shape_convex(&desc, &shape));
    rpb_world *world = world_of(shape, rpb_identity());
    assert_int_equal(releases, 0);
    rpb_world_destroy(world);
    assert_int_equal(releases, 1);
}

static void context_of_a_refused_shape_is_not_released(void **state)
{
    (void)state;
    int releases = 0;
    test_allocator counter;
    test_allocator_init(&counter);
    counter.fail_from = 1;
    rpb_convex_desc desc = {.context = &releases, .release = count_release};
    rpb_shape *shape;
    assert_status(rpb_shape_convex(&desc, &shape), RPB_ERROR_NULL);
    desc.support = support_of_a_point;
    desc.allocator = &counter.allocator;
    assert_status(rpb_shape_convex(&desc, &shape), RPB_ERROR_OUT_OF_MEMORY);
    assert_null(shape);
    assert_int_equal(releases, 0);
}

// Inside is where dot(normal, p) <= offset, for a size of 2 each way.
typedef struct plane {
    vector normal;
    double offset;
} plane;

static void assert_bounded_by(rpb_shape_type type, const plane planes[5])
{
    rng random = {13};
    size_t hits = 0;
    for (size_t i = 0; i < 3000; i++) {
        body wedge;
        body_make(&wedge, &random, type, rng_vec3(&random, 0.5f, 2));
        rpb_ray ray = ray_near(&random, &wedge, 1, 4);
        vector half = scaled(widen(wedge.form.size), 0.5), face = {0, 0, 0};
        double enter = 0, leave = INFINITY;
        for (const plane *p = planes; p < planes + 5; p++) {
            vector normal = {p->normal.x / half.x, p->normal.y / half.y, p->normal.z / half.z};
            double rate = dot(normal, unit(widen(ray.direction)));
            double room = p->offset - dot(normal, widen(ray.origin));
            if (rate == 0 && room < 0) leave = -1;
            if (rate > 0) leave = fmin(leave, room / rate);
            if (rate < 0 && room / rate > enter) {
                enter = room / rate;
                face = unit(normal);
            }
        }
        rpb_world *world = world_of(wedge.form.shape, wedge.place);
        rpb_hit found[2];
        assert_int_equal(rpb_cast_through(world, &ray, NULL, found, 2), enter <= leave ? 2 : 0);
        rpb_world_destroy(world);
        if (enter > leave) continue;
        hits++;
        assert_near(found[0].distance, enter, 0x1p-23 * enter);
        assert_near(found[1].distance, leave, 0x1p-23 * leave);
        assert_vec3_near(found[0].normal, face.x, face.y, face.z, 0x1p-23);
    }
    assert_true(hits > 1000 && hits < 2900);
}

static void wedge_is_bounded_by_its_planes(void **state)
{
    (void)state;
    static const plane planes[] = {
        {{1, 0, 0}, 1}, {{-1, 0, 0}, 1}, {{0, -1, 0}, 1}, {{0, 0, 1}, 1}, {{0, 1, -1}, 0}};
    assert_bounded_by(RPB_SHAPE_WEDGE, planes);
}

static void corner_wedge_is_bounded_by_its_planes(void **state)
{
    (void)state;
    static const plane planes[] = {
        {{1, 0, 0}, 1}, {{0, 0, -1}, 1}, {{0, -1, 0}, 1}, {{-1, 1, 0}, 0}, {{0, 1, 1}, 0}};
    assert_bounded_by(RPB_SHAPE_CORNER_WEDGE, planes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copy_is_hit_by_rays_as_its_closed_form_is),
        cmocka_unit_test(copy_sweeps_and_is_swept_as_its_closed_form),
        cmocka_unit_test(context_is_released_once_with_the_last_reference),
        cmocka_unit_test(context_of_a_refused_shape_is_not_released),
        cmocka_unit_test(wedge_is_bounded_by_its_planes),
        cmocka_unit_test(corner_wedge_is_bounded_by_its_planes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
