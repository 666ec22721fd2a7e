// rayprobe dcl cast: answers one ray against a saved Decentraland scene, and explains its misses.
#include "commands/dcl_scene.h"
#include "output/results.h"
#include "output/table.h"
#include "rays/fields.h"

#include <stdlib.h>
#include <unistd.h>

enum { POINTER_AND_PHYSICS = 3, FIRST_CAPACITY = 64 };

typedef struct dcl_cast_settings {
    dcl_settings dcl;
    given_vec3 from, direction, to;
    given_float max_distance;
    uint32_t mask;
    int wants_all; // The place of the word in --query.
    bool json;
} dcl_cast_settings;

#define FIELD(name) offsetof(dcl_cast_settings, name)

static const option options[] = {
    DCL_ARGUMENT(dcl_cast_settings),
    {"--from", "X,Y,Z", option_vec3, FIELD(from), "the ray's origin", true},
    {"--dir", "X,Y,Z", option_vec3, FIELD(direction), "its direction, of any length", false},
    {"--to", "X,Y,Z", option_vec3, FIELD(to), "or the point where it ends", false},
    {"--mask", "BITS", option_mask, FIELD(mask), "the layers to hit (3: pointer and physics)",
     false},
    {"--max-distance", "D", option_distance, FIELD(max_distance), "how far it reaches (no limit)",
     false},
    {"--query", "closest|all", option_choice, FIELD(wants_all), "which hits to find (closest)",
     false},
    {"--json", NULL, option_flag, FIELD(json), "print JSON on a terminal too", false},
    DCL_OPTIONS(dcl_cast_settings),
};

// Why a collider was not hit, for programs and for people.
typedef struct reason {
    const char *name, *explanation;
} reason;

// By verdict. One that the ray would hit is passed over only for a nearer one.
static const reason reasons[] = {
    [RPB_DCL_HIT] = {"behind", "behind the closest hit"},
    [RPB_DCL_MASKED] = {"mask", "the mask has none of its layers"},
    [RPB_DCL_STARTED_INSIDE] = {"started inside", "the ray started inside it"},
    [RPB_DCL_BACK_FACE] = {"back face", "the ray meets only a back face"},
    [RPB_DCL_OUT_OF_RANGE] = {"range", "out of the ray's range"},
};

// The colliders on the ray's line, nearest first.
typedef struct findings {
    rpb_dcl_finding *items;
    size_t count;
    size_t hits_end; // None from here on is reported as a hit.
} findings;

static bool is_hit(const findings *found, size_t index)
{
    return index < found->hits_end && found->items[index].verdict == RPB_DCL_HIT;
}

static const char *name_of(const rpb_dcl_finding *finding)
{
    return finding->mesh_name ? finding->mesh_name : "";
}

static void add_json_list(text *out, const findings *found, bool of_hits)
{
    const char *opening = "{";
    for (size_t i = 0; i < found->count; i++) {
        if (is_hit(found, i) != of_hits) continue;
        const rpb_dcl_finding *finding = &found->items[i];
        rpb_hit hit = finding->hit;
        hit.id = finding->entity;
        text_add(out, opening);
        opening = ", {";
        add_json_hit_members(out, (rpb_dvec){0, 0, 0}, &hit, name_of(finding));
        text_add(out, ", \"layers\": ");
        text_add_whole(out, finding->layers);
        if (!of_hits) {
            text_add(out, ", \"reason\": ");
            text_add_quoted(out, reasons[finding->verdict].name);
        }
        text_add(out, "}");
    }
}

static void add_json(text *out, const findings *found)
{
    text_add(out, "{\"hits\": [");
    add_json_list(out, found, true);
    text_add(out, "], \"not_hit\": [");
    add_json_list(out, found, false);
    text_add(out, "]}\n");
}

static void add_row(text *rows, const rpb_dcl_finding *finding, bool was_hit)
{
    text_add_float(rows, finding->hit.distance);
    text_add(rows, "\t");
    text_add_whole(rows, finding->entity);
    text_add(rows, "\t");
    text_add_visible(rows, name_of(finding));
    text_add(rows, "\t");
    text_add_whole(rows, finding->layers);
    text_add(rows, "\t");
    if (was_hit) {
        text_add_vec3(rows, finding->hit.position);
        text_add(rows, "\t");
        text_add_vec3(rows, finding->hit.normal);
    } else {
        text_add(rows, reasons[finding->verdict].explanation);
    }
    text_add(rows, "\n");
}

static void add_tables(text *out, const findings *found)
{
    text hits = {0}, others = {0};
    for (size_t i = 0; i < found->count; i++) {
        bool was_hit = is_hit(found, i);
        text *rows = was_hit ? &hits : &others;
        if (!rows->length) {
            text_add(rows, "distance\tentity\tname\tlayers\t");
            text_add(rows, was_hit ? "position\tnormal\n" : "reason\n");
        }
        add_row(rows, &found->items[i], was_hit);
    }
    if (!hits.length) text_add(out, "No hit.\n");
    add_table(out, &hits);
    if (others.length) text_add(out, "\nOn the ray, but not hit:\n");
    add_table(out, &others);
}

// The caller frees the items, after a failure too.
static rpb_status explain(const rpb_dcl_scene *scene, const rpb_ray *ray, bool wants_all,
                          findings *found)
{
    *found = (findings){.count = FIRST_CAPACITY};
    for (size_t capacity = 0; capacity < found->count;) {
        capacity = found->count;
        found->items = resize(found->items, capacity, sizeof *found->items);
        rpb_status status =
            rpb_dcl_scene_explain(scene, ray, found->items, capacity, &found->count);
        if (status != RPB_OK) return status;
    }
    while (found->hits_end < found->count)
        if (found->items[found->hits_end++].verdict == RPB_DCL_HIT && !wants_all) break;
    return RPB_OK;
}

static int answer(const dcl_cast_settings *settings, const rpb_dcl_scene *scene, const rpb_ray *ray)
{
    findings found;
    text out = {0};
    rpb_status status = explain(scene, ray, settings->wants_all, &found);
    if (status != RPB_OK)
        report_error("%s", rpb_status_text(status));
    else if (!settings->json && isatty(STDOUT_FILENO))
        add_tables(&out, &found);
    else
        add_json(&out, &found);
    free(found.items);
    return status == RPB_OK ? finish_with(&out) : EXIT_BAD_INPUT;
}

static int run(char **arguments)
{
    dcl_cast_settings settings = {.mask = POINTER_AND_PHYSICS};
    if (!parse_arguments(&dcl_cast_command, arguments, &settings)) return EXIT_BAD_USAGE;
    if (settings.direction.is_given == settings.to.is_given)
        return usage_error(&dcl_cast_command, "give either --dir or --to");

    rpb_ray ray = settings.to.is_given
                      ? rpb_ray_between(settings.from.value, settings.to.value)
                      : rpb_ray_from(settings.from.value, settings.direction.value);
    if (settings.max_distance.is_given) ray.max_distance = settings.max_distance.value;
    ray.mask = settings.mask;
    ray_fault fault;
    if (!check_ray(&ray, &fault)) {
        report_error("bad ray: %s", fault.cause);
        return EXIT_BAD_INPUT;
    }

    dcl_scene opened;
    int status = dcl_scene_open(&settings.dcl, &opened);
    if (status != EXIT_DONE) return status;
    status = answer(&settings, opened.scene, &ray);
    dcl_scene_close(&opened);
    return status;
}

const command dcl_cast_command = {
    .name = "dcl cast",
    .summary = "Find what a ray hits in a saved Decentraland scene, and why it misses the rest",
    .usage = "  rayprobe dcl cast DIR --from X,Y,Z (--dir X,Y,Z | --to X,Y,Z) [OPTIONS]\n",
    .description =
        "The scene is as main.crdt saved it; its code does not run. Coordinates are the\n"
        "scene's: metres from the corner of its base parcel, with +Y up and +Z forward.\n",
    .examples = "  rayprobe dcl cast my-scene --from 8,10,8 --dir 0,-1,0 --mask 2\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .run = run,
};
