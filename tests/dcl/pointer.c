// PointerEvents: the embedder's ray and buttons become hover, down and up results.
#include "client.h"

static void point_from(client *c, double x)
{
    assert_ok(
        rpb_dcl_host_set_pointer(c->host, &(rpb_dcl_pointer){.x = x, .direction = {0, 0, 2}}));
}

static void press(client *c, uint32_t button, bool is_down)
{
    assert_ok(rpb_dcl_host_press(c->host, button, is_down));
}

static void add_target(client *c, uint32_t entity, double x, blob entries)
{
    add_box(c, entity, x, 0, 4, 1);
    put(c, entity, POINTER_EVENTS, entries);
}

static void assert_event(client *c, size_t index, uint32_t entity, uint32_t kind)
{
    assert_true(index < c->event_count);
    const pointer_event *event = &c->events[index];
    assert_int_equal(event->entity, entity);
    assert_int_equal(event->state, kind);
    assert_int_equal(event->tick, tick_number(c));
    assert_int_equal(event->has_hit, entity != ROOT);
    if (index) assert_true(event->timestamp > event[-1].timestamp);
}

// The entity that takes a press where the pointer is, or the root.
static uint32_t taker_of(client *c, uint32_t button)
{
    tick(c);
    press(c, button, true);
    tick(c);
    assert_int_equal(c->event_count, 1);
    uint32_t entity = c->events[0].entity;
    assert_event(c, 0, entity, POINTER_DOWN);
    assert_int_equal(c->events[0].button, button);
    press(c, button, false);
    tick(c);
    return entity;
}

static void hover_is_told_once_on_entering_and_once_on_leaving(void **state)
{
    client *c = *state;
    blob hover = JOIN(pointer_entry(HOVER_ENTER, EMPTY), pointer_entry(HOVER_LEAVE, EMPTY));
    add_target(c, 512, 0, hover);
    add_target(c, 513, 2, hover);
    tick(c);
    assert_int_equal(c->event_count, 0);
    point_from(c, 0);
    tick(c);
    assert_event(c, 0, 512, HOVER_ENTER);
    tick(c);
    assert_int_equal(c->event_count, 0);
    point_from(c, 2);
    tick(c);
    assert_int_equal(c->event_count, 2);
    assert_event(c, 0, 512, HOVER_LEAVE);
    assert_event(c, 1, 513, HOVER_ENTER);
    place(c, 513, 9, 0, 4);
    tick(c);
    assert_event(c, 0, 513, HOVER_LEAVE);
}

static void hovered_entity_may_be_deleted(void **state)
{
    client *c = *state;
    add_target(c, 512, 0, pointer_entry(HOVER_LEAVE, EMPTY));
    point_from(c, 0);
    tick(c);
    delete_entity(c, 512);
    add_target(c, 0x10200, 5, pointer_entry(HOVER_LEAVE, EMPTY));
    tick(c);
    assert_int_equal(c->event_count, 0);
}

static void click_within_one_tick_gives_down_then_up_with_the_hit(void **state)
{
    client *c = *state;
    restart(c, (rpb_dcl_scene_options){.base = {2, 0}});
    add_target(c, 512, 1,
               JOIN(pointer_entry(POINTER_DOWN, EMPTY), pointer_entry(POINTER_UP, EMPTY)));
    tick(c);
    point_from(c, 33);
    press(c, 1, true);
    press(c, 1, false);
    point_from(c, 40);
    tick(c);
    assert_int_equal(c->event_count, 2);
    assert_event(c, 0, 512, POINTER_DOWN);
    assert_event(c, 1, 512, POINTER_UP);
    const ray_hit *hit = &c->events[0].hit;
    assert_int_equal(hit->entity, 512);
    assert_vec3_near(hit->origin, 1, 0, 0, 0);
    assert_vec3_near(hit->direction, 0, 0, 1, 0);
    assert_vec3_near(hit->position, 1, 0, 3.5, 0);
    assert_near(hit->length, 3.5, 0);
}

static void entry_takes_only_its_own_button_or_any(void **state)
{
    client *c = *state;
    point_from(c, 0);
    add_target(c, 512, 0, pointer_entry(POINTER_DOWN, number(1, 0)));
    assert_int_equal(taker_of(c, 0), 512);
    assert_int_equal(taker_of(c, 1), ROOT);
    add_target(c, 512, 0, pointer_entry(POINTER_DOWN, number(1, ANY_BUTTON)));
    assert_int_equal(taker_of(c, 2), 512);
    assert_status(rpb_dcl_host_press(c->host, ANY_BUTTON, true), RPB_ERROR_ARGUMENT);
}

static void entry_reaches_ten_metres_unless_it_says_otherwise(void **state)
{
    client *c = *state;
    point_from(c, 0);
    add_target(c, 512, 0, pointer_entry(POINTER_DOWN, EMPTY));
    place(c, 512, 0, 0, 10.4);
    assert_int_equal(taker_of(c, 0), 512);
    place(c, 512, 0, 0, 10.6);
    assert_int_equal(taker_of(c, 0), ROOT);
    put(c, 512, POINTER_EVENTS, pointer_entry(POINTER_DOWN, real(3, 11)));
    assert_int_equal(taker_of(c, 0), 512);
}

static void only_the_pointer_layer_blocks_the_pointer(void **state)
{
    client *c = *state;
    point_from(c, 0);
    add_target(c, 512, 0, pointer_entry(POINTER_DOWN, EMPTY));
    add_box(c, 513, 0, 0, 2, ~1u);
    assert_int_equal(taker_of(c, 0), 512);
    add_box(c, 513, 0, 0, 2, 1);
    assert_int_equal(taker_of(c, 0), ROOT);
}

static void another_scenes_collider_blocks_the_pointer(void **state)
{
    client *c = *state;
    client *other = add_neighbour(c, (rpb_dcl_scene_options){.base = {-1, 0}});
    point_from(c, 0);
    add_target(c, 512, 0, pointer_entry(POINTER_DOWN, EMPTY));
    add_box(other, 512, 16, 0, 6, 1);
    tick(other);
    assert_int_equal(taker_of(c, 0), 512);
    place(other, 512, 16, 0, 2);
    tick(other);
    assert_int_equal(taker_of(c, 0), ROOT);
    rpb_dcl_scene_destroy(other->scene);
    assert_int_equal(taker_of(c, 0), 512);
}

static void press_with_no_pointer_goes_to_the_root(void **state)
{
    client *c = *state;
    add_target(c, 512, 0, pointer_entry(POINTER_DOWN, EMPTY));
    assert_int_equal(taker_of(c, 0), ROOT);
    assert_event(c, 0, ROOT, POINTER_UP);
}

static void hit_on_a_model_names_its_mesh(void **state)
{
    client *c = *state;
    put(c, 512, GLTF_CONTAINER, text(1, "names.glb"));
    put(c, 512, POINTER_EVENTS, pointer_entry(HOVER_ENTER, EMPTY));
    point_from(c, 0);
    tick(c);
    assert_event(c, 0, 512, HOVER_ENTER);
    assert_string_equal(c->events[0].hit.name, "door_collider");
}

// The target's near face is at z = 3.5.
static void stand_back(client *c, double player_distance, double camera_distance)
{
    const rpb_dcl_avatar player = {.pose = {.z = 3.5 - player_distance}};
    const rpb_dcl_camera camera = {.pose = {.z = 3.5 - camera_distance}};
    assert_ok(rpb_dcl_host_set_player(c->host, &player));
    assert_ok(rpb_dcl_host_set_camera(c->host, &camera));
}

static void reach_is_from_the_player_or_the_camera_as_the_entry_says(void **state)
{
    enum { DISTANCE = 3, PLAYER_DISTANCE = 6, CAMERA_DISTANCE = 8 };
    const blob both = JOIN(real(DISTANCE, 4), real(CAMERA_DISTANCE, 7));
    const struct {
        blob info;
        double player, camera;
        bool lands;
    } cases[] = {
        {real(DISTANCE, 4), 2, 6, true},
        {real(DISTANCE, 4), 20, 2, false},
        {real(DISTANCE, 4), 4, 6, true},
        {real(DISTANCE, 4), 4.001, 2, false},
        {real(DISTANCE, 0), 1, 1, false},
        {EMPTY, 10, 50, true},
        {EMPTY, 10.001, 1, false},
        {real(PLAYER_DISTANCE, 4), 4, 50, true},
        {real(PLAYER_DISTANCE, 4), 5, 1, false},
        {JOIN(real(DISTANCE, 4), real(PLAYER_DISTANCE, 6)), 6, 50, true},
        {JOIN(real(DISTANCE, 6), real(PLAYER_DISTANCE, 4)), 6, 50, true},
        {JOIN(real(DISTANCE, 6), real(PLAYER_DISTANCE, 4)), 7, 1, false},
        {real(CAMERA_DISTANCE, 7), 50, 7, true},
        {real(CAMERA_DISTANCE, 7), 1, 7.001, false},
        {both, 4, 50, true},
        {both, 50, 7, true},
        {both, 5, 8, false},
    };
    client *c = *state;
    point_from(c, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stand_back(c, cases[i].player, cases[i].camera);
        add_target(c, 512, 0, pointer_entry(POINTER_DOWN, cases[i].info));
        if (taker_of(c, 0) != (cases[i].lands ? 512 : ROOT)) fail_msg("case %zu", i);
    }
}

static void hover_starts_and_ends_as_the_player_comes_into_reach_and_leaves(void **state)
{
    client *c = *state;
    add_target(
        c, 512, 0,
        JOIN(pointer_entry(HOVER_ENTER, real(3, 4)), pointer_entry(HOVER_LEAVE, real(3, 4))));
    point_from(c, 0);
    stand_back(c, 5, 1);
    tick(c);
    assert_int_equal(c->event_count, 0);
    stand_back(c, 4, 9);
    tick(c);
    assert_event(c, 0, 512, HOVER_ENTER);
    stand_back(c, 5, 1);
    tick(c);
    assert_event(c, 0, 512, HOVER_LEAVE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(hover_is_told_once_on_entering_and_once_on_leaving),
        scene_test(hovered_entity_may_be_deleted),
        scene_test(click_within_one_tick_gives_down_then_up_with_the_hit),
        scene_test(entry_takes_only_its_own_button_or_any),
        scene_test(entry_reaches_ten_metres_unless_it_says_otherwise),
        scene_test(only_the_pointer_layer_blocks_the_pointer),
        scene_test(another_scenes_collider_blocks_the_pointer),
        scene_test(press_with_no_pointer_goes_to_the_root),
        scene_test(hit_on_a_model_names_its_mesh),
        scene_test(reach_is_from_the_player_or_the_camera_as_the_entry_says),
        scene_test(hover_starts_and_ends_as_the_player_comes_into_reach_and_leaves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
