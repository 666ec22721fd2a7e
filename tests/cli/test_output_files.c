// The files of render and pack are replaced whole or not at all, and no draft is left.
#include "cli/program.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define PACK "pack ball.json -o "
#define RENDER "render ball.json --size 64x64 -o "

static const char old_text[] = "old";

static int write_ball(void **state)
{
    if (enter_scratch(state) != 0) return -1;
    // Uneven, so that it packs as many triangles.
    write_text("ball.json", "{'colliders': [{'type': 'sphere', 'radius': 1, 'scale': [1, 2, 3]}]}");
    return 0;
}

static struct stat facts_of(const char *path)
{
    struct stat facts;
    assert_int_equal(lstat(path, &facts), 0);
    return facts;
}

static bool is_old(const char *path)
{
    return facts_of(path).st_size == sizeof old_text - 1;
}

static bool has_draft(void)
{
    glob_t drafts;
    int found = glob(".rayprobe-*", 0, NULL, &drafts);
    globfree(&drafts);
    return found != GLOB_NOMATCH;
}

static void assert_cannot_write(outcome result, const char *path)
{
    assert_int_equal(result.status, 1);
    assert_contains(result.err, path);
    assert_contains(result.err, ": cannot write: ");
    assert_false(has_draft());
}

static void a_scene_that_does_not_fit_leaves_its_frame_too(void **state)
{
    (void)state;
    write_text("scene.f32", old_text);
    write_text("frame.f32", old_text);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, usual.rlim_max}), 0);
    pid_t child = start_program(PACK "scene.f32 --frame frame.f32", -1, -1, -1);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_cannot_write(finish_program(child), "scene.f32");
    assert_true(is_old("scene.f32") && is_old("frame.f32"));

    assert_cannot_write(run(PACK "scene.f32 --frame absent/frame.f32", NULL), "absent/frame.f32");
    assert_true(is_old("scene.f32"));
}

static void a_link_stays_and_its_file_is_made_or_replaced(void **state)
{
    (void)state;
    assert_int_equal(mkdir("links", 0777), 0);
    assert_int_equal(symlink("../middle", "links/first"), 0);
    assert_int_equal(symlink("last", "middle"), 0);
    run_quietly(PACK "links/first", NULL);
    off_t size = facts_of("last").st_size;

    write_text("last", old_text);
    assert_int_equal(chmod("last", 0640), 0);
    run_quietly(PACK "links/first", NULL);
    assert_true(S_ISLNK(facts_of("links/first").st_mode) && S_ISLNK(facts_of("middle").st_mode));
    assert_true(!is_old("last") && facts_of("last").st_size == size);
    assert_int_equal(facts_of("last").st_mode & 0777, 0640);

    assert_int_equal(symlink("loop", "loop"), 0);
    assert_cannot_write(run(RENDER "loop", NULL), "loop");
}

static void an_unwritable_folder_keeps_its_file(void **state)
{
    (void)state;
    assert_int_equal(mkdir("locked", 0777), 0);
    write_text("locked/out", old_text);
    assert_int_equal(chmod("locked", 0555), 0);
    bool is_locked = access("locked", W_OK) != 0; // Never for root.
    outcome result = run(RENDER "locked/out", NULL);
    assert_int_equal(chmod("locked", 0777), 0);
    if (!is_locked) skip();
    assert_cannot_write(result, "locked/out");
    assert_true(is_old("locked/out"));
}

static void a_full_device_or_a_closed_pipe_is_a_failure(void **state)
{
    (void)state;
    if (access("/dev/full", W_OK) != 0) skip();
    assert_cannot_write(run(RENDER "/dev/full", NULL), "/dev/full");
    assert_cannot_write(run(PACK "/dev/full", NULL), "/dev/full");

    // The reader leaves after one byte of more than a pipe holds.
    int ends[2];
    assert_true(pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0);
    pid_t child = start_program(PACK "/dev/stdout --tolerance 0.0003", -1, ends[1], -1);
    assert_int_equal(read(ends[0], &(char){0}, 1), 1);
    close(ends[0]);
    assert_cannot_write(finish_program(child), "/dev/stdout");
}

static bool has_draft_with_bytes(void)
{
    glob_t drafts;
    struct stat facts;
    bool has_one = glob(".rayprobe-*", 0, NULL, &drafts) == 0 &&
                   stat(drafts.gl_pathv[0], &facts) == 0 && facts.st_size > 0;
    globfree(&drafts);
    return has_one;
}

static void an_interrupt_while_writing_leaves_no_draft(void **state)
{
    (void)state;
    const char *arguments = PACK "big.f32 --tolerance 0.0003";
    run_quietly(arguments, NULL);
    off_t whole = facts_of("big.f32").st_size;
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        write_text("big.f32", old_text);
        pid_t child = start_program(arguments, -1, -1, -1), ended = 0;
        while (!ended && !has_draft_with_bytes())
            ended = waitpid(child, NULL, WNOHANG);
        if (!ended) assert_true(kill(child, signals[i]) == 0 && waitpid(child, NULL, 0) == child);
        assert_true(is_old("big.f32") || facts_of("big.f32").st_size == whole);
        assert_false(has_draft());
    }
}

static void assert_spared(const char *arguments, const char *path)
{
    struct stat before = facts_of(path);
    outcome result = run(arguments, "0,0,0,0,0,1");
    assert_int_equal(result.status, 2);
    assert_contains(result.err, "the same file as the input");
    assert_true(facts_of(path).st_ino == before.st_ino && facts_of(path).st_size == before.st_size);
}

static void no_output_may_be_an_input(void **state)
{
    (void)state;
    write_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_text("a.gltf", "{'asset': {'version': '2.0'}, 'buffers': [{'uri': 'a.bin'}], 'images': "
                         "[{'uri': 'a%20b.png'}]}");
    write_text("a.bin", old_text);
    write_text("a b.png", old_text);
    write_text("rays.csv", "0,0,0,0,0,1\n");
    write_text(
        "both.json",
        "{'colliders': [{'type': 'model', 'file': 'a.obj'}, {'type': 'model', 'file': 'a.gltf'}]}");
    assert_int_equal(
        symlink("a.obj", "soft") || link("a.obj", "hard") || link("a b.png", "picture"), 0);
    assert_int_equal(mkdir("land", 0700), 0);
    write_text("land/scene.json", "{}");

    assert_spared("pack a.obj -o ./a.obj", "a.obj");
    assert_spared("pack a.obj -o soft", "a.obj");
    assert_spared("render soft -o hard", "hard");
    assert_spared("pack both.json -o out.f32 --frame a.obj", "a.obj");
    assert_spared("pack both.json -o both.json", "both.json");
    assert_spared("pack both.json -o a.bin", "a.bin");
    assert_spared("render both.json -o picture", "picture");
    assert_spared(RENDER "rays.csv --rays ./rays.csv", "rays.csv");
    assert_spared("render land -o land/scene.json", "land/scene.json");
    assert_int_equal(access("out.f32", F_OK), -1);

    // As with "< rays.csv >> rays.csv", which would never end.
    pid_t child = start_program("cast ball.json -", open("rays.csv", O_RDONLY),
                                open("rays.csv", O_WRONLY | O_APPEND), -1);
    assert_int_equal(finish_program(child).status, 2);
    assert_int_equal(facts_of("rays.csv").st_size, 12);
}

static void two_outputs_may_not_be_one_file(void **state)
{
    (void)state;
    assert_int_equal(symlink("new.f32", "ahead") || symlink(".", "here"), 0);
    const char *runs[] = {PACK "new.f32 --frame ./new.f32", PACK "ahead --frame new.f32",
                          PACK "here/new.f32 --frame ahead"};
    for (size_t i = 0; i < 2 * COUNT_OF(runs); i++) {
        if (i == COUNT_OF(runs)) write_text("new.f32", old_text);
        outcome result = run(runs[i % COUNT_OF(runs)], NULL);
        assert_int_equal(result.status, 2);
        assert_contains(result.err, "must name different files");
    }
    assert_true(is_old("new.f32"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_that_does_not_fit_leaves_its_frame_too),
        cmocka_unit_test(a_link_stays_and_its_file_is_made_or_replaced),
        cmocka_unit_test(an_unwritable_folder_keeps_its_file),
        cmocka_unit_test(a_full_device_or_a_closed_pipe_is_a_failure),
        cmocka_unit_test(an_interrupt_while_writing_leaves_no_draft),
        cmocka_unit_test(no_output_may_be_an_input),
        cmocka_unit_test(two_outputs_may_not_be_one_file),
    };
    return cmocka_run_group_tests(tests, write_ball, leave_scratch);
}
