// Lassos, against projecting every triangle and crossing every pair of edges.
#include "gallery.h"

#include "pick/views.h"

enum { MOST_POINTS = 90 };

static rpb_triangle_key found[GALLERY_ROOM], expected[GALLERY_ROOM];

typedef struct polygon {
    double at[MOST_POINTS][3];
    size_t count;
} polygon;

typedef struct lens {
    rpb_camera_desc desc;
    double axes[3][3]; // Right, up and ahead.
} lens;

static void normalise(double v[3])
{
    double length = sqrt(dot(v, v));
    for (int k = 0; k < 3; k++)
        v[k] /= length;
}

static lens random_lens(rng *random)
{
    rpb_vec3 eye = rng_vec3(random, -7, 7), target = rng_vec3(random, -2, 2);
    lens l = {
        view_from(eye, target, rng_below(random, 3)),
        {[2] = {(double)target.x - eye.x, (double)target.y - eye.y, (double)target.z - eye.z}}};
    l.desc.near_depth = rng_below(random, 2) ? 0 : rng_float(random, 0.1f, 4);
    l.desc.far_depth = rng_below(random, 2) ? 0 : rng_float(random, 5, 12);
    normalise(l.axes[2]);
    cross(l.axes[2], (double[]){0, 1, 0}, l.axes[0]);
    normalise(l.axes[0]);
    cross(l.axes[0], l.axes[2], l.axes[1]);
    return l;
}

// Keeps what is beyond a depth or, with a sign of -1, before it. Returns whether that is all of it.
static bool clip_depth(polygon *p, double depth, double sign)
{
    polygon whole = *p;
    bool is_whole = true;
    p->count = 0;
    for (size_t i = 0; i < whole.count; i++) {
        const double *a = whole.at[i], *b = whole.at[(i + 1) % whole.count];
        bool is_in = sign * (a[2] - depth) >= 0, is_cut = is_in != (sign * (b[2] - depth) >= 0);
        for (int k = 0; k < 3; k++) {
            p->at[p->count][k] = a[k];
            if (is_cut)
                p->at[p->count + is_in][k] = a[k] + (b[k] - a[k]) * (depth - a[2]) / (b[2] - a[2]);
        }
        p->count += (size_t)is_in + is_cut;
        is_whole &= is_in;
    }
    return is_whole;
}

// Takes a polygon of the world to the screen. Returns whether none of it was clipped.
static bool show(const lens *l, polygon *p)
{
    for (size_t i = 0; i < p->count; i++) {
        rpb_vec3 eye = l->desc.eye;
        double offset[3] = {p->at[i][0] - eye.x, p->at[i][1] - eye.y, p->at[i][2] - eye.z};
        for (int k = 0; k < 3; k++)
            p->at[i][k] = dot(offset, l->axes[k]);
    }
    bool is_whole = clip_depth(p, fmax(l->desc.near_depth, 1e-6), 1);
    if (l->desc.far_depth > 0) is_whole &= clip_depth(p, l->desc.far_depth, -1);
    for (size_t i = 0; i < p->count; i++) {
        double half = l->desc.fov_degrees > 0 ? p->at[i][2] * tan(35 * acos(-1) / 180) : 6;
        p->at[i][0] = 400 + 300 * p->at[i][0] / half;
        p->at[i][1] = 300 - 300 * p->at[i][1] / half;
    }
    return is_whole;
}

static bool holds(const polygon *p, const double point[2])
{
    bool is_inside = false;
    for (size_t i = 0; i < p->count; i++) {
        const double *a = p->at[i], *b = p->at[(i + 1) % p->count];
        if ((a[0] > point[0]) != (b[0] > point[0]))
            is_inside ^= point[1] < a[1] + (b[1] - a[1]) * (point[0] - a[0]) / (b[0] - a[0]);
    }
    return is_inside;
}

static bool turns_left(const double *a, const double *b, const double *c)
{
    return (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]);
}

static bool edges_cross(const polygon *p, const polygon *q)
{
    for (size_t i = 0; i < p->count; i++) {
        for (size_t k = 0; k < q->count; k++) {
            const double *a = p->at[i], *b = p->at[(i + 1) % p->count];
            const double *c = q->at[k], *d = q->at[(k + 1) % q->count];
            if (turns_left(a, b, c) != turns_left(a, b, d) &&
                turns_left(c, d, a) != turns_left(c, d, b))
                return true;
        }
    }
    return false;
}

static bool is_taken(const lens *l, const polygon *outline, rpb_lasso_rule rule, const exhibit *e)
{
    polygon p;
    p.count = rule == RPB_LASSO_CENTROID ? 1 : 3;
    for (size_t i = 0; i < 3 * p.count; i++) {
        double mean = (e->placed[0][i % 3] + e->placed[1][i % 3] + e->placed[2][i % 3]) / 3;
        p.at[i / 3][i % 3] = p.count == 1 ? mean : e->placed[i / 3][i % 3];
    }
    bool is_whole = show(l, &p);
    if (p.count == 0) return false;
    bool is_across = edges_cross(&p, outline) || holds(&p, outline->at[0]);
    if (rule == RPB_LASSO_TOUCHING) return is_across || holds(outline, p.at[0]);
    return is_whole && !is_across && holds(outline, p.at[0]);
}

static bool faces_away(const lens *l, const exhibit *e)
{
    rpb_vec3 eye = l->desc.eye;
    double sight[3] = {e->placed[0][0] - eye.x, e->placed[0][1] - eye.y, e->placed[0][2] - eye.z};
    return dot(e->front, l->desc.fov_degrees > 0 ? sight : l->axes[2]) > 0;
}

// A ragged star, or a scribble that crosses itself.
static rpb_lasso random_lasso(rng *random, rpb_vec2 points[MOST_POINTS], polygon *outline)
{
    bool is_star = rng_below(random, 2);
    outline->count = 3 + rng_below(random, is_star ? MOST_POINTS - 3 : 6);
    float size = rng_below(random, 4) ? 290 : 9;
    for (size_t i = 0; i < outline->count; i++) {
        float angle = is_star ? 6.28f * (float)i / (float)outline->count : rng_float(random, 0, 7);
        float radius = size * rng_float(random, 0.4f, 1);
        points[i] = AT(400 + radius * cosf(angle), 300 + radius * sinf(angle));
        outline->at[i][0] = points[i].x;
        outline->at[i][1] = points[i].y;
    }
    return (rpb_lasso){points, outline->count, (rpb_lasso_rule)rng_below(random, 3)};
}

static void check_random_lasso(const gallery *g, rng *random, size_t totals[3])
{
    rpb_vec2 points[MOST_POINTS];
    polygon outline;
    rpb_lasso lasso = random_lasso(random, points, &outline);
    lens l = random_lens(random);
    rpb_camera camera = make_camera(l.desc);
    const uint64_t ignored = 3;
    rpb_cast_options options = {.cull_back_faces = rng_below(random, 2),
                                .ignored_ids = &ignored,
                                .ignored_count = rng_below(random, 4) == 0};
    uint32_t mask = rng_below(random, 4) ? 3 : 1;
    size_t count = 0, total;
    for (const exhibit *e = g->triangles; e < g->triangles + g->count; e++) {
        if (!(e->layers & mask) || (options.ignored_count && e->key.id == ignored)) continue;
        if (options.cull_back_faces && faces_away(&l, e)) continue;
        if (is_taken(&l, &outline, lasso.rule, e)) expected[count++] = e->key;
    }
    size_t room = rng_below(random, 4) ? count : count / 2;
    assert_ok(rpb_pick_triangles(g->world, &camera, &lasso, mask, &options, found, room, &total));
    assert_int_equal(total, count);
    assert_memory_equal(found, expected, room * sizeof *found);
    totals[lasso.rule] += count;
}

static void a_lasso_takes_the_triangles_that_brute_force_does(void **state)
{
    (void)state;
    size_t totals[3] = {0};
    for (uint64_t seed = 1; seed <= 20; seed++) {
        rng random = {seed};
        gallery *g = gallery_create(&random);
        for (int i = 0; i < 40; i++)
            check_random_lasso(g, &random, totals);
        gallery_destroy(g);
    }
    for (size_t i = 0; i < COUNT_OF(totals); i++)
        assert_true(totals[i] > 10000);
}

// Of one triangle, seen from the origin along -Z.
static size_t count_taken(const rpb_vec3 corners[3], const rpb_vec2 *points, size_t point_count,
                          rpb_lasso_rule rule)
{
    rpb_world *world = world_of(make_mesh(corners, 1), rpb_identity());
    rpb_camera camera = make_camera(view_from(V(0, 0, 0), V(0, 0, -1), true));
    rpb_lasso lasso = {points, point_count, rule};
    size_t count;
    assert_ok(rpb_pick_triangles(world, &camera, &lasso, 1, NULL, NULL, 0, &count));
    rpb_world_destroy(world);
    return count;
}

static const rpb_vec3 WALL[] = {{-99, -99, -5}, {99, -99, -5}, {0, 99, -5}};
static const rpb_vec2 VIEWPORT[] = {{0, 0}, {800, 0}, {800, 600}, {0, 600}};

static void a_floor_that_runs_behind_the_eye_shows_only_below_the_horizon(void **state)
{
    (void)state;
    const rpb_vec3 floor[] = {{-50, -1, 20}, {50, -1, 20}, {0, -1, -50}};
    const rpb_vec2 above[] = {{0, 0}, {800, 0}, {800, 299}, {0, 299}};
    const rpb_vec2 below[] = {{10, 590}, {20, 590}, {10, 599}};
    assert_int_equal(count_taken(floor, above, 4, RPB_LASSO_TOUCHING), 0);
    assert_int_equal(count_taken(floor, below, 3, RPB_LASSO_TOUCHING), 1);
    assert_int_equal(count_taken(floor, VIEWPORT, 4, RPB_LASSO_WHOLLY_INSIDE), 0);
}

static void a_lasso_is_cut_to_the_viewport(void **state)
{
    (void)state;
    const rpb_vec2 beside[] = {{810, 0}, {900, 0}, {900, 600}};
    const rpb_vec2 around[] = {{-1e6f, -1e6f}, {1e6f, -1e6f}, {0, 1e6f}};
    assert_int_equal(count_taken(WALL, beside, 3, RPB_LASSO_TOUCHING), 0);
    assert_int_equal(count_taken(WALL, VIEWPORT, 4, RPB_LASSO_TOUCHING), 1);
    assert_int_equal(count_taken(WALL, around, 3, RPB_LASSO_TOUCHING), 1);
    assert_int_equal(count_taken(WALL, around, 3, RPB_LASSO_WHOLLY_INSIDE), 0);
}

static void a_lasso_or_a_triangle_that_shows_no_area_can_still_touch(void **state)
{
    (void)state;
    const rpb_vec3 edge_on[] = {{0, 0, 0}, {-1, 0, -5}, {1, 0, -5}};
    const rpb_vec2 across[] = {{400, 100}, {400, 500}}, short_of[] = {{400, 100}, {400, 299}};
    assert_int_equal(count_taken(WALL, NULL, 0, RPB_LASSO_TOUCHING), 0);
    assert_int_equal(count_taken(WALL, across, 1, RPB_LASSO_TOUCHING), 1);
    assert_int_equal(count_taken(edge_on, across, 2, RPB_LASSO_TOUCHING), 1);
    assert_int_equal(count_taken(edge_on, short_of, 2, RPB_LASSO_TOUCHING), 0);
}

static void bad_arguments_leave_the_count_untouched(void **state)
{
    (void)state;
    rpb_world *world = world_of(make_mesh(WALL, 1), rpb_identity());
    rpb_camera camera = make_camera(view_from(V(0, 0, 0), V(0, 0, -1), true)), unmade = {0};
    rpb_lasso sound = {VIEWPORT, 4, RPB_LASSO_TOUCHING}, lacking = {NULL, 4, RPB_LASSO_TOUCHING};
    rpb_lasso unruly = {VIEWPORT, 4, (rpb_lasso_rule)3};
    rpb_lasso endless = {&AT(0, INFINITY), 1, RPB_LASSO_TOUCHING};
    rpb_cast_options broken = {.ignored_count = 1};
    size_t n = 7;
    assert_status(rpb_pick_triangles(NULL, &camera, &sound, 1, NULL, NULL, 0, &n), RPB_ERROR_NULL);
    assert_status(rpb_pick_triangles(world, NULL, &sound, 1, NULL, NULL, 0, &n), RPB_ERROR_NULL);
    assert_status(rpb_pick_triangles(world, &camera, &sound, 1, NULL, NULL, 1, &n), RPB_ERROR_NULL);
    assert_status(rpb_pick_triangles(world, &camera, &lacking, 1, NULL, NULL, 0, &n),
                  RPB_ERROR_NULL);
    assert_status(rpb_pick_triangles(world, &unmade, &sound, 1, NULL, NULL, 0, &n),
                  RPB_ERROR_ARGUMENT);
    assert_status(rpb_pick_triangles(world, &camera, &unruly, 1, NULL, NULL, 0, &n),
                  RPB_ERROR_ARGUMENT);
    assert_status(rpb_pick_triangles(world, &camera, &sound, 1, &broken, NULL, 0, &n),
                  RPB_ERROR_ARGUMENT);
    assert_status(rpb_pick_triangles(world, &camera, &endless, 1, NULL, NULL, 0, &n),
                  RPB_ERROR_NOT_FINITE);
    assert_int_equal(n, 7);
    rpb_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lasso_takes_the_triangles_that_brute_force_does),
        cmocka_unit_test(a_floor_that_runs_behind_the_eye_shows_only_below_the_horizon),
        cmocka_unit_test(a_lasso_is_cut_to_the_viewport),
        cmocka_unit_test(a_lasso_or_a_triangle_that_shows_no_area_can_still_touch),
        cmocka_unit_test(bad_arguments_leave_the_count_untouched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
