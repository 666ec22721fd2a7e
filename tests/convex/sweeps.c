// Seeded sweeps of every probe against every collider, judged by bisection on a slow distance.
#include "separation.h"

typedef struct setting {
    uint64_t seed;
    float probe_size, collider_size;
    float range; // How far off the probe starts, in sizes of the two.
    rpb_vec3 centre;
    bool on_grid; // Whole sizes or none, no turns and whole steps: parallel faces, edges and axes.
} setting;

typedef struct sweep_case {
    body probe, collider;
    rpb_ray ray;
    rpb_hit hit;
    piece start;
    vector direction;
    double limit; // The probe is past the collider by then.
} sweep_case;

typedef bool judge_fn(const sweep_case *given, tally *count);

// Depth is concave along the way, and what is searched for is only whether it passes the skin.
static bool only_grazes(const sweep_case *given, const piece *other, double contact)
{
    vector back = scaled(given->direction, -1);
    piece beyond = piece_moved(given->start, given->direction, given->limit);
    double low = contact, high = given->limit - first_contact(&beyond, other, back, given->limit);
    double skin = skin_of(&given->start, high);
    for (int i = 0; i < 20; i++) {
        double near = (2 * low + high) / 3, far = (low + 2 * high) / 3;
        piece first = piece_moved(given->start, given->direction, near);
        piece second = piece_moved(given->start, given->direction, far);
        double depths[] = {searched_depth(&first, other), searched_depth(&second, other)};
        if (depths[0] > skin || depths[1] > skin) return false;
        if (depths[0] < depths[1])
            low = near;
        else
            high = far;
    }
    return true;
}

// Each number of a hit may be off by a few roundings to float of the lengths that it spans.
static double slack_of(const sweep_case *given, const piece *other, double distance)
{
    return 0x1p-21 * (piece_size(&given->start) + piece_size(other) + distance);
}

// The normal is that of a plane between the shapes or, within the skin of an edge, of a face there.
static bool judge_contact(const sweep_case *given, tally *count)
{
    const rpb_hit *hit = &given->hit;
    bool mesh = given->collider.form.type == RPB_SHAPE_MESH;
    if (mesh ? hit->triangle >= piece_count(&given->collider) : hit->triangle != RPB_NO_TRIANGLE)
        return tally_fault(count, "the triangle");
    if (hit->flags & ~(uint32_t)RPB_HIT_BACK_FACE || hit->depth != 0)
        return tally_fault(count, "an overlap of shapes that start apart");

    piece other = piece_of(&given->collider, hit->triangle), point = point_piece(hit->position);
    piece stopped = piece_moved(given->start, given->direction, hit->distance);
    vector normal = widen(hit->normal);
    double slack = slack_of(given, &other, hit->distance),
           gap = gap_along(&stopped, &other, normal);
    double placed_slack = slack + 0x1p-23 * length(point.position);
    if (gap < -slack && gap >= -slack - skin_of(&given->start, hit->distance)) {
        count->excused++;
        gap = 0;
    }
    if (!(dot(normal, given->direction) < 0))
        return tally_fault(count, "a normal that does not oppose the motion");
    return tally_error(count, "normal's length", length(normal) - 1, 0x1p-22) ||
           tally_error(count, "normal, as a plane between the shapes", gap, slack) ||
           tally_error(count, "contact, on the collider", distance_between(&point, &other),
                       placed_slack) ||
           tally_error(count, "contact, on the probe", distance_between(&point, &stopped),
                       placed_slack);
}

// It is judged across the surface, since a glancing sweep stretches any error along it.
static bool judge_distance(const sweep_case *given, tally *count)
{
    piece other = piece_of(&given->collider, given->hit.triangle);
    double distance = given->hit.distance,
           approach = dot(widen(given->hit.normal), given->direction);
    double contact = first_contact(&given->start, &other, given->direction, given->limit);
    if (isinf(contact)) return tally_fault(count, "a hit where there is none");
    return tally_error(count, "distance", (contact - distance) * approach,
                       slack_of(given, &other, distance));
}

static bool judge(const sweep_case *given, tally *count)
{
    double reached = is_miss(given->hit) ? given->limit : (double)given->hit.distance;
    if (!is_miss(given->hit) && (judge_contact(given, count) || judge_distance(given, count)))
        return true;
    for (size_t i = 0; i < piece_count(&given->collider); i++) {
        if (!is_miss(given->hit) &&
            (given->hit.triangle == RPB_NO_TRIANGLE || given->hit.triangle == i))
            continue;
        piece other = piece_of(&given->collider, i);
        double slack = slack_of(given, &other, reached);
        double contact = first_contact(&given->start, &other, given->direction, reached - slack);
        if (isinf(contact) || only_grazes(given, &other, contact)) continue;
        if (!tally_fault(count, "it passed through something")) return false;
        print_message("It meets piece %zu at %.9g\n", i, contact);
        return true;
    }
    return false;
}

static rpb_vec3 whole_vec3(rng *random, float low, float high)
{
    rpb_vec3 v = rng_vec3(random, low, high);
    return V(truncf(v.x), truncf(v.y), truncf(v.z));
}

static void make_for(body *made, rng *random, size_t type, float size, const setting *plan)
{
    if (!plan->on_grid) {
        body_make_random(made, random, (rpb_shape_type)type, size);
        return;
    }
    bool needs_volume = type == RPB_SHAPE_HULL || type >= RPB_SHAPE_MESH;
    body_make(made, random, (rpb_shape_type)type, whole_vec3(random, needs_volume ? 1 : 0.7f, 3));
}

static void aim_on_grid(sweep_case *made, rng *random)
{
    rpb_vec3 step = V(0, 0, 0);
    while (length(widen(step)) == 0)
        step = whole_vec3(random, -2, 2);
    made->collider.place.position = V(0, 0, 0);
    made->probe.place.position = vec3_scale(whole_vec3(random, -3, 3), 0.5f);
    made->ray = rpb_ray_from(vec3_scale(step, -5), step);
}

static void aim(sweep_case *made, rng *random, const setting *plan)
{
    static const rpb_vec3 axes[] = {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}};
    float size = plan->probe_size + plan->collider_size;
    made->collider.place.position = vec3_along(plan->centre, rng_vec3(random, -1, 1), size);
    if (rng_below(random, 3) == 0)
        made->probe.place.position = rng_vec3(random, -plan->probe_size, plan->probe_size);
    rpb_vec3 target = vec3_along(made->collider.place.position, rng_vec3(random, -1, 1), size / 2);
    rpb_vec3 direction = rng_below(random, 5) ? rng_direction(random) : axes[rng_below(random, 3)];
    float range = size * plan->range * rng_float(random, 1, 2);
    made->ray = rpb_ray_from(vec3_along(target, direction, -range), vec3_scale(direction, 3));
    if (plan->on_grid) aim_on_grid(made, random);
    made->start = piece_moved(piece_of(&made->probe, 0), widen(made->ray.origin), 1);
    made->direction = unit(widen(made->ray.direction));
    made->limit = range + 10 * size;
}

static bool starts_clear(const sweep_case *given)
{
    for (size_t i = 0; i < piece_count(&given->collider); i++) {
        piece other = piece_of(&given->collider, i);
        if (distance_between(&given->start, &other) <= skin_of(&given->start, 0)) return false;
    }
    return true;
}

// A round pairs each type of probe with each type of collider.
static void run(setting plan, size_t rounds, judge_fn *finds_fault)
{
    rng random = {plan.seed};
    tally count = {0};
    size_t hits = 0, misses = 0;
    for (size_t i = 0; i < rounds * ALL_TYPES * ALL_TYPES; i++) {
        if (i % ALL_TYPES == RPB_SHAPE_MESH) continue;
        sweep_case made;
        make_for(&made.probe, &random, i % ALL_TYPES, plan.probe_size, &plan);
        make_for(&made.collider, &random, i / ALL_TYPES % ALL_TYPES, plan.collider_size, &plan);
        do
            aim(&made, &random, &plan);
        while (!starts_clear(&made));
        rpb_world *world = body_world(&made.collider);
        rpb_probe probe = body_probe(&made.probe);
        made.hit = sweep_with(world, &probe, made.ray, NULL);
        ++*(is_miss(made.hit) ? &misses : &hits);
        if (finds_fault(&made, &count)) {
            print_body("probe", &made.probe);
            print_body("collider", &made.collider);
            print_ray(&made.ray);
            print_hit("hit", &made.hit);
        }
        rpb_world_destroy(world);
        body_release(&made.probe);
        body_release(&made.collider);
    }
    assert_no_faults(&count);
    assert_true(hits > (hits + misses) / 5 && misses > (hits + misses) / 20);
    assert_true(count.excused <= hits / 50);
}

static void compare(setting plan)
{
    run(plan, 4, judge);
}

static void sweeps_stop_where_the_shapes_first_meet(void **state)
{
    (void)state;
    compare((setting){1, 1, 1, 2, {0, 0, 0}, false});
}

static void sweeps_of_millimetres_are_as_exact(void **state)
{
    (void)state;
    compare((setting){2, 1e-3f, 1e-3f, 2, {0, 0, 0}, false});
}

static void sweeps_of_kilometres_are_as_exact(void **state)
{
    (void)state;
    compare((setting){3, 1e4f, 1e4f, 2, {0, 0, 0}, false});
}

static void sweeps_ten_kilometres_out_are_as_exact(void **state)
{
    (void)state;
    compare((setting){4, 1, 1, 2, {6000, -4000, 7000}, false});
}

static void small_probe_meets_a_large_collider(void **state)
{
    (void)state;
    compare((setting){5, 0.1f, 1e3f, 1, {0, 0, 0}, false});
}

static void large_probe_meets_a_small_collider(void **state)
{
    (void)state;
    compare((setting){6, 100, 0.1f, 1, {0, 0, 0}, false});
}

static void long_sweeps_are_as_exact(void **state)
{
    (void)state;
    compare((setting){7, 1, 1, 1000, {0, 0, 0}, false});
}

static void aligned_and_flat_shapes_are_as_exact(void **state)
{
    (void)state;
    compare((setting){8, 1, 1, 2, {0, 0, 0}, true});
}

static bool judge_only_contact(const sweep_case *given, tally *count)
{
    return !is_miss(given->hit) && judge_contact(given, count);
}

// Leaving out the bisection makes room for enough sweeps to meet rare, needle-thin simplices.
static void contact_lies_on_both_shapes_however_unlike_their_sizes(void **state)
{
    (void)state;
    run((setting){9, 0.1f, 1e3f, 1, {0, 0, 0}, false}, 250, judge_only_contact);
    run((setting){10, 1e3f, 0.1f, 1, {0, 0, 0}, false}, 100, judge_only_contact);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sweeps_stop_where_the_shapes_first_meet),
        cmocka_unit_test(sweeps_of_millimetres_are_as_exact),
        cmocka_unit_test(sweeps_of_kilometres_are_as_exact),
        cmocka_unit_test(sweeps_ten_kilometres_out_are_as_exact),
        cmocka_unit_test(small_probe_meets_a_large_collider),
        cmocka_unit_test(large_probe_meets_a_small_collider),
        cmocka_unit_test(long_sweeps_are_as_exact),
        cmocka_unit_test(aligned_and_flat_shapes_are_as_exact),
        cmocka_unit_test(contact_lies_on_both_shapes_however_unlike_their_sizes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
