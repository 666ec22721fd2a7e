// rayprobe pick: points, rectangles and mistakes.
#include "cli/program.h"

// A wall whose face is at z = 0, and a ball in front of it, up and to the left.
static void write_scene(void)
{
    write_text("scene.json",
               "{'colliders': [{'type': 'box', 'size': [40, 40, 2], 'position': [0, 0, -1]},"
               " {'name': 'ball', 'type': 'sphere', 'radius': 1, 'position': [-3, 2, 1]}]}");
}

#define VIEW "pick scene.json --eye 0,0,4 --target 0,0,0 --size 200x100 "
#define FLAT VIEW "--orthographic 10 "

static void each_view_finds_its_point(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {VIEW "--fov 90 --at 100,50", "{'hits': [{'id': 1, 'part': 0, 'distance': 4, "},
        {VIEW "--fov 90 --at 137.5,50", "'distance': 5, 'position': [3, 0, 0]"},
        {VIEW "--fov 90 --at 100,87.5", "'distance': 5, 'position': [0, -3, 0]"},
        {VIEW "--fov 90 --at 137.5,50 --near 2", "'distance': 5,"},
        {VIEW "--fov 90 --at 100,50 --far 3", "{'hits': []}"},
        {VIEW "--fov 90 --at 100,50 --query any", "{'blocked': true}"},
        {FLAT "--at 0,0", "'position': [-10, 5, 0]"},
        {FLAT "--at 200,100", "'position': [10, -5, 0]"},
        {FLAT "--at 199,99 --pixels indexed", "'position': [10, -5, 0]"},
        {FLAT "--at 200.5,50", "{'hits': []}"},
        {FLAT "--at 100,-1", "{'hits': []}"},
        {FLAT "--at 200,99 --pixels indexed", "{'hits': []}"},
        {FLAT "--at 100,0 --up 1,0,0", "'position': [5, 0, 0]"},
        {FLAT "--at 70,30 --query all", "'name': 'ball'}, {'id': 1,"},
        {FLAT "--at 70,30 --ignore 2", "{'hits': [{'id': 1,"},
        {FLAT "--at 50,10 --to 90,50", "{'selected': [{'id': 1, 'part': 0}, {'id': 2,"},
        {FLAT "--at 50,10 --to 90,50 --wholly-inside",
         "{'selected': [{'id': 2, 'part': 0, 'name': 'ball'}]}\n"},
        {FLAT "--at 50,10 --to 90,50 --mask 2", "{'selected': []}\n"},
        {"pick --help", "Examples:\n  rayprobe pick"},
    };
    write_scene();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(run_quietly(cases[i][0], NULL), cases[i][1]);
}

static void mistakes_get_their_status_and_cause(void **state)
{
    (void)state;
    static const struct {
        const char *arguments;
        int status;
        const char *cause;
    } cases[] = {
        {VIEW "--fov 60", 2, "pick needs --at"},
        {VIEW "--at 1,1", 2, "--fov or --orthographic"},
        {VIEW "--at 1,1 --fov 180", 2, "less than 180"},
        {FLAT "--at 1", 2, "two numbers"},
        {FLAT "--at 1,2,3", 2, "two numbers"},
        {FLAT "--at 1,1 --size 0x100", 2, "such as 800x600"},
        {FLAT "--at 1,1 --size 1x9 --pixels indexed", 2, "2x2"},
        {FLAT "--at 1,1 --near 3 --far 2", 2, "--far must be"},
        {FLAT "--at 1,1 --wholly-inside", 2, "needs --to"},
        {FLAT "--at 1,1 --target 0,0,4", 1, "the target is at the eye"},
        {FLAT "--at nan,1", 1, "bad camera"},
        {FLAT "--at 1,1 --to inf,1", 1, "bad rectangle"},
    };
    write_scene();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        outcome result = run(cases[i].arguments, NULL);
        assert_contains(result.err, cases[i].cause);
        assert_int_equal(result.status, cases[i].status);
        assert_text(result.out, "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_view_finds_its_point),
        cmocka_unit_test(mistakes_get_their_status_and_cause),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
