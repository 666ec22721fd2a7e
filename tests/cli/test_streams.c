// Threads, pipes, terminals and full disks.
#include "cli/program.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATIENCE_MS = 20000 };

static const char ray_down[] = "0,5,0,0,-1,0\n";

// A row of overlapping balls along X, so that a ray along it has hundreds of hits.
static int write_balls(void **state)
{
    FILE *file = enter_scratch(state) == 0 ? fopen("balls.json", "w") : NULL;
    if (!file) return -1;
    for (int i = 0; i < 200; i++)
        fprintf(file, "%s{\"type\": \"sphere\", \"radius\": 1, \"position\": [%d, 0, 0]}",
                i ? "," : "{\"colliders\": [", i);
    fputs("]}", file);
    return fclose(file);
}

// Rays down at the balls, whose height tells their line; the one on `bad_line` has no direction.
static void write_rays(int count, int bad_line)
{
    FILE *file = fopen("rays.csv", "w");
    assert_non_null(file);
    for (int line = 1; line <= count; line++)
        fprintf(file, "%d.000000000000,%d,0,0,%d,0\r\n", line % 200, line + 1,
                line == bad_line ? 0 : -1);
    assert_int_equal(fclose(file), 0);
}

static void any_thread_count_answers_in_order(void **state)
{
    (void)state;
    enum { COUNT = 40000 }; // More than one read of the file.
    write_rays(COUNT, 0);
    char *expected = strdup(run_quietly("cast balls.json rays.csv --threads 1", NULL));
    assert_int_equal(count_lines(expected), COUNT);
    const char *at = expected;
    for (long line = 1; line <= COUNT; line++) {
        while (*at != ':' || memcmp(at - 3, "ce\"", 3) != 0)
            at++;
        assert_int_equal(strtol(++at, NULL, 10), line);
    }
    assert_true(strcmp(run_quietly("cast balls.json rays.csv --threads 2", NULL), expected) == 0);
    assert_true(strcmp(run_quietly("cast balls.json rays.csv --threads 13", NULL), expected) == 0);
    free(expected);
}

static void no_thread_answers_past_a_bad_ray(void **state)
{
    (void)state;
    write_rays(45000, 41234);
    outcome result = run("cast balls.json rays.csv --threads 7 --query any", NULL);
    assert_int_equal(result.status, 1);
    assert_int_equal(count_lines(result.out), 41233);
    assert_text(result.err, "rayprobe: rays.csv: line 41234: the direction has no length\n");
}

static void all_hits_are_given_however_many(void **state)
{
    (void)state;
    static const char along[] = "-5.00000000000000000000,0,0,1,0,0\n";
    enum { COUNT = 300, SIZE = sizeof along - 1 };
    char rays[COUNT * SIZE + 1];
    for (size_t i = 0; i < COUNT; i++)
        memcpy(rays + i * SIZE, along, sizeof along);
    char *one = strdup(run_quietly("cast balls.json - --query all", along));
    assert_contains(one, "{'id': 200, 'part': 0, 'distance': 203,");
    const char *out = run_quietly("cast balls.json - --query all --threads 3", rays);
    size_t length = strlen(one);
    assert_int_equal(strlen(out), COUNT * length);
    for (size_t i = 0; i < COUNT; i++)
        assert_true(memcmp(out + i * length, one, length) == 0);
    free(one);
}

static void open_pipe(int ends[2])
{
    assert_int_equal(pipe(ends), 0);
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
}

static void send_text(int to, const char *text)
{
    assert_int_equal(write(to, text, strlen(text)), strlen(text));
}

// Reads until `wanted` has come, and returns all that came.
static const char *await(int from, const char *wanted)
{
    static char text[4096];
    size_t used = 0;
    for (text[0] = '\0'; !strstr(text, wanted); text[used] = '\0') {
        assert_int_equal(poll(&(struct pollfd){.fd = from, .events = POLLIN}, 1, PATIENCE_MS), 1);
        ssize_t count = read(from, text + used, sizeof text - 1 - used);
        assert_true(count > 0);
        used += (size_t)count;
    }
    return text;
}

static void a_program_that_waits_for_each_answer_gets_it(void **state)
{
    (void)state;
    int in[2], out[2];
    open_pipe(in);
    open_pipe(out);
    pid_t child = start_program("cast balls.json - --threads 4", in[0], out[1], -1);
    send_text(in[1], "0,5,0,0,-1,0\r");
    assert_contains(await(out[0], "\n"), "'distance': 4,");
    send_text(in[1], "\n0,6,0,0,-1,0\n0,7");
    assert_contains(await(out[0], "\n"), "'distance': 5,");
    send_text(in[1], ",0,0,-1,0\n");
    assert_contains(await(out[0], "\n"), "'distance': 6,");

    // A bad ray ends the run though the pipe stays open.
    send_text(in[1], "0,0,0,0,0,0\n");
    outcome result = finish_program(child);
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "line 4: ");
    close(in[1]);
    close(out[0]);
}

static const char *const writers[] = {
    "cast balls.json rays.csv --threads 3",
    "cast balls.json --from 0,5,0 --dir 0,-1,0",
    "info balls.json",
    "pick balls.json --eye 0,0,9 --target 0,0,0 --fov 60 --size 8x8 --at 4,4",
    "pick balls.json --eye 0,0,9 --target 0,0,0 --fov 60 --size 8x8 --at 0,0 --to 8,8",
    "dcl cast . --from 0,5,0 --dir 0,-1,0",
    "dcl serve .",
    "render --help",
    "--help",
    "--version"};

static void a_closed_pipe_is_a_failure(void **state)
{
    (void)state;
    write_rays(5000, 0);
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        int out[2];
        open_pipe(out);
        close(out[0]);
        assert_int_equal(finish_program(start_program(writers[i], -1, out[1], -1)).status, 1);
    }
}

static void a_full_disk_is_a_failure_with_one_message(void **state)
{
    (void)state;
    if (access("/dev/full", W_OK) != 0) skip();
    write_rays(5000, 0);
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        outcome result =
            finish_program(start_program(writers[i], -1, open("/dev/full", O_WRONLY), -1));
        assert_int_equal(result.status, 1);
        assert_contains(result.err, "cannot write the results");
        assert_int_equal(count_lines(result.err), 1);
    }
}

// Gives the side of a new terminal that a person reads, and the side that a program writes to.
static void open_terminal(int *screen, int *device)
{
    *screen = posix_openpt(O_RDWR | O_NOCTTY);
    if (*screen < 0) skip();
    assert_true(grantpt(*screen) == 0 && unlockpt(*screen) == 0);
    *device = open(ptsname(*screen), O_RDWR | O_NOCTTY);
    assert_true(*device >= 0);
}

static void one_ray_on_a_terminal_gets_a_table(void **state)
{
    (void)state;
    int screen, device;
    open_terminal(&screen, &device);
    pid_t child = start_program("cast balls.json --from 0,5,0 --dir 0,-1,0", -1, dup(device), -1);
    assert_text(await(screen, "0\r\n"), "distance  id  part  name  position  normal   detail\r\n"
                                        "4         1   0           0, 1, 0   0, 1, 0\r\n");
    assert_int_equal(finish_program(child).status, 0);

    child = start_program("cast balls.json --from 0,5,0 --dir 0,1,0 --json", -1, dup(device), -1);
    assert_text(await(screen, "\n"), "{'hits': []}\r\n");
    assert_int_equal(finish_program(child).status, 0);
    close(device);
    close(screen);
}

static void a_name_in_a_table_is_escaped_and_widens_only_its_own_row(void **state)
{
    (void)state;
    char scene[256];
    snprintf(scene, sizeof scene,
             "{'colliders': [{'name': '\\u001b\\t%099d', 'type': 'sphere', 'radius': 1}]}", 0);
    write_text("named.json", scene);
    int screen, device;
    open_terminal(&screen, &device);
    pid_t child = start_program("cast named.json --from 0,5,0 --dir 0,-1,0", -1, dup(device), -1);
    const char *table = await(screen, "0\r\n");
    assert_contains(table, "name  position");
    assert_contains(table, "  \\u001b\\u0009000");
    assert_int_equal(finish_program(child).status, 0);
    close(device);
    close(screen);
}

static void a_long_run_shows_its_progress_and_erases_it(void **state)
{
    (void)state;
    int screen, device, in[2];
    open_terminal(&screen, &device);
    open_pipe(in);
    setenv("TERM", "xterm", 1);
    pid_t child = start_program("cast balls.json -", in[0], -1, dup(device));
    size_t sent = 0;
    do {
        send_text(in[1], ray_down);
        assert_true(++sent < PATIENCE_MS / 100);
    } while (poll(&(struct pollfd){.fd = screen, .events = POLLIN}, 1, 100) == 0);
    close(in[1]);
    assert_contains(await(screen, "\r\033[K"), " rays in ");
    assert_int_equal(count_lines(finish_program(child).out), sent);
    close(device);
    close(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_thread_count_answers_in_order),
        cmocka_unit_test(no_thread_answers_past_a_bad_ray),
        cmocka_unit_test(all_hits_are_given_however_many),
        cmocka_unit_test(a_program_that_waits_for_each_answer_gets_it),
        cmocka_unit_test(a_closed_pipe_is_a_failure),
        cmocka_unit_test(a_full_disk_is_a_failure_with_one_message),
        cmocka_unit_test(one_ray_on_a_terminal_gets_a_table),
        cmocka_unit_test(a_name_in_a_table_is_escaped_and_widens_only_its_own_row),
        cmocka_unit_test(a_long_run_shows_its_progress_and_erases_it),
    };
    return cmocka_run_group_tests(tests, write_balls, leave_scratch);
}
