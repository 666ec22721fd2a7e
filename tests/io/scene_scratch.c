// The helpers of scene_scratch.h.
#include "io/scene_scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[4096];

int enter_scratch(void **state)
{
    (void)state;
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/rayprobe-XXXXXX", parent && *parent ? parent : "/tmp");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk)
{
    (void)about;
    (void)kind;
    (void)walk;
    return remove(path);
}

int leave_scratch(void **state)
{
    (void)state;
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

char *with_quotes(const char *text)
{
    char *copy = strdup(text);
    assert_non_null(copy);
    for (char *at = copy; *at; at++)
        if (*at == '\'') *at = '"';
    return copy;
}

void write_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text)
{
    char *quoted = with_quotes(text);
    write_bytes(path, quoted, strlen(quoted));
    free(quoted);
}

void write_utf16(const char *path, const char *text, bool big_endian, bool with_mark)
{
    size_t length = strlen(text);
    uint8_t *units = calloc(length + 1, 2);
    assert_non_null(units);
    units[big_endian] = 0xFF;
    units[!big_endian] = 0xFE;
    for (size_t i = 0; i < length; i++)
        units[2 * (i + 1) + big_endian] = (uint8_t)(text[i] == '\'' ? '"' : text[i]);
    write_bytes(path, with_mark ? units : units + 2, 2 * (length + with_mark));
    free(units);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    char *quoted = with_quotes(part);
    bool is_found = strstr(text, quoted) != NULL;
    if (!is_found) print_error("\"%s\" is not in \"%.2000s\"\n", quoted, text);
    free(quoted);
    if (!is_found) _fail(file, line);
}
