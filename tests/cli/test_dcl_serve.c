// Tests rayprobe dcl serve: its framing, its options and each kind of frame.
#include "cli/dcl_frames.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CANVAS = 1054, POINTER_EVENTS = 1062, POINTER_RESULT = 1063, RAYCAST = 1067 };
enum { RAYCAST_RESULT = 1068, CAMERA_MODE = 1072, AVATAR_ATTACH = 1073, POINTER_LOCK = 1074 };
enum { REALM_INFO = 1106 };
enum { CASTER = 600, HITS = 4, HIT_LENGTH = 5, HIT_ENTITY = 7 };

// A continuous Raycast along +Z for 16 m, with no mask.
#define RAY "\x1A\x05\x1D\0\0\x80\x3F\x25\0\0\x80\x41\x40\x01"

// The scene "far" is away from the world's origin, so that a slip in coordinates shows.
static int make_scenes(void **state)
{
    if (enter_scratch(state) || mkdir("empty", 0700) || mkdir("far", 0700)) return 1;
    write_text("far/scene.json", "{'scene': {'base': '74,-2', 'parcels': ['74,-2']}}");
    packet saved = {0};
    add_box(&saved, 512, 0, 0, 4, 3);
    write_bytes("far/main.crdt", saved.bytes, saved.size);
    return 0;
}

static void add_batch(packet *frames, const packet *batch)
{
    add_frame(frames, 0, batch->bytes, batch->size);
}

static void add_tick(packet *frames)
{
    add_frame(frames, 0, "", 0);
}

static session serve_quietly(const char *arguments, const packet *frames, size_t reply_count)
{
    session ended = serve(arguments, frames);
    assert_string_equal(ended.err, "");
    assert_int_equal(ended.status, 0);
    assert_int_equal(ended.reply_count, reply_count);
    return ended;
}

static view first_hit(view reply)
{
    return field_of(find_component(reply, CASTER, RAYCAST_RESULT), HITS).bytes;
}

static void ticks_start_at_time_zero_and_are_dt_apart(void **state)
{
    (void)state;
    packet frames = {0};
    serve_quietly("dcl serve empty", &frames, 1);
    add_tick(&frames);
    add_tick(&frames);
    const char *commands[] = {"dcl serve empty", "dcl serve empty --dt 0.5"};
    const double steps[] = {1.0 / 30, 0.5};
    for (size_t i = 0; i < 2; i++) {
        session ended = serve_quietly(commands[i], &frames, 3);
        for (uint32_t tick = 0; tick < 3; tick++) {
            view info = find_component(ended.replies[tick], 0, ENGINE_INFO);
            assert_int_equal(number_of(info, 3), tick);
            assert_near(real_of(info, 2), tick * steps[i], 1e-7);
        }
    }
}

static void the_saved_state_comes_first_and_can_be_hit(void **state)
{
    (void)state;
    packet batch = {0}, frames = {0};
    add_put(&batch, CASTER, RAYCAST, LITERAL(RAY));
    add_batch(&frames, &batch);
    session ended = serve_quietly("dcl serve far", &frames, 2);
    assert_vec3_near(position_of(find_component(ended.replies[0], 512, TRANSFORM)), 0, 0, 4, 0);
    assert_int_equal(number_of(first_hit(ended.replies[1]), HIT_ENTITY), 512);
    assert_near(real_of(first_hit(ended.replies[1]), HIT_LENGTH), 3.5, 0);
}

static void each_reply_comes_before_more_input(void **state)
{
    (void)state;
    int in[2], out[2];
    assert_true(pipe(in) == 0 && pipe(out) == 0);
    assert_int_equal(fcntl(in[1], F_SETFD, FD_CLOEXEC), 0);
    pid_t child = start_program("dcl serve empty", in[0], out[1], -1);
    for (int tick = 0; tick < 3; tick++) {
        uint8_t reply[4096] = {0};
        if (tick > 0) assert_int_equal(write(in[1], reply, 8), 8);
        assert_int_equal(poll(&(struct pollfd){.fd = out[0], .events = POLLIN}, 1, 60000), 1);
        ssize_t size = read(out[0], reply, sizeof reply);
        assert_int_equal(size, 8 + reply[0] + 256 * reply[1]);
    }
    close(in[1]);
    assert_int_equal(finish_program(child).status, 0);
    close(out[0]);
}

static void malformed_and_oversized_batches_still_get_their_ticks(void **state)
{
    (void)state;
    packet batch = {0}, frames = {0};
    add_frame(&frames, 0, LITERAL("\xFF\xFF\xFF\x7F\1\0\0\0"));
    add_put(&batch, CASTER, RAYCAST, LITERAL(RAY));
    add_position(&batch, CASTER, 0, 0, 0);
    add_batch(&frames, &batch);
    add_tick(&frames);
    session ended = serve("dcl serve empty --max-batch-bytes 100", &frames);
    assert_true(ended.status == 0 && ended.reply_count == 4);
    assert_int_equal(count_lines(ended.err), 2);
    assert_contains(ended.err, "frame 2: skipped a batch of 106 bytes, over the limit of 100");
    assert_null(find_component(ended.replies[2], CASTER, RAYCAST_RESULT).data);
    assert_int_equal(number_of(find_component(ended.replies[3], 0, ENGINE_INFO), 3), 3);
}

static void input_that_ends_inside_a_frame_is_an_error(void **state)
{
    (void)state;
    for (uint32_t kind = 0; kind < 8; kind += 3) {
        packet frames = {0};
        add_tick(&frames);
        add_u32(&frames, kind ? 5 : UINT32_MAX);
        add_u32(&frames, kind);
        add_u32(&frames, 0);
        for (; frames.size > 8; frames.size -= 2) {
            session ended = serve("dcl serve empty", &frames);
            assert_true(ended.status == 1 && ended.reply_count == 2);
            assert_text(ended.err, "rayprobe: the input ends inside frame 2\n");
        }
    }
}

static void a_bad_frame_is_a_warning_and_changes_nothing(void **state)
{
    (void)state;
    const struct {
        uint32_t kind;
        const char *payload, *cause;
    } cases[] = {
        {7, "{}", "no such kind"},
        {1, "", "it is empty"},
        {1, "{'position'", "not valid JSON"},
        {1, "[]", "the player must be an object"},
        {1, "{'postion': [1, 2, 3]}", "postion"},
        {1, "{'position': [1, 2, 3], 'height': -1}", "height must"},
        {1, "{'position': [1, 2, 1e39]}", "position must"},
        {1, "{'position': [1, 2, 3], 'anchors': [7]}", "an anchor must"},
        {2, "{'mode': 3}", "mode must"},
        {3, "{'width': 1.5}", "width must"},
        {4, "{'button': 3}", "button 3"},
        {5, "{'avatars': [{}, {'id': 1}]}", "id must"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        packet frames = {0};
        add_json_frame(&frames, cases[i].kind, cases[i].payload);
        add_json_frame(&frames, 1, "{'rotation': [0, 1, 0, 0]}");
        add_tick(&frames);
        session ended = serve("dcl serve far", &frames);
        assert_true(ended.status == 0 && ended.reply_count == 2 && count_lines(ended.err) == 1);
        assert_contains(ended.err, cases[i].cause);
        assert_vec3_near(position_of(find_component(ended.replies[1], 1, TRANSFORM)), 0, 0, 0, 0);
    }
}

static void the_camera_and_canvas_keep_what_a_frame_leaves_out(void **state)
{
    (void)state;
    packet frames = {0};
    add_json_frame(&frames, 2, "{'position': [1.25, 2, 3], 'mode': 2}");
    add_json_frame(&frames, 2, "{'pointer_locked': true, 'window_idle': true, 'mode': null}");
    add_json_frame(&frames, 3, "{'width': 640, 'interactable_area': {'top': 10}}");
    add_json_frame(&frames, 3, "{'height': 480, 'interactable_area': {'left': 20}}");
    add_tick(&frames);
    view reply = serve_quietly("dcl serve far --window-idle 1999", &frames, 2).replies[1];
    assert_vec3_near(position_of(find_component(reply, 2, TRANSFORM)), 1.25, 2, 3, 0);
    assert_int_equal(number_of(find_component(reply, 2, CAMERA_MODE), 1), 2);
    assert_int_equal(number_of(find_component(reply, 2, POINTER_LOCK), 1), 1);
    assert_true(find_component(reply, 0, 1999).data || find_component(reply, 2, 1999).data);
    view canvas = find_component(reply, 0, CANVAS);
    assert_true(number_of(canvas, 2) == 640 && number_of(canvas, 3) == 480);
    assert_near(real_of(field_of(canvas, 4).bytes, 1), 10, 0);
    assert_near(real_of(field_of(canvas, 4).bytes, 2), 20, 0);
}

static void an_anchor_carries_what_is_attached_until_it_is_null(void **state)
{
    (void)state;
    packet batch = {0}, frames = {0};
    add_put(&batch, CASTER, AVATAR_ATTACH, LITERAL("\x10\x01"));
    add_put(&batch, CASTER, RAYCAST, LITERAL(RAY));
    add_json_frame(&frames, 1, "{'anchors': [null, {'position': [0, 0, 2]}]}");
    add_json_frame(&frames, 1, "{'position': [0, 0, 1]}");
    add_batch(&frames, &batch);
    add_json_frame(&frames, 1, "{'anchors': [null, null]}");
    add_tick(&frames);
    session ended = serve_quietly("dcl serve far", &frames, 3);
    assert_vec3_near(position_of(find_component(ended.replies[1], 1, TRANSFORM)), 0, 0, 1, 0);
    assert_near(real_of(first_hit(ended.replies[1]), HIT_LENGTH), 1.5, 0);
    assert_near(real_of(first_hit(ended.replies[2]), HIT_LENGTH), 2.5, 0);
}

static void other_avatars_stop_rays_that_see_their_layer(void **state)
{
    (void)state;
    packet batch = {0}, frames = {0};
    add_put(&batch, CASTER, RAYCAST, LITERAL(RAY));
    add_json_frame(&frames, 5, "{'avatars': [{'id': 'a', 'position': [0, -0.8, 2]}]}");
    add_batch(&frames, &batch);
    add_json_frame(&frames, 5, "{'avatars': [{'id': 'A', 'radius': 0.5}]}");
    add_tick(&frames);
    add_json_frame(&frames, 5, "{'avatars': []}");
    add_tick(&frames);
    session ended = serve_quietly("dcl serve far --default-mask-all", &frames, 4);
    const double distances[] = {1.7, 1.5, 3.5};
    for (size_t i = 0; i < 3; i++)
        assert_near(real_of(first_hit(ended.replies[i + 1]), HIT_LENGTH), distances[i], 1e-6);
    ended = serve_quietly("dcl serve far", &frames, 4);
    assert_near(real_of(first_hit(ended.replies[1]), HIT_LENGTH), 3.5, 0);
}

static void a_button_is_pressed_where_its_frame_points(void **state)
{
    (void)state;
    packet batch = {0}, frames = {0};
    add_put(&batch, 512, POINTER_EVENTS, LITERAL("\x0A\x06\x08\x01\x12\x02\x08\x01"));
    add_batch(&frames, &batch);
    add_json_frame(&frames, 4,
                   "{'origin': [0, 0, 1], 'direction': [0, 0, 2], 'button': 1, 'down': true}");
    add_tick(&frames);
    add_json_frame(&frames, 4, "{'origin': [0, 0, 2]}");
    add_tick(&frames);
    session ended = serve_quietly("dcl serve far", &frames, 4);
    view pressed = find_component(ended.replies[2], 512, POINTER_RESULT);
    assert_true(number_of(pressed, 1) == 1 && number_of(pressed, 4) == 1);
    assert_near(real_of(field_of(pressed, 2).bytes, HIT_LENGTH), 2.5, 0);
    assert_null(find_component(ended.replies[3], 512, POINTER_RESULT).data);
}

static void the_realm_keeps_what_a_frame_leaves_out(void **state)
{
    (void)state;
    packet frames = {0};
    add_json_frame(&frames, 6, "{'realm_name': 'main', 'network_id': 137}");
    add_json_frame(&frames, 6, "{'is_preview': true}");
    add_tick(&frames);
    session ended = serve_quietly("dcl serve empty", &frames, 2);
    assert_null(find_component(ended.replies[0], 0, REALM_INFO).data);
    view realm = find_component(ended.replies[1], 0, REALM_INFO);
    static const char wanted[] = "\x12\4main\x18\x89\1\x28\1\x38\0";
    assert_int_equal(realm.size, sizeof wanted - 1);
    assert_memory_equal(realm.data, wanted, realm.size);
}

static void a_tick_zero_that_waits_sees_the_inputs_before_it(void **state)
{
    (void)state;
    packet frames = {0};
    add_json_frame(&frames, 1, "{'position': [8, 1, 2]}");
    add_json_frame(&frames, 2, "{'position': [8, 3, -1]}");
    add_json_frame(&frames, 6, "{'network_id': 137}");
    serve_quietly("dcl serve far --wait", &frames, 0);
    add_tick(&frames);
    add_tick(&frames);
    session ended = serve_quietly("dcl serve far --wait --dt 0.5", &frames, 2);
    view first = ended.replies[0];
    assert_vec3_near(position_of(find_component(first, 1, TRANSFORM)), 8, 1, 2, 0);
    assert_vec3_near(position_of(find_component(first, 2, TRANSFORM)), 8, 3, -1, 0);
    assert_vec3_near(position_of(find_component(first, 512, TRANSFORM)), 0, 0, 4, 0);
    assert_int_equal(number_of(find_component(first, 0, REALM_INFO), 3), 137);
    for (uint32_t tick = 0; tick < 2; tick++) {
        view info = find_component(ended.replies[tick], 0, ENGINE_INFO);
        assert_int_equal(number_of(info, 3), tick);
        assert_near(real_of(info, 2), tick * 0.5, 0);
    }
}

static void a_batch_in_the_frame_that_starts_tick_zero_is_skipped(void **state)
{
    (void)state;
    packet batch = {0}, frames = {0};
    add_put(&batch, CASTER, RAYCAST, LITERAL(RAY));
    add_batch(&frames, &batch);
    add_tick(&frames);
    session ended = serve("dcl serve far --wait", &frames);
    assert_true(ended.status == 0 && ended.reply_count == 2);
    assert_contains(ended.err, "frame 1: skipped its batch, which must be empty");
    assert_null(find_component(ended.replies[1], CASTER, RAYCAST_RESULT).data);
}

static void bad_usage_and_a_missing_folder_write_no_frame(void **state)
{
    (void)state;
    const char *misuses[] = {"dcl serve", "dcl serve empty --dt -1", "dcl serve empty --dt nan",
                             "dcl serve empty --max-entities 0", "dcl"};
    const packet none = {0};
    for (size_t i = 0; i < COUNT_OF(misuses); i++) {
        session ended = serve(misuses[i], &none);
        assert_true(ended.status == 2 && ended.reply_count == 0);
    }
    session ended = serve("dcl serve gone", &none);
    assert_true(ended.status == 1 && ended.reply_count == 0);
    assert_contains(ended.err, "gone: cannot read the folder");
    assert_contains(run_quietly("dcl --help", NULL), "dcl serve");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_start_at_time_zero_and_are_dt_apart),
        cmocka_unit_test(the_saved_state_comes_first_and_can_be_hit),
        cmocka_unit_test(each_reply_comes_before_more_input),
        cmocka_unit_test(malformed_and_oversized_batches_still_get_their_ticks),
        cmocka_unit_test(input_that_ends_inside_a_frame_is_an_error),
        cmocka_unit_test(a_bad_frame_is_a_warning_and_changes_nothing),
        cmocka_unit_test(the_camera_and_canvas_keep_what_a_frame_leaves_out),
        cmocka_unit_test(an_anchor_carries_what_is_attached_until_it_is_null),
        cmocka_unit_test(other_avatars_stop_rays_that_see_their_layer),
        cmocka_unit_test(a_button_is_pressed_where_its_frame_points),
        cmocka_unit_test(the_realm_keeps_what_a_frame_leaves_out),
        cmocka_unit_test(a_tick_zero_that_waits_sees_the_inputs_before_it),
        cmocka_unit_test(a_batch_in_the_frame_that_starts_tick_zero_is_skipped),
        cmocka_unit_test(bad_usage_and_a_missing_folder_write_no_frame),
    };
    return cmocka_run_group_tests(tests, make_scenes, leave_scratch);
}
