// Counts a ray's crossings of one surface, exactly.
#include "core/query/winding.h"

typedef struct winder {
    rpb_visit visit;
    rpb_winding winding;
} winder;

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

static void count_triangle(rpb_visit *visit, const rpb_facet *facet)
{
    rpb_winding *winding = &((winder *)visit)->winding;
    const rpb_line *line = &visit->search.line;
    rpb_crossing c;
    if (!measure(facet, line, &c)) {
        winding->is_on_surface |= !(visit->nearest > 0) && holds_origin(facet, *line);
        return;
    }
    winding->is_on_surface |= c.t == 0;
    if ((c.t > 0) != (c.weight > 0)) return;
    if (rpb_is_near_an_edge(&c) &&
        !rpb_triangle_keeps_ray(facet->leaf, facet->lane, rpb_record_transform(facet->record),
                                line))
        return;
    bool is_back = (c.weight > 0) != (facet->record->placement == RPB_PLACED_MIRRORED);
    winding->backs += is_back;
    winding->fronts += !is_back;
}

rpb_winding rpb_wind(const rpb_visit *visit, const rpb_record *surface)
{
    winder w = {.visit = *visit};
    w.visit.triangle = count_triangle;
    rpb_visit_triangles(&w.visit, surface);
    return w.winding;
}
