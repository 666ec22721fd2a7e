// Queries with a volume: sweeps of a convex shape, overlaps, and what is at or near a point.
//
// They keep the promises of cast.h, and take its rays, options and hits. `inside` is not used.
#ifndef RAYPROBE_SWEEP_H
#define RAYPROBE_SWEEP_H

#include "cast.h"

/// A convex shape to query with. Start from rpb_probe_from(), since the transform is literal.
typedef struct rpb_probe {
    const rpb_shape *shape;  ///< Any solid.
    rpb_transform transform; ///< In a sweep, its position is an offset from the ray's origin.
} rpb_probe;

/// A probe with the identity transform.
RPB_API rpb_probe rpb_probe_from(const rpb_shape *shape);

/// RPB_OK, or why a probe is invalid. An invalid probe hits nothing.
RPB_API rpb_status rpb_probe_check(const rpb_probe *probe);

/// Carries a probe along a ray, and finds the first thing that stops it.
///
/// The hit's distance is how far along the ray it got, and its position and normal are those of the
/// contact, on what was hit. Sliding along a surface or lifting off it is no hit. A probe that
/// starts sunk in something hits it at `min_distance`, with RPB_HIT_OVERLAP, a depth and the
/// penetration normal: the direction that frees it soonest.
/// @return false on a miss, leaving `hit` untouched.
RPB_API bool rpb_sweep(const rpb_world *world, const rpb_probe *probe, const rpb_ray *ray,
                       const rpb_cast_options *options, rpb_hit *hit);

/// Whether anything stops it: the same answer as rpb_sweep, sooner.
RPB_API bool rpb_sweep_any(const rpb_world *world, const rpb_probe *probe, const rpb_ray *ray,
                           const rpb_cast_options *options);

/// The first hit on each collider, nearest first. If `hits` is too short it holds the nearest.
/// @return how many colliders were hit, which may be more than `capacity`.
RPB_API size_t rpb_sweep_all(const rpb_world *world, const rpb_probe *probe, const rpb_ray *ray,
                             const rpb_cast_options *options, rpb_hit *hits, size_t capacity);

/// Finds the colliders that a probe touches or overlaps, in order of id and part. Each hit has a
/// distance of 0 and the penetration normal; those that are more than touched have RPB_HIT_OVERLAP
/// and a depth. A predicate is called at most once for each collider.
/// @return how many there are, which may be more than `capacity`.
RPB_API size_t rpb_overlap(const rpb_world *world, const rpb_probe *probe, uint32_t mask,
                           const rpb_cast_options *options, rpb_hit *hits, size_t capacity);

/// Finds the solids that hold a point, if only on their surface, in order of id and part. A mesh
/// has no inside.
/// @return how many there are, which may be more than `capacity`.
RPB_API size_t rpb_find_containing(const rpb_world *world, rpb_vec3 point, uint32_t mask,
                                   const rpb_cast_options *options, rpb_key *keys, size_t capacity);

/// Finds the nearest point of any collider, up to `max_distance` away, which may be INFINITY. The
/// normal points from there to `point`. Within a solid the answer is `point` itself, at distance 0,
/// with RPB_HIT_INSIDE, a depth and the penetration normal.
/// @return false if there is none, leaving `hit` untouched.
RPB_API bool rpb_find_closest(const rpb_world *world, rpb_vec3 point, float max_distance,
                              uint32_t mask, const rpb_cast_options *options, rpb_hit *hit);

#endif
