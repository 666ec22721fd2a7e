// A world's packing follows its edits, rewrites little, and survives any allocation that fails.
#include "trace/instance_walker.h"
#include "trace/menagerie.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_KEYS = 1024, IDS = 60, PARTS = 3 };

typedef struct stage {
    rng random;
    rpb_world *world;
    rpb_packed packed;
    mirror copy;
    test_allocator counter;
} stage;

static void open_stage(stage *s, uint64_t seed)
{
    *s = (stage){.random = {seed}, .world = make_world()};
    test_allocator_init(&s->counter);
}

static void close_stage(stage *s)
{
    rpb_world_destroy(s->world);
    rpb_packed_destroy(&s->packed);
    free(s->copy.floats);
    assert_int_equal(s->counter.live_bytes, 0);
}

static rpb_status try_update(stage *s)
{
    rpb_pack_options options = {.allocator = &s->counter.allocator};
    return rpb_world_pack(s->world, &options, &s->packed, NULL);
}

// Returns how many floats were rewritten.
static size_t update(stage *s)
{
    assert_ok(try_update(s));
    return follow_changes(&s->copy, &s->packed);
}

static void pose(stage *s, uint64_t id)
{
    rpb_transform joint = placed(rng_vec3(&s->random, -1, 1), rng_bits(&s->random), WHITE);
    rpb_pose *made;
    const uint32_t parent = RPB_NO_JOINT;
    assert_ok(rpb_pose_create(
        &(rpb_pose_desc){.joint_count = 1, .parents = &parent, .transforms = &joint}, &made));
    assert_ok(rpb_world_pose(s->world, id, made, NULL, 0));
    rpb_pose_release(made);
}

static void dig(stage *s, const rpb_collider_desc *field)
{
    float height = rng_below(&s->random, 4) ? rng_float(&s->random, -1, 0) : NAN;
    rpb_heightfield_region region = {rng_below(&s->random, 5), rng_below(&s->random, 5), 1, 1};
    rpb_shape *dug;
    assert_ok(rpb_heightfield_edit(field->shape, &region, &height, &dug));
    assert_ok(rpb_world_set_shape(s->world, field->id, field->part, dug));
    rpb_shape_release(dug);
}

// The world grows towards a fullness of `fifths` over five.
static void edit_at_random(stage *s, uint32_t fifths)
{
    rng *random = &s->random;
    uint64_t id = rng_below(random, IDS) * 0x0400000000000001u;
    uint32_t part = rng_below(random, PARTS), choice = rng_below(random, 4);
    bool stays = rng_below(random, 5) < fifths;
    rpb_transform place = random_place(random, 7);
    rpb_collider_desc collider;
    rpb_shape_info info;
    if (rpb_world_get(s->world, id, part, &collider) != RPB_OK) {
        if (!stays) return;
        bool shares = rpb_world_get(s->world, 0, 0, &collider) == RPB_OK && choice == 0;
        give_shape(s->world, id, part,
                   shares ? rpb_shape_retain(collider.shape)
                          : random_shape(random, rng_below(random, SPECIES)),
                   place);
        return;
    }
    assert_ok(rpb_shape_get_info(collider.shape, &info));
    if (!stays)
        assert_ok(rpb_world_remove(s->world, id, part));
    else if (choice == 0)
        assert_ok(rpb_world_set_layers(s->world, id, part, (uint32_t)rng_bits(random)));
    else if (choice > 1 && info.type == RPB_SHAPE_SKIN)
        pose(s, id);
    else if (choice > 1 && info.type == RPB_SHAPE_HEIGHTFIELD)
        dig(s, &collider);
    else
        assert_ok(rpb_world_move(s->world, id, part, &place));
}

// Returns how many rays hit.
static size_t assert_agrees(stage *s, int rays)
{
    check_instanced(&s->packed);
    rpb_key keys[MOST_KEYS];
    size_t count = rpb_world_list(s->world, keys, MOST_KEYS), hits = 0;
    assert_int_equal(s->packed.occluder_count, count);
    for (size_t i = 0; i < count; i++)
        assert_true(s->packed.keys[i].id == keys[i].id && s->packed.keys[i].part == keys[i].part);
    for (int i = 0; i < rays; i++) {
        rpb_trace_ray ray = rpb_trace_ray_from(rng_vec3(&s->random, -7, 7), V(0, 0, 0));
        ray.direction = rng_direction(&s->random);
        rpb_ray cast = ray_within(ray.origin, ray.direction, ray.t_min, ray.t_max);
        if (i % 2) cast.mask = (uint32_t)rng_bits(&s->random);
        rpb_hit expected =
            cast_with(s->world, cast, &(rpb_cast_options){.inside = RPB_INSIDE_EXIT});
        instance_hit hit = walk_instanced(&s->packed, &ray, cast.mask);
        assert_int_equal(hit.t == INFINITY, is_miss(expected));
        if (is_miss(expected)) continue;
        hits++;
        assert_near(hit.t, expected.distance, 1e-4);

        // A figure's parts may be just where each other are.
        rpb_collider_desc collider;
        assert_true(keys[hit.index].id == expected.id);
        assert_ok(rpb_world_get(s->world, expected.id, expected.part, &collider));
        if (is_flat(&collider.transform)) continue;
        assert_int_equal(keys[hit.index].part, expected.part);
        assert_int_equal(hit.triangle, expected.triangle);
    }
    return hits;
}

static void the_changes_alone_follow_any_edits(void **state)
{
    (void)state;
    stage s;
    open_stage(&s, 1);
    size_t hits = 0;
    for (uint32_t round = 0; round < 600; round++) {
        uint64_t before = 0, after = 0;
        for (size_t i = 0; i < s.packed.occluder_count; i++)
            before = before * 31 + s.packed.keys[i].id + s.packed.keys[i].part + 1;
        for (uint32_t edits = rng_below(&s.random, round % 3 ? 4 : 60); edits > 0; edits--)
            edit_at_random(&s, (const uint32_t[]){4, 5, 0, 3}[round / 150]);
        update(&s);
        for (size_t i = 0; i < s.packed.occluder_count; i++)
            after = after * 31 + s.packed.keys[i].id + s.packed.keys[i].part + 1;
        assert_int_equal(s.packed.has_new_keys, round == 0 || before != after);
        hits += assert_agrees(&s, 30);

        s.counter.calls = 0;
        assert_int_equal(update(&s), 0);
        assert_true(s.counter.calls == 0 && !s.packed.has_new_keys);
    }
    assert_true(hits > 2000);
    close_stage(&s);
}

static void a_failed_allocation_leaves_the_packing_as_it_was(void **state)
{
    (void)state;
    stage s;
    open_stage(&s, 2);
    size_t failures = 0;
    for (int round = 0; round < 30; round++) {
        for (int i = 0; i < 12; i++)
            edit_at_random(&s, 4);
        rpb_packed before;
        memcpy(&before, &s.packed, sizeof before);
        for (size_t call = 1;; call++, failures++) {
            s.counter.fail_from = s.counter.calls + call;
            rpb_status status = try_update(&s);
            if (status == RPB_OK) break;
            assert_status(status, RPB_ERROR_OUT_OF_MEMORY);
            assert_true(s.packed.floats == before.floats && s.packed.keys == before.keys &&
                        s.packed.occluder_count == before.occluder_count);
            if (before.floats) follow_changes(&s.copy, &s.packed);
        }
        follow_changes(&s.copy, &s.packed);
        assert_agrees(&s, 50);
    }
    assert_true(failures > 300);
    close_stage(&s);
}

static void edits_leave_a_large_shapes_floats_alone(void **state)
{
    (void)state;
    enum { LEVEL = 100, SKIN = 101, FIELD = 102, LITTLE = 8000 };
    stage s;
    open_stage(&s, 3);
    give_shape(s.world, LEVEL, 0, ball_mesh(20), rpb_identity());
    give_shape(s.world, SKIN, 0, random_shape(&s.random, SKIN_SPECIES), rpb_identity());
    give_shape(s.world, FIELD, 0, random_shape(&s.random, FIELD_SPECIES), rpb_identity());
    assert_true(update(&s) > 20 * LITTLE);
    for (uint64_t round = 0; round < 500; round++) {
        rpb_collider_desc field;
        assert_ok(rpb_world_get(s.world, FIELD, 0, &field));
        dig(&s, &field);
        pose(&s, SKIN);
        if (round >= 5) assert_ok(rpb_world_remove(s.world, round % 5, 0));
        give_shape(s.world, round % 5, 0, random_shape(&s.random, 5 + round % 3), rpb_identity());
        assert_true(update(&s) < LITTLE);
    }
    assert_ok(rpb_world_set_layers(s.world, LEVEL, 0, 6));
    assert_int_equal(update(&s), 32);
    assert_ok(rpb_world_remove(s.world, LEVEL, 0));
    update(&s);
    assert_true(s.packed.float_count < 4 * LITTLE);
    close_stage(&s);
}

static size_t boxes_tested(const rpb_packed *packed)
{
    rng random = {4};
    size_t boxes = 0;
    for (int i = 0; i < 200; i++) {
        rpb_vec3 origin = rng_vec3(&random, -50, 50);
        rpb_trace_ray ray = rpb_trace_ray_from(origin, rng_direction(&random));
        boxes += walk_instanced(packed, &ray, 0).boxes;
    }
    return boxes;
}

static void rays_stay_quick_after_long_wandering_over_a_vast_floor(void **state)
{
    (void)state;
    enum { COUNT = 1000 };
    stage s;
    open_stage(&s, 5);
    rpb_transform places[COUNT];
    give_shape(s.world, COUNT, 0, make_box(1e5f, 1, 1e5f), rpb_translation(0, -60, 0));
    for (uint64_t i = 0; i < COUNT; i++) {
        places[i] = placed(rng_vec3(&s.random, -50, 50), 0, WHITE);
        give_shape(s.world, i, 0, make_sphere(0.5f), places[i]);
    }
    update(&s);
    places[0].position.x += 0.01f;
    assert_ok(rpb_world_move(s.world, 0, 0, &places[0]));
    assert_in_range(update(&s), 32, 600);
    for (int tick = 1; tick <= 300; tick++) {
        for (uint64_t i = 0; i < COUNT; i++) {
            places[i].position = vec3_along(places[i].position, rng_direction(&s.random), 2);
            assert_ok(rpb_world_move(s.world, i, 0, &places[i]));
        }
        update(&s);
        if (tick % 20) continue;
        rpb_packed fresh = {0};
        assert_ok(rpb_world_pack(s.world, NULL, &fresh, NULL));
        assert_true(boxes_tested(&s.packed) < 2 * boxes_tested(&fresh));
        rpb_packed_destroy(&fresh);
    }
    close_stage(&s);
}

static void a_snapshot_packs_as_its_world_did_and_bad_calls_are_refused(void **state)
{
    (void)state;
    stage s;
    open_stage(&s, 6);
    for (int i = 0; i < 100; i++)
        edit_at_random(&s, 5);
    update(&s);
    const rpb_world *snapshot;
    assert_ok(rpb_world_snapshot(s.world, &snapshot));
    give_shape(s.world, 7, 0, make_sphere(1e38f), rpb_translation(3e38f, 0, 0));
    assert_status(try_update(&s), RPB_ERROR_LIMIT);
    assert_ok(rpb_world_pack(snapshot, NULL, &s.packed, NULL));
    assert_int_equal(follow_changes(&s.copy, &s.packed), 0);
    assert_status(rpb_world_pack(snapshot, &(rpb_pack_options){.tolerance = 1}, &s.packed, NULL),
                  RPB_ERROR_ARGUMENT);
    assert_status(rpb_world_pack(NULL, NULL, &s.packed, NULL), RPB_ERROR_NULL);
    assert_status(rpb_packed_move(&s.packed, NULL, 0, NULL), RPB_ERROR_ARGUMENT);
    rpb_packed of_tracer = checked_pack(NULL, 0, 0);
    assert_status(rpb_world_pack(snapshot, NULL, &of_tracer, NULL), RPB_ERROR_ARGUMENT);
    rpb_packed_destroy(&of_tracer);
    rpb_snapshot_release(snapshot);
    close_stage(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_changes_alone_follow_any_edits),
        cmocka_unit_test(a_failed_allocation_leaves_the_packing_as_it_was),
        cmocka_unit_test(edits_leave_a_large_shapes_floats_alone),
        cmocka_unit_test(rays_stay_quick_after_long_wandering_over_a_vast_floor),
        cmocka_unit_test(a_snapshot_packs_as_its_world_did_and_bad_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
