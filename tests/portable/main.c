// Checks that kernels arrive at the recorded hash.
//
//   test-portable-hash            every kernel that this processor can run
//   test-portable-hash NAME...    these, which must be available; "best=sse2" also names the choice
#include "answers.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// What a world that asks for `wanted` runs on, or RPB_ISA_BEST if it is refused.
static rpb_isa chosen_for(rpb_isa wanted)
{
    rpb_world *world;
    if (rpb_world_create(&(rpb_world_options){.isa = wanted}, &world) != RPB_OK)
        return RPB_ISA_BEST;
    rpb_isa chosen = rpb_world_isa(world);
    rpb_world_destroy(world);
    return chosen;
}

// A hash of nothing but misses, or of few queries, would prove little.
static bool is_thorough(const tally tallies[QUERY_KINDS])
{
    uint32_t asked = 0;
    for (const tally *t = tallies; t < tallies + QUERY_KINDS; t++) {
        if (t->hit < t->asked / 10 || t->hit == t->asked) return false;
        asked += t->asked;
    }
    return asked >= 1000000;
}

static bool check_kernel(rpb_isa isa)
{
    tally tallies[QUERY_KINDS];
    uint64_t hash = hash_answers(isa, tallies);
    bool passed = hash == RECORDED_HASH && is_thorough(tallies);
    printf("%-6s %016" PRIx64 " %s\n", rpb_isa_name(isa), hash, passed ? "ok" : "FAILED");
    if (passed) return true;
    printf("  The recorded hash is %016" PRIx64 ". Compare these with another build's:\n",
           RECORDED_HASH);
    for (const tally *t = tallies; t < tallies + QUERY_KINDS; t++)
        printf("  %-14s %016" PRIx64 " %6" PRIu32 " of %6" PRIu32 " hit\n", t->name, t->hash,
               t->hit, t->asked);
    return false;
}

static bool check_named(const char *name)
{
    static const char as_best[] = "best=";
    bool must_be_best = strncmp(name, as_best, strlen(as_best)) == 0;
    if (must_be_best) name += strlen(as_best);
    for (rpb_isa isa = RPB_ISA_SCALAR; rpb_isa_name(isa); isa++)
        if (strcmp(name, rpb_isa_name(isa)) == 0 &&
            chosen_for(must_be_best ? RPB_ISA_BEST : isa) == isa)
            return check_kernel(isa);
    printf("%-6s FAILED: it is not %s\n", name, must_be_best ? "the default here" : "available");
    return false;
}

int main(int argc, char **argv)
{
    int failures = 0;
    for (int i = 1; i < argc; i++)
        failures += !check_named(argv[i]);
    for (rpb_isa isa = RPB_ISA_SCALAR; argc == 1 && rpb_isa_name(isa); isa++) {
        if (chosen_for(isa) == isa) {
            failures += !check_kernel(isa);
        } else {
            printf("%-6s is not available here\n", rpb_isa_name(isa));
        }
    }
    return failures > 0;
}
