// rayprobe pick: what is under a point of a viewport, or within a rectangle of it.
#include "rayprobe/pick.h"

#include "base/vec.h"
#include "commands/answers.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct pick_settings {
    scene_settings scene;
    given_vec3 eye, target, up;
    given_float fov, view_height, near_depth, far_depth;
    given_pair size, at, to;
    int query, pixels;
    uint32_t mask;
    id_list ignored;
    bool wholly_inside, cull_back_faces, json;
} pick_settings;

#define FIELD(name) offsetof(pick_settings, name)

// The words of --query and --pixels are in the order of query_kind and rpb_pixel_rule.
static const option options[] = {
    SCENE_ARGUMENT(pick_settings),
    {"--eye", "X,Y,Z", option_vec3, FIELD(eye), "where the camera is", true},
    {"--target", "X,Y,Z", option_vec3, FIELD(target), "the point that it looks at", true},
    {"--up", "X,Y,Z", option_vec3, FIELD(up), "the direction that shows as up (0,1,0)", false},
    {"--fov", "DEG", option_distance, FIELD(fov), "the vertical field of view", false},
    {"--orthographic", "HEIGHT", option_distance, FIELD(view_height),
     "or the height of a parallel view, in world units", false},
    {"--near", "D", option_distance, FIELD(near_depth), "the least depth that shows (0)", false},
    {"--far", "D", option_distance, FIELD(far_depth), "the greatest (no limit)", false},
    {"--size", "WxH", option_size, FIELD(size), "the size of the viewport", true},
    {"--at", "X,Y", option_pair, FIELD(at), "the point of it to pick at", true},
    {"--to", "X,Y", option_pair, FIELD(to), "select in the rectangle from --at to here", false},
    {"--wholly-inside", NULL, option_flag, FIELD(wholly_inside),
     "leave out what the rectangle only touches", false},
    {"--pixels", "continuous|indexed", option_choice, FIELD(pixels),
     "the far corner is W,H or W-1,H-1 (continuous)", false},
    {"--query", QUERY_WORDS, option_choice, FIELD(query), "which hits to find (closest)", false},
    {"--mask", "BITS", option_mask, FIELD(mask), "the layers to see (every layer)", false},
    {"--ignore", "ID,...", option_ids, FIELD(ignored), "pass through these ids", false},
    {"--cull-back-faces", NULL, option_flag, FIELD(cull_back_faces),
     "pass through the backs of triangles", false},
    {"--json", NULL, option_flag, FIELD(json), "print JSON on a terminal too", false},
    SCENE_OPTIONS(pick_settings),
};

static const char *find_misuse(const pick_settings *settings)
{
    if (settings->fov.is_given == settings->view_height.is_given)
        return "pick needs --fov or --orthographic, and not both";
    if (settings->fov.is_given && !(settings->fov.value > 0 && settings->fov.value < 180))
        return "--fov must be more than 0 and less than 180";
    if (settings->view_height.is_given && settings->view_height.value == 0)
        return "--orthographic must be more than 0";
    if (settings->far_depth.is_given && settings->far_depth.value <= settings->near_depth.value)
        return "--far must be more than --near";
    if (settings->pixels == RPB_PIXELS_INDEXED && (settings->size.x <= 1 || settings->size.y <= 1))
        return "--pixels indexed needs a size of 2x2 or more";
    if (settings->wholly_inside && !settings->to.is_given) return "--wholly-inside needs --to";
    if (settings->to.is_given && (settings->query != QUERY_CLOSEST || settings->cull_back_faces))
        return "--query and --cull-back-faces are for a point, and --to makes a rectangle";
    return NULL;
}

static rpb_vec2 point_of(given_pair pair)
{
    return (rpb_vec2){pair.x, pair.y};
}

// As for rpb_pick, a point outside the viewport misses.
static bool is_in_view(const pick_settings *settings)
{
    rpb_vec2 at = point_of(settings->at);
    float lost = settings->pixels == RPB_PIXELS_INDEXED ? 1 : 0;
    return at.x >= 0 && at.y >= 0 && at.x <= settings->size.x - lost &&
           at.y <= settings->size.y - lost;
}

// Makes the camera and the ray of --at, about an origin, or says why not.
static bool aim(const pick_settings *settings, rpb_dvec origin, rpb_camera *camera, rpb_ray *ray)
{
    rpb_camera_desc desc = {.viewport = {.width = settings->size.x,
                                         .height = settings->size.y,
                                         .rule = (rpb_pixel_rule)settings->pixels},
                            .eye = about_origin(settings->eye.precise, origin),
                            .target = about_origin(settings->target.precise, origin),
                            .up = settings->up.value,
                            .fov_degrees = settings->fov.value,
                            .view_height = settings->view_height.value,
                            .near_depth = settings->near_depth.value,
                            .far_depth = settings->far_depth.value};
    rpb_status status = rpb_camera_look_at(&desc, camera);
    if (status == RPB_OK) status = rpb_camera_ray(camera, point_of(settings->at), ray);
    if (status == RPB_ERROR_ZERO_DIRECTION)
        report_error("bad camera: the target is at the eye, or --up lies along the view");
    else if (status != RPB_OK)
        report_error("bad camera: %s", rpb_status_text(status));
    ray->mask = is_in_view(settings) ? settings->mask : 0;
    return status == RPB_OK;
}

static int answer_marquee(const pick_settings *settings, const rpb_world *world,
                          const rpb_camera *camera, const query *asked)
{
    rpb_marquee marquee = {.from = point_of(settings->at),
                           .to = point_of(settings->to),
                           .wholly_inside = settings->wholly_inside};
    const loaded_scene *loaded = asked->loaded;
    size_t capacity = rpb_scene_count(loaded->scene), count = 0;
    rpb_key *keys = resize(NULL, capacity + 1, sizeof *keys);
    rpb_status status = rpb_pick_marquee(world, camera, &marquee, settings->mask, &asked->options,
                                         keys, capacity, &count);
    text out = {0};
    if (status == RPB_OK)
        asked->format->add_selected(&out, loaded->scene, keys, count);
    else
        report_error("bad rectangle: %s", rpb_status_text(status));
    free(keys);
    return status == RPB_OK ? finish_with(&out) : EXIT_BAD_INPUT;
}

static int answer(const pick_settings *settings, loaded_scene *loaded)
{
    const site *place = open_site(loaded, nearest_site(&loaded->sites, settings->eye.precise));
    rpb_camera camera;
    rpb_ray ray;
    if (!aim(settings, place->origin, &camera, &ray)) return EXIT_BAD_INPUT;

    bool is_for_a_person = !settings->json && isatty(STDOUT_FILENO);
    query asked = {.kind = (query_kind)settings->query,
                   .options = {.cull_back_faces = settings->cull_back_faces,
                               .ignored_ids = settings->ignored.ids,
                               .ignored_count = settings->ignored.count},
                   .loaded = loaded,
                   .format = is_for_a_person ? &table_results : &json_results};
    if (settings->to.is_given) return answer_marquee(settings, place->world, &camera, &asked);
    return answer_one_ray(&asked, &(given_ray){vec_add(place->origin, widen(ray.origin)), ray});
}

static int pick(const pick_settings *settings)
{
    const char *misuse = find_misuse(settings);
    if (misuse) return usage_error(&pick_command, "%s", misuse);
    loaded_scene loaded;
    int status = load_scene(&settings->scene, &loaded);
    if (status != EXIT_DONE) return status;
    status = answer(settings, &loaded);
    unload_scene(&loaded);
    return status;
}

static int run(char **arguments)
{
    pick_settings settings = {.mask = RPB_ALL_LAYERS};
    int status =
        parse_arguments(&pick_command, arguments, &settings) ? pick(&settings) : EXIT_BAD_USAGE;
    free(settings.ignored.ids);
    return status;
}

const command pick_command = {
    .name = "pick",
    .summary = "Find what is under a point of a viewport",
    .usage = "  rayprobe pick SCENE --eye X,Y,Z --target X,Y,Z --fov DEG --size WxH --at X,Y "
             "[OPTIONS]\n",
    .description = "0,0 is the viewport's top-left corner and W,H its bottom-right. The answer is\n"
                   "printed as cast prints it, with distances from the eye.\n",
    .examples = "  rayprobe pick level.glb --eye 0,2,8 --target 0,0,0 --fov 60 --size 800x600 --at "
                "400,300\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .run = run,
};
