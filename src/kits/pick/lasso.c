// Selects the triangles that show within a polygon of the screen.
//
// The frustum behind the polygon's box finds the candidates. Each is clipped to it in view space,
// which leaves nothing behind the eye, and only then projected.
#include "core/base/shortlist.h"
#include "kits/pick/outline.h"
#include "kits/pick/view.h"

#include <string.h>

// A plane adds one corner to a convex patch. With rounding it can add half as many as there were.
enum { MOST_CORNERS = 28 };

// Around the polygon's box, where the picture runs from -1 to 1, so that the frustum is never flat.
static const double MARGIN = 0x1p-12;

typedef struct selection {
    rpb_camera_view view;
    rpb_plane planes[RPB_FRUSTUM_PLANES];
    rpb_outline outline;
    rpb_lasso_rule rule;
    bool cull_back_faces;
    rpb_shortlist keys;
} selection;

// Keeps the part of a patch that is within a plane. Returns whether it cut anything off.
static bool clip(rpb_plane plane, rpb_dvec corners[MOST_CORNERS], int *count)
{
    double values[MOST_CORNERS];
    bool is_cut = false;
    for (int i = 0; i < *count; i++) {
        values[i] = rpb_plane_value(plane, corners[i]);
        is_cut |= values[i] < 0;
    }
    if (!is_cut) return false;
    rpb_dvec kept[MOST_CORNERS];
    int kept_count = 0;
    for (int i = 0; i < *count; i++) {
        int next = (i + 1) % *count;
        bool is_out = values[i] < 0;
        if (!is_out) kept[kept_count++] = corners[i];
        if (is_out == (values[next] < 0)) continue;
        int in = is_out ? next : i, out = is_out ? i : next;
        kept[kept_count++] = rpb_along(corners[in], rpb_sub(corners[out], corners[in]),
                                       values[in] / (values[in] - values[out]));
    }
    *count = kept_count;
    memcpy(corners, kept, (size_t)*count * sizeof *kept);
    return true;
}

// The eye itself shows nowhere, so a corner there is left out. Returns how many remain.
static int project(const rpb_camera_view *view, const rpb_dvec *corners, int count,
                   rpb_screen_point *patch)
{
    int shown = 0;
    for (int i = 0; i < count; i++) {
        double spread = view->is_perspective ? corners[i].z : 1;
        if (!(spread > 0)) continue;
        patch[shown++] =
            (rpb_screen_point){view->left + (1 + corners[i].x / spread) * view->width / 2,
                               view->top + (1 - corners[i].y / spread) * view->height / 2};
    }
    return shown;
}

static rpb_dvec vector_of(const double v[3])
{
    return (rpb_dvec){v[0], v[1], v[2]};
}

static void consider(void *context, const rpb_world_triangle *triangle)
{
    selection *s = context;
    const rpb_camera_view *view = &s->view;
    rpb_dvec sight = view->is_perspective ? rpb_sub(vector_of(triangle->corners[0]), view->origin)
                                          : view->axes.z;
    if (s->cull_back_faces && rpb_dot(vector_of(triangle->front), sight) > 0) return;

    rpb_dvec corners[MOST_CORNERS];
    int count = 3;
    for (int i = 0; i < count; i++)
        corners[i] = rpb_view_from_world(view, vector_of(triangle->corners[i]));
    if (s->rule == RPB_LASSO_CENTROID) {
        corners[0] = rpb_divide(rpb_add(rpb_add(corners[0], corners[1]), corners[2]), 3);
        count = 1;
    }
    for (int i = 0; i < RPB_FRUSTUM_PLANES; i++)
        if (clip(s->planes[i], corners, &count) && s->rule != RPB_LASSO_TOUCHING) return;

    rpb_screen_point patch[MOST_CORNERS];
    count = project(view, corners, count, patch);
    rpb_overlap_kind least = s->rule == RPB_LASSO_WHOLLY_INSIDE ? RPB_WITHIN : RPB_ACROSS;
    if (count > 0 && rpb_outline_judge(&s->outline, patch, count) >= least)
        rpb_shortlist_offer(&s->keys, &triangle->key);
}

// Sets the selection's planes, and gives them in the world. False if the lasso is out of view.
static bool find_frustum(selection *s, rpb_frustum *frustum)
{
    rpb_screen_box box = s->outline.bounds;
    rpb_vec2 from = {(float)box.min.x, (float)box.min.y}, to = {(float)box.max.x, (float)box.max.y};
    if (s->outline.count == 0 || !rpb_view_frustum(&s->view, from, to, MARGIN, s->planes))
        return false;
    for (int i = 0; i < RPB_FRUSTUM_PLANES; i++) {
        rpb_dvec normal = rpb_apply(&s->view.rows, s->planes[i].normal);
        memcpy(frustum->planes[i], &normal, sizeof normal);
        frustum->planes[i][3] = s->planes[i].offset - rpb_dot(normal, s->view.origin);
    }
    return true;
}

rpb_status rpb_pick_triangles(const rpb_world *world, const rpb_camera *camera,
                              const rpb_lasso *lasso, uint32_t mask,
                              const rpb_cast_options *options, rpb_triangle_key *keys,
                              size_t capacity, size_t *count)
{
    if (!world || !lasso || !count || (!keys && capacity > 0) ||
        (!lasso->points && lasso->point_count > 0))
        return RPB_ERROR_NULL;
    if ((uint32_t)lasso->rule > RPB_LASSO_CENTROID) return RPB_ERROR_ARGUMENT;
    selection s = {.rule = lasso->rule,
                   .cull_back_faces = options && options->cull_back_faces,
                   .keys = {keys, sizeof *keys, capacity, rpb_triangle_precedes, 0}};
    rpb_status status = rpb_view_of(camera, &s.view);
    if (status != RPB_OK) return status;
    if (!rpb_outline_make(lasso->points, lasso->point_count, &s.outline))
        return RPB_ERROR_NOT_FINITE;

    rpb_frustum frustum;
    if (find_frustum(&s, &frustum))
        status = rpb_gather_triangles(world, &frustum, mask, options, consider, &s);
    if (status == RPB_OK) *count = rpb_shortlist_finish(&s.keys);
    return status;
}
