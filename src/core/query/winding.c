// Counts a ray's crossings of one surface, exactly.
#include "core/query/winding.h"

#include "core/query/reach.h"
#include "core/shape/closure.h"
#include "core/world/axes.h"

RPB_NOINLINE bool measure(const rpb_facet *facet, const rpb_line *line, rpb_crossing *volumes)
{
    return rpb_measure_triangle(facet->leaf, facet->lane, rpb_record_transform(facet->record), line,
                                volumes);
}

// A ray along a triangle's plane does not meet it, but one along some axis does.
static bool holds_origin(const rpb_facet *facet, rpb_line line)
{
    line.length = 1;
    for (int axis = 0; axis < 3; axis++) {
        rpb_crossing volumes;
        line.direction = (rpb_vec3){axis == 0, axis == 1, axis == 2};
        if (measure(facet, &line, &volumes)) return volumes.t == 0;
    }
    return false;
}

// `is_near` is false only if the triangle does not hold the origin.
static void count_triangle(rpb_crossing_count *count, const rpb_facet *facet, const rpb_line *line,
                           bool is_near)
{
    rpb_crossing c;
    if (!measure(facet, line, &c)) {
        if (is_near && holds_origin(facet, *line)) count->is_on_surface = true;
        return;
    }
    if (c.t == 0) count->is_on_surface = true;
    if ((c.t > 0) != (c.weight > 0)) return;
    if (rpb_is_near_an_edge(&c) &&
        !rpb_triangle_keeps_ray(facet->leaf, facet->lane, rpb_record_transform(facet->record),
                                line))
        return;
    bool is_back = (c.weight > 0) != (facet->record->placement == RPB_PLACED_MIRRORED);
    count->backs += is_back;
    count->fronts += !is_back;
}

static rpb_winding sum_up(const rpb_crossing_count *count, const rpb_shape *shape)
{
    rpb_closure closure = rpb_shape_closure(shape);
    int32_t crossings =
        closure == RPB_CLOSURE_TWO_SIDED ? count->backs : count->backs - count->fronts;
    bool is_parity = closure == RPB_CLOSURE_TWO_SIDED || closure == RPB_CLOSURE_UNORIENTED;
    return (rpb_winding){is_parity ? crossings % 2 != 0 : crossings, !is_parity && count->backs > 0,
                         count->is_on_surface};
}

typedef struct counting_visit {
    rpb_visit visit;
    rpb_crossing_count count;
} counting_visit;

static void count_visited(rpb_visit *visit, const rpb_facet *facet)
{
    count_triangle(&((counting_visit *)visit)->count, facet, &visit->search.line,
                   !(visit->nearest > 0));
}

RPB_NOINLINE rpb_crossing_count count_along(const rpb_visit *visit, const rpb_record *surface)
{
    counting_visit c = {.visit = *visit};
    c.visit.triangle = count_visited;
    c.visit.search.line.max = FLT_MAX;
    rpb_visit_triangles(&c.visit, surface);
    return c.count;
}

rpb_winding rpb_wind_along(const rpb_visit *visit, const rpb_record *surface)
{
    rpb_crossing_count count = count_along(visit, surface);
    return sum_up(&count, surface->shape);
}

// A bit for each of eight boxes, laid out as a node's, that reach into the shaft.
RPB_INLINE uint32_t lanes_in_shaft(const rpb_winder *w, const float *planes)
{
    uint32_t apart = 0;
    RPB_UNROLL
    for (size_t k = 0; k < 3; k++, planes += 2 * RPB_NODE_WIDTH)
        apart |= rpb_f8_less(rpb_f8_splat(w->high[k]), rpb_f8_load(planes)) |
                 rpb_f8_less(rpb_f8_load(planes + RPB_NODE_WIDTH), rpb_f8_splat(w->low[k]));
    return apart ^ 0xFF;
}

static void count_leaf(rpb_winder *w, const rpb_leaf *leaf)
{
    float planes[3][2][RPB_LEAF_SIZE];
    uint32_t lanes = rpb_leaf_boxes(leaf, planes);
    for (lanes &= lanes_in_shaft(w, (const float *)planes); lanes; lanes &= lanes - 1) {
        uint32_t lane = rpb_lowest_bit(lanes);
        rpb_facet facet = rpb_facet_at(&w->mesh, leaf, lane);
        bool is_clear =
            w->start_high < planes[w->axis][0][lane] || planes[w->axis][1][lane] < w->start_low;
        count_triangle(&w->count, &facet, &w->line, !is_clear);
    }
}

static void take_step(rpb_winder *w)
{
    const char *data = w->mesh.shape->data;
    rpb_ref *top = w->waiting + w->waiting_count, ref = *--top;
    const void *item = data + rpb_ref_offset(ref);
    if (rpb_ref_step(ref) == RPB_STEP_LEAF) count_leaf(w, item);
    if (rpb_ref_step(ref) == RPB_STEP_NODE) {
        const rpb_node *node = item;
        for (uint32_t lanes = lanes_in_shaft(w, item); lanes; lanes &= lanes - 1) {
            *top = node->children[rpb_lowest_bit(lanes)];
            rpb_fetch_lines(data, rpb_ref_offset(*top++), sizeof(rpb_leaf) / 64);
        }
    }
    w->waiting_count = (uint32_t)(top - w->waiting);
}

void rpb_winders_run(rpb_winder *winders, uint32_t running)
{
    while (running) {
        for (uint32_t left = running; left; left &= left - 1) {
            uint32_t i = rpb_lowest_bit(left);
            if (winders[i].waiting_count > 0) take_step(&winders[i]);
            running ^= (uint32_t)(winders[i].waiting_count == 0) << i;
        }
    }
}

// Aims from a point in the mesh's space at the nearest side of its box.
static void open_shaft(rpb_winder *w, rpb_f4 point, rpb_f4 slack)
{
    const rpb_bounds *bounds = &w->mesh.shape->bounds;
    rpb_f4 below = rpb_f4_sub(point, rpb_f4_load(&bounds->min));
    rpb_f4 above = rpb_f4_sub(rpb_f4_load(&bounds->max), point), gaps = rpb_f4_min(below, above);
    uint32_t axis = rpb_lowest_bit(rpb_f4_at_most(gaps, rpb_f4_min3(gaps)) | 4);
    uint32_t goes_down = rpb_f4_less(below, above) >> axis & 1;
    rpb_f4_store(w->low, rpb_f4_sub(point, slack));
    rpb_f4_store(w->high, rpb_f4_add(point, slack));
    w->axis = axis;
    w->start_low = w->low[axis];
    w->start_high = w->high[axis];
    float sign = 1 - 2 * (float)goes_down;
    (goes_down ? w->low : w->high)[axis] = sign * INFINITY;
    const rpb_transform *t = &w->mesh.transform;
    const rpb_vec3 *columns[3] = {&t->x, &t->y, &t->z}, *way = columns[axis];
    rpb_aim_line(&w->line, (rpb_vec3){sign * way->x, sign * way->y, sign * way->z});
}

// The space of a mesh that is sheared, flat or vast may not be the inverse of its transform.
static bool has_true_space(const rpb_record *mesh)
{
    rpb_axes axes = rpb_axes_of(&mesh->transform);
    return rpb_axes_are_square(&axes) &&
           mesh->extent[0] + mesh->extent[1] + mesh->extent[2] < INFINITY;
}

void rpb_winder_start(rpb_winder *winder, const rpb_visit *visit, const rpb_record *mesh)
{
    const rpb_line *line = &visit->search.line;
    rpb_f4 point = rpb_f4_load(&line->origin), slack = rpb_f4_splat(0);
    winder->mesh.shape = mesh->shape;
    winder->mesh.placement = mesh->placement;
    winder->mesh.transform = mesh->transform;
    if (mesh->placement != RPB_PLACED_AS_IS) {
        if (!has_true_space(mesh)) {
            winder->count = count_along(visit, mesh);
            winder->waiting_count = 0;
            return;
        }
        rough_ray ray = rpb_ray_into(line, mesh, NULL);
        point = ray.origin;
        slack = rpb_f4_add(ray.slack, rpb_f4_scale(rpb_f4_abs(point), RPB_BOX_PADDING));
    }
    winder->line = *line;
    open_shaft(winder, point, slack);
    winder->count = (rpb_crossing_count){0};
    winder->waiting[0] = mesh->shape->root;
    winder->waiting_count = 1;
}

rpb_winding rpb_winder_result(const rpb_winder *winder)
{
    return sum_up(&winder->count, winder->mesh.shape);
}
