// Long sequences of edits, each made to a world and to a plain list, which must then agree.
#include "support/brute_force.h"

#include <stdlib.h>

typedef struct game {
    random_scene *scene;
    rpb_world *world;
    size_t hit_count;
} game;

// Makes `count` edits of one kind, in one call or one at a time.
typedef void edit(game *play, size_t count, bool batch);

static game game_start(uint64_t seed, size_t count)
{
    random_scene *scene = scene_create((scene_plan){.seed = seed, .count = count});
    return (game){.scene = scene, .world = scene_world(scene, NULL)};
}

static void game_end(game *play)
{
    assert_true(play->hit_count > 100);
    rpb_world_destroy(play->world);
    scene_destroy(play->scene);
}

static size_t pick(const game *play, size_t limit)
{
    return rng_below(&play->scene->random, (uint32_t)limit);
}

static void check_casts(game *play, size_t ray_count)
{
    assert_int_equal(rpb_world_list(play->world, NULL, 0), play->scene->count);
    rpb_cast_options options = cast_variant(pick(play, CAST_VARIANTS));
    rpb_ray *rays = scene_rays(play->scene, ray_count);
    play->hit_count += assert_matches_members(play->world, play->scene, rays, ray_count, &options);
    free(rays);
}

// Far cheaper than brute force for each ray, so it can look at every collider.
static void check_against_fresh_world(const game *play)
{
    size_t ray_count = 2 * play->scene->count;
    rpb_world *fresh = scene_world(play->scene, NULL);
    rpb_ray *rays = scene_rays(play->scene, ray_count);
    assert_int_equal(world_fingerprint(play->world, rays, ray_count),
                     world_fingerprint(fresh, rays, ray_count));
    free(rays);
    rpb_world_destroy(fresh);
}

static void add_some(game *play, size_t count, bool batch)
{
    rpb_collider_desc *added = allocate(count, sizeof *added);
    for (size_t i = 0; i < count; i++) {
        added[i] = scene_add_random(play->scene)->collider;
        if (!batch) assert_ok(rpb_world_add(play->world, &added[i]));
    }
    if (batch) assert_ok(rpb_world_add_batch(play->world, added, count));
    free(added);
}

static void remove_some(game *play, size_t count, bool batch)
{
    rpb_key *keys = allocate(count, sizeof *keys);
    size_t removed = 0;
    for (; removed < count && play->scene->count; removed++) {
        size_t index = pick(play, play->scene->count);
        const rpb_collider_desc *collider = &play->scene->members[index].collider;
        keys[removed] = (rpb_key){collider->id, collider->part};
        if (!batch) assert_ok(rpb_world_remove(play->world, collider->id, collider->part));
        scene_remove(play->scene, index);
    }
    if (batch) assert_ok(rpb_world_remove_batch(play->world, keys, removed));
    free(keys);
}

static void remove_an_id(game *play)
{
    if (play->scene->count == 0) return;
    uint64_t id = play->scene->members[pick(play, play->scene->count)].collider.id;
    assert_ok(rpb_world_remove_id(play->world, id));
    for (size_t i = play->scene->count; i-- > 0;)
        if (play->scene->members[i].collider.id == id) scene_remove(play->scene, i);
}

static rpb_move move_member(scene_member *member, rpb_transform transform)
{
    member_move(member, transform);
    return (rpb_move){
        .id = member->collider.id, .part = member->collider.part, .transform = transform};
}

static void send_moves(const game *play, const rpb_move *moves, size_t count, bool batch)
{
    if (batch) assert_ok(rpb_world_move_batch(play->world, moves, count));
    for (size_t i = 0; !batch && i < count; i++)
        assert_ok(rpb_world_move(play->world, moves[i].id, moves[i].part, &moves[i].transform));
}

// Any collider, perhaps more than once, to anywhere, sometimes far outside the rest.
static void teleport_some(game *play, size_t count, bool batch)
{
    if (play->scene->count == 0) return;
    rpb_move *moves = allocate(count, sizeof *moves);
    for (size_t i = 0; i < count; i++) {
        rpb_transform transform = scene_transform(play->scene);
        if (pick(play, 20) == 0) transform.position = vec3_scale(transform.position, 1e4f);
        moves[i] = move_member(&play->scene->members[pick(play, play->scene->count)], transform);
    }
    send_moves(play, moves, count, batch);
    free(moves);
}

// A run of members, each a little further along a line of its own.
static void drift(game *play, size_t first, size_t count, bool batch)
{
    rpb_move *moves = allocate(count, sizeof *moves);
    for (size_t i = 0; i < count; i++) {
        scene_member *member = &play->scene->members[first + i];
        rpb_transform transform = member->collider.transform;
        rng heading = {member->collider.id ^ member->collider.part};
        transform.position = vec3_along(transform.position, rng_direction(&heading), 0.08f);
        moves[i] = move_member(member, transform);
    }
    send_moves(play, moves, count, batch);
    free(moves);
}

static void drift_some(game *play, size_t count, bool batch)
{
    drift(play, 0, count < play->scene->count ? count : play->scene->count, batch);
}

static void relayer_some(game *play, size_t count, bool batch)
{
    if (play->scene->count == 0) return;
    rpb_key *keys = allocate(count, sizeof *keys);
    uint32_t *layers = allocate(count, sizeof *layers);
    for (size_t i = 0; i < count; i++) {
        rpb_collider_desc *collider =
            &play->scene->members[pick(play, play->scene->count)].collider;
        keys[i] = (rpb_key){collider->id, collider->part};
        layers[i] = collider->layers = pick(play, 8) ? 1u << pick(play, 32) : 0;
        if (!batch)
            assert_ok(rpb_world_set_layers(play->world, keys[i].id, keys[i].part, layers[i]));
    }
    if (batch) assert_ok(rpb_world_set_layers_batch(play->world, keys, layers, count));
    free(keys);
    free(layers);
}

static void edit_at_random(game *play, size_t most)
{
    static edit *const edits[] = {add_some, remove_some, teleport_some, drift_some, relayer_some};
    size_t count = 1 + pick(play, pick(play, 4) ? 3 : most);
    edit *chosen = edits[pick(play, sizeof edits / sizeof(edit *))];
    chosen(play, count, pick(play, 2));
    if (pick(play, 12) == 0) remove_an_id(play);
    if (pick(play, 60) == 0) assert_ok(rpb_world_optimize(play->world));
}

static void each_edit_is_seen_by_the_next_query(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        game play = game_start(seed, 8 * seed - 8);
        for (int step = 0; step < 300; step++) {
            edit_at_random(&play, 40);
            check_casts(&play, 16);
        }
        game_end(&play);
    }
}

static void large_world_survives_random_edits(void **state)
{
    (void)state;
    game play = game_start(21, 2500);
    for (int step = 1; step <= 900; step++) {
        edit_at_random(&play, 700);
        if (step % 60 == 0) check_against_fresh_world(&play);
        if (step % 180 == 0) check_casts(&play, 60);
    }
    game_end(&play);
}

static void movers_are_found_tick_after_tick(void **state)
{
    (void)state;
    static const size_t mover_counts[] = {1, 12, 120, 1200};
    for (size_t i = 0; i < COUNT_OF(mover_counts); i++) {
        game play = game_start(30 + i, 1200);
        for (int tick = 1; tick <= 400; tick++) {
            drift(&play, 0, mover_counts[i], tick % 100 < 80);
            if (tick % 37 == 0) check_against_fresh_world(&play);
        }
        check_casts(&play, 400);
        game_end(&play);
    }
}

static void movers_that_come_to_rest_are_still_found(void **state)
{
    (void)state;
    game play = game_start(41, 1200);
    for (size_t tick = 0; tick < 1500; tick++) {
        drift(&play, tick / 100 % 12 * 100, 100, true);
        if (tick % 73 == 0) check_against_fresh_world(&play);
    }
    check_casts(&play, 400);
    game_end(&play);
}

static void churn_among_movers_loses_nothing(void **state)
{
    (void)state;
    game play = game_start(51, 1500);
    for (int tick = 1; tick <= 1000; tick++) {
        remove_some(&play, 15, tick % 3 != 0);
        add_some(&play, 15, tick % 5 != 0);
        drift(&play, 0, 100, true);
        teleport_some(&play, 2, false);
        if (tick % 47 == 0) check_against_fresh_world(&play);
    }
    check_casts(&play, 400);
    game_end(&play);
}

static void emptied_world_can_be_filled_again(void **state)
{
    (void)state;
    game play = game_start(61, 700);
    for (int round = 0; round < 4; round++) {
        drift(&play, 0, 200, true);
        remove_some(&play, 699, round % 2);
        check_casts(&play, 50);
        remove_some(&play, 1, round % 2);
        check_casts(&play, 50);
        add_some(&play, 700, round / 2);
        check_casts(&play, 100);
    }
    game_end(&play);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_edit_is_seen_by_the_next_query),
        cmocka_unit_test(large_world_survives_random_edits),
        cmocka_unit_test(movers_are_found_tick_after_tick),
        cmocka_unit_test(movers_that_come_to_rest_are_still_found),
        cmocka_unit_test(churn_among_movers_loses_nothing),
        cmocka_unit_test(emptied_world_can_be_filled_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
