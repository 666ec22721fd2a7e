// The benchmark's command line, and the loop over its rows.
#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_ROUNDS = 15, EXIT_USAGE = 2 };

static const row *const families[] = {
    mesh_rows,    build_rows,   world_rows,     tick_rows,      decay_rows,
    scale_rows,   thread_rows,  history_rows,   leak_rows,      dcl_rows,
    closest_rows, terrain_rows, character_rows, animation_rows,
#ifdef BENCH_HAS_BULLET
    sweep_rows,
#endif
    NULL,
};

typedef struct arguments {
    const char *mesh_path;
    const char *only; // Names between commas; NULL for every row.
    bool json;
    int rounds;
} arguments;

static void print_help(void)
{
    printf("Usage: rayprobe-bench [--mesh FILE] [--only ROW,ROW] [--json] [--rounds N]\n\n"
           "Races rayprobe against a peer on one thread: Embree, unless the row names another.\n"
           "A ratio above 1 is in our favour.\n\n"
           "  --mesh FILE     a model for the mesh rows, in place of a generated level\n"
           "  --only ROW,ROW  run just these rows\n"
           "  --json          print JSON, not a table\n"
           "  --rounds N      interleaved rounds (default %d); slow rows set their own\n\n"
           "RAYPROBE_ISA forces an instruction set, such as scalar or avx2.\n\n"
           "Example: rayprobe-bench --mesh level.glb --only incoherent_batch,build\n\nRows:\n",
           DEFAULT_ROUNDS);
    for (size_t i = 0; families[i]; i++) {
        for (const row *each = families[i]; each->name; each++)
            printf("  %s", each->name);
        printf("\n");
    }
}

static _Noreturn void fail_usage(const char *problem, const char *word)
{
    fprintf(stderr, "rayprobe-bench: %s \"%s\"; try --help\n", problem, word);
    exit(EXIT_USAGE);
}

// The name after the first in a list, or NULL.
static const char *next_name(const char *list)
{
    const char *comma = strchr(list, ',');
    return comma ? comma + 1 : NULL;
}

static bool starts_with_name(const char *list, const char *name)
{
    size_t size = strcspn(list, ",");
    return size == strlen(name) && strncmp(list, name, size) == 0;
}

static bool starts_with_a_row(const char *list)
{
    for (size_t i = 0; families[i]; i++)
        for (const row *each = families[i]; each->name; each++)
            if (starts_with_name(list, each->name)) return true;
    return false;
}

static bool is_listed(const char *list, const char *name)
{
    for (; list; list = next_name(list))
        if (starts_with_name(list, name)) return true;
    return false;
}

static const char *parse_rows(const char *text)
{
    for (const char *rest = text; rest; rest = next_name(rest))
        if (!starts_with_a_row(rest)) fail_usage("no such row at", rest);
    return text;
}

static int parse_rounds(const char *text)
{
    char *end;
    long rounds = strtol(text, &end, 10);
    if (*end || rounds < 1 || rounds > MAX_ROUNDS)
        fail_usage("--rounds takes a number from 1 to 200, not", text);
    return (int)rounds;
}

// Steps from an option to its value.
static const char *take_value(char ***word)
{
    const char *option = *(*word)++;
    if (!**word) fail_usage("a value must follow", option);
    return **word;
}

static arguments parse_arguments(char **word)
{
    arguments given = {.rounds = DEFAULT_ROUNDS};
    for (; *word; word++) {
        if (strcmp(*word, "--mesh") == 0) {
            given.mesh_path = take_value(&word);
        } else if (strcmp(*word, "--only") == 0) {
            given.only = parse_rows(take_value(&word));
        } else if (strcmp(*word, "--rounds") == 0) {
            given.rounds = parse_rounds(take_value(&word));
        } else if (strcmp(*word, "--json") == 0) {
            given.json = true;
        } else if (strcmp(*word, "--help") == 0) {
            print_help();
            exit(0);
        } else {
            fail_usage("unknown option", *word);
        }
    }
    return given;
}

// The instruction set that RAYPROBE_ISA comes to on this processor.
static rpb_isa choose_isa(void)
{
    const char *name = getenv("RAYPROBE_ISA");
    if (!name || !*name) name = rpb_isa_name(RPB_ISA_BEST);
    rpb_isa isa = RPB_ISA_BEST;
    while (rpb_isa_name(isa) && strcmp(rpb_isa_name(isa), name) != 0)
        isa++;
    if (!rpb_isa_name(isa)) fail_usage("RAYPROBE_ISA names no instruction set:", name);

    rpb_world *world;
    require(rpb_world_create(&(rpb_world_options){.isa = isa}, &world), name);
    isa = rpb_world_isa(world);
    rpb_world_destroy(world);
    return isa;
}

int main(int argc, char **argv)
{
    arguments given = parse_arguments(argv + (argc > 0));
    settings chosen = {.isa = choose_isa(), .rounds = given.rounds};
    chosen.level = given.mesh_path ? level_read(given.mesh_path) : level_generate();

    report out = {.json = given.json};
    report_begin(&out, &chosen);
    for (size_t i = 0; families[i]; i++) {
        for (const row *each = families[i]; each->name; each++) {
            if (given.only && !is_listed(given.only, each->name)) continue;
            result figures = each->run(&chosen, each->variant);
            report_row(&out, each, &figures);
        }
    }
    report_end(&out);
    level_free(&chosen.level);
    return 0;
}
