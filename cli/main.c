// The rayprobe program: finds the command that was asked for, and runs it.
#include "commands/command.h"
#include "commands/load.h"
#include "output/table.h"

#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static const command *const commands[] = {&cast_command,     &info_command, &pick_command,
                                          &render_command,   &pack_command, &dcl_cast_command,
                                          &dcl_serve_command};

static void add_help(text *out)
{
    text_add(out, "rayprobe tells you what a ray hits.\n\n"
                  "Usage:\n"
                  "  rayprobe COMMAND ...\n"
                  "  rayprobe COMMAND --help\n"
                  "  rayprobe --version\n\n"
                  "Commands:\n");
    text rows = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        text_add(&rows, "  ");
        text_add(&rows, commands[i]->name);
        text_add(&rows, "\t");
        text_add(&rows, commands[i]->summary);
        text_add(&rows, "\n");
    }
    add_table(out, &rows);
    text_add(out, "\nExample:\n"
                  "  rayprobe cast level.glb --from 0,10,0 --dir 0,-1,0\n\n"
                  "The exit status is 0 when done, 1 for bad input and 2 for bad usage.\n");
}

static int print_version(void)
{
    rpb_world *world;
    int status = create_world(&world);
    if (status != EXIT_DONE) return status;
    text out = {0};
    text_add(&out, "rayprobe ");
    text_add(&out, rpb_version());
    text_add(&out, "\nkernel: ");
    text_add(&out, rpb_isa_name(rpb_world_isa(world)));
    text_add(&out, "\nDraco reader: ");
    text_add(&out, rpb_codec_is_available(RPB_CODEC_DRACO) ? "yes" : "no");
    text_add(&out, "\nmeshopt reader: ");
    text_add(&out, rpb_codec_is_available(RPB_CODEC_MESHOPT) ? "yes\n" : "no\n");
    rpb_world_destroy(world);
    return finish_with(&out);
}

// Returns the arguments after the words of `name`, or NULL if they do not open with those words.
static char **after_name(const char *name, char **arguments)
{
    for (; *arguments; arguments++) {
        span word = {name, name + strcspn(name, " ")};
        if (!span_equals(word, *arguments)) break;
        if (!*word.end) return arguments + 1;
        name = word.end + 1;
    }
    return NULL;
}

// Whether a word, such as "dcl", only opens the names of commands.
static bool is_group(const char *word)
{
    size_t length = strlen(word);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strncmp(commands[i]->name, word, length) == 0 && commands[i]->name[length] == ' ')
            return true;
    return false;
}

static bool asks_for_help(char **arguments)
{
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++)
        if (strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0) return true;
    return false;
}

// Left to itself, jansson reports most failed allocations as faults of syntax.
static void *allocate_for_json(size_t size)
{
    return resize(NULL, size, 1);
}

int main(int count, char **arguments)
{
    // A closed pipe, or a file past its size limit, is then an error from write() like any other.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    json_set_alloc_funcs(allocate_for_json, free);

    text out = {0};
    if (count < 2) {
        add_help(&out);
        fwrite(out.bytes, 1, out.length, stderr);
        text_free(&out);
        return EXIT_BAD_USAGE;
    }
    if (strcmp(arguments[1], "--version") == 0) return print_version();

    bool opens_with_help = strcmp(arguments[1], "help") == 0;
    bool wants_help = opens_with_help || asks_for_help(arguments + 1);
    char **words = arguments + 1 + opens_with_help;
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        char **rest = after_name(commands[i]->name, words);
        if (!rest) continue;
        if (!wants_help) return commands[i]->run(rest);
        add_command_help(&out, commands[i]);
        return finish_with(&out);
    }
    if (wants_help && (!*words || **words == '-' || is_group(*words))) {
        add_help(&out);
        return finish_with(&out);
    }
    if (is_group(*words))
        report_error("'%s' needs one of its commands after it; try 'rayprobe --help'", *words);
    else
        report_error("there is no command '%s'; try 'rayprobe --help'", *words);
    return EXIT_BAD_USAGE;
}
