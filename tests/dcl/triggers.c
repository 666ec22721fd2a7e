// TriggerArea: what enters, stays in and leaves an area becomes TriggerAreaResult.
#include "client.h"

enum { ENTER = 0, STAY = 1, EXIT = 2, AREA = 512, MESH = 1, AREA_MASK = 2, CUSTOM = 256 };
enum { EVENT_TYPE = 4, EVENT_TIMESTAMP = 5, TRIGGER = 6 };

// The last reply's result with that index; its data is NULL if there is none.
static view result_at(const client *c, size_t index)
{
    view rest = {c->reply.data, c->reply.size};
    for (message m; next_message(&rest, &m);) {
        if (m.component != TRIGGER_AREA_RESULT) continue;
        assert_true(m.type == APPEND && number_of(m.value, 1) == m.entity);
        if (index-- == 0) return m.value;
    }
    return (view){0};
}

static view trigger_at(const client *c, size_t index)
{
    return field_of(result_at(c, index), TRIGGER).bytes;
}

// Takes a tick, whose results must be these pairs of an event and an entity.
#define assert_tick(c, ...)                                                                        \
    check_tick(c, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})) / 2, __LINE__)
#define assert_quiet_tick(c) check_tick(c, NULL, 0, __LINE__)

static void check_tick(client *c, const uint32_t *pairs, size_t count, int line)
{
    tick(c);
    for (size_t i = 0; i < count; i++) {
        view found = result_at(c, i);
        if (!found.data || number_of(found, EVENT_TYPE) != pairs[2 * i] ||
            number_of(trigger_at(c, i), 1) != pairs[2 * i + 1])
            fail_msg("line %d: result %zu differs", line, i);
        if (i > 0)
            assert_int_equal(number_of(found, EVENT_TIMESTAMP),
                             number_of(result_at(c, i - 1), EVENT_TIMESTAMP) + 1);
    }
    if (result_at(c, count).data) fail_msg("line %d: there are more results", line);
}

// It spans -2 to 2 on each axis.
static void add_area(client *c, blob area)
{
    PLACE(c, AREA, .scale = {4, 4, 4});
    put(c, AREA, TRIGGER_AREA, area);
}

static void stand_at(client *c, double x, double y, double z)
{
    const rpb_dcl_avatar player = {.pose = {.x = x, .y = y, .z = z}, .height = 2, .radius = 0.5f};
    assert_ok(rpb_dcl_host_set_player(c->host, &player));
}

static void player_enters_once_stays_each_tick_and_exits_once(void **state)
{
    client *c = *state;
    add_area(c, EMPTY);
    assert_quiet_tick(c);
    stand_at(c, 2.5, 0, 0);
    assert_quiet_tick(c);
    stand_at(c, 2.49, 0, 0);
    assert_tick(c, ENTER, PLAYER);
    assert_tick(c, STAY, PLAYER);
    stand_at(c, 0, -3.99, 0);
    assert_tick(c, STAY, PLAYER);
    stand_at(c, 0, 2, 0);
    assert_tick(c, EXIT, PLAYER);
    assert_vec3_near(vector_of(trigger_at(c, 0), 3), 0, 2, 0, 0);
    assert_int_equal(number_of(result_at(c, 0), EVENT_TIMESTAMP), 4);
    assert_quiet_tick(c);
}

static void area_is_a_box_or_a_sphere_through_its_world_matrix(void **state)
{
    client *c = *state;
    stand_at(c, 2, 0, 2);
    add_area(c, number(MESH, 1));
    assert_quiet_tick(c);
    add_area(c, number(MESH, 0));
    assert_tick(c, ENTER, PLAYER);
    PLACE(c, AREA, .scale = {4, 4, 0});
    stand_at(c, 0, 0, 0);
    assert_tick(c, EXIT, PLAYER);

    stand_at(c, 12, -1, 0);
    PLACE(c, AREA, .scale = {1, 1, 8}, .parent = 513);
    put(c, AREA, TRIGGER_AREA, number(MESH, 1));
    place(c, 513, 8, 0, 0);
    assert_quiet_tick(c);
    PLACE(c, 513, .at = {8, 0, 0}, .rotation = yaw(90));
    assert_tick(c, ENTER, PLAYER);
}

static void result_has_both_transforms_as_the_scene_wrote_them(void **state)
{
    client *c = *state;
    place(c, 514, 50, 0, 0);
    PLACE(c, AREA, .at = {1, 2, 3}, .rotation = {0, 1, 0, 0}, .parent = 514);
    put(c, AREA, TRIGGER_AREA, number(AREA_MASK, CUSTOM));
    PLACE(c, 513, .at = {1, 2, 4}, .rotation = {1, 0, 0, 0}, .scale = {2, 3, 4}, .parent = 514);
    put(c, 513, MESH_COLLIDER, number(1, CUSTOM | 2));
    assert_tick(c, ENTER, 513);
    blob wanted =
        JOIN(number(1, AREA), vector(2, 1, 2, 3), nested(3, real(2, 1)), number(5, 1),
             nested(TRIGGER, JOIN(number(1, 513), number(2, CUSTOM | 2), vector(3, 1, 2, 4),
                                  nested(4, real(1, 1)), vector(5, 2, 3, 4))));
    assert_int_equal(result_at(c, 0).size, wanted.size);
    assert_memory_equal(result_at(c, 0).data, wanted.data, wanted.size);
}

static void mask_chooses_among_the_player_other_avatars_and_colliders(void **state)
{
    client *c = *state;
    stand_at(c, 0, 0, 0);
    assert_ok(rpb_dcl_host_set_avatars(c->host, &(rpb_dcl_avatar){.pose = {.x = 1}}, 1));
    add_box(c, 513, 0, 0, 0, 3);
    add_box(c, AREA, 0, 0, 0, 3);
    add_area(c, number(AREA_MASK, 0));
    assert_quiet_tick(c);
    add_area(c, number(AREA_MASK, 8));
    assert_tick(c, ENTER, PLAYER);
    assert_int_equal(number_of(trigger_at(c, 0), 2), 8);
    add_area(c, EMPTY);
    assert_tick(c, STAY, PLAYER, ENTER, 32);
    assert_int_equal(number_of(trigger_at(c, 0), 2), 4);
    assert_vec3_near(vector_of(trigger_at(c, 1), 3), 1, 0, 0, 0);
    add_area(c, number(AREA_MASK, 2 | 8));
    assert_tick(c, STAY, PLAYER, EXIT, 32, ENTER, 513);
}

static void area_on_the_player_is_not_set_off_by_the_player(void **state)
{
    client *c = *state;
    stand_at(c, 5, 0, 0);
    put(c, PLAYER, TRIGGER_AREA, number(AREA_MASK, ALL_LAYERS));
    add_box(c, 513, 5, 0, 0, 2);
    assert_tick(c, ENTER, 513);
}

static void model_is_one_occupant_however_many_of_its_meshes_are_inside(void **state)
{
    client *c = *state;
    PLACE(c, AREA, .scale = {99, 99, 99});
    put(c, AREA, TRIGGER_AREA, number(AREA_MASK, ALL_LAYERS));
    put(c, 513, GLTF_CONTAINER, JOIN(text(1, "names.glb"), number(4, CUSTOM), number(5, 2)));
    assert_tick(c, ENTER, 513);
    assert_int_equal(number_of(trigger_at(c, 0), 2), CUSTOM | 2);
}

static void what_is_deleted_or_loses_its_collider_exits_from_where_it_was(void **state)
{
    client *c = *state;
    add_area(c, number(AREA_MASK, CUSTOM));
    for (uint32_t entity = 513; entity <= 515; entity++)
        add_box(c, entity, 1, 0, 0, CUSTOM);
    assert_tick(c, ENTER, 513, ENTER, 514, ENTER, 515);
    delete_entity(c, 513);
    add_box(c, 0x10000 | 513, 0, 0, 0, CUSTOM);
    drop(c, 514, MESH_COLLIDER);
    assert_tick(c, STAY, 515, EXIT, 513, EXIT, 514, ENTER, 0x10000 | 513);
    assert_vec3_near(vector_of(trigger_at(c, 1), 3), 1, 0, 0, 0);
    assert_int_equal(number_of(trigger_at(c, 1), 2), CUSTOM);
}

static void removing_an_area_makes_all_exit_and_deleting_it_sends_nothing(void **state)
{
    client *c = *state;
    stand_at(c, 0, 0, 0);
    add_area(c, EMPTY);
    assert_tick(c, ENTER, PLAYER);
    drop(c, AREA, TRIGGER_AREA);
    assert_tick(c, EXIT, PLAYER);
    assert_quiet_tick(c);
    add_area(c, EMPTY);
    assert_tick(c, ENTER, PLAYER);
    delete_entity(c, AREA);
    assert_quiet_tick(c);
}

static void other_avatar_keeps_its_entity_wherever_it_is_in_the_list(void **state)
{
    client *c = *state;
    add_area(c, EMPTY);
    const rpb_dcl_avatar first[] = {{.id = "ann"}, {.id = "bo", .pose = {.x = 1}}};
    assert_ok(rpb_dcl_host_set_avatars(c->host, first, 2));
    assert_tick(c, ENTER, 32, ENTER, 33);
    const rpb_dcl_avatar second[] = {{.id = "BO", .pose = {.x = 2}}, {.id = "cy"}, {.id = "bo"}};
    assert_ok(rpb_dcl_host_set_avatars(c->host, second, 3));
    assert_tick(c, STAY, 33, EXIT, 32, ENTER, 34, ENTER, 35);
    assert_vec3_near(vector_of(trigger_at(c, 0), 3), 2, 0, 0, 0);
}

static void avatars_past_the_last_free_entity_trigger_nothing(void **state)
{
    client *c = *state;
    static const rpb_dcl_avatar crowd[230];
    add_area(c, EMPTY);
    assert_ok(rpb_dcl_host_set_avatars(c->host, crowd, COUNT_OF(crowd)));
    tick(c);
    assert_int_equal(number_of(trigger_at(c, 223), 1), 255);
    assert_null(result_at(c, 224).data);
}

static void tick_that_spans_frames_sees_the_avatars_that_it_began_with(void **state)
{
    client *c = *state;
    restart(c, (rpb_dcl_scene_options){.quota = 1});
    add_area(c, EMPTY);
    tick(c);
    assert_ok(rpb_dcl_host_set_avatars(c->host, &(rpb_dcl_avatar){.pose = {.x = 1}}, 1));
    place(c, 513, 0, 0, 0);
    submit(c);
    assert_ok(rpb_dcl_host_frame(c->host, 0));
    assert_int_equal(rpb_dcl_scene_pending(c->scene), 1);
    assert_ok(rpb_dcl_host_set_avatars(c->host, NULL, 0));
    settle(c);
    assert_vec3_near(vector_of(trigger_at(c, 0), 3), 1, 0, 0, 0);
    assert_tick(c, EXIT, 32);
}

static void area_takes_no_one_new_past_the_limit_on_state(void **state)
{
    client *c = *state;
    restart(c, (rpb_dcl_scene_options){.max_state_bytes = 1000});
    add_area(c, number(AREA_MASK, 2));
    add_box(c, 513, 0, 0, 0, 2);
    assert_tick(c, ENTER, 513);
    for (uint32_t entity = 514; entity < 520; entity++)
        add_box(c, entity, 0, 0, 0, 2);
    assert_tick(c, STAY, 513);
    assert_int_equal(c->warnings, 1);
    for (uint32_t entity = 515; entity < 520; entity++)
        delete_entity(c, entity);
    assert_tick(c, STAY, 513, ENTER, 514);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(player_enters_once_stays_each_tick_and_exits_once),
        scene_test(area_is_a_box_or_a_sphere_through_its_world_matrix),
        scene_test(result_has_both_transforms_as_the_scene_wrote_them),
        scene_test(mask_chooses_among_the_player_other_avatars_and_colliders),
        scene_test(area_on_the_player_is_not_set_off_by_the_player),
        scene_test(model_is_one_occupant_however_many_of_its_meshes_are_inside),
        scene_test(what_is_deleted_or_loses_its_collider_exits_from_where_it_was),
        scene_test(removing_an_area_makes_all_exit_and_deleting_it_sends_nothing),
        scene_test(other_avatar_keeps_its_entity_wherever_it_is_in_the_list),
        scene_test(avatars_past_the_last_free_entity_trigger_nothing),
        scene_test(tick_that_spans_frames_sees_the_avatars_that_it_began_with),
        scene_test(area_takes_no_one_new_past_the_limit_on_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
