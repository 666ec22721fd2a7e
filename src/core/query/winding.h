// Counts a ray's crossings of one surface, exactly. Through an edge or a vertex a ray counts as if
// it had been moved aside, the same way for every triangle of every surface.
#pragma once

#include "core/query/visit.h"
#include "core/shape/mesh.h"

typedef struct rpb_winding {
    int32_t crossings; // Backs less fronts, or their parity where the sides cannot be trusted.
    bool has_back;     // Whether it crosses a triangle from behind, where the sides can be trusted.
    bool is_on_surface; // Whether the ray's origin is. The count then means nothing.
} rpb_winding;

// Makes a line a ray with no end.
static inline void rpb_aim_line(rpb_line *line, rpb_vec3 direction)
{
    line->direction = direction;
    line->length = rpb_length(rpb_widen(direction));
    line->max = FLT_MAX;
}

// Along a visit's ray.
rpb_winding rpb_wind_along(const rpb_visit *visit, const rpb_record *surface);

typedef struct rpb_crossing_count {
    int32_t backs, fronts;
    bool is_on_surface;
} rpb_crossing_count;

// Winds around a point, for a closed mesh, to which all directions are alike. Its ray runs along
// one of the mesh's own axes, and so stays in a shaft: a box with one open end.
typedef struct rpb_winder {
    rpb_record mesh; // Only its shape, placement and transform.
    rpb_line line;
    float low[4], high[4];       // Of the shaft, in the mesh's space.
    float start_low, start_high; // Around the point, along the axis.
    uint32_t axis;
    rpb_crossing_count count;
    uint32_t waiting_count;
    rpb_ref waiting[RPB_MESH_MAX_HEIGHT * RPB_NODE_WIDTH];
} rpb_winder;

// The point is the origin of the visit's ray.
void rpb_winder_start(rpb_winder *winder, const rpb_visit *visit, const rpb_record *mesh);

// Finishes those that `running` has a bit for. They take steps in turn, which hides cache misses.
void rpb_winders_run(rpb_winder *winders, uint32_t running);

rpb_winding rpb_winder_result(const rpb_winder *winder);
