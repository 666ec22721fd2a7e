// Cameras: known figures, agreement with a renderer's matrices, and bad input.
#include "pick/views.h"

#include <string.h>

static void the_indexed_rule_puts_the_last_pixel_on_the_edge(void **state)
{
    (void)state;
    rpb_camera_desc desc = view_from(V(0, 0, 0), V(0, 0, -1), true);
    desc.viewport.rule = RPB_PIXELS_INDEXED;
    rpb_camera camera = make_camera(desc);
    assert_vec3_near(seen_at(&camera, AT(0, 0), 1), -0.933610, 0.700208, -1, 1e-6);
    assert_vec3_near(seen_at(&camera, AT(600, 150), 1), 0.468558, 0.349519, -1, 1e-6);
    assert_vec3_near(seen_at(&camera, AT(399.5f, 299.5f), 1), 0, 0, -1, 0);
    assert_vec3_near(seen_at(&camera, AT(799, 599), 2), 1.867220, -1.400415, -2, 1e-6);
}

static void the_offset_moves_the_picture_and_the_inset_shortens_it(void **state)
{
    (void)state;
    rpb_camera_desc desc = view_from(V(0, 0, 0), V(0, 0, -1), true);
    desc.viewport = (rpb_viewport){.x = 50, .y = 20, .width = 800, .height = 636, .inset = 36};
    rpb_camera camera = make_camera(desc);
    assert_vec3_near(seen_at(&camera, AT(50, 20), 1), -0.933610, 0.700208, -1, 1e-6);
    assert_vec3_near(seen_at(&camera, AT(850, 620), 1), 0.933610, -0.700208, -1, 1e-6);
}

static void looking_straight_down_has_minus_z_at_the_top(void **state)
{
    (void)state;
    rpb_camera_desc desc = view_from(V(0, 9, 0), V(0, 0, 0), false);
    desc.near_depth = -3;
    desc.far_depth = 20;
    rpb_camera camera = make_camera(desc);
    rpb_ray ray;
    assert_ok(rpb_camera_ray(&camera, AT(0, 0), &ray));
    assert_vec3_near(ray.origin, -8, 12, -6, 0);
    assert_vec3_near(ray.direction, 0, -1, 0, 0);
    assert_true(ray.min_distance == 0 && ray.max_distance == 23);
}

enum { PERSPECTIVE, INFINITE, ORTHOGRAPHIC, LENS_COUNT };
static const float NEAR_DEPTH = 0.5f, FAR_DEPTH = 40;

// An off-centre projection that looks along `ahead` times Z, by the textbook's formulas.
static void write_projection(int lens, rpb_depth_range range, float ahead, float m[16])
{
    static const float ends[][2] = {{-1, 1}, {0, 1}, {1, 0}, {1, -1}};
    float a = ends[range][0], b = ends[range][1], n = NEAR_DEPTH, f = FAR_DEPTH;
    memset(m, 0, sizeof(float[16]));
    m[0] = 0.75f;
    m[5] = 1.25f;
    if (lens == ORTHOGRAPHIC) {
        m[10] = ahead * (b - a) / (f - n);
        m[12] = 0.25f;
        m[14] = (a * f - b * n) / (f - n);
        m[15] = 1;
    } else {
        m[8] = 0.25f;
        m[10] = ahead * (lens == INFINITE ? b : (b * f - a * n) / (f - n));
        m[11] = ahead;
        m[14] = (a - b) * n * (lens == INFINITE ? 1 : f / (f - n));
    }
}

static void write_view(const rpb_transform *t, float m[16])
{
    const rpb_vec3 columns[] = {t->x, t->y, t->z, t->position};
    for (size_t i = 0; i < 4; i++)
        memcpy(m + 4 * i, (float[]){columns[i].x, columns[i].y, columns[i].z, i == 3},
               sizeof(float[4]));
}

static void multiply(const float m[16], double v[4])
{
    double product[4] = {0};
    for (int i = 0; i < 16; i++)
        product[i % 4] += m[i] * v[i / 4];
    memcpy(v, product, sizeof product);
}

// Fails unless a renderer would draw the position at that point, with that depth.
static void assert_drawn_at(const rpb_matrix_camera_desc *desc, rpb_vec3 position, rpb_vec2 point,
                            double depth)
{
    double v[4] = {position.x, position.y, position.z, 1};
    multiply(desc->view, v);
    assert_near(fabs(v[2]), depth, 1e-5 * (1 + depth));
    multiply(desc->projection, v);
    assert_near(10 + 400 * (1 + v[0] / v[3]), point.x, 0.01);
    assert_near(20 + 300 * (1 + (desc->y_down ? v[1] : -v[1]) / v[3]), point.y, 0.01);
}

static void check_round_trip(const rpb_matrix_camera_desc *desc, int lens, rng *random)
{
    rpb_camera camera;
    assert_ok(rpb_camera_from_matrices(desc, &camera));
    rpb_vec2 point = {rng_float(random, 10, 810), rng_float(random, 20, 620)}, back;
    float depth = rng_float(random, 1, 30), depth_back;
    rpb_vec3 position = seen_at(&camera, point, depth);
    assert_drawn_at(desc, position, point, depth);
    assert_ok(rpb_camera_to_screen(&camera, position, &back, &depth_back));
    assert_drawn_at(desc, position, back, depth_back);

    rpb_ray ray;
    assert_ok(rpb_camera_ray(&camera, point, &ray));
    assert_drawn_at(desc, vec3_along(ray.origin, ray.direction, ray.min_distance), point,
                    NEAR_DEPTH);
    if (lens == INFINITE)
        assert_true(isinf(ray.max_distance));
    else
        assert_drawn_at(desc, vec3_along(ray.origin, ray.direction, ray.max_distance), point,
                        FAR_DEPTH);
}

static void every_projection_agrees_with_its_matrices(void **state)
{
    (void)state;
    rng random = {1};
    for (int i = 0; i < 4800; i++) {
        int lens = i % LENS_COUNT;
        rpb_matrix_camera_desc desc = {.viewport = {.x = 10, .y = 20, .width = 800, .height = 600},
                                       .depth_range = (rpb_depth_range)(i % 4),
                                       .y_down = i & 4};
        rpb_transform view = placed(rng_vec3(&random, -3, 3), rng_bits(&random), V(1, 1, 1));
        write_view(&view, desc.view);
        write_projection(lens, desc.depth_range, i & 8 ? 1 : -1, desc.projection);
        check_round_trip(&desc, lens, &random);
    }
}

static rpb_matrix_camera_desc plain_matrices(void)
{
    rpb_matrix_camera_desc desc = {.viewport = {.width = 800, .height = 600},
                                   .view = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                                   .depth_range = RPB_DEPTH_ZERO_TO_ONE};
    write_projection(INFINITE, desc.depth_range, -1, desc.projection);
    return desc;
}

static void a_ray_starts_on_an_oblique_near_plane(void **state)
{
    (void)state;
    rpb_matrix_camera_desc desc = plain_matrices();
    desc.projection[6] = -0.5f; // The near plane is then -z = 0.5 + y / 2.
    rpb_camera camera;
    rpb_ray ray;
    assert_ok(rpb_camera_from_matrices(&desc, &camera));
    assert_ok(rpb_camera_ray(&camera, AT(100, 50), &ray));
    rpb_vec3 start = vec3_along(ray.origin, ray.direction, ray.min_distance);
    assert_near(-start.z, 0.5 + start.y / 2, 1e-6);
    assert_status(rpb_camera_ray(&camera, AT(100, -5000), &ray), RPB_ERROR_RANGE);
}

#define assert_refused(make, valid, field, value, status)                                          \
    do {                                                                                           \
        desc = valid;                                                                              \
        desc.field = value;                                                                        \
        assert_status(make(&desc, &(rpb_camera){{0}}), status);                                    \
    } while (0)

static void a_bad_description_gets_its_status(void **state)
{
    (void)state;
    rpb_camera_desc good = view_from(V(0, 0, 5), V(0, 0, 0), true), desc;
    good.viewport.rule = RPB_PIXELS_INDEXED;
    assert_refused(rpb_camera_look_at, good, target, good.eye, RPB_ERROR_ZERO_DIRECTION);
    assert_refused(rpb_camera_look_at, good, up, V(0, 0, 2), RPB_ERROR_ZERO_DIRECTION);
    assert_refused(rpb_camera_look_at, good, eye.x, NAN, RPB_ERROR_NOT_FINITE);
    assert_refused(rpb_camera_look_at, good, fov_degrees, 180, RPB_ERROR_ARGUMENT);
    assert_refused(rpb_camera_look_at, good, fov_degrees, 0, RPB_ERROR_ARGUMENT);
    assert_refused(rpb_camera_look_at, good, view_height, 3, RPB_ERROR_ARGUMENT);
    assert_refused(rpb_camera_look_at, good, near_depth, -1, RPB_ERROR_RANGE);
    assert_refused(rpb_camera_look_at, good, far_depth, -1, RPB_ERROR_RANGE);
    assert_refused(rpb_camera_look_at, good, viewport.width, 1, RPB_ERROR_ARGUMENT);
    assert_refused(rpb_camera_look_at, good, viewport.inset, 600, RPB_ERROR_ARGUMENT);
    assert_status(rpb_camera_look_at(NULL, &(rpb_camera){{0}}), RPB_ERROR_NULL);
    assert_status(rpb_camera_look_at(&good, NULL), RPB_ERROR_NULL);
}

static void bad_matrices_get_their_status(void **state)
{
    (void)state;
    rpb_matrix_camera_desc good = plain_matrices(), desc;
    assert_refused(rpb_camera_from_matrices, good, view[5], 0, RPB_ERROR_ARGUMENT);
    assert_refused(rpb_camera_from_matrices, good, view[3], 1, RPB_ERROR_ARGUMENT);
    assert_refused(rpb_camera_from_matrices, good, projection[11], 0, RPB_ERROR_ARGUMENT);
    assert_refused(rpb_camera_from_matrices, good, projection[0], INFINITY, RPB_ERROR_NOT_FINITE);
    assert_refused(rpb_camera_from_matrices, good, depth_range, RPB_DEPTH_ONE_TO_ZERO,
                   RPB_ERROR_RANGE);
}

static void a_bad_point_or_an_unmade_camera_gets_its_status(void **state)
{
    (void)state;
    rpb_camera camera = make_camera(view_from(V(0, 0, 5), V(0, 0, 0), true));
    rpb_ray ray;
    rpb_vec2 point;
    rpb_vec3 position;
    assert_status(rpb_camera_ray(&(rpb_camera){{0}}, AT(0, 0), &ray), RPB_ERROR_ARGUMENT);
    assert_status(rpb_camera_ray(&camera, AT(NAN, 0), &ray), RPB_ERROR_NOT_FINITE);
    assert_status(rpb_camera_ray(&camera, AT(0, 0), NULL), RPB_ERROR_NULL);
    assert_status(rpb_camera_to_world(&camera, AT(0, 0), NAN, &position), RPB_ERROR_NOT_FINITE);
    assert_status(rpb_camera_to_screen(&camera, V(1, 0, 5), &point, NULL), RPB_ERROR_RANGE);
    assert_status(rpb_camera_to_screen(&camera, V(1, 0, 6), &point, NULL), RPB_ERROR_RANGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_indexed_rule_puts_the_last_pixel_on_the_edge),
        cmocka_unit_test(the_offset_moves_the_picture_and_the_inset_shortens_it),
        cmocka_unit_test(looking_straight_down_has_minus_z_at_the_top),
        cmocka_unit_test(every_projection_agrees_with_its_matrices),
        cmocka_unit_test(a_ray_starts_on_an_oblique_near_plane),
        cmocka_unit_test(a_bad_description_gets_its_status),
        cmocka_unit_test(bad_matrices_get_their_status),
        cmocka_unit_test(a_bad_point_or_an_unmade_camera_gets_its_status),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
