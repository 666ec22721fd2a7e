// The table and the JSON, and the name of the processor that they give.
#include "report.h"

#include "peer.h"

#include <stdio.h>
#include <string.h>

#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

// Leaves `name` as it is if the system does not say.
static void find_processor_name(char *name, size_t size)
{
#ifdef __APPLE__
    sysctlbyname("machdep.cpu.brand_string", name, &size, NULL, 0);
#else
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (!file) return;
    char line[256];
    while (fgets(line, sizeof line, file)) {
        const char *colon = strstr(line, ": ");
        if (!colon || strncmp(line, "model name", strlen("model name")) != 0) continue;
        snprintf(name, size, "%s", colon + 2);
        break;
    }
    fclose(file);
#endif
}

void report_begin(const report *out, const settings *chosen)
{
    char cpu[256] = "unknown";
    find_processor_name(cpu, sizeof cpu);
    cpu[strcspn(cpu, "\n\t\"\\")] = '\0'; // What is left needs no escapes in JSON.
    const char *isa = rpb_isa_name(chosen->isa);
    size_t triangles = chosen->level.whole.triangle_count, parts = chosen->level.part_count;
    if (out->json) {
        printf("{\"cpu\": \"%s\", \"isa\": \"%s\", \"embree\": \"%s\", \"triangles\": %zu,\n"
               " \"parts\": %zu, \"rows\": [",
               cpu, isa, peer_version(), triangles, parts);
        return;
    }
    printf("%s, %s, with Embree %s; %zu triangles in %zu parts\n\n", cpu, isa, peer_version(),
           triangles, parts);
    printf("%-19s %-15s %-9s %9s %9s %8s %-19s %s\n", "row", "unit", "against", "ours", "peer",
           "ratio", "quartiles", "disagreements");
}

static const char *peer_name_of(const result *figures)
{
    return figures->peer_name ? figures->peer_name : "Embree";
}

static void print_json_row(const row *measured, const result *figures)
{
    printf("\n  {\"name\": \"%s\", \"unit\": \"%s\", \"against\": \"%s\", "
           "\"ours\": %.6g, \"peer\": %.6g, "
           "\"ratio\": %.6g, \"quartiles\": [%.6g, %.6g], \"disagreements\": %zu",
           measured->name, measured->unit, peer_name_of(figures), figures->ours, figures->peer,
           figures->ratio, figures->quartiles[0], figures->quartiles[1], figures->disagreements);
    for (int i = 0; i < figures->detail_count; i++)
        printf(", \"%s\": %.6g", figures->details[i].name, figures->details[i].value);
    printf("}");
}

static void print_table_row(const row *measured, const result *figures)
{
    char quartiles[64];
    snprintf(quartiles, sizeof quartiles, "[%.2f, %.2f]", figures->quartiles[0],
             figures->quartiles[1]);
    printf("%-19s %-15s %-9s %9.2f %9.2f %8.2f %-19s %zu\n", measured->name, measured->unit,
           peer_name_of(figures), figures->ours, figures->peer, figures->ratio, quartiles,
           figures->disagreements);
    for (int i = 0; i < figures->detail_count; i++)
        printf("%s%s %.5g", i ? ", " : "    ", figures->details[i].name, figures->details[i].value);
    if (figures->detail_count) printf("\n");
}

void report_row(report *out, const row *measured, const result *figures)
{
    if (out->json) {
        if (out->row_count) printf(",");
        print_json_row(measured, figures);
    } else {
        print_table_row(measured, figures);
    }
    out->row_count++;
    fflush(stdout);
}

void report_end(const report *out)
{
    if (out->json) printf("]}\n");
}
