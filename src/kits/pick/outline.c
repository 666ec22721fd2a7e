// Tests a convex patch against a polygon: by separating axes for each edge, and else by the
// even-odd rule for its middle.
#include "kits/pick/outline.h"

#include "core/base/vector.h"

static const rpb_screen_box EMPTY = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

static void include(rpb_screen_box *box, rpb_screen_point p)
{
    *box = (rpb_screen_box){{rpb_min(box->min.x, p.x), rpb_min(box->min.y, p.y)},
                            {rpb_max(box->max.x, p.x), rpb_max(box->max.y, p.y)}};
}

// The first point also follows the last.
static rpb_screen_point point_at(const rpb_outline *outline, size_t index)
{
    rpb_vec2 point = outline->points[index < outline->count ? index : 0];
    return (rpb_screen_point){point.x, point.y};
}

bool rpb_outline_make(const rpb_vec2 *points, size_t count, rpb_outline *outline)
{
    outline->points = points;
    outline->count = count;
    outline->run_length = count / RPB_OUTLINE_RUNS + 1;
    outline->bounds = EMPTY;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(points[i].x) || !isfinite(points[i].y)) return false;
        rpb_screen_box *run = &outline->runs[i / outline->run_length];
        if (i % outline->run_length == 0) *run = EMPTY;
        include(run, point_at(outline, i));
        include(run, point_at(outline, i + 1));
        include(&outline->bounds, point_at(outline, i));
    }
    return true;
}

// Which side of the line from `a` to `b` a point is on, times the line's length.
static double side_of(rpb_screen_point a, rpb_screen_point b, rpb_screen_point point)
{
    return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
}

// The axes are across the edge, and across each side of the patch. Each measures all the corners,
// so a side that clipping has left too short to have a direction can do no harm.
static bool meets_edge(const rpb_screen_point *patch, int count, rpb_screen_point a,
                       rpb_screen_point b)
{
    for (int i = -1; i < count; i++) {
        rpb_screen_point from = i < 0 ? a : patch[i], to = i < 0 ? b : patch[(i + 1) % count];
        double first = side_of(from, to, a), second = side_of(from, to, b);
        int below = 0, above = 0;
        for (int k = 0; k < count; k++) {
            double side = side_of(from, to, patch[k]);
            below += side < first && side < second;
            above += side > first && side > second;
        }
        if (below == count || above == count) return false;
    }
    return true;
}

rpb_overlap_kind rpb_outline_judge(const rpb_outline *outline, const rpb_screen_point *patch,
                                   int count)
{
    rpb_screen_box box = EMPTY;
    rpb_screen_point middle = {0, 0};
    for (int i = 0; i < count; i++) {
        include(&box, patch[i]);
        middle = (rpb_screen_point){middle.x + patch[i].x, middle.y + patch[i].y};
    }
    middle = (rpb_screen_point){middle.x / count, middle.y / count};
    include(&box, middle);

    // Crossings are counted along a ray from the middle towards +X.
    bool is_within = false;
    const rpb_screen_box *run = outline->runs;
    for (size_t first = 0; first < outline->count; first += outline->run_length, run++) {
        if (run->max.y < box.min.y || run->min.y > box.max.y || run->max.x < box.min.x) continue;
        for (size_t i = first; i < first + outline->run_length && i < outline->count; i++) {
            rpb_screen_point a = point_at(outline, i), b = point_at(outline, i + 1);
            if (rpb_max(a.y, b.y) < box.min.y || rpb_min(a.y, b.y) > box.max.y) continue;
            bool is_near = rpb_max(a.x, b.x) >= box.min.x && rpb_min(a.x, b.x) <= box.max.x;
            if (is_near && meets_edge(patch, count, a, b)) return RPB_ACROSS;
            if ((a.y > middle.y) != (b.y > middle.y))
                is_within ^= (side_of(a, b, middle) > 0) == (b.y > a.y);
        }
    }
    return is_within ? RPB_WITHIN : RPB_OUTSIDE;
}
