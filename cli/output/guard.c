// Compares inputs with outputs by device and inode.
#include "output/guard.h"

#include "output/report.h"

#include <sys/stat.h>
#include <unistd.h>

static bool is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// A terminal, a socket or /dev/null may well be read and written at once.
static void check(output_guard *guard, const struct stat *input, const char *name)
{
    if (guard->has_refused || !S_ISREG(input->st_mode)) return;
    struct stat output;
    const char *clash = NULL;
    if (fstat(STDOUT_FILENO, &output) == 0 && is_same(input, &output)) clash = "standard output";
    for (size_t i = 0; i < MOST_OUTPUT_FILES; i++)
        if (guard->outputs[i] && stat(guard->outputs[i], &output) == 0 && is_same(input, &output))
            clash = guard->outputs[i];
    guard->has_refused = clash != NULL;
    if (clash) report_error("%s: cannot write: it is the same file as the input %s", clash, name);
}

void guard_input(void *context, const char *path)
{
    struct stat input;
    if (stat(path, &input) == 0) check(context, &input, path);
}

bool spares_rays(output_guard guard, const char *path)
{
    struct stat input;
    if (strcmp(path, "-") != 0)
        guard_input(&guard, path);
    else if (fstat(STDIN_FILENO, &input) == 0)
        check(&guard, &input, "of rays");
    return !guard.has_refused;
}
