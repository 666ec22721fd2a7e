// The triangles in a probe or a frustum, against trying each triangle alone.
#include "gallery.h"

#include "rayprobe/history.h"

#include <stdlib.h>

static rpb_triangle_key found[GALLERY_ROOM], expected[GALLERY_ROOM];

static bool is_not_part_2(void *context, size_t ray_index, uint64_t id, uint32_t part)
{
    (void)context, (void)ray_index, (void)id;
    return part != 2;
}

// `alone` has a world for each triangle. Returns how many were found.
static size_t check_probe(const gallery *g, rpb_world *const *alone, const rpb_probe *probe,
                          bool is_filtered)
{
    const uint64_t ignored = 3;
    rpb_cast_options filters = {
        .ignored_ids = &ignored, .ignored_count = 1, .predicate = is_not_part_2};
    const rpb_cast_options *options = is_filtered ? &filters : NULL;
    uint32_t mask = is_filtered ? 1 : RPB_ALL_LAYERS;
    size_t count = 0;
    for (size_t i = 0; i < g->count; i++) {
        const exhibit *e = &g->triangles[i];
        if (is_filtered && (e->key.id == ignored || e->key.part != 0)) continue;
        if (rpb_overlap(alone[i], probe, 1, NULL, NULL, 0)) expected[count++] = e->key;
    }
    const size_t capacities[] = {GALLERY_ROOM, count / 2, 0};
    for (size_t i = 0; i < COUNT_OF(capacities); i++) {
        size_t room = capacities[i];
        assert_int_equal(rpb_overlap_triangles(g->world, probe, mask, options, found, room), count);
        assert_memory_equal(found, expected, (room < count ? room : count) * sizeof *found);
    }
    return count;
}

static void a_probe_finds_the_triangles_that_it_overlaps_alone(void **state)
{
    (void)state;
    static rpb_world *alone[GALLERY_ROOM];
    rpb_shape *shapes[] = {make_sphere(1), make_box(1, 3, 2), make_capsule(0.5f, 2),
                           make_cone(1, 2), make_sphere(40)};
    size_t total = 0;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        rng random = {seed};
        gallery *g = gallery_create(&random);
        for (size_t i = 0; i < g->count; i++)
            alone[i] = world_of(make_mesh(g->triangles[i].corners, 1), g->triangles[i].place);
        for (size_t i = 0; i < 30; i++) {
            rpb_probe probe = rpb_probe_from(shapes[i % COUNT_OF(shapes)]);
            const double *at = g->triangles[rng_below(&random, (uint32_t)g->count)].placed[0];
            probe.transform = placed(V((float)at[0], (float)at[1], (float)at[2]), i % 4,
                                     V(1, i % 7 ? 1 : 0.4f, 1));
            probe.gap = i % 2 ? 0.2f : 0;
            total += check_probe(g, alone, &probe, i % 3 == 0);
        }
        for (size_t i = 0; i < g->count; i++)
            rpb_world_destroy(alone[i]);
        gallery_destroy(g);
    }
    assert_true(total > 50000);
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        rpb_shape_release(shapes[i]);
}

typedef struct tally {
    const gallery *g;
    int visits[GALLERY_ROOM];
} tally;

static int compare_keys(const void *first, const void *second)
{
    const rpb_triangle_key *a = first, *b = second;
    if (a->id != b->id) return a->id < b->id ? -1 : 1;
    return a->part != b->part ? (int)a->part - (int)b->part : (int)a->triangle - (int)b->triangle;
}

static void count_visit(void *context, const rpb_world_triangle *triangle)
{
    tally *t = context;
    const exhibit *e =
        bsearch(&triangle->key, t->g->triangles, t->g->count, sizeof *e, compare_keys);
    assert_non_null(e);
    t->visits[e - t->g->triangles]++;
    for (int i = 0; i < 9; i++)
        assert_near(triangle->corners[i / 3][i % 3], e->placed[i / 3][i % 3], 1e-9);
    assert_true(dot(triangle->front, e->front) > 0);
}

static bool is_behind(const double plane[4], const exhibit *e)
{
    return fmax(fmax(dot(plane, e->placed[0]), dot(plane, e->placed[1])),
                dot(plane, e->placed[2])) < -plane[3];
}

static void a_frustum_gives_once_each_triangle_that_no_plane_culls(void **state)
{
    (void)state;
    size_t total = 0;
    for (uint64_t seed = 1; seed <= 70; seed++) {
        rng random = {seed};
        gallery *g = gallery_create(&random);
        rpb_frustum frustum = {0};
        for (size_t i = 0; i < 4 * (seed % 7); i++)
            frustum.planes[i / 4][i % 4] = rng_float(&random, -1, i % 4 == 3 ? 4 : 1);
        tally t = {.g = g};
        assert_ok(rpb_gather_triangles(g->world, &frustum, RPB_ALL_LAYERS, NULL, count_visit, &t));
        for (size_t i = 0; i < g->count; i++) {
            bool is_kept = true;
            for (int k = 0; k < RPB_FRUSTUM_PLANES; k++)
                is_kept &= !is_behind(frustum.planes[k], &g->triangles[i]);
            assert_int_equal(t.visits[i], is_kept);
            total += is_kept;
        }
        gallery_destroy(g);
    }
    assert_true(total > 20000);
}

static void add_x(void *sum, const rpb_world_triangle *triangle)
{
    *(double *)sum += triangle->corners[0][0];
}

static void snapshots_keep_their_triangles_where_they_were(void **state)
{
    (void)state;
    rpb_world *world = world_of(make_square(), rpb_identity());
    rpb_history *history;
    const rpb_world *before, *between;
    rpb_transform moved = placed(V(100, 0, 0), 0, V(1, 1, 1));
    assert_ok(rpb_history_create(NULL, &history));
    assert_ok(rpb_history_record(history, world, 0));
    assert_ok(rpb_world_snapshot(world, &before));
    rpb_key key;
    rpb_world_list(world, &key, 1);
    assert_ok(rpb_world_move(world, key.id, key.part, &moved));
    assert_ok(rpb_history_record(history, world, 1));
    assert_ok(rpb_history_snapshot(history, 0.5, &between));

    const rpb_world *worlds[] = {before, between, world};
    rpb_shape *ball = make_sphere(2);
    for (int i = 0; i < 9; i++) {
        int place = i / 3;
        rpb_probe probe = rpb_probe_from(ball);
        probe.transform.position.x = 50.0f * (float)place;
        assert_int_equal(rpb_overlap_triangles(worlds[i % 3], &probe, 1, NULL, NULL, 0),
                         i % 3 == place ? 2 : 0);
        rpb_frustum slab = {{{1, 0, 0, 5 - 50 * place}, {-1, 0, 0, 5 + 50 * place}}};
        double sum = 0;
        assert_ok(rpb_gather_triangles(worlds[i % 3], &slab, 1, NULL, add_x, &sum));
        assert_near(sum, i % 3 == place ? 100 * place : 0, 2);
    }
    rpb_shape_release(ball);
    rpb_snapshot_release(before);
    rpb_snapshot_release(between);
    rpb_history_destroy(history);
    rpb_world_destroy(world);
}

static void bad_arguments_find_nothing(void **state)
{
    (void)state;
    rpb_world *world = world_of(make_square(), rpb_identity());
    rpb_shape *ball = make_sphere(2);
    rpb_probe probe = rpb_probe_from(ball);
    rpb_cast_options broken = {.ignored_count = 1};
    assert_int_equal(rpb_overlap_triangles(world, &probe, 1, NULL, NULL, 9), 2);
    assert_int_equal(rpb_overlap_triangles(NULL, &probe, 1, NULL, found, 9), 0);
    assert_int_equal(rpb_overlap_triangles(world, NULL, 1, NULL, found, 9), 0);
    assert_int_equal(rpb_overlap_triangles(world, &probe, 1, &broken, found, 9), 0);

    rpb_frustum all = {0}, spoilt = {{{0, NAN, 0, 0}}};
    assert_status(rpb_gather_triangles(NULL, &all, 1, NULL, add_x, NULL), RPB_ERROR_NULL);
    assert_status(rpb_gather_triangles(world, NULL, 1, NULL, add_x, NULL), RPB_ERROR_NULL);
    assert_status(rpb_gather_triangles(world, &all, 1, NULL, NULL, NULL), RPB_ERROR_NULL);
    assert_status(rpb_gather_triangles(world, &spoilt, 1, NULL, add_x, NULL), RPB_ERROR_NOT_FINITE);
    assert_status(rpb_gather_triangles(world, &all, 1, &broken, add_x, NULL), RPB_ERROR_ARGUMENT);
    rpb_shape_release(ball);
    rpb_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_probe_finds_the_triangles_that_it_overlaps_alone),
        cmocka_unit_test(a_frustum_gives_once_each_triangle_that_no_plane_culls),
        cmocka_unit_test(snapshots_keep_their_triangles_where_they_were),
        cmocka_unit_test(bad_arguments_find_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
