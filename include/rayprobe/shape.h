// Shapes: immutable geometry that any number of colliders, worlds and threads can share.
//
// Each rpb_shape_<type> function copies its input and gives the caller one reference, or sets
// `*shape` to NULL and returns the cause. Boxes and round shapes are centred on their origin.
// Sizes are literal and may be zero, which gives a sheet, a line or a point.
#ifndef RAYPROBE_SHAPE_H
#define RAYPROBE_SHAPE_H

#include "transform.h"

/// The most triangles in one mesh, and the most points for one hull.
#define RPB_MAX_TRIANGLES (1u << 27)

typedef struct rpb_shape rpb_shape;

typedef enum rpb_shape_type {
    RPB_SHAPE_BOX = 0,
    RPB_SHAPE_SPHERE = 1,
    RPB_SHAPE_CAPSULE = 2,
    RPB_SHAPE_CYLINDER = 3,
    RPB_SHAPE_CONE = 4,
    RPB_SHAPE_HULL = 5,
    RPB_SHAPE_MESH = 6,
    RPB_SHAPE_WEDGE = 7,
    RPB_SHAPE_CORNER_WEDGE = 8,
    RPB_SHAPE_CONVEX = 9,
    RPB_SHAPE_HEIGHTFIELD = 10, ///< See heightfield.h.
    RPB_SHAPE_SKIN = 11,        ///< See skin.h.
} rpb_shape_type;

/// Every type of shape is of one of these.
typedef enum rpb_shape_family {
    RPB_FAMILY_SOLID = 0,   ///< Convex, with an inside. Only solids can be probes.
    RPB_FAMILY_SURFACE = 1, ///< Triangles, hollow to rays: a mesh, a height field or a skin.
} rpb_shape_family;

typedef struct rpb_box_desc {
    const rpb_allocator *allocator; ///< NULL for the C library's.
    rpb_vec3 size;                  ///< Full extents.
} rpb_box_desc;

typedef struct rpb_sphere_desc {
    const rpb_allocator *allocator;
    float radius;
} rpb_sphere_desc;

typedef struct rpb_capsule_desc {
    const rpb_allocator *allocator;
    float radius;
    float height; ///< Between the centres of the caps, along Y.
} rpb_capsule_desc;

typedef struct rpb_cylinder_desc {
    const rpb_allocator *allocator;
    float radius_top; ///< At +Y.
    float radius_bottom;
    float height; ///< Along Y.
} rpb_cylinder_desc;

typedef struct rpb_cone_desc {
    const rpb_allocator *allocator;
    float radius; ///< Of the base, at -Y.
    float height; ///< Along Y; the apex is at +Y.
} rpb_cone_desc;

typedef struct rpb_hull_desc {
    const rpb_allocator *allocator;
    const void *points; ///< Three floats each, in any order; inner points and repeats are fine.
    size_t point_count;
    size_t point_stride; ///< Bytes from one point to the next; 0 for 12.
} rpb_hull_desc;

/// Writes a point of a convex shape that lies farthest along a unit direction, in the shape's
/// space. It must be pure and thread-safe. Answers are as exact as it is, and as alike on each
/// processor.
typedef void rpb_support(void *context, const double direction[3], double point[3]);

typedef struct rpb_convex_desc {
    const rpb_allocator *allocator;
    rpb_support *support;
    void *context;                  ///< Must last as long as the shape.
    void (*release)(void *context); ///< Called when a shape that was made is freed. May be NULL.
} rpb_convex_desc;

typedef enum rpb_index_type {
    RPB_INDEX_32 = 0, ///< uint32_t
    RPB_INDEX_16 = 1, ///< uint16_t
} rpb_index_type;

typedef struct rpb_mesh_desc {
    const rpb_allocator *allocator;
    const void *vertices; ///< Three floats each. Only those that triangles use are read.
    size_t vertex_count;
    size_t vertex_stride; ///< Bytes from one vertex to the next; 0 for 12.
    /// Three a triangle, counter-clockwise seen from the front in right-handed axes. With NULL,
    /// every three vertices are a triangle.
    const void *indices;
    rpb_index_type index_type;
    size_t triangle_count; ///< With no indices, 0 means `vertex_count / 3`.
} rpb_mesh_desc;

RPB_API rpb_status rpb_shape_box(const rpb_box_desc *desc, rpb_shape **shape);
RPB_API rpb_status rpb_shape_sphere(const rpb_sphere_desc *desc, rpb_shape **shape);
RPB_API rpb_status rpb_shape_capsule(const rpb_capsule_desc *desc, rpb_shape **shape);
RPB_API rpb_status rpb_shape_cylinder(const rpb_cylinder_desc *desc, rpb_shape **shape);
RPB_API rpb_status rpb_shape_cone(const rpb_cone_desc *desc, rpb_shape **shape);

/// The exact convex hull of some points. If they lie in one plane, it is never hit.
RPB_API rpb_status rpb_shape_hull(const rpb_hull_desc *desc, rpb_shape **shape);

/// A box cut in half along a slope, from its bottom edge at -Z up to its top edge at +Z.
RPB_API rpb_status rpb_shape_wedge(const rpb_box_desc *desc, rpb_shape **shape);

/// The pyramid from a box's bottom face to its top corner at +X and -Z.
RPB_API rpb_status rpb_shape_corner_wedge(const rpb_box_desc *desc, rpb_shape **shape);

/// Any convex shape, given by its support function.
RPB_API rpb_status rpb_shape_convex(const rpb_convex_desc *desc, rpb_shape **shape);

/// A surface of triangles, open or closed. It may have none.
RPB_API rpb_status rpb_shape_mesh(const rpb_mesh_desc *desc, rpb_shape **shape);

/// A new pose of a mesh, made several times as fast as by rpb_shape_mesh because it keeps the way
/// that `mesh` groups its triangles. Every answer is the same, but queries slow down as triangles
/// that were close in the first pose move apart. `mesh` is only read, and may then be released.
/// A skin keeps its weights and its pose. The new shape is not attached to a joint.
/// @param desc as for rpb_shape_mesh, with as many triangles as `mesh`.
/// @return RPB_ERROR_ARGUMENT if `mesh` is another type of shape, or has another count.
RPB_API rpb_status rpb_shape_refit(const rpb_shape *mesh, const rpb_mesh_desc *desc,
                                   rpb_shape **shape);

/// Writes a shape as bytes for rpb_shape_load, which are the same from every build of one release.
/// They are a cache: another release may refuse them. It never allocates.
/// @param bytes NULL, with a capacity of 0, to learn only the size.
/// @param size gets how many bytes it takes.
/// @return RPB_ERROR_LIMIT if they do not fit; RPB_ERROR_UNSUPPORTED for RPB_SHAPE_CONVEX.
RPB_API rpb_status rpb_shape_save(const rpb_shape *shape, void *bytes, size_t capacity,
                                  size_t *size);

typedef struct rpb_saved_desc {
    const rpb_allocator *allocator;
    const void *bytes; ///< From rpb_shape_save. They are copied first unless aligned to four.
    size_t size;
} rpb_saved_desc;

/// Makes a shape that answers bit for bit as the saved one did. A mesh keeps its tree, so this is
/// several times as fast as rpb_shape_mesh. Any bytes are safe to try.
/// @return RPB_ERROR_FORMAT if they are damaged, cut short or no saved shape;
/// RPB_ERROR_UNSUPPORTED if they are of another version of the format.
RPB_API rpb_status rpb_shape_load(const rpb_saved_desc *desc, rpb_shape **shape);

/// Adds a reference and returns the shape. Safe on any thread; NULL is allowed.
RPB_API rpb_shape *rpb_shape_retain(rpb_shape *shape);

/// Drops a reference; the last one frees the shape. Safe on any thread; NULL is allowed.
RPB_API void rpb_shape_release(rpb_shape *shape);

/// What a shape was made from. Fields that its type lacks are 0.
typedef struct rpb_shape_info {
    rpb_shape_type type;
    rpb_shape_family family;
    rpb_bounds bounds;   ///< Tight, in the shape's own space. A box's is the box.
    float radius_top;    ///< A sphere or capsule has its radius in both.
    float radius_bottom; ///< A cone has its radius here.
    float height;
    size_t triangle_count; ///< Of a surface, a hull or a wedge.
    size_t memory;         ///< Bytes that the shape holds, with any that other versions share.
    bool is_mirrored; ///< Of a skin: rpb_shape_get_triangles swaps its second and third corners.
} rpb_shape_info;

RPB_API rpb_status rpb_shape_get_info(const rpb_shape *shape, rpb_shape_info *info);

/// A point of a shape that lies farthest along a direction, in the shape's own space.
/// @return RPB_ERROR_ARGUMENT for a surface, or for a hull with no volume.
RPB_API rpb_status rpb_shape_get_support(const rpb_shape *shape, rpb_vec3 direction,
                                         rpb_vec3 *point);

/// Copies out three corners for each triangle: a mesh's as they were given, a hull's facing out.
/// @param capacity how many triangles `corners` has room for; the first that fit are written.
/// @return how many triangles the shape has.
RPB_API size_t rpb_shape_get_triangles(const rpb_shape *shape, rpb_vec3 *corners, size_t capacity);

#endif
