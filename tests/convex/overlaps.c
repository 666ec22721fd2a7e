// Overlaps, their depths and ways out, and what is at or near a point, against slow searches.
#include "separation.h"

static rpb_hit overlap_with(const rpb_world *world, const rpb_probe *probe)
{
    rpb_hit hit = missed_hit();
    size_t count = rpb_overlap(world, probe, RPB_ALL_LAYERS, NULL, &hit, 1);
    assert_int_equal(count, !is_miss(hit));
    assert_int_equal(rpb_overlap(world, probe, RPB_ALL_LAYERS, NULL, NULL, 0), count);
    assert_int_equal(rpb_overlap_any(world, probe, RPB_ALL_LAYERS, NULL), count);
    return hit;
}

// Takes both references. The probe is put at `at`, and must get out along +Y.
static void assert_depth(rpb_shape *mover, rpb_vec3 at, rpb_shape *fixed, double depth)
{
    rpb_world *world = world_of(fixed, rpb_identity());
    rpb_probe probe = rpb_probe_from(mover);
    probe.transform.position = at;
    rpb_hit hit = overlap_with(world, &probe);
    assert_int_equal(hit.flags, depth > 0 ? RPB_HIT_OVERLAP : 0);
    assert_true(hit.distance == 0);
    assert_near(hit.depth, depth, 1e-6);
    assert_vec3_near(hit.normal, 0, 1, 0, 1e-4);
    rpb_world_destroy(world);
    rpb_shape_release(mover);
}

static void simple_overlaps_have_their_known_depths(void **state)
{
    (void)state;
    assert_depth(make_sphere(1), V(0, 2.5f, 0), make_sphere(2), 0.5);
    assert_depth(make_sphere(1), V(0, 3, 0), make_sphere(2), 0);
    assert_depth(make_sphere(0.5f), V(1, 0.25f, 1), make_box(10, 2, 10), 1.25);
    assert_depth(make_box(1, 1, 1), V(0.25f, 1.25f, 0), make_box(2, 2, 2), 0.25);
    assert_depth(make_box(1, 1, 1), V(0.25f, 1.5f, 0), make_box(2, 2, 2), 0);
    assert_depth(make_capsule(0.5f, 1), V(0, 1.25f, 0), make_box(8, 2, 8), 0.75);
    assert_depth(make_cylinder(1, 1, 1), V(0.5f, 1.25f, 0), make_cylinder(3, 3, 2), 0.25);
    assert_depth(make_box(4, 1, 4), V(0, 1.25f, 0), make_cone(1, 2), 0.25);
    assert_depth(make_cone(1, 1), V(0, 2.25f, 0), make_sphere(2), 0.25);
    const rpb_vec3 floor[] = {{-9, 0, -9}, {0, 0, 9}, {9, 0, -9}};
    assert_depth(make_box(1, 1, 1), V(0, 0.125f, 0), make_mesh(floor, 1), 0.375);
}

// Every way out is as short as the next, which is the slowest case for a search.
static void concentric_round_shapes_are_sunk_by_both_radii(void **state)
{
    (void)state;
    const rpb_shape_type types[] = {RPB_SHAPE_SPHERE, RPB_SHAPE_CAPSULE, RPB_SHAPE_CYLINDER};
    for (size_t i = 0; i < 2 * COUNT_OF(types); i++) {
        body round;
        body_make(&round, &(rng){1}, types[i / 2], V(2, 6, 2));
        rpb_shape *copy = make_copy(&round.form);
        rpb_world *world = body_world(&round);
        rpb_probe probe = rpb_probe_from(i % 2 ? copy : round.form.shape);
        piece whole = piece_of(&round, 0);
        assert_near(overlap_with(world, &probe).depth, 2, skin_of(&whole, 0));
        rpb_world_destroy(world);
        rpb_shape_release(copy);
        body_release(&round);
    }
}

static bool is_curved(const piece *of)
{
    return of->form && of->form->point_count == 0;
}

// The way out must clear the piece, and be no longer than any that a search finds. Between two
// curved shapes it is documented to be up to 0.1% long.
static bool judge_depth(tally *count, const piece *probe, const piece *other, rpb_hit hit)
{
    double slack = 0x1p-15 * (piece_size(probe) + piece_size(other)), depth = hit.depth;
    vector normal = widen(hit.normal);
    if (tally_error(count, "depth, along its own normal", gap_along(probe, other, normal) + depth,
                    slack))
        return true;
    if (is_curved(probe) && is_curved(other)) slack = fmax(slack, 1e-3 * depth);
    return tally_error(count, "depth, over the least",
                       fmax(depth - searched_depth(probe, other), 0), slack);
}

static bool touches_any(const piece *probe, const body *fixed)
{
    for (size_t i = 0; i < piece_count(fixed); i++) {
        piece other = piece_of(fixed, i);
        if (distance_between(probe, &other) == 0) return true;
    }
    return false;
}

// It must clear every triangle, and no way that is a fifth shorter may.
static bool judge_way_out(tally *count, const piece *probe, const body *mesh, rpb_hit hit)
{
    piece moved = piece_moved(*probe, widen(hit.normal), hit.depth);
    for (size_t i = 0; i < piece_count(mesh); i++) {
        piece other = piece_of(mesh, i);
        if (distance_between(&moved, &other) == 0 &&
            searched_depth(&moved, &other) > skin_of(&moved, 0))
            return tally_fault(count, "a way out that leaves it sunk");
    }
    rng random = {33};
    for (int i = 0; i < 60; i++) {
        moved = piece_moved(*probe, widen(rng_direction(&random)), 0.8 * hit.depth);
        if (!touches_any(&moved, mesh)) return tally_fault(count, "a long way out");
    }
    return false;
}

static bool judge_overlap(tally *count, const body *mover, const body *fixed, rpb_hit hit)
{
    piece probe = piece_of(mover, 0);
    double nearest = INFINITY, skin = skin_of(&probe, 0);
    for (size_t i = 0; i < piece_count(fixed); i++) {
        piece other = piece_of(fixed, i);
        double distance = distance_between(&probe, &other);
        nearest = fmin(nearest, distance);
        if (distance == 0 && !(hit.flags & RPB_HIT_OVERLAP) &&
            searched_depth(&probe, &other) > skin)
            return tally_fault(count, "an overlap that was not found");
    }
    if (is_miss(hit)) return nearest == 0 && tally_fault(count, "a touch that was not found");
    if (nearest > skin) return tally_fault(count, "an overlap of shapes that are apart");
    if (!(hit.flags & RPB_HIT_OVERLAP)) return false;
    piece other = piece_of(fixed, hit.triangle);
    return piece_count(fixed) > 1 ? judge_way_out(count, &probe, fixed, hit)
                                  : judge_depth(count, &probe, &other, hit);
}

static const float sizes[] = {1, 1e-3f, 1e4f};

static void overlap_gives_the_least_penetration(void **state)
{
    (void)state;
    rng random = {31};
    tally count = {0};
    size_t sunk = 0;
    for (size_t i = 0; i < 3000; i++) {
        body mover, fixed;
        float size = sizes[i % 3];
        body_make_random(&mover, &random, random_probe_type(&random), size);
        body_make_random(&fixed, &random, (rpb_shape_type)(i % ALL_TYPES), size);
        if (i % 7) mover.place.position = rng_vec3(&random, -1.2f * size, 1.2f * size);
        rpb_world *world = body_world(&fixed);
        rpb_probe probe = body_probe(&mover);
        rpb_hit hit = overlap_with(world, &probe);
        sunk += (hit.flags & RPB_HIT_OVERLAP) != 0;
        if (judge_overlap(&count, &mover, &fixed, hit)) {
            print_body("probe", &mover);
            print_body("collider", &fixed);
            print_hit("hit", &hit);
            print_message("depth %.9g\n", (double)hit.depth);
        }
        rpb_world_destroy(world);
        body_release(&mover);
        body_release(&fixed);
    }
    assert_no_faults(&count);
    assert_true(sunk > 1000 && sunk < 2700);
}

static bool judge_closest(tally *count, const body *fixed, rpb_vec3 at, rpb_hit hit, bool contained)
{
    piece point = point_piece(at), found = point_piece(hit.position);
    double nearest = INFINITY;
    for (size_t i = 0; i < piece_count(fixed); i++) {
        piece other = piece_of(fixed, i);
        nearest = fmin(nearest, distance_between(&point, &other));
    }
    bool inside = nearest == 0 && fixed->form.type != RPB_SHAPE_MESH;
    if (contained != inside) return tally_fault(count, "whether the point is contained");
    if (inside != ((hit.flags & RPB_HIT_INSIDE) != 0)) return tally_fault(count, "the inside flag");

    piece other = piece_of(fixed, hit.triangle);
    double slack = 0x1p-21 * (piece_size(&other) + nearest);
    vector reached = along(found.position, widen(hit.normal), hit.distance);
    return tally_error(count, "distance", (double)hit.distance - nearest, slack) ||
           tally_error(count, "position", distance_between(&found, &other), slack) ||
           tally_error(count, "normal", length(minus(reached, point.position)), slack) ||
           (inside && judge_depth(count, &point, &other, hit));
}

static void closest_point_is_the_nearest_of_the_collider(void **state)
{
    (void)state;
    rng random = {32};
    tally count = {0};
    size_t inside = 0;
    for (size_t i = 0; i < 6000; i++) {
        static const float ranges[] = {0.3f, 0.5f, 0.5f, 1, 1, 3, 1000};
        body fixed;
        float size = sizes[i % 3], range = ranges[i % 7] * size;
        body_make_random(&fixed, &random, (rpb_shape_type)(i % ALL_TYPES), size);
        rpb_world *world = body_world(&fixed);
        rpb_vec3 at = rng_vec3(&random, -range, range);
        rpb_hit hit;
        assert_true(rpb_find_closest(world, at, INFINITY, RPB_ALL_LAYERS, NULL, &hit));
        size_t holders = rpb_find_containing(world, at, RPB_ALL_LAYERS, NULL, NULL, 0);
        inside += holders;
        if (judge_closest(&count, &fixed, at, hit, holders == 1)) {
            print_body("collider", &fixed);
            print_message("point {%.9g, %.9g, %.9g}, depth %.9g\n", (double)at.x, (double)at.y,
                          (double)at.z, (double)hit.depth);
            print_hit("hit", &hit);
        }
        rpb_world_destroy(world);
        body_release(&fixed);
    }
    assert_no_faults(&count);
    assert_true(inside > 500);
}

static void point_on_a_surface_is_contained_and_an_ulp_out_is_not(void **state)
{
    (void)state;
    rpb_shape *shapes[] = {make_box(2, 2, 2), make_sphere(1), make_capsule(0.5f, 1),
                           make_cylinder(1, 1, 2), make_cone(1, 2)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        rpb_world *world = world_of(shapes[i], rpb_identity());
        assert_int_equal(rpb_find_containing(world, V(0, 1, 0), 1, NULL, NULL, 0), 1);
        assert_int_equal(rpb_find_containing(world, V(0, nextafterf(1, 2), 0), 1, NULL, NULL, 0),
                         0);
        rpb_world_destroy(world);
    }
}

// Sideways is the shortest way out of either triangle, but not out of the two.
static void post_through_a_seam_leaves_by_the_surface(void **state)
{
    (void)state;
    rpb_world *world = world_of(make_square(), rpb_identity());
    rpb_shape *post = make_box(0.125f, 0.125f, 1);
    rpb_probe probe = {.shape = post, .transform = rpb_translation(0, 0, 0.25f)};
    rpb_hit hit;
    assert_int_equal(rpb_overlap(world, &probe, RPB_ALL_LAYERS, NULL, &hit, 1), 1);
    assert_vec3_near(hit.normal, 0, 0, 1, 1e-6);
    assert_near(hit.depth, 0.25, 1e-6);
    rpb_shape_release(post);
    rpb_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simple_overlaps_have_their_known_depths),
        cmocka_unit_test(concentric_round_shapes_are_sunk_by_both_radii),
        cmocka_unit_test(overlap_gives_the_least_penetration),
        cmocka_unit_test(post_through_a_seam_leaves_by_the_surface),
        cmocka_unit_test(closest_point_is_the_nearest_of_the_collider),
        cmocka_unit_test(point_on_a_surface_is_contained_and_an_ulp_out_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
