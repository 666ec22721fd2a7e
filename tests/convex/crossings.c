// Every surface along a ray, and the part of a ray that lies in a box.
#include "bodies.h"

#include <stdlib.h>

enum { ROOM = 256 };

static void assert_crossing(rpb_hit hit, uint64_t id, float distance, uint32_t flags,
                            float normal_x)
{
    assert_int_equal(hit.id, id);
    assert_int_equal(hit.flags, flags);
    assert_true(hit.distance == distance);
    assert_vec3_near(hit.normal, normal_x, 0, 0, 0);
}

static rpb_world *ball_within_a_box(void)
{
    rpb_world *world = world_of(make_box(4, 4, 4), rpb_translation(5, 0, 0));
    give_shape(world, 2, 0, make_sphere(1), rpb_translation(5, 0, 0));
    return world;
}

static void solids_are_entered_and_left_in_order_of_distance(void **state)
{
    (void)state;
    rpb_world *world = ball_within_a_box();
    rpb_ray ray = rpb_ray_from(V(0, 0, 0), V(2, 0, 0));
    rpb_hit hits[4];
    assert_int_equal(rpb_cast_through(world, &ray, NULL, hits, 4), 4);
    assert_crossing(hits[0], 1, 3, 0, -1);
    assert_crossing(hits[1], 2, 4, 0, -1);
    assert_crossing(hits[2], 2, 6, RPB_HIT_EXIT, 1);
    assert_crossing(hits[3], 1, 7, RPB_HIT_EXIT, 1);
    ray.max_distance = 6;
    assert_int_equal(rpb_cast_through(world, &ray, NULL, NULL, 0), 3);
    ray.max_distance = nextafterf(6, 0);
    assert_int_equal(rpb_cast_through(world, &ray, NULL, NULL, 0), 2);
    rpb_world_destroy(world);
}

static void inside_rule_gives_nothing_or_the_start_and_exit_or_the_exit(void **state)
{
    (void)state;
    rpb_world *world = ball_within_a_box();
    rpb_ray ray = ray_within(V(0, 0, 0), V(1, 0, 0), 6.5f, INFINITY);
    rpb_hit hits[2];
    assert_int_equal(rpb_cast_through(world, &ray, NULL, hits, 2), 0);
    rpb_cast_options options = {.inside = RPB_INSIDE_START};
    assert_int_equal(rpb_cast_through(world, &ray, &options, hits, 2), 2);
    assert_crossing(hits[0], 1, 6.5f, RPB_HIT_INSIDE, -1);
    assert_crossing(hits[1], 1, 7, RPB_HIT_INSIDE | RPB_HIT_EXIT, 1);
    options.inside = RPB_INSIDE_EXIT;
    assert_int_equal(rpb_cast_through(world, &ray, &options, hits, 2), 1);
    assert_crossing(hits[0], 1, 7, RPB_HIT_INSIDE | RPB_HIT_EXIT, 1);
    rpb_world_destroy(world);
}

// Two sheets of one mesh, at z = 0 and z = 1, whose cells are cut along either diagonal.
static rpb_shape *make_sheets(void)
{
    rpb_vec3 corners[2 * 16 * 6], *next = corners;
    for (int i = 0; i < 32; i++) {
        int column = i % 4, row = i / 4 % 4, sheet = i / 16;
        float x = (float)column - 2, y = (float)row - 2, z = (float)sheet;
        const rpb_vec3 cell[] = {{x, y, z}, {x + 1, y, z}, {x + 1, y + 1, z}, {x, y + 1, z}};
        static const int order[] = {0, 1, 2, 0, 2, 3};
        for (int j = 0; j < 6; j++)
            *next++ = cell[(order[j] + (i % 3 == 0)) % 4];
    }
    return make_mesh(corners, 64);
}

static void shared_edges_and_vertices_are_crossed_once(void **state)
{
    (void)state;
    static const rpb_vec3 directions[] = {{0, 0, 1},     {0, 0, -1},       {0.5f, 0, 1},
                                          {0, 0.5f, -1}, {0.5f, -0.5f, 1}, {0.25f, 0.5f, -1}};
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        rpb_world *world =
            world_of(make_sheets(), placed(V(0, 0, 0), 0, V(mirrored ? -1 : 1, 1, 1)));
        for (size_t i = 0; i < 25 * COUNT_OF(directions); i++) {
            size_t column = i % 5, row = i / 5 % 5;
            rpb_vec3 target = V((float)column / 2 - 1, (float)row / 2 - 1, 0);
            rpb_ray ray =
                rpb_ray_from(vec3_along(target, directions[i / 25], -4), directions[i / 25]);
            rpb_hit hits[2];
            assert_int_equal(rpb_cast_through(world, &ray, NULL, hits, 2), 2);
            assert_true(hits[0].distance == cast_with(world, ray, NULL).distance);
            assert_true(hits[0].distance < hits[1].distance);
        }
        rpb_world_destroy(world);
    }
}

// Exact, since the coordinates are whole or halves.
static bool lies_in_a_plane(const rpb_ray *ray, const rpb_vec3 *corners, size_t triangle_count)
{
    for (const rpb_vec3 *p = corners; p < corners + 3 * triangle_count; p += 3) {
        vector first = widen(p[0]);
        vector front = cross(minus(widen(p[1]), first), minus(widen(p[2]), first));
        if (dot(front, widen(ray->direction)) == 0 &&
            dot(front, minus(widen(ray->origin), first)) == 0)
            return true;
    }
    return false;
}

// Rays run exactly through vertices and edges, some of them on the outline, where a ray only
// touches.
static void assert_alternates(bool along_faces)
{
    enum { TRIANGLES = 12 * 4 * 4 };
    rpb_vec3 corners[3 * TRIANGLES];
    write_ball(4, corners);
    for (rpb_vec3 *p = corners; p < corners + COUNT_OF(corners); p++)
        *p = V(roundf(64 * p->x), roundf(64 * p->y), roundf(64 * p->z));
    rpb_world *world = world_of(make_mesh(corners, TRIANGLES), rpb_identity());
    rng random = {41};
    tally count = {0};
    size_t crossings = 0;
    for (size_t i = 0; i < 50000; i++) {
        const rpb_vec3 *corner = &corners[3 * rng_below(&random, TRIANGLES)];
        rpb_vec3 target = vec3_scale(vec3_along(corner[i % 3], corner[i / 3 % 3], 1), 0.5f);
        rpb_vec3 step = rng_vec3(&random, -4, 4);
        step = V(truncf(step.x), truncf(step.y), truncf(step.z));
        if (length(widen(step)) == 0) continue;
        rpb_ray ray = rpb_ray_from(vec3_along(target, step, -256), step);
        if (lies_in_a_plane(&ray, corners, TRIANGLES) != along_faces) continue;
        rpb_hit hits[ROOM];
        size_t total = rpb_cast_through(world, &ray, NULL, hits, ROOM), fronts = 0;
        crossings += total;
        bool sound = true;
        for (size_t j = 0; j < total; j++) {
            fronts += !(hits[j].flags & RPB_HIT_BACK_FACE);
            bool tied = j + 1 < total && hits[j + 1].distance == hits[j].distance;
            if (!tied && fronts != (j + 2) / 2) sound = false;
        }
        rpb_cast_options culling = {.cull_back_faces = true};
        sound =
            sound && total % 2 == 0 && rpb_cast_through(world, &ray, &culling, NULL, 0) == fronts;
        if (sound || !tally_fault(&count, "fronts and backs do not alternate")) continue;
        print_ray(&ray);
        for (size_t j = 0; j < total; j++)
            print_hit("crossing", &hits[j]);
    }
    rpb_world_destroy(world);
    assert_int_equal(count.faults, 0);
    assert_true(crossings > 1000);
}

static void closed_mesh_is_entered_and_left_by_turns(void **state)
{
    (void)state;
    assert_alternates(false);
}

static void ray_along_a_face_still_enters_and_leaves_by_turns(void **state)
{
    (void)state;
    assert_alternates(true);
}

static void crossings_hold_every_first_hit_and_a_short_array_the_nearest(void **state)
{
    (void)state;
    random_scene *scene = scene_create((scene_plan){.seed = 42, .count = 150});
    rpb_world *world = scene_world(scene, NULL);
    rpb_ray *rays = scene_rays(scene, 3000);
    size_t crossings = 0;
    for (size_t i = 0; i < 3000; i++) {
        rpb_cast_options options = cast_variant(i % CAST_VARIANTS);
        rpb_hit all[ROOM], firsts[ROOM], few[3];
        size_t total = rpb_cast_through(world, &rays[i], &options, all, ROOM);
        assert_true(total <= ROOM);
        assert_int_equal(rpb_cast_through(world, &rays[i], &options, few, 3), total);
        for (size_t j = 0; j < total; j++) {
            if (j < 3) assert_same_hit(&rays[i], few[j], all[j]);
            if (j > 0) assert_true(all[j - 1].distance <= all[j].distance);
        }
        size_t colliders = rpb_cast_all(world, &rays[i], &options, firsts, ROOM);
        for (const rpb_hit *first = firsts; first < firsts + colliders; first++) {
            if (first->triangle != RPB_NO_TRIANGLE) continue;
            size_t j = 0;
            while (j < total && (all[j].id != first->id || all[j].part != first->part))
                j++;
            assert_same_hit(&rays[i], j < total ? all[j] : missed_hit(), *first);
        }
        crossings += total;
    }
    assert_true(crossings > 5000);
    free(rays);
    rpb_world_destroy(world);
    scene_destroy(scene);
}

static void clipping_tells_true_ends_from_the_ends_of_the_range(void **state)
{
    (void)state;
    const rpb_bounds bounds = {{2, -1, -1}, {5, 1, 1}};
    rpb_ray ray = rpb_ray_from(V(0, 1, 0), V(3, 0, 0));
    rpb_hit enter, leave;
    assert_true(rpb_clip_to_bounds(&ray, &bounds, &enter, &leave));
    assert_crossing(enter, 0, 2, 0, -1);
    assert_crossing(leave, 0, 5, RPB_HIT_EXIT, 1);
    assert_vec3_near(leave.position, 5, 1, 0, 0);
    ray = ray_within(V(0, 0, 0), V(1, 0, 0), 3, 4);
    ray.mask = 0;
    assert_true(rpb_clip_to_bounds(&ray, &bounds, &enter, NULL));
    assert_true(rpb_clip_to_bounds(&ray, &bounds, NULL, &leave));
    assert_crossing(enter, 0, 3, RPB_HIT_INSIDE, -1);
    assert_crossing(leave, 0, 4, RPB_HIT_INSIDE, -1);
}

static void clipping_leaves_the_hits_alone_on_a_miss_or_bad_input(void **state)
{
    (void)state;
    const rpb_bounds boxes[] = {{{2, 1, 1}, {3, 2, 2}},
                                {{-3, -1, -1}, {-2, 1, 1}},
                                {{3, -1, -1}, {2, 1, 1}},
                                {{2, NAN, -1}, {3, 1, 1}}};
    rpb_ray ray = rpb_ray_from(V(0, 0, 0), V(1, 0, 0)),
            still = rpb_ray_from(V(0, 0, 0), V(0, 0, 0));
    rpb_hit hit = missed_hit();
    for (size_t i = 0; i < COUNT_OF(boxes); i++)
        assert_false(rpb_clip_to_bounds(&ray, &boxes[i], &hit, &hit));
    rpb_transform place = rpb_identity(), lost = rpb_translation(NAN, 0, 0);
    assert_false(rpb_clip_to_bounds(&ray, NULL, &hit, &hit));
    assert_false(rpb_clip_to_box(&still, V(1, 1, 1), &place, &hit, &hit));
    assert_false(rpb_clip_to_box(&ray, V(1, -1, 1), &place, &hit, &hit));
    assert_false(rpb_clip_to_box(&ray, V(1, 1, 1), &lost, &hit, &hit));
    assert_same_hit(&ray, hit, missed_hit());
}

static void assert_same_place(rpb_hit hit, rpb_hit expected)
{
    assert_near(hit.distance, expected.distance, 0x1p-23 * (double)expected.distance);
    assert_vec3_near(hit.position, expected.position.x, expected.position.y, expected.position.z,
                     1e-6);
    assert_vec3_near(hit.normal, expected.normal.x, expected.normal.y, expected.normal.z, 1e-6);
}

static void clipping_agrees_with_a_box_in_a_world(void **state)
{
    (void)state;
    rng random = {43};
    size_t hits = 0;
    for (size_t i = 0; i < 5000; i++) {
        body box;
        body_make_random(&box, &random, RPB_SHAPE_BOX, 1);
        box.place.position = rng_vec3(&random, -0.5f, 0.5f);
        if (i % 2) box.place = rpb_identity();
        rpb_bounds bounds = {vec3_scale(box.form.size, -0.5f), vec3_scale(box.form.size, 0.5f)};
        rpb_world *world = world_of(box.form.shape, box.place);
        rpb_vec3 origin = rng_vec3(&random, -2, 2);
        rpb_ray ray = ray_towards(origin, rng_vec3(&random, -1, 1));
        rpb_hit expected[2], enter, leave;
        size_t total = rpb_cast_through(
            world, &ray, &(rpb_cast_options){.inside = RPB_INSIDE_START}, expected, 2);
        rpb_world_destroy(world);
        bool found = i % 2 ? rpb_clip_to_bounds(&ray, &bounds, &enter, &leave)
                           : rpb_clip_to_box(&ray, box.form.size, &box.place, &enter, &leave);
        assert_int_equal(total, found ? 2 : 0);
        if (!found) continue;
        hits++;
        assert_same_place(enter, expected[0]);
        assert_same_place(leave, expected[1]);
        assert_int_equal(enter.flags, expected[0].flags);
        assert_int_equal(leave.flags, RPB_HIT_EXIT);
    }
    assert_true(hits > 1500 && hits < 4500);
}

// Slanted sheets whose boxes all overlap, and which the X axis crosses at whole distances from
// x = -1. Sheet i is there `copies` times, and faces away if i is odd.
static rpb_world *stack_of_sheets(uint32_t count, uint32_t copies)
{
    rpb_vec3 *corners = allocate((size_t)3 * count * copies, sizeof *corners);
    for (size_t k = 0; k < (size_t)count * copies; k++) {
        size_t i = k * 7919 % count;
        float x = (float)i, lean = k % 3 ? 32768 : -16384;
        corners[3 * k] = V(x, 1, 0);
        corners[3 * k + 1 + i % 2] = V(x - lean, -1, -1);
        corners[3 * k + 2 - i % 2] = V(x + lean, -1, 1);
    }
    rpb_world *world = world_of(make_mesh(corners, (size_t)count * copies), rpb_identity());
    free(corners);
    return world;
}

// These are more than one walk of a mesh has room for on the stack, with and without the array's.
static void thousands_of_crossings_come_once_each_whatever_the_room(void **state)
{
    (void)state;
    static const uint32_t stacks[][2] = {{4096, 1}, {10001, 1}, {2000, 7}, {3, 5000}};
    rpb_ray ray = rpb_ray_from(V(-1, 0, 0), V(1, 0, 0));
    for (size_t s = 0; s < COUNT_OF(stacks); s++) {
        uint32_t count = stacks[s][0];
        rpb_world *world = stack_of_sheets(count, stacks[s][1]);
        const size_t rooms[] = {0, 2, count - 1, count, 8200, 9000, 20000};
        for (size_t r = 0; r < COUNT_OF(rooms); r++) {
            rpb_hit *hits = allocate(rooms[r], sizeof *hits);
            assert_int_equal(rpb_cast_through(world, &ray, NULL, hits, rooms[r]), count);
            for (size_t i = 0; i < count && i < rooms[r]; i++) {
                assert_true(hits[i].distance == (float)(i + 1));
                assert_int_equal(hits[i].flags, i % 2 ? RPB_HIT_BACK_FACE : 0);
                assert_in_range(hits[i].triangle, 0, count - 1);
                assert_int_equal((size_t)hits[i].triangle * 7919 % count, i);
            }
            free(hits);
        }
        rpb_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solids_are_entered_and_left_in_order_of_distance),
        cmocka_unit_test(inside_rule_gives_nothing_or_the_start_and_exit_or_the_exit),
        cmocka_unit_test(shared_edges_and_vertices_are_crossed_once),
        cmocka_unit_test(closed_mesh_is_entered_and_left_by_turns),
        cmocka_unit_test(ray_along_a_face_still_enters_and_leaves_by_turns),
        cmocka_unit_test(crossings_hold_every_first_hit_and_a_short_array_the_nearest),
        cmocka_unit_test(thousands_of_crossings_come_once_each_whatever_the_room),
        cmocka_unit_test(clipping_tells_true_ends_from_the_ends_of_the_range),
        cmocka_unit_test(clipping_leaves_the_hits_alone_on_a_miss_or_bad_input),
        cmocka_unit_test(clipping_agrees_with_a_box_in_a_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
