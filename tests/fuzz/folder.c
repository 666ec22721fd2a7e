// Keeps the temporary folder, and points a command's standard streams at files in it.
#include "folder.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const fixtures[][2] = {
    {"part.obj", "o one\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\no two\nv 0 0 1\nf 1 2 4\n"},
    {"part.gltf",
     "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"name\":\"a_collider\",\"mesh\":0}],"
     "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],\"accessors\":[{"
     "\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],\"bufferViews\":[{"
     "\"buffer\":0,\"byteLength\":36}],\"buffers\":[{\"byteLength\":36,\"uri\":"
     "\"data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}"},
    {"level.json", "{\"colliders\":[{\"type\":\"box\",\"size\":[9,1,9],\"name\":\"a\\u001b\\\"\"},"
                   "{\"type\":\"sphere\",\"radius\":1,\"position\":[0,2,0],\"layers\":2},"
                   "{\"type\":\"model\",\"file\":\"part.obj\"}]}"},
};

static path folder;

static path join(const char *parent, const char *name)
{
    path joined;
    int length = snprintf(joined.text, sizeof joined.text, "%s/%s", parent, name);
    REQUIRE(length > 0 && (size_t)length < sizeof joined.text);
    return joined;
}

// A new file each time, since some file systems write to the disk at once what replaces old data.
static FILE *create(path at)
{
    unlink(at.text);
    FILE *file = fopen(at.text, "w+b");
    REQUIRE(file);
    return file;
}

static void write_file(path at, const void *data, size_t size)
{
    FILE *file = create(at);
    REQUIRE(fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

static void remove_folder(void)
{
    DIR *entries = opendir(folder.text);
    if (!entries) return;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (entry->d_name[0] != '.') unlink(join(folder.text, entry->d_name).text);
    closedir(entries);
    rmdir(folder.text);
}

static void make_folder(void)
{
    const char *parent = getenv("TMPDIR");
    folder = join(parent && *parent ? parent : "/tmp", "rayprobe-fuzz-XXXXXX");
    REQUIRE(mkdtemp(folder.text) && atexit(remove_folder) == 0);
    printf("A crash leaves the files, with a command's messages, in %s\n", folder.text);
    fflush(stdout);
    for (size_t i = 0; i < COUNT_OF(fixtures); i++)
        write_file(join(folder.text, fixtures[i][0]), fixtures[i][1], strlen(fixtures[i][1]));
}

path path_in_folder(const char *name)
{
    if (!*folder.text) make_folder();
    return join(folder.text, name);
}

path write_in_folder(const char *name, const void *data, size_t size)
{
    path at = path_in_folder(name);
    write_file(at, data, size);
    return at;
}

typedef struct capture {
    FILE *file;
    int stream, original;
} capture;

static capture start_capture(int stream, const char *name)
{
    capture started = {create(path_in_folder(name)), stream, dup(stream)};
    REQUIRE(started.original >= 0 && dup2(fileno(started.file), stream) == stream);
    return started;
}

static output end_capture(capture started)
{
    REQUIRE(dup2(started.original, started.stream) >= 0 && close(started.original) == 0);
    off_t size = lseek(fileno(started.file), 0, SEEK_END);
    REQUIRE(size >= 0);
    output written = {calloc((size_t)size + 1, 1), (size_t)size};
    REQUIRE(written.bytes && pread(fileno(started.file), written.bytes, written.size, 0) == size);
    REQUIRE(fclose(started.file) == 0);
    return written;
}

static void check_messages(output messages)
{
    REQUIRE(is_text(messages.bytes, messages.size, "\n"));
    for (const char *line = messages.bytes; *line; line++) {
        REQUIRE(strncmp(line, "rayprobe: ", strlen("rayprobe: ")) == 0);
        line = strchr(line, '\n');
        REQUIRE(line);
    }
}

outcome run_on_input(int (*run)(char **arguments), char **arguments, const void *data, size_t size)
{
    REQUIRE(freopen(write_in_folder("input", data, size).text, "rb", stdin));
    REQUIRE(fileno(stdin) == STDIN_FILENO);
    capture results = start_capture(STDOUT_FILENO, "results");
    capture messages = start_capture(STDERR_FILENO, "messages");
    outcome ended = {.status = run(arguments)};
    ended.results = end_capture(results);
    ended.messages = end_capture(messages);
    check_messages(ended.messages);
    REQUIRE(ended.status == 0 || (ended.status == 1 && ended.messages.size > 0));
    return ended;
}
