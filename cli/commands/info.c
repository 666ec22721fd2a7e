// rayprobe info: what a scene holds.
#include "rayprobe/heightfield.h"

#include "commands/bounds.h"
#include "commands/load.h"
#include "output/results.h"
#include "output/table.h"

#include <stdlib.h>

typedef struct info_settings {
    scene_settings scene;
    bool json;
} info_settings;

static const option options[] = {
    SCENE_ARGUMENT(info_settings),
    {"--json", NULL, option_flag, offsetof(info_settings, json), "print one line of JSON", false},
    SCENE_OPTIONS(info_settings),
};

typedef struct part_summary {
    rpb_collider_desc collider;
    const char *type;
    size_t triangles;
    precise_bounds bounds;
} part_summary;

typedef struct scene_summary {
    const rpb_scene *scene;
    part_summary *parts;
    size_t part_count;
    uint64_t triangles;
    precise_bounds bounds;
} scene_summary;

static size_t count_triangles(const rpb_shape *shape, const rpb_shape_info *info)
{
    rpb_heightfield_info field = {0};
    if (info->type == RPB_SHAPE_HEIGHTFIELD) rpb_heightfield_get_info(shape, &field);
    return info->family == RPB_FAMILY_SURFACE ? info->triangle_count - field.removed_triangles : 0;
}

static scene_summary summarise(const rpb_scene *scene)
{
    size_t count = rpb_scene_count(scene);
    scene_summary summary = {scene, resize(NULL, count, sizeof(part_summary)), count, 0,
                             empty_bounds()};
    precise_bounds *bounds = tight_bounds(scene);
    for (size_t i = 0; i < count; i++) {
        rpb_collider_desc collider = {0};
        rpb_shape_info info = {0};
        rpb_scene_get(scene, i, &collider);
        rpb_shape_get_info(collider.shape, &info);
        part_summary part = {collider, rpb_shape_type_name(info.type),
                             count_triangles(collider.shape, &info), bounds[i]};
        summary.parts[i] = part;
        summary.triangles += part.triangles;
        summary.bounds = join_bounds(summary.bounds, part.bounds);
    }
    free(bounds);
    return summary;
}

static void add_json_size(text *out, uint64_t triangles, precise_bounds bounds)
{
    text_add(out, ", \"triangles\": ");
    text_add_whole(out, triangles);
    if (bounds_are_empty(bounds)) {
        text_add(out, ", \"bounds\": null");
        return;
    }
    text_add(out, ", \"bounds\": {\"min\": [");
    text_add_position(out, bounds.min);
    text_add(out, "], \"max\": [");
    text_add_position(out, bounds.max);
    text_add(out, "]}");
}

// Adds a scene's origin between two texts, unless it is zero.
static void add_origin(text *out, const char *before, const rpb_scene *scene, const char *after)
{
    rpb_dvec origin = rpb_scene_origin(scene);
    if (origin.x == 0 && origin.y == 0 && origin.z == 0) return;
    text_add(out, before);
    text_add_position(out, origin);
    text_add(out, after);
}

static void add_json_clips(text *out, const rpb_scene *scene)
{
    const rpb_scene_clip *clips;
    size_t count = rpb_scene_clips(scene, &clips);
    for (size_t i = 0; i < count; i++) {
        text_add(out, i ? ", {\"number\": " : ", \"clips\": [{\"number\": ");
        text_add_whole(out, clips[i].number);
        text_add(out, ", \"name\": ");
        text_add_quoted(out, clips[i].name);
        text_add(out, ", \"duration\": ");
        text_add_float(out, clips[i].duration);
        text_add(out, i + 1 < count ? "}" : "}]");
    }
}

static void add_json(text *out, const scene_summary *summary)
{
    text_add(out, "{\"colliders\": ");
    text_add_whole(out, summary->part_count);
    add_json_size(out, summary->triangles, summary->bounds);
    add_origin(out, ", \"origin\": [", summary->scene, "]");
    text_add(out, ", \"parts\": [");
    for (size_t i = 0; i < summary->part_count; i++) {
        const part_summary *part = &summary->parts[i];
        text_add(out, i ? ", {\"id\": " : "{\"id\": ");
        text_add_whole(out, part->collider.id);
        text_add(out, ", \"part\": ");
        text_add_whole(out, part->collider.part);
        add_json_name(out, summary->scene, part->collider.id, part->collider.part);
        text_add(out, ", \"type\": ");
        text_add_quoted(out, part->type);
        text_add(out, ", \"layers\": ");
        text_add_whole(out, part->collider.layers);
        add_json_size(out, part->triangles, part->bounds);
        text_add(out, "}");
    }
    text_add(out, "]");
    add_json_clips(out, summary->scene);
    text_add(out, "}\n");
}

static void add_totals_table(text *out, const scene_summary *summary)
{
    text rows = {0};
    text_add(&rows, "colliders\t");
    text_add_whole(&rows, summary->part_count);
    text_add(&rows, "\ntriangles\t");
    text_add_whole(&rows, summary->triangles);
    if (!bounds_are_empty(summary->bounds)) {
        text_add(&rows, "\nbounds\t");
        text_add_position(&rows, summary->bounds.min);
        text_add(&rows, " to ");
        text_add_position(&rows, summary->bounds.max);
    }
    add_origin(&rows, "\norigin\t", summary->scene, "");
    text_add(&rows, "\n");
    add_table(out, &rows);
}

static void add_parts_table(text *out, const scene_summary *summary)
{
    text rows = {0};
    text_add(&rows, "\nid\tpart\ttype\tlayers\ttriangles\tname\n");
    for (size_t i = 0; i < summary->part_count; i++) {
        const part_summary *part = &summary->parts[i];
        text_add_whole(&rows, part->collider.id);
        text_add(&rows, "\t");
        text_add_whole(&rows, part->collider.part);
        text_add(&rows, "\t");
        text_add(&rows, part->type);
        text_add(&rows, "\t");
        text_add_whole(&rows, part->collider.layers);
        text_add(&rows, "\t");
        if (part->triangles) text_add_whole(&rows, part->triangles);
        text_add(&rows, "\t");
        text_add_visible(&rows,
                         rpb_scene_name(summary->scene, part->collider.id, part->collider.part));
        text_add(&rows, "\n");
    }
    add_table(out, &rows);
}

static void add_clips_table(text *out, const rpb_scene *scene)
{
    const rpb_scene_clip *clips;
    size_t count = rpb_scene_clips(scene, &clips);
    if (count == 0) return;
    text rows = {0};
    text_add(&rows, "\nclip\tseconds\tname\n");
    for (size_t i = 0; i < count; i++) {
        text_add_whole(&rows, clips[i].number);
        text_add(&rows, "\t");
        text_add_float(&rows, clips[i].duration);
        text_add(&rows, "\t");
        text_add_visible(&rows, clips[i].name);
        text_add(&rows, "\n");
    }
    add_table(out, &rows);
}

static int run(char **arguments)
{
    info_settings settings = {0};
    if (!parse_arguments(&info_command, arguments, &settings)) return EXIT_BAD_USAGE;
    rpb_scene *scene;
    int status = read_scene(&settings.scene, &scene);
    if (status != EXIT_DONE) return status;

    scene_summary summary = summarise(scene);
    text out = {0};
    if (settings.json) {
        add_json(&out, &summary);
    } else {
        add_totals_table(&out, &summary);
        if (summary.part_count > 0) add_parts_table(&out, &summary);
        add_clips_table(&out, scene);
    }
    free(summary.parts);
    rpb_scene_destroy(scene);
    return finish_with(&out);
}

const command info_command = {
    .name = "info",
    .summary = "List what a scene holds",
    .usage = "  rayprobe info SCENE [OPTIONS]\n",
    .description =
        "Each part of a model is a collider, and its triangles count each time it is\n"
        "placed. The bounds are tight, along the world's axes. The models' clips follow.\n",
    .examples = "  rayprobe info level.glb\n"
                "  rayprobe info scene.json --json\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .run = run,
};
