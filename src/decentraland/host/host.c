// Makes and frees a host, and shares each frame among its scenes.
#include "decentraland/host/inputs.h"
#include "decentraland/host/tick.h"
#include "decentraland/scene/scene.h"

// A plane is a thin box, as in the explorers, so that it has two sides whatever is culled.
static rpb_status make_primitives(rpb_dcl_host *host)
{
    const rpb_allocator *allocator = &host->allocator;
    rpb_shape **shapes = host->primitives;
    rpb_cylinder_desc cylinder = {
        .allocator = allocator, .radius_top = 0.5f, .radius_bottom = 0.5f, .height = 1};
    rpb_status status = rpb_shape_box(&(rpb_box_desc){allocator, {1, 1, 1}}, &shapes[0]);
    if (status == RPB_OK)
        status = rpb_shape_sphere(&(rpb_sphere_desc){allocator, 0.5f}, &shapes[1]);
    if (status == RPB_OK) status = rpb_shape_cylinder(&cylinder, &shapes[2]);
    if (status == RPB_OK)
        status = rpb_shape_box(&(rpb_box_desc){allocator, {1, 1, 0.01f}}, &shapes[3]);
    return status;
}

rpb_status rpb_dcl_host_create(const rpb_dcl_host_options *options, rpb_dcl_host **host)
{
    const rpb_dcl_host_options defaults = {0};
    if (!host) return RPB_ERROR_NULL;
    *host = NULL;
    if (!options) options = &defaults;
    rpb_allocator allocator;
    rpb_status status = rpb_allocator_choose(options->allocator, &allocator);
    if (status != RPB_OK) return status;
    if (rpb_component_of(options->window_idle_component, 0) != RPB_COMPONENT_COUNT ||
        options->window_idle_component == RPB_TRIGGER_RESULT_ID ||
        options->window_idle_component == RPB_POINTER_RESULT_ID)
        return RPB_ERROR_ARGUMENT;

    rpb_dcl_host *made = rpb_allocate(&allocator, 1, sizeof *made);
    if (!made) return RPB_ERROR_OUT_OF_MEMORY;
    *made = (rpb_dcl_host){.options = *options, .allocator = allocator};
    status = make_primitives(made);
    if (status == RPB_OK) status = rpb_dcl_host_set_canvas(made, &(rpb_dcl_canvas){0});
    if (status == RPB_OK) *host = made;
    if (status != RPB_OK) rpb_dcl_host_destroy(made);
    return status;
}

void rpb_dcl_host_destroy(rpb_dcl_host *host)
{
    if (!host) return;
    while (host->scene_count > 0)
        rpb_dcl_scene_destroy(host->scenes[host->scene_count - 1]);
    for (size_t i = 0; i < sizeof host->primitives / sizeof(rpb_shape *); i++)
        rpb_shape_release(host->primitives[i]);
    rpb_host_drop_avatars(host);
    rpb_allocator allocator = host->allocator;
    rpb_release(&allocator, host->realm, host->realm_capacity, 1);
    rpb_release(&allocator, host->scenes, host->scene_capacity, sizeof(rpb_dcl_scene *));
    rpb_release(&allocator, host, 1, sizeof *host);
}

// To the nearest of a scene's parcels, on the ground, squared.
static double distance_to(const rpb_dcl_scene *scene, const rpb_dcl_pose *player)
{
    double least = INFINITY;
    for (size_t i = 0; i < scene->options.parcel_count; i++) {
        rpb_dcl_parcel parcel = scene->options.parcels[i];
        double x = rpb_max(fabs(player->x - (16.0 * parcel.x + 8)) - 8, 0);
        double z = rpb_max(fabs(player->z - (16.0 * parcel.y + 8)) - 8, 0);
        least = rpb_min(least, x * x + z * z);
    }
    return least;
}

static bool goes_before(const rpb_dcl_scene *a, const rpb_dcl_scene *b)
{
    return a->distance != b->distance ? a->distance < b->distance : a->serial < b->serial;
}

// By insertion, since the order hardly changes from one frame to the next.
static void sort_scenes(rpb_dcl_host *host)
{
    for (size_t i = 0; i < host->scene_count; i++) {
        rpb_dcl_scene *scene = host->scenes[i];
        scene->distance = scene->options.is_global ? -1 : distance_to(scene, &host->player.pose);
        size_t place = i;
        for (; place > 0 && goes_before(scene, host->scenes[place - 1]); place--)
            host->scenes[place] = host->scenes[place - 1];
        host->scenes[place] = scene;
    }
}

rpb_status rpb_dcl_host_frame(rpb_dcl_host *host, double seconds)
{
    if (!host) return RPB_ERROR_NULL;
    if (!isfinite(host->time + seconds)) return RPB_ERROR_NOT_FINITE;
    if (seconds < 0) return RPB_ERROR_ARGUMENT;
    host->frame++;
    host->time += seconds;
    sort_scenes(host);

    const rpb_dcl_host_options *options = &host->options;
    uint64_t left = options->frame_quota ? options->frame_quota : UINT64_MAX;
    rpb_status worst = RPB_OK;
    for (size_t i = 0; i < host->scene_count && left > 0; i++) {
        rpb_dcl_scene *scene = host->scenes[i];
        if (!scene->batches) continue;
        scene->allowance = scene->options.quota < left ? scene->options.quota : left;
        scene->work = 0;
        scene->clock_start = options->clock ? options->clock(options->context) : 0;
        rpb_status status = rpb_tick_run(scene);
        if (status != RPB_OK) worst = status;
        uint64_t spent = rpb_quota_spent(scene);
        left -= spent < left ? spent : left;
    }
    return worst;
}
