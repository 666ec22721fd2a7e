// Ray casts: the closest hit, any hit or all hits, for one ray or a batch.
//
// A cast never allocates or locks, and any number of threads may cast while none edits the world.
// Equal distances go to the lower id, then part, then triangle. An invalid ray misses.
#ifndef RAYPROBE_CAST_H
#define RAYPROBE_CAST_H

#include "world.h"

#define RPB_ALL_LAYERS 0xFFFFFFFFu

/// In `rpb_hit.triangle`, for a hit on a solid.
#define RPB_NO_TRIANGLE 0xFFFFFFFFu

/// In `rpb_hit.joint`, for a shape that follows no joint; and the parent of a root.
#define RPB_NO_JOINT 0xFFFFFFFFu

typedef enum rpb_ray_flag {
    RPB_RAY_IGNORE_ID = 1, ///< Pass through every part of `ignore_id`.
} rpb_ray_flag;

/// Start from rpb_ray_from(), since the distances and the mask are literal.
typedef struct rpb_ray {
    rpb_vec3 origin;
    float min_distance; ///< Inclusive; 0 or more.
    rpb_vec3 direction; ///< Any non-zero length; distances are in world units.
    float max_distance; ///< Inclusive; may be INFINITY.
    uint32_t mask;      ///< Layers to hit; 0 hits nothing.
    uint32_t flags;     ///< rpb_ray_flag bits.
    uint64_t ignore_id; ///< Usually the shooter. Read only with RPB_RAY_IGNORE_ID.
    double time;        ///< Read only by the queries of history.h.
    uint64_t reserved;  ///< Pads a ray to a cache line of 64 bytes.
} rpb_ray;

/// An unbounded ray that sees every layer.
RPB_API rpb_ray rpb_ray_from(rpb_vec3 origin, rpb_vec3 direction);

/// The same, from one point up to and including another.
RPB_API rpb_ray rpb_ray_between(rpb_vec3 from, rpb_vec3 to);

/// RPB_OK, or why the ray is invalid.
RPB_API rpb_status rpb_ray_check(const rpb_ray *ray);

typedef enum rpb_hit_flag {
    RPB_HIT_MISS = 1,        ///< Only from a batch or a history: this ray hit nothing.
    RPB_HIT_BACK_FACE = 2,   ///< The back of a triangle. Mirroring a mesh does not swap its sides.
    RPB_HIT_INSIDE = 4,      ///< The ray started inside this solid.
    RPB_HIT_EXIT = 8,        ///< The hit is where the ray leaves the solid.
    RPB_HIT_OVERLAP = 16,    ///< The probe started sunk in this collider, by `depth`.
    RPB_HIT_NO_HISTORY = 32, ///< With RPB_HIT_MISS: the history does not hold this ray's time.
} rpb_hit_flag;

typedef struct rpb_hit {
    uint64_t id;
    uint32_t part;
    uint32_t flags; ///< rpb_hit_flag bits.
    rpb_vec3 position;
    float distance;    ///< From the ray's origin, in world units.
    rpb_vec3 normal;   ///< Unit, in world space: out of a solid, or facing the ray on a mesh.
    uint32_t triangle; ///< Its index as the mesh was given, or RPB_NO_TRIANGLE.
    float u, v;        ///< The weights of the triangle's second and third corners.
    float depth; ///< For a probe or a point: how far along the normal it must move to be clear.
    /// The joint that weighs most at that point of a skin, or that the shape is attached to.
    uint32_t joint;
} rpb_hit;

/// An unbounded ray that sees every layer, from a hit, which does not meet that surface again
/// there: for a bounce, a shadow or a line back to the shooter. It starts a few of a float's steps
/// off the surface, on the side that `direction` goes to. From a miss it is invalid.
RPB_API rpb_ray rpb_ray_leaving(const rpb_hit *hit, rpb_vec3 direction);

/// What becomes of a solid that the ray, at `min_distance`, is inside or is just leaving.
typedef enum rpb_inside_rule {
    RPB_INSIDE_SKIP = 0,  ///< It is not hit.
    RPB_INSIDE_START = 1, ///< A hit at `min_distance`, with the normal against the ray.
    RPB_INSIDE_EXIT = 2,  ///< A hit where the ray leaves, with the outward normal.
} rpb_inside_rule;

/// Returns whether a collider takes part. It must be pure: it is called in no set order, perhaps
/// more than once, and also for colliders that the ray turns out to miss. `ray_index` is 0 outside
/// a batch.
typedef bool rpb_predicate(void *context, size_t ray_index, uint64_t id, uint32_t part);

/// Under invalid options, such as an unknown `inside`, every query misses.
typedef struct rpb_cast_options {
    rpb_inside_rule inside;
    bool cull_back_faces;        ///< Pass through the backs of triangles.
    bool skip_overlaps;          ///< A sweep passes through the surfaces that it starts sunk in.
    const uint64_t *ignored_ids; ///< Every part of these is passed through. Searched in order.
    size_t ignored_count;
    rpb_predicate *predicate;
    void *context; ///< For the predicate.
} rpb_cast_options;

/// Finds the nearest hit.
/// @return false on a miss or an invalid ray, leaving `hit` untouched.
RPB_API bool rpb_cast(const rpb_world *world, const rpb_ray *ray, const rpb_cast_options *options,
                      rpb_hit *hit);

/// Whether the ray hits anything: the same answer as rpb_cast, sooner.
RPB_API bool rpb_cast_any(const rpb_world *world, const rpb_ray *ray,
                          const rpb_cast_options *options);

/// Finds the nearest hit on each collider, nearest first. If `hits` is too short it holds the
/// nearest ones.
/// @return how many colliders were hit, which may be more than `capacity`.
RPB_API size_t rpb_cast_all(const rpb_world *world, const rpb_ray *ray,
                            const rpb_cast_options *options, rpb_hit *hits, size_t capacity);

/// Finds every surface that the ray crosses within its range, nearest first: where it enters each
/// solid, where it leaves it (RPB_HIT_EXIT), and each crossing of a mesh once, also through a
/// shared edge. It leaves a closed mesh by a RPB_HIT_BACK_FACE. Of a solid that it starts in, the
/// `inside` rule gives nothing, the start and the exit, or the exit. All of `hits` may be written.
/// @return how many crossings there are, which may be more than `capacity`.
RPB_API size_t rpb_cast_through(const rpb_world *world, const rpb_ray *ray,
                                const rpb_cast_options *options, rpb_hit *hits, size_t capacity);

/// Finds the part of a ray's range that lies in an axis-aligned box, with no world. An end of it
/// that is only where the range ends has RPB_HIT_INSIDE, and a normal against the ray; a true exit
/// has RPB_HIT_EXIT. The mask is not used, and either hit may be NULL.
/// @return false on a miss, or an invalid ray or box, leaving the hits untouched.
RPB_API bool rpb_clip_to_bounds(const rpb_ray *ray, const rpb_bounds *bounds, rpb_hit *enter,
                                rpb_hit *leave);

/// The same for an oriented box: one with these full extents about the origin, transformed.
RPB_API bool rpb_clip_to_box(const rpb_ray *ray, rpb_vec3 size, const rpb_transform *transform,
                             rpb_hit *enter, rpb_hit *leave);

/// rpb_cast for each ray, up to twice as fast from 16 rays up, and faster still where runs of 32
/// leave one point nearly together. A miss is all zeros but for RPB_HIT_MISS, an infinite distance
/// and RPB_NO_TRIANGLE.
/// @return how many rays hit.
RPB_API size_t rpb_cast_batch(const rpb_world *world, const rpb_ray *rays, size_t count,
                              const rpb_cast_options *options, rpb_hit *hits);

/// rpb_cast_any for each ray.
/// @return how many rays are blocked.
RPB_API size_t rpb_cast_any_batch(const rpb_world *world, const rpb_ray *rays, size_t count,
                                  const rpb_cast_options *options, bool *blocked);

/// Where one ray's hits lie in the flat array of an all-hits batch.
typedef struct rpb_hit_range {
    size_t offset; ///< Of its nearest hit.
    size_t count;  ///< How many are stored; below `total` once the array is full.
    size_t total;  ///< How many colliders it hit.
} rpb_hit_range;

/// rpb_cast_all for each ray, in order, into one array until that is full.
/// @param ranges one for each ray.
/// @return the sum of the totals: the capacity that would hold every hit.
RPB_API size_t rpb_cast_all_batch(const rpb_world *world, const rpb_ray *rays, size_t count,
                                  const rpb_cast_options *options, rpb_hit *hits, size_t capacity,
                                  rpb_hit_range *ranges);

#endif
