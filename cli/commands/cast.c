// rayprobe cast: answers one ray, or a file of them.
#include "base/vec.h"
#include "commands/stream.h"
#include "commands/threads.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct cast_settings {
    scene_settings scene;
    line_source rays;
    const char *shape;
    given_vec3 from, direction, to;
    int query, inside;
    given_float min_distance, max_distance;
    uint32_t mask;
    id_list ignored;
    bool cull_back_faces, skip_overlaps, json;
    unsigned threads;
} cast_settings;

#define FIELD(name) offsetof(cast_settings, name)

// The words of --query and --inside are in the order of query_kind and rpb_inside_rule.
static const option options[] = {
    SCENE_ARGUMENT(cast_settings),
    {"RAYS", NULL, option_string, FIELD(rays.path),
     "a file of JSON lines or CSV; - for standard input", false},
    {"--from", "X,Y,Z", option_vec3, FIELD(from), "the origin of one ray", false},
    {"--dir", "X,Y,Z", option_vec3, FIELD(direction), "its direction, of any length", false},
    {"--to", "X,Y,Z", option_vec3, FIELD(to), "or the point where it ends", false},
    {"--query", QUERY_WORDS, option_choice, FIELD(query), "which hits to find (closest)", false},
    {"--shape", "JSON", option_string, FIELD(shape), "a shape to sweep, for rays that give none",
     false},
    {"--min-distance", "D", option_distance, FIELD(min_distance), "for rays that give none (0)",
     false},
    {"--max-distance", "D", option_distance, FIELD(max_distance),
     "for rays that give none (no limit)", false},
    {"--mask", "BITS", option_mask, FIELD(mask), "for rays that give none (every layer)", false},
    {"--ignore", "ID,...", option_ids, FIELD(ignored), "pass through these ids", false},
    {"--inside", "skip|start|exit", option_choice, FIELD(inside),
     "where a ray hits a solid it starts in (skip)", false},
    {"--cull-back-faces", NULL, option_flag, FIELD(cull_back_faces),
     "pass through the backs of triangles", false},
    {"--skip-overlaps", NULL, option_flag, FIELD(skip_overlaps),
     "sweep through what a shape starts sunk in", false},
    {"--threads", "N", option_threads, FIELD(threads), "changes only the speed (one a processor)",
     false},
    {"--json", NULL, option_flag, FIELD(json), "print JSON for one ray on a terminal too", false},
    {"--max-ray-line-bytes", "N", option_bytes, FIELD(rays.max_line_bytes),
     "the longest line in a file of rays (1048576)", false},
    SCENE_OPTIONS(cast_settings),
};

static const char *find_misuse(const cast_settings *settings)
{
    bool has_aim = settings->direction.is_given || settings->to.is_given;
    if (settings->rays.path && (settings->from.is_given || has_aim))
        return "give a file of rays or one ray, not both";
    if (!settings->rays.path && !(settings->from.is_given && has_aim))
        return "cast needs a file of rays, or --from with --dir or --to";
    if (settings->direction.is_given && settings->to.is_given)
        return "give --dir or --to, not both";
    if (settings->max_distance.is_given &&
        settings->min_distance.value > settings->max_distance.value)
        return "--min-distance is more than --max-distance";
    if (settings->shape && settings->query == QUERY_THROUGH)
        return "--query through is for rays, and cannot sweep a --shape";
    return NULL;
}

// The one ray, or the defaults for those of a file.
static given_ray make_ray(const cast_settings *settings)
{
    const given_vec3 *from = &settings->from, *to = &settings->to;
    rpb_ray ray = rpb_ray_from(from->value, settings->direction.value);
    if (to->is_given && is_far(from->precise))
        ray = rpb_ray_between((rpb_vec3){0, 0, 0}, about_origin(to->precise, from->precise));
    else if (to->is_given)
        ray = rpb_ray_between(from->value, to->value);
    ray.origin = from->value;
    if (settings->min_distance.is_given) ray.min_distance = settings->min_distance.value;
    if (settings->max_distance.is_given) ray.max_distance = settings->max_distance.value;
    ray.mask = settings->mask;
    return (given_ray){from->precise, ray};
}

static void warn_of_key(void *context, const char *key)
{
    (void)context;
    report_warning("--shape: unknown key \"%.*s\" is ignored", SPAN_EXCERPT(span_of(key)));
}

// Reports a failure. The caller releases the probe either way.
static bool make_probe(const char *json, rpb_probe *probe)
{
    span rest = span_of(json);
    rpb_error error;
    if (rpb_probe_parse(&rest, NULL, warn_of_key, probe, &error) != RPB_OK) {
        report_error("bad %s", error.message);
        return false;
    }
    rest = span_trim(rest);
    if (rest.begin < rest.end) report_error("bad shape: '%.*s' follows it", SPAN_EXCERPT(rest));
    return rest.begin == rest.end;
}

// Loads the scene and answers `file` or, if that is NULL, `ray`.
static int answer(const cast_settings *settings, const rpb_probe *probe, const given_ray *ray,
                  ray_file *file)
{
    loaded_scene loaded;
    int status = load_scene(&settings->scene, &loaded);
    if (status != EXIT_DONE) return status;
    bool is_for_a_person = !file && !settings->json && isatty(STDOUT_FILENO);
    query asked = {.kind = (query_kind)settings->query,
                   .options = {.inside = (rpb_inside_rule)settings->inside,
                               .cull_back_faces = settings->cull_back_faces,
                               .skip_overlaps = settings->skip_overlaps,
                               .ignored_ids = settings->ignored.ids,
                               .ignored_count = settings->ignored.count},
                   .probe = probe->shape ? probe : NULL,
                   .loaded = &loaded,
                   .format = is_for_a_person ? &table_results : &json_results};
    status = file ? answer_ray_file(&asked, file, settings->threads) : answer_one_ray(&asked, ray);
    unload_scene(&loaded);
    return status;
}

// The rays are tried first, so that a slip in them does not wait for a large scene to load.
static int cast(const cast_settings *settings, rpb_probe *probe)
{
    const char *misuse = find_misuse(settings);
    if (misuse) return usage_error(&cast_command, "%s", misuse);
    if (settings->shape && !make_probe(settings->shape, probe)) return EXIT_BAD_INPUT;
    given_ray ray = make_ray(settings);
    if (!settings->rays.path) {
        ray_fault fault;
        if (check_ray(&ray.ray, &fault)) return answer(settings, probe, &ray, NULL);
        report_error("bad ray: %s", fault.cause);
        return EXIT_BAD_INPUT;
    }
    if (!spares_rays(settings->scene.guard, settings->rays.path)) return EXIT_BAD_USAGE;
    ray_file file;
    line_source source = settings->rays;
    source.encoding = settings->scene.read.encoding;
    if (!ray_file_open(&file, &source, &ray.ray)) return EXIT_BAD_INPUT;
    file.refuses_shapes = settings->query == QUERY_THROUGH;
    int status = answer(settings, probe, NULL, &file);
    ray_file_close(&file);
    return status;
}

static int run(char **arguments)
{
    cast_settings settings = {.mask = RPB_ALL_LAYERS, .threads = count_processors()};
    rpb_probe probe = rpb_probe_from(NULL);
    int status = parse_arguments(&cast_command, arguments, &settings) ? cast(&settings, &probe)
                                                                      : EXIT_BAD_USAGE;
    rpb_shape_release((rpb_shape *)probe.shape);
    free(settings.ignored.ids);
    return status;
}

const command cast_command = {
    .name = "cast",
    .summary = "Find what rays hit in a scene",
    .usage = "  rayprobe cast SCENE RAYS [OPTIONS]\n"
             "  rayprobe cast SCENE --from X,Y,Z (--dir X,Y,Z | --to X,Y,Z) [OPTIONS]\n",
    .description =
        "A ray is a line such as {\"origin\": [0,1,0], \"direction\": [0,0,1]}, or a CSV\n"
        "row with the columns ox, oy, oz, dx, dy, dz. Either may add max_distance, mask,\n"
        "min_distance and ignore_id. Each ray gets one line of JSON, in order, at once.\n"
        "With \"shape\": {\"type\": \"sphere\", \"radius\": 0.5}, a ray sweeps that shape.\n"
        "RAYPROBE_ISA=scalar|sse2|avx2|avx512|neon forces a kernel.\n",
    .examples = "  rayprobe cast level.glb --from 0,10,0 --dir 0,-1,0\n"
                "  rayprobe cast scene.json sight-lines.csv --query any > blocked.jsonl\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .run = run,
};
