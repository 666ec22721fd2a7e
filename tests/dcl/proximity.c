// PointerEvents by proximity: which entity is the target, and what it hears.
#include "client.h"

enum { ENTER = 4, LEAVE = 5, BUTTON = 1, DISTANCE = 3, PRIORITY = 7, CAMERA_DISTANCE = 8 };

static blob near_entry(uint32_t type, blob info)
{
    return nested(1, JOIN(number(1, type), nested(2, info), number(3, 1)));
}

// The middle of its capsule is at y = 0.
static void stand_at(client *c, double x, double z, double degrees)
{
    const rpb_dcl_avatar player = {.pose = {x, -1, z, yaw(degrees)}, .height = 2};
    assert_ok(rpb_dcl_host_set_player(c->host, &player));
}

static void add_target(client *c, uint32_t entity, double x, double z, blob info)
{
    add_box(c, entity, x, 0, z, 1);
    put(c, entity, POINTER_EVENTS,
        JOIN(near_entry(ENTER, info), near_entry(LEAVE, info), near_entry(POINTER_DOWN, info)));
}

// Takes a tick, whose events must be these pairs of a type and an entity.
#define assert_tick(c, ...)                                                                        \
    check_tick(c, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})) / 2, __LINE__)
#define assert_quiet_tick(c) check_tick(c, NULL, 0, __LINE__)

static void check_tick(client *c, const uint32_t *pairs, size_t count, int line)
{
    tick(c);
    if (c->event_count != count) fail_msg("line %d: there are %zu events", line, c->event_count);
    for (size_t i = 0; i < count; i++)
        if (c->events[i].state != pairs[2 * i] || c->events[i].entity != pairs[2 * i + 1])
            fail_msg("line %d: event %zu differs", line, i);
}

static void press(client *c, uint32_t button)
{
    assert_ok(rpb_dcl_host_press(c->host, button, true));
}

static void target_hears_once_of_the_player_coming_and_once_of_going(void **state)
{
    client *c = *state;
    add_target(c, 512, 0.25, 4.5, real(DISTANCE, 3));
    assert_quiet_tick(c);
    stand_at(c, 0, 0.99, 0);
    assert_quiet_tick(c);
    stand_at(c, 0, 1, 0);
    assert_tick(c, ENTER, 512);
    const ray_hit *hit = &c->events[0].hit;
    assert_true(hit->entity == 512 && hit->length == 3 && c->events[0].button == 0);
    assert_vec3_near(hit->origin, 0, 0, 1, 0);
    assert_vec3_near(hit->direction, 0, 0, 1, 0);
    assert_vec3_near(hit->position, 0, 0, 4, 0);
    assert_vec3_near(hit->normal, 0, 0, -1, 0);
    assert_quiet_tick(c);
    stand_at(c, 0, 0.99, 0);
    assert_tick(c, LEAVE, 512);
    assert_quiet_tick(c);
}

static void target_is_within_sixty_degrees_of_where_the_player_faces(void **state)
{
    client *c = *state;
    add_target(c, 512, 0, 2, EMPTY);
    stand_at(c, 0, 0, 180);
    assert_quiet_tick(c);
    stand_at(c, 0, 0, -59.9);
    assert_tick(c, ENTER, 512);
    stand_at(c, 0, 0, 60.1);
    assert_tick(c, LEAVE, 512);
    stand_at(c, 0, 2, 0);
    assert_quiet_tick(c);
}

static void target_needs_the_pointer_layer_and_nothing_on_it_in_the_way(void **state)
{
    client *c = *state;
    client *other = add_neighbour(c, (rpb_dcl_scene_options){.base = {-1, 0}});
    stand_at(c, 0, 0, 0);
    add_target(c, 512, 0, 4, EMPTY);
    add_box(c, 512, 0, 0, 4, 2);
    assert_quiet_tick(c);
    add_box(c, 512, 0, 0, 4, 1);
    add_box(c, 513, 0, 0, 2, 2);
    add_box(c, 514, 0.25, 0, 4, 1); // Flush with it.
    assert_tick(c, ENTER, 512);
    add_box(c, 513, 0, 0, 2, 1);
    assert_tick(c, LEAVE, 512);
    delete_entity(c, 513);
    assert_tick(c, ENTER, 512);
    add_box(other, 512, 16, 0, 2, 1);
    tick(other);
    assert_tick(c, LEAVE, 512);
}

static void higher_priority_wins_and_then_the_nearer(void **state)
{
    client *c = *state;
    stand_at(c, 0, 0, 0);
    add_target(c, 512, -2, 4, EMPTY);
    add_target(c, 513, 2, 3, EMPTY);
    assert_tick(c, ENTER, 513);
    add_target(c, 512, -2, 4, number(PRIORITY, 1));
    assert_tick(c, LEAVE, 513, ENTER, 512);
    add_target(c, 513, 2, 3, JOIN(number(PRIORITY, 9), real(DISTANCE, 1)));
    assert_quiet_tick(c);
    add_target(c, 513, 2, 3, EMPTY);
    delete_entity(c, 512);
    assert_tick(c, ENTER, 513);
    drop(c, 513, POINTER_EVENTS);
    assert_quiet_tick(c);
}

static void each_entry_has_its_own_reach_from_the_player_or_the_camera(void **state)
{
    client *c = *state;
    add_box(c, 512, 0, 0, 20.5, 1);
    put(c, 512, POINTER_EVENTS,
        JOIN(near_entry(ENTER, real(DISTANCE, 2)), near_entry(POINTER_DOWN, EMPTY)));
    stand_at(c, 0, 9.9, 0);
    press(c, 1);
    assert_tick(c, POINTER_DOWN, ROOT);
    stand_at(c, 0, 10, 0);
    press(c, 1);
    assert_tick(c, POINTER_DOWN, 512);
    stand_at(c, 0, 18, 0);
    assert_tick(c, ENTER, 512);

    stand_at(c, 0, -50, 0);
    add_target(c, 512, 0, 20.5, real(CAMERA_DISTANCE, 3));
    assert_quiet_tick(c);
    assert_ok(rpb_dcl_host_set_camera(c->host, &(rpb_dcl_camera){.pose = {.z = 17}}));
    assert_tick(c, ENTER, 512);
}

static void press_goes_to_the_pointer_unless_the_target_has_a_higher_priority(void **state)
{
    client *c = *state;
    stand_at(c, 0, 0, 0);
    add_target(c, 512, 0, 2, number(BUTTON, 1));
    add_box(c, 513, 4, 0, 0, 1);
    put(c, 513, POINTER_EVENTS, pointer_entry(POINTER_DOWN, number(BUTTON, 1)));
    press(c, 1);
    press(c, 2);
    assert_tick(c, ENTER, 512, POINTER_DOWN, 512, POINTER_DOWN, ROOT);
    assert_ok(rpb_dcl_host_set_pointer(c->host, &(rpb_dcl_pointer){.direction = {1, 0, 0}}));
    press(c, 1);
    assert_tick(c, POINTER_DOWN, 513);
    add_target(c, 512, 0, 2, JOIN(number(BUTTON, 1), number(PRIORITY, 1)));
    press(c, 1);
    assert_tick(c, POINTER_DOWN, 512);
}

static void entries_for_the_cursor_and_for_proximity_do_not_hear_each_other(void **state)
{
    client *c = *state;
    add_box(c, 512, 0, 0, 2, 1);
    put(c, 512, POINTER_EVENTS,
        JOIN(pointer_entry(ENTER, EMPTY), near_entry(HOVER_ENTER, EMPTY),
             near_entry(POINTER_DOWN, EMPTY)));
    assert_ok(rpb_dcl_host_set_pointer(c->host, &(rpb_dcl_pointer){.direction = {0, 0, 1}}));
    stand_at(c, 0, 0, 0);
    assert_quiet_tick(c);
    stand_at(c, 0, 0, 180);
    press(c, 0);
    assert_tick(c, POINTER_DOWN, ROOT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(target_hears_once_of_the_player_coming_and_once_of_going),
        scene_test(target_is_within_sixty_degrees_of_where_the_player_faces),
        scene_test(target_needs_the_pointer_layer_and_nothing_on_it_in_the_way),
        scene_test(higher_priority_wins_and_then_the_nearer),
        scene_test(each_entry_has_its_own_reach_from_the_player_or_the_camera),
        scene_test(press_goes_to_the_pointer_unless_the_target_has_a_higher_priority),
        scene_test(entries_for_the_cursor_and_for_proximity_do_not_hear_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
