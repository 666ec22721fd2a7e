// Selects the colliders in the frustum behind a rectangle of the screen.
//
// A probe's tolerances grow with its size, and the frustum may be endless, so the whole of it only
// finds candidates. A candidate's bounds settle it if they cross none of the frustum's planes.
// Otherwise it is probed with a region that is cut down to its own size.
#include "core/base/shortlist.h"
#include "kits/pick/region.h"

enum { BOX_CORNERS = 8 };

// How far the search for candidates goes in view space: beyond any world, and well within floats.
static const double REACH = 0x1p60;

typedef struct selection {
    rpb_camera_view view;
    rpb_plane planes[RPB_FRUSTUM_PLANES];
    bool wholly_inside;
    const rpb_world *world;
    rpb_cast_options options; // The caller's.
    rpb_shortlist keys;
    rpb_status status;
} selection;

// The corners of a collider's own bounds, in view space.
static void find_corners(const selection *s, rpb_key key, rpb_dvec corners[BOX_CORNERS])
{
    rpb_collider_desc collider = {0};
    rpb_bounds bounds = {0};
    rpb_world_get(s->world, key.id, key.part, &collider);
    rpb_world_get_local_bounds(s->world, key.id, key.part, &bounds);
    rpb_dmat linear = rpb_linear_part(&collider.transform);
    rpb_vec3 min = bounds.min, max = bounds.max;
    for (int i = 0; i < BOX_CORNERS; i++) {
        rpb_dvec local = {i & 1 ? max.x : min.x, i & 2 ? max.y : min.y, i & 4 ? max.z : min.z};
        corners[i] = rpb_view_from_world(
            &s->view, rpb_add(rpb_apply(&linear, local), rpb_widen(collider.transform.position)));
    }
}

// A box with room to spare around the corners, so that its own faces decide nothing.
static rpb_region surround(const rpb_dvec corners[BOX_CORNERS])
{
    rpb_dvec centre = rpb_scale(rpb_add(corners[0], corners[BOX_CORNERS - 1]), 0.5);
    double radius = 0;
    for (int i = 0; i < BOX_CORNERS; i++)
        radius = rpb_max(radius, 2 * rpb_largest(rpb_sub(corners[i], centre)));
    rpb_dvec reach = {radius, radius, radius};
    return rpb_region_of_box(rpb_sub(centre, reach), rpb_add(centre, reach));
}

static bool is_key(void *context, size_t ray_index, uint64_t id, uint32_t part)
{
    (void)ray_index;
    const rpb_key *key = context;
    return key->id == id && key->part == part;
}

static bool touches(selection *s, const rpb_region *region, rpb_key key)
{
    rpb_cast_options only = {.predicate = is_key, .context = &key};
    bool is_touched = false;
    if (s->status == RPB_OK)
        s->status = rpb_region_touches(region, &s->view, s->world, RPB_ALL_LAYERS, &only, true,
                                       &is_touched);
    return is_touched;
}

static bool is_selected(selection *s, rpb_key key)
{
    rpb_dvec corners[BOX_CORNERS];
    find_corners(s, key, corners);
    rpb_plane crossed[RPB_FRUSTUM_PLANES];
    int crossed_count = 0;
    for (int i = 0; i < RPB_FRUSTUM_PLANES; i++) {
        int within = 0;
        for (int j = 0; j < BOX_CORNERS; j++)
            within += rpb_plane_value(s->planes[i], corners[j]) >= 0;
        if (within == 0) return false;
        if (within < BOX_CORNERS) crossed[crossed_count++] = s->planes[i];
    }
    if (crossed_count == 0) return true;

    rpb_region around = surround(corners), inside = around;
    for (int i = 0; i < crossed_count; i++) {
        rpb_region beyond = around;
        rpb_region_cut(&beyond, rpb_plane_scale(crossed[i], -1));
        if (s->wholly_inside && touches(s, &beyond, key)) return false;
        rpb_region_cut(&inside, crossed[i]);
    }
    return touches(s, &inside, key);
}

// An overlap asks its predicate once about each candidate. This one judges the candidate itself,
// and turns it down so that the overlap spends nothing on it.
static bool consider(void *context, size_t ray_index, uint64_t id, uint32_t part)
{
    selection *s = context;
    rpb_key key = {id, part};
    bool takes_part =
        !s->options.predicate || s->options.predicate(s->options.context, ray_index, id, part);
    if (takes_part && is_selected(s, key)) rpb_shortlist_offer(&s->keys, &key);
    return false;
}

static rpb_status select_in_frustum(selection *s, uint32_t mask)
{
    rpb_region frustum =
        rpb_region_of_box((rpb_dvec){-REACH, -REACH, -REACH}, (rpb_dvec){REACH, REACH, REACH});
    for (int i = 0; i < RPB_FRUSTUM_PLANES; i++)
        rpb_region_cut(&frustum, s->planes[i]);
    rpb_cast_options gather = {.ignored_ids = s->options.ignored_ids,
                               .ignored_count = s->options.ignored_count,
                               .predicate = consider,
                               .context = s};
    bool is_touched;
    rpb_status status =
        rpb_region_touches(&frustum, &s->view, s->world, mask, &gather, false, &is_touched);
    return status == RPB_OK ? s->status : status;
}

rpb_status rpb_pick_marquee(const rpb_world *world, const rpb_camera *camera,
                            const rpb_marquee *marquee, uint32_t mask,
                            const rpb_cast_options *options, rpb_key *keys, size_t capacity,
                            size_t *count)
{
    if (!world || !marquee || !count || (!keys && capacity > 0)) return RPB_ERROR_NULL;
    selection s = {.world = world, .keys = {keys, sizeof *keys, capacity, rpb_key_precedes, 0}};
    rpb_status status = rpb_view_for_point(camera, marquee->from, &s.view);
    if (status != RPB_OK) return status;
    if (!isfinite(marquee->to.x) || !isfinite(marquee->to.y)) return RPB_ERROR_NOT_FINITE;
    if (options) s.options = *options;
    if (s.options.ignored_count > 0 && !s.options.ignored_ids) return RPB_ERROR_NULL;

    s.wholly_inside = marquee->wholly_inside;
    if (rpb_view_frustum(&s.view, marquee->from, marquee->to, 0, s.planes))
        status = select_in_frustum(&s, mask);
    if (status == RPB_OK) *count = rpb_shortlist_finish(&s.keys);
    return status;
}
