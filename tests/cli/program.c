// The helpers of program.h.
#include "cli/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; // NOLINT(readability-redundant-declaration): only some systems declare it.

static const char *const stream_files[3] = {"stdin.txt", "stdout.txt", "stderr.txt"};

pid_t start_program(const char *arguments, int in, int out, int err)
{
    char words[4096], *list[64] = {"rayprobe"};
    size_t count = 1;
    snprintf(words, sizeof words, "%s", arguments);
    for (char *word = strtok(words, " "); word && count + 1 < COUNT_OF(list);
         word = strtok(NULL, " "))
        list[count++] = word;

    int streams[3] = {in, out, err};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++) {
        write_text(stream_files[i], "");
        if (streams[i] < 0) streams[i] = open(stream_files[i], O_RDWR | O_CLOEXEC);
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    }
    pid_t child;
    assert_int_equal(posix_spawn(&child, PROGRAM_PATH, &actions, NULL, list, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    for (int i = 0; i < 3; i++)
        close(streams[i]);
    return child;
}

static const char *read_stream(int stream)
{
    static char *texts[3];
    struct stat about;
    assert_int_equal(stat(stream_files[stream], &about), 0);
    free(texts[stream]);
    texts[stream] = calloc((size_t)about.st_size + 1, 1);
    FILE *file = fopen(stream_files[stream], "rb");
    assert_true(texts[stream] && file);
    assert_int_equal(fread(texts[stream], 1, (size_t)about.st_size, file), about.st_size);
    fclose(file);
    return texts[stream];
}

outcome finish_program(pid_t child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    outcome result = {WEXITSTATUS(status), read_stream(STDOUT_FILENO), read_stream(STDERR_FILENO)};
    // A sanitizer exits with 1, as bad input does.
    if (!WIFEXITED(status) || strstr(result.err, "Sanitizer") ||
        strstr(result.err, "runtime error"))
        fail_msg("the program crashed: %s", result.err);
    return result;
}

outcome run(const char *arguments, const char *input)
{
    write_text("input.txt", input ? input : "");
    return finish_program(
        start_program(arguments, open("input.txt", O_RDONLY | O_CLOEXEC), -1, -1));
}

const char *run_quietly(const char *arguments, const char *input)
{
    outcome result = run(arguments, input);
    assert_string_equal(result.err, "");
    assert_int_equal(result.status, 0);
    return result.out;
}

json_t *take_json_line(const char **text)
{
    const char *end = strchr(*text, '\n');
    assert_non_null(end);
    json_error_t error;
    json_t *value = json_loadb(*text, (size_t)(end - *text), JSON_REJECT_DUPLICATES, &error);
    if (!value) fail_msg("%s in %.200s", error.text, *text);
    *text = end + 1;
    return value;
}

rpb_vec3 vec3_from_json(const json_t *list)
{
    double x, y, z;
    assert_int_equal(json_unpack((json_t *)list, "[FFF!]", &x, &y, &z), 0);
    return (rpb_vec3){(float)x, (float)y, (float)z};
}

size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

void check_text(const char *text, const char *expected, const char *file, int line)
{
    check_contains(text, expected, file, line);
    if (strlen(text) == strlen(expected)) return;
    print_error("\"%.2000s\" is more than \"%s\"\n", text, expected);
    _fail(file, line);
}
