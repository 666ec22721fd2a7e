// What every shape holds, and the contract that each type of shape fills in. Queries are written
// against the two families, solids and surfaces. They look at a type only to take a shortcut.
#pragma once

#include "rayprobe/shape.h"

#include "core/base/atomic.h"
#include "core/base/vector.h"

// A ray in a solid's own space, with every coordinate multiplied by `scale`, the determinant of the
// solid's transform. Dividing by that would round, and a ray that touches exactly could then miss.
typedef struct rpb_local_ray {
    rpb_dvec origin, direction;
    double scale;
} rpb_local_ray;

// The part of a line that lies in a solid, in lengths of its direction. Normals point outward and
// have any length, which is zero where the surface has none.
typedef struct rpb_chord {
    double enter, leave;
    rpb_dvec enter_normal, leave_normal;
} rpb_chord;

typedef struct rpb_solid_class {
    // Narrows `chord`, which starts as the whole line; false if nothing remains.
    bool (*clip)(const rpb_shape *shape, const rpb_local_ray *ray, rpb_chord *chord);

    // A point that lies farthest along a direction, which is not zero.
    rpb_dvec (*support)(const rpb_shape *shape, rpb_dvec direction);

    // Only for a polyhedron that sets `triangle_count`: writes the corners of the first `count`.
    void (*get_triangles)(const rpb_shape *shape, rpb_vec3 *corners, size_t count);
} rpb_solid_class;

typedef struct rpb_leaf rpb_leaf;
typedef struct rpb_surface_query rpb_surface_query;

// A surface gives out its triangles in leaves of eight, which it numbers from 0 to below 2^27.
typedef struct rpb_surface_class {
    // Hands the query each leaf that may be within its reach, nearest first where it can.
    void (*find_near)(const rpb_shape *shape, rpb_surface_query *query);

    // The leaf with a number. A surface that stores no leaves makes it in `room`.
    // `share` is as in rpb_surface_query.
    const rpb_leaf *(*get_leaf)(const rpb_shape *shape, double share, uint32_t number,
                                rpb_leaf *room);

    // The tight box, for a surface whose `bounds` are loose. May be NULL.
    rpb_bounds (*find_bounds)(const rpb_shape *shape);
} rpb_surface_class;

typedef void rpb_block_visitor(void *context, const void *block, size_t size);

typedef struct rpb_shape_class {
    rpb_shape_type type;
    rpb_shape_family family; // Says which of the next two it has.
    union {
        rpb_solid_class solid;
        rpb_surface_class surface;
    };
    void (*finish)(rpb_shape *shape); // Before it is freed. May be NULL.

    // Visits the blocks of memory that a shape may share with other versions of itself, apart from
    // those that `except` holds. Both this and `except` may be NULL.
    void (*visit_shared)(const rpb_shape *shape, const rpb_shape *except, rpb_block_visitor *visit,
                         void *context);
} rpb_shape_class;

struct rpb_shape {
    const rpb_shape_class *kind;
    void *data;    // What its type needs beyond these fields, in the same allocation.
    uint32_t root; // Where a ray starts in a surface.
    uint32_t triangle_count;
    rpb_bounds bounds;
    // The shape also lies within `reach` of an upright segment through the middle of its bounds.
    // That makes for tighter boxes once it is turned.
    float reach, core_half_height;
    float radius_top, radius_bottom, height;
    bool has_plane_tree : 1, is_mirrored : 1; // Of a hull, and of a skin.
    bool is_empty;    // A surface with no triangles, or a hull with no volume.
    bool is_attached; // Its allocation then holds an rpb_attachment, and `data` is the original's.
    bool has_joints;  // It is attached, or a skin.
    union {
        struct {
            rpb_vec3 inner;        // A point well within a solid.
            uint32_t vertex_count; // Of a hull.
        };
        struct {
            // Of a surface: what it shares with its refits, edits and poses, so that a history
            // knows them.
            struct rpb_ancestry *ancestry;
            rpb_memo closure; // Of a mesh that is not attached: see closure.h.
        };
    };
    rpb_references references;
    rpb_allocator allocator;
    size_t memory; // Of this allocation.
};

enum { RPB_SHAPE_HEADER_SIZE = 128 };
_Static_assert(sizeof(rpb_shape) <= RPB_SHAPE_HEADER_SIZE, "a shape's header is two cache lines");

typedef struct rpb_attachment {
    rpb_shape *original; // It holds a reference. That is not attached itself.
    uint32_t joint;
    rpb_transform offset;
} rpb_attachment;

static inline const rpb_attachment *rpb_attachment_of(const rpb_shape *attached)
{
    return (const rpb_attachment *)((const char *)attached + RPB_SHAPE_HEADER_SIZE);
}

static inline const rpb_shape *rpb_shape_detached(const rpb_shape *shape)
{
    return shape->is_attached ? rpb_attachment_of(shape)->original : shape;
}

// The one formula for where an attached collider is, given its figure's place and its joint's.
static inline rpb_transform rpb_attachment_place(const rpb_attachment *attachment,
                                                 const rpb_transform *figure,
                                                 const rpb_transform *joint)
{
    rpb_transform in_figure = rpb_transform_multiply(joint, &attachment->offset);
    return rpb_transform_multiply(figure, &in_figure);
}

extern const rpb_shape_class rpb_box_class, rpb_sphere_class;

static inline bool rpb_shape_is_solid(const rpb_shape *shape)
{
    return shape->kind->family == RPB_FAMILY_SOLID;
}

static inline bool rpb_shape_is_skin(const rpb_shape *shape)
{
    return shape->kind->type == RPB_SHAPE_SKIN;
}

// Whether two shapes are versions of one surface.
static inline bool rpb_shapes_are_versions(const rpb_shape *a, const rpb_shape *b)
{
    return a->kind == b->kind && !rpb_shape_is_solid(a) && a->ancestry &&
           a->ancestry == b->ancestry;
}

// Visits a shape's own allocation, and the shared blocks that `except`, if not NULL, lacks.
void rpb_shape_visit_blocks(const rpb_shape *shape, const rpb_shape *except,
                            rpb_block_visitor *visit, void *context);

// What every constructor does first: checks its arguments, and clears `*shape`.
rpb_status rpb_shape_check_desc(const void *desc, rpb_shape **shape);

// Makes a zeroed shape followed by `data_size` bytes, which are aligned to a cache line.
rpb_status rpb_shape_create(const rpb_shape_class *kind, const rpb_allocator *allocator,
                            uint64_t data_size, rpb_shape **shape);

// The same for a surface that is a new version of `original`, or with NULL the first of its line.
rpb_status rpb_shape_create_version(const rpb_shape_class *kind, const rpb_allocator *allocator,
                                    uint64_t data_size, const rpb_shape *original,
                                    rpb_shape **shape);

// Makes a shape centred on its origin, with these half extents, once `sizes` are found sound.
rpb_status rpb_shape_create_centred(const rpb_shape_class *kind, const rpb_allocator *allocator,
                                    rpb_vec3 sizes, rpb_vec3 half, rpb_shape **shape);

static inline rpb_status rpb_check_sizes(rpb_vec3 sizes)
{
    if (!rpb_vec3_is_finite(sizes)) return RPB_ERROR_NOT_FINITE;
    return sizes.x < 0 || sizes.y < 0 || sizes.z < 0 ? RPB_ERROR_NEGATIVE_SIZE : RPB_OK;
}

static inline rpb_status rpb_check_points(const void *points, size_t count, size_t stride)
{
    if (!points && count > 0) return RPB_ERROR_NULL;
    return stride != 0 && stride < sizeof(rpb_vec3) ? RPB_ERROR_ARGUMENT : RPB_OK;
}

// Reads point `index` of a caller's array, which need not be aligned.
static inline rpb_vec3 rpb_point_at(const void *points, size_t stride, size_t index)
{
    rpb_vec3 point;
    memcpy(&point, (const char *)points + index * (stride ? stride : sizeof point), sizeof point);
    return point;
}

// How far a box reaches from the origin along each axis.
static inline rpb_dvec rpb_bounds_extent(const rpb_bounds *bounds)
{
    rpb_vec3 min = bounds->min, max = bounds->max;
    return (rpb_dvec){rpb_max(-min.x, max.x), rpb_max(-min.y, max.y), rpb_max(-min.z, max.z)};
}

static inline rpb_dvec rpb_bounds_centre(const rpb_bounds *bounds)
{
    return rpb_scale(rpb_add(rpb_widen(bounds->min), rpb_widen(bounds->max)), 0.5);
}
