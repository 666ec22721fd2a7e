// rayprobe pack: a scene, and optionally its frame, as the arrays that the shaders read.
#include "rayprobe/gpu.h"

#include "commands/stage.h"
#include "output/file.h"

#include <stdlib.h>
#include <string.h>

typedef struct pack_settings {
    scene_settings scene;
    shot_settings shot;
    const char *output, *frame_output;
    given_float tolerance;
    bool is_instanced;
} pack_settings;

#define FIELD(name) offsetof(pack_settings, name)

static const option options[] = {
    SCENE_ARGUMENT(pack_settings),
    {"-o", "OUT.f32", option_string, FIELD(output), "the file for the scene's array", true},
    {"--instanced", NULL, option_flag, FIELD(is_instanced),
     "keep solids exact, and store each other shape once", false},
    {"--tolerance", "SHARE", option_distance, FIELD(tolerance),
     "how far triangles may lie within a round shape, over its width (0.003)", false},
    {"--frame", "FILE", option_string, FIELD(frame_output),
     "also write the array of the camera and lights", false},
    SHOT_OPTIONS(pack_settings),
    SCENE_OPTIONS(pack_settings),
};

static const char *find_misuse(const pack_settings *settings)
{
    const given_float *tolerance = &settings->tolerance;
    if (tolerance->is_given && !(tolerance->value >= 0.00001f && tolerance->value <= 0.25f))
        return "--tolerance must be from 0.00001 to 0.25";
    return find_shot_misuse(&settings->shot);
}

// The caller frees the bytes.
static output_file file_of_floats(const char *path, const float *floats, size_t count)
{
    uint8_t *bytes = resize(NULL, count, sizeof(uint32_t));
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &floats[i], sizeof bits);
        for (size_t k = 0; k < sizeof bits; k++)
            bytes[i * sizeof bits + k] = (uint8_t)(bits >> 8 * k);
    }
    return (output_file){path, bytes, count * sizeof(uint32_t)};
}

static bool pack_frame(const char *path, const rpb_frame *frame, output_file *file)
{
    size_t count = rpb_frame_float_count(frame);
    float *floats = resize(NULL, count, sizeof *floats);
    const char *reason;
    rpb_status status = rpb_frame_pack(frame, floats, count, &reason);
    if (status == RPB_OK)
        *file = file_of_floats(path, floats, count);
    else
        report_error("cannot pack the frame: %s", reason);
    free(floats);
    return status == RPB_OK;
}

static void tell_origin(rpb_dvec origin)
{
    if (origin.x == 0 && origin.y == 0 && origin.z == 0) return;
    report_warning("the scene lies too far out for floats, so it is packed about %.0f, %.0f, %.0f",
                   origin.x, origin.y, origin.z);
}

// The library's reason names its own option.
static void report_refusal(const char *path, const char *reason)
{
    static const char field[] = "is_instanced";
    const char *named = strstr(reason, field);
    if (named)
        report_error("%s: cannot pack: %.*s--instanced%s", path, (int)(named - reason), reason,
                     named + strlen(field));
    else
        report_error("%s: cannot pack: %s", path, reason);
}

static int pack(const pack_settings *settings, const stage *scene)
{
    rpb_pack_options wanted = {.tolerance = settings->tolerance.value,
                               .is_instanced = settings->is_instanced};
    rpb_packed packed;
    const char *reason;
    if (rpb_tracer_pack(scene->tracer, &wanted, &packed, &reason) != RPB_OK) {
        report_refusal(settings->scene.path, reason);
        return EXIT_BAD_INPUT;
    }
    output_file files[2] = {file_of_floats(settings->output, packed.floats, packed.float_count)};
    rpb_packed_destroy(&packed);
    bool has_frame = settings->frame_output != NULL;
    bool is_done = (!has_frame || pack_frame(settings->frame_output, &scene->frame, &files[1])) &&
                   write_output_files(files, has_frame ? 2 : 1);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        free((void *)files[i].bytes);
    if (is_done) tell_origin(scene->origin);
    return is_done ? EXIT_DONE : EXIT_BAD_INPUT;
}

static int run(char **arguments)
{
    pack_settings settings = {.shot = default_shot};
    if (!parse_arguments(&pack_command, arguments, &settings)) return EXIT_BAD_USAGE;
    const char *misuse = find_misuse(&settings);
    if (misuse) return usage_error(&pack_command, "%s", misuse);
    if (settings.frame_output && are_one_file(settings.output, settings.frame_output))
        return usage_error(&pack_command, "-o and --frame must name different files, but %s is %s",
                           settings.frame_output, settings.output);
    settings.scene.guard = (output_guard){.outputs = {settings.output, settings.frame_output}};
    if (!check_output_file(settings.output)) return EXIT_BAD_INPUT;
    if (settings.frame_output && !check_output_file(settings.frame_output)) return EXIT_BAD_INPUT;

    stage scene;
    int status = stage_open(&scene, &settings.scene, &settings.shot);
    if (status == EXIT_DONE && settings.frame_output) status = stage_aim(&scene, &settings.shot);
    if (status == EXIT_DONE) status = pack(&settings, &scene);
    stage_close(&scene);
    return status;
}

const command pack_command = {
    .name = "pack",
    .summary = "Write a scene as the array that the GPU shaders read",
    .usage = "  rayprobe pack SCENE -o OUT.f32 [--frame FILE] [OPTIONS]\n",
    .description =
        "The files hold little-endian 32-bit floats. The options from --size to --fov go into\n"
        "the frame, which then gives the picture that render would.\n",
    .examples = "  rayprobe pack level.glb -o level.f32\n"
                "  rayprobe pack forest.glb -o forest.f32 --instanced\n"
                "  rayprobe pack scene.json -o scene.f32 --frame frame.f32 --size 1280x720\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .run = run,
};
