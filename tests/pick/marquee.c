// Marquee selection goes by true shapes, as clipping every triangle does.
#include "pick/views.h"

#include <string.h>

enum { COLLIDERS = 60, MOST_TRIANGLES = 16, MOST_CORNERS = 12 };

static size_t count_selected(const rpb_world *world, const rpb_camera *camera, rpb_marquee marquee,
                             rpb_key *keys)
{
    size_t count;
    assert_ok(rpb_pick_marquee(world, camera, &marquee, RPB_ALL_LAYERS, NULL, keys,
                               keys ? COLLIDERS : 0, &count));
    return count;
}

// How far a point is within one of the six planes, for a camera at the origin that looks along -Z.
static double margin(const rpb_camera_desc *view, const rpb_marquee *m, int plane,
                     const double p[3])
{
    double pixel = (view->fov_degrees > 0 ? -p[2] * tan(35 * acos(-1) / 180) : 6) / 300;
    const double margins[] = {
        p[0] - (m->from.x - 400) * pixel, (m->to.x - 400) * pixel - p[0],
        (300 - m->from.y) * pixel - p[1], p[1] - (300 - m->to.y) * pixel,
        -p[2] - view->near_depth,         view->far_depth > 0 ? view->far_depth + p[2] : 1};
    return margins[plane];
}

// Clips a triangle (Sutherland and Hodgman). Returns whether any is left, and notes if any was
// lost.
static bool survives(const rpb_camera_desc *view, const rpb_marquee *m, const rpb_vec3 corners[3],
                     bool *is_cut)
{
    double now[MOST_CORNERS][3], next[MOST_CORNERS][3];
    int count = 3;
    for (int i = 0; i < 3; i++)
        memcpy(now[i], (double[]){corners[i].x, corners[i].y, corners[i].z}, sizeof *now);
    for (int plane = 0; plane < 6; plane++) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            const double *p = now[i], *q = now[(i + 1) % count];
            double a = margin(view, m, plane, p), b = margin(view, m, plane, q);
            *is_cut |= a < 0;
            if (a >= 0) memcpy(next[kept++], p, sizeof *next);
            if ((a < 0) == (b < 0)) continue;
            for (int axis = 0; axis < 3; axis++)
                next[kept][axis] = p[axis] + (q[axis] - p[axis]) * a / (a - b);
            kept++;
        }
        memcpy(now, next, (size_t)kept * sizeof *now);
        count = kept;
    }
    return count > 0;
}

// No solid here is deep enough to hold a whole frustum, so its surface decides.
static bool is_selected_slowly(const rpb_world *world, uint64_t id, const rpb_camera_desc *view,
                               const rpb_marquee *marquee)
{
    rpb_collider_desc collider = {0};
    assert_ok(rpb_world_get(world, id, 0, &collider));
    rpb_vec3 corners[3 * MOST_TRIANGLES];
    size_t count = rpb_shape_get_triangles(collider.shape, corners, MOST_TRIANGLES);
    for (size_t i = 0; i < 3 * count; i++)
        corners[i] = rpb_transform_point(&collider.transform, corners[i]);
    bool is_touched = false, is_cut = false;
    for (size_t i = 0; i < count; i++)
        is_touched |= survives(view, marquee, corners + 3 * i, &is_cut);
    return is_touched && !(marquee->wholly_inside && is_cut);
}

static rpb_world *scatter(rng *random, float unit)
{
    rpb_world *world = make_world();
    for (uint64_t id = 0; id < COLLIDERS; id++) {
        rpb_vec3 points[9];
        for (int i = 0; i < 9; i++)
            points[i] = rng_vec3(random, -1, 1);
        rpb_vec3 position = vec3_scale(vec3_along(V(0, 0, -7), rng_vec3(random, -8, 8), 1), unit);
        rpb_vec3 scale = vec3_scale(rng_vec3(random, -2, 2), unit);
        give_shape(world, id, 0, id % 2 ? make_mesh(points, 3) : make_hull(points, 9),
                   placed(position, rng_bits(random), scale));
    }
    return world;
}

static void random_rectangles_agree_with_clipping(void **state)
{
    (void)state;
    rng random = {3};
    size_t totals[2] = {0, 0};
    for (int i = 0; i < 640; i++) {
        const float units[] = {1, 1e-5f, 1, 1e5f};
        float unit = i & 1 ? units[i / 16 % 4] : 1;
        rpb_world *world = scatter(&random, unit);
        rpb_camera_desc view = view_from(V(0, 0, 0), V(0, 0, -1), i & 1);
        view.near_depth = i & 2 ? 2 * unit : 0;
        view.far_depth = i & 4 ? 12 * unit : 0;
        rpb_camera camera = make_camera(view);
        rpb_marquee marquee = {.from = {rng_float(&random, 0, 400), rng_float(&random, 0, 300)},
                               .wholly_inside = i & 8};
        marquee.to =
            AT(rng_float(&random, marquee.from.x, 800), rng_float(&random, marquee.from.y, 600));
        rpb_key keys[COLLIDERS];
        size_t count = count_selected(world, &camera, marquee, keys), matched = 0;
        for (uint64_t id = 0; id < COLLIDERS; id++)
            if (is_selected_slowly(world, id, &view, &marquee))
                assert_true(matched < count && keys[matched++].id == id);
        assert_int_equal(count, matched);
        totals[marquee.wholly_inside] += count;
        rpb_world_destroy(world);
    }
    assert_true(totals[0] > 1000 && totals[1] > 200);
}

static void a_ball_is_judged_by_its_outline(void **state)
{
    (void)state;
    // The ball shows as a circle of radius 100 about (400, 300), and its turned bounds as more.
    rpb_world *world = world_of(make_sphere(2), placed(V(0, 0, 0), 5, V(1, 1, 1)));
    rpb_camera camera = make_camera(view_from(V(0, 0, 1e6f), V(0, 0, 0), false));
    static const struct {
        rpb_marquee marquee;
        size_t count;
    } cases[] = {
        {{.from = {800, 600}, .to = {459.999f, 379.999f}}, 1},
        {{.from = {800, 600}, .to = {460.001f, 380.001f}}, 0},
        {{.from = {410, 310}, .to = {410, 310}}, 1},
        {{.from = {299.999f, 199.999f}, .to = {500.001f, 400.001f}, .wholly_inside = true}, 1},
        {{.from = {300.001f, 199.999f}, .to = {500.001f, 400.001f}, .wholly_inside = true}, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(count_selected(world, &camera, cases[i].marquee, NULL), cases[i].count);
    rpb_world_destroy(world);
}

static void an_oblique_near_plane_cuts_the_selection(void **state)
{
    (void)state;
    // An infinite projection whose near plane is -z = 4 + y.
    rpb_matrix_camera_desc desc = {
        .viewport = {.width = 800, .height = 600},
        .view = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
        .projection = {[0] = 1, [5] = 2, [6] = -1, [10] = -1, [11] = -1, [14] = -4},
        .depth_range = RPB_DEPTH_ZERO_TO_ONE};
    rpb_camera camera;
    assert_ok(rpb_camera_from_matrices(&desc, &camera));

    // Each ball reaches 0.7071 along Z from its centre to a plane of that slope.
    const float depths[] = {4.29f, 4.3f, 5.7f, 5.71f};
    rpb_world *world = make_world();
    for (uint64_t id = 0; id < COUNT_OF(depths); id++)
        give_shape(world, id, 0, make_sphere(0.5f), placed(V(0, 1, -depths[id]), 3, V(1, 1, 1)));
    rpb_key keys[COLLIDERS];
    rpb_marquee all = {.to = {800, 600}};
    assert_true(count_selected(world, &camera, all, keys) == 3 && keys[0].id == 1);
    all.wholly_inside = true;
    assert_true(count_selected(world, &camera, all, keys) == 1 && keys[0].id == 3);
    rpb_world_destroy(world);
}

static bool is_not_part_one(void *context, size_t ray_index, uint64_t id, uint32_t part)
{
    (void)context;
    (void)ray_index;
    (void)id;
    return part != 1;
}

static void filters_apply_and_a_short_array_holds_the_first(void **state)
{
    (void)state;
    rpb_world *world = make_world();
    for (uint32_t i = 0; i < 6; i++)
        give_shape(world, i / 2, i % 2, make_sphere(1), rpb_translation((float)i, 0, -1e7f));
    give_shape(world, 9, 0, make_sphere(1), rpb_translation(50, 0, -5));
    rpb_camera camera = make_camera(view_from(V(0, 0, 0), V(0, 0, -1), true));
    rpb_marquee all = {.from = {-1e9f, -1e9f}, .to = {1e9f, 1e9f}};
    rpb_cast_options options = {
        .ignored_ids = (uint64_t[]){0}, .ignored_count = 1, .predicate = is_not_part_one};
    rpb_key key;
    size_t count;
    assert_ok(rpb_pick_marquee(world, &camera, &all, 1, &options, &key, 1, &count));
    assert_true(count == 2 && key.id == 1 && key.part == 0);
    assert_ok(rpb_pick_marquee(world, &camera, &all, 2, NULL, NULL, 0, &count));
    assert_int_equal(count, 0);

    assert_status(rpb_pick_marquee(world, &camera, NULL, 1, NULL, NULL, 0, &count), RPB_ERROR_NULL);
    assert_status(rpb_pick_marquee(world, &camera, &all, 1, NULL, NULL, 1, &count), RPB_ERROR_NULL);
    all.to.x = NAN;
    assert_status(rpb_pick_marquee(world, &camera, &all, 1, NULL, NULL, 0, &count),
                  RPB_ERROR_NOT_FINITE);
    rpb_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_rectangles_agree_with_clipping),
        cmocka_unit_test(a_ball_is_judged_by_its_outline),
        cmocka_unit_test(an_oblique_near_plane_cuts_the_selection),
        cmocka_unit_test(filters_apply_and_a_short_array_holds_the_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
