// rayprobe render: a traced picture of a scene, as a PNG file.
#include "rayprobe/image.h"

#include "commands/overlay.h"
#include "commands/threads.h"
#include "output/file.h"
#include "output/progress.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct render_settings {
    scene_settings scene;
    shot_settings shot;
    const char *output;
    line_source rays;
    int view, shadows;
    unsigned threads;
} render_settings;

#define FIELD(name) offsetof(render_settings, name)

// The words of --view and --shadows are in the order of rpb_view and rpb_shadows.
static const option options[] = {
    SCENE_ARGUMENT(render_settings),
    {"-o", "OUT.png", option_string, FIELD(output), "the file to write", true},
    SHOT_OPTIONS(render_settings),
    {"--view", "shaded|normals|depth|ids|layers", option_choice, FIELD(view),
     "what to show (shaded)", false},
    {"--shadows", "exact|spheres", option_choice, FIELD(shadows),
     "by rays, or by bounding spheres (exact)", false},
    {"--rays", "FILE", option_string, FIELD(rays.path), "draw these rays and their hits", false},
    {"--threads", "N", option_threads, FIELD(threads), "changes only the speed (one a processor)",
     false},
    {"--max-ray-line-bytes", "N", option_bytes, FIELD(rays.max_line_bytes),
     "the longest line in a file of rays (1048576)", false},
    SCENE_OPTIONS(render_settings),
};

typedef struct painting {
    const stage *scene;
    uint8_t *rgb;
    pthread_mutex_t lock; // Guards the rest.
    uint32_t next_row;
    progress bar;
} painting;

// Rows are painted several at a time, so that their rays make square packets.
enum { BAND_ROWS = 4 };

static bool take_band(painting *self, uint32_t *row)
{
    uint32_t height = self->scene->frame.height;
    pthread_mutex_lock(&self->lock);
    *row = self->next_row;
    if (*row < height) self->next_row += height - *row < BAND_ROWS ? height - *row : BAND_ROWS;
    progress_update(&self->bar, *row, (double)*row / height);
    pthread_mutex_unlock(&self->lock);
    return *row < height;
}

static void paint_rows(void *context, unsigned index)
{
    (void)index;
    painting *self = context;
    const rpb_frame *frame = &self->scene->frame;
    size_t stride = 3 * (size_t)frame->width;
    // The frame has been checked, and the rows lie within it.
    for (uint32_t row; take_band(self, &row);) {
        uint32_t rows = frame->height - row < BAND_ROWS ? frame->height - row : BAND_ROWS;
        (void)rpb_render(self->scene->tracer, frame, (rpb_tile){0, row, frame->width, rows},
                         self->rgb + row * stride, stride);
    }
}

// The caller frees the pixels.
static uint8_t *paint(const stage *scene, unsigned threads)
{
    const rpb_frame *frame = &scene->frame;
    painting self = {.scene = scene,
                     .rgb = resize(NULL, (size_t)frame->width * frame->height, 3),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .bar = progress_start("rows", false)};
    run_on_threads(threads < frame->height ? threads : frame->height, paint_rows, &self);
    hide_status();
    pthread_mutex_destroy(&self.lock);
    return self.rgb;
}

// The tracer's camera is right-handed, so it sees a left-handed world with its sides swapped.
static void swap_sides(const rpb_frame *frame, uint8_t *rgb)
{
    size_t stride = 3 * (size_t)frame->width;
    for (uint8_t *row = rgb; row < rgb + stride * frame->height; row += stride) {
        for (uint8_t *left = row, *right = row + stride - 3; left < right; left += 3, right -= 3) {
            uint8_t held[3];
            memcpy(held, left, 3);
            memcpy(left, right, 3);
            memcpy(right, held, 3);
        }
    }
}

static bool save(const char *path, const rpb_frame *frame, const uint8_t *rgb)
{
    size_t size = 0;
    void *png = NULL;
    rpb_status status = rpb_png_encode(rgb, frame->width, frame->height, NULL, &size);
    if (status == RPB_OK) {
        png = resize(NULL, size, 1);
        status = rpb_png_encode(rgb, frame->width, frame->height, png, &size);
    }
    if (status != RPB_OK) report_error("%s: %s", path, rpb_status_text(status));
    bool is_saved = status == RPB_OK && write_output_files(&(output_file){path, png, size}, 1);
    free(png);
    return is_saved;
}

static int render(const render_settings *settings, stage *scene)
{
    ray_tracks tracks = {0};
    int status = stage_aim(scene, &settings->shot);
    if (status == EXIT_DONE && settings->rays.path)
        status = track_rays(scene, &settings->rays, &tracks);
    if (status == EXIT_DONE) {
        scene->frame.view = (rpb_view)settings->view;
        scene->lighting.shadows = (rpb_shadows)settings->shadows;
        uint8_t *rgb = paint(scene, settings->threads);
        draw_tracks(scene, &tracks, rgb);
        if (scene->dcl.scene) swap_sides(&scene->frame, rgb);
        if (!save(settings->output, &scene->frame, rgb)) status = EXIT_BAD_INPUT;
        free(rgb);
    }
    free(tracks.items);
    return status;
}

static bool is_folder(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

static int run(char **arguments)
{
    render_settings settings = {.shot = default_shot, .threads = count_processors()};
    if (!parse_arguments(&render_command, arguments, &settings)) return EXIT_BAD_USAGE;
    settings.rays.encoding = settings.scene.read.encoding;
    const char *misuse = find_shot_misuse(&settings.shot);
    if (misuse) return usage_error(&render_command, "%s", misuse);
    settings.scene.guard.outputs[0] = settings.output;
    if (settings.rays.path && !spares_rays(settings.scene.guard, settings.rays.path))
        return EXIT_BAD_USAGE;
    if (!check_output_file(settings.output)) return EXIT_BAD_INPUT;

    stage scene;
    int status = is_folder(settings.scene.path)
                     ? stage_open_dcl(&scene, &settings.scene)
                     : stage_open(&scene, &settings.scene, &settings.shot);
    if (status == EXIT_DONE) status = render(&settings, &scene);
    stage_close(&scene);
    return status;
}

const command render_command = {
    .name = "render",
    .summary = "Trace a picture of a scene",
    .usage =
        "  rayprobe render SCENE -o OUT.png [--size WxH] [--samples N] [--bounces N] [OPTIONS]\n",
    .description =
        "A scene with no camera or lights gets ones that show all of it. SCENE may also be\n"
        "a Decentraland scene's folder. With --rays, a ray that hits is yellow and one that\n"
        "misses is blue; a hit is a red dot with a green normal. Hidden parts are fainter.\n",
    .examples = "  rayprobe render level.glb -o level.png\n"
                "  rayprobe render scene.json -o rays.png --view ids --rays sight-lines.csv\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .run = run,
};
