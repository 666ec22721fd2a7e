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
    /// Room to keep on every side, in world units: each query acts as if the shape were that much
    /// larger, with rounded edges. 0 or more.
    float gap;
} rpb_probe;

/// A probe with the identity transform.
RPB_API rpb_probe rpb_probe_from(const rpb_shape *shape);

/// RPB_OK, or why a probe is invalid. An invalid probe hits nothing.
RPB_API rpb_status rpb_probe_check(const rpb_probe *probe);

/// Carries a probe along a ray, and finds the first thing that stops it.
///
/// The hit's distance is how far along the ray it got, and its position and normal are those of the
/// contact, on what was hit. Sliding along a surface or lifting off it is no hit. A probe that
/// starts sunk hits what it is deepest in at `min_distance`, with RPB_HIT_OVERLAP; one move by the
/// depth along the normal then frees it from everything.
///
/// Seams between triangles or colliders do not show. Of surfaces met at one instant, the hit is on
/// the one that stands most against the motion, and then on the lower id and part.
/// @return false on a miss, leaving `hit` untouched.
RPB_API bool rpb_sweep(const rpb_world *world, const rpb_probe *probe, const rpb_ray *ray,
                       const rpb_cast_options *options, rpb_hit *hit);

/// Whether anything stops it: the same answer as rpb_sweep, sooner.
RPB_API bool rpb_sweep_any(const rpb_world *world, const rpb_probe *probe, const rpb_ray *ray,
                           const rpb_cast_options *options);

/// The first hit on each collider, nearest first. If `hits` is too short it holds the nearest. A
/// depth is that of the way out of its own collider.
/// @return how many colliders were hit, which may be more than `capacity`.
RPB_API size_t rpb_sweep_all(const rpb_world *world, const rpb_probe *probe, const rpb_ray *ray,
                             const rpb_cast_options *options, rpb_hit *hits, size_t capacity);

/// rpb_sweep for each ray, with one probe. A miss is written as rpb_cast_batch writes it.
/// @return how many hit.
RPB_API size_t rpb_sweep_batch(const rpb_world *world, const rpb_probe *probe, const rpb_ray *rays,
                               size_t count, const rpb_cast_options *options, rpb_hit *hits);

/// The normal of the surface itself at a hit, where the contact's normal may be a blend: a ball
/// that lands on a stair's edge gets the tread's. At an edge it is of the face that stands more
/// against the ray, whose filters apply. Pass the sweep's own ray, or for a contact one that points
/// down.
/// @return the hit's normal if there is no face there.
RPB_API rpb_vec3 rpb_surface_normal(const rpb_world *world, const rpb_ray *ray,
                                    const rpb_cast_options *options, const rpb_hit *hit);

/// Finds the colliders that a probe touches or overlaps, in order of id and part. Each hit has a
/// distance of 0 and the normal of the way out of that collider; those that are more than touched
/// have RPB_HIT_OVERLAP and a depth. A predicate is called at most once for each collider.
/// Counting, with a capacity of 0, is much quicker.
/// @return how many there are, which may be more than `capacity`.
RPB_API size_t rpb_overlap(const rpb_world *world, const rpb_probe *probe, uint32_t mask,
                           const rpb_cast_options *options, rpb_hit *hits, size_t capacity);

/// Whether rpb_overlap would find any, sooner.
RPB_API bool rpb_overlap_any(const rpb_world *world, const rpb_probe *probe, uint32_t mask,
                             const rpb_cast_options *options);

/// The name of one triangle of a surface in a world.
typedef struct rpb_triangle_key {
    uint64_t id;
    uint32_t part;
    uint32_t triangle; ///< As in a hit.
} rpb_triangle_key;

/// Finds the triangles of surfaces that a probe touches or overlaps, as rpb_overlap judges that, in
/// order of id, part and triangle. If `keys` is too short it holds the first ones. Solids have no
/// triangles, and one with no area is never found.
/// @return how many there are, which may be more than `capacity`.
RPB_API size_t rpb_overlap_triangles(const rpb_world *world, const rpb_probe *probe, uint32_t mask,
                                     const rpb_cast_options *options, rpb_triangle_key *keys,
                                     size_t capacity);

#define RPB_FRUSTUM_PLANES 6

/// The points at which a x + b y + c z + d is 0 or more, for each plane's (a, b, c, d). It may be
/// endless, and a plane of zeros cuts nothing off.
typedef struct rpb_frustum {
    double planes[RPB_FRUSTUM_PLANES][4];
} rpb_frustum;

/// A triangle in the world's space.
typedef struct rpb_world_triangle {
    rpb_triangle_key key;
    double corners[3][3];
    double front[3]; ///< Its normal, of any length. Mirroring a mesh does not swap its sides.
} rpb_world_triangle;

/// The triangle lasts for the call, which must not edit the world.
typedef void rpb_triangle_taker(void *context, const rpb_world_triangle *triangle);

/// Frustum culling, for a selection by a rule of your own: gives `take` each triangle of a surface
/// that has area and is not wholly behind one of the planes, once and in no set order. Of the
/// options it uses the ids and the predicate.
/// @return RPB_ERROR_ARGUMENT for invalid options.
RPB_API rpb_status rpb_gather_triangles(const rpb_world *world, const rpb_frustum *frustum,
                                        uint32_t mask, const rpb_cast_options *options,
                                        rpb_triangle_taker *take, void *context);

#define RPB_MAX_CONTACTS 16

/// Finds the surfaces within `margin` of a probe, one hit for each plane, whichever triangles and
/// colliders it is made of: a corner gives floor and wall. Those that it is sunk in come first,
/// with RPB_HIT_OVERLAP and a depth; then the others by their distance from it.
/// @return how many there are, up to RPB_MAX_CONTACTS, which may be more than `capacity`.
RPB_API size_t rpb_find_contacts(const rpb_world *world, const rpb_probe *probe, float margin,
                                 uint32_t mask, const rpb_cast_options *options, rpb_hit *hits,
                                 size_t capacity);

/// Finds the solids that hold a point, if only on their surface, in order of id and part. It lists
/// no mesh: see rpb_contains.
/// @return how many there are, which may be more than `capacity`.
RPB_API size_t rpb_find_containing(const rpb_world *world, rpb_vec3 point, uint32_t mask,
                                   const rpb_cast_options *options, rpb_key *keys, size_t capacity);

/// Finds the nearest point of any collider, up to `max_distance` away, which may be INFINITY. The
/// normal points from there to `point`. Within a solid the answer is `point` itself, at distance 0,
/// with RPB_HIT_INSIDE, a depth and the penetration normal.
/// @return false if there is none, leaving `hit` untouched.
RPB_API bool rpb_find_closest(const rpb_world *world, rpb_vec3 point, float max_distance,
                              uint32_t mask, const rpb_cast_options *options, rpb_hit *hit);

/// rpb_find_closest for each point. A miss is written as rpb_cast_batch writes it.
/// @return how many found something.
RPB_API size_t rpb_find_closest_batch(const rpb_world *world, const rpb_vec3 *points, size_t count,
                                      float max_distance, uint32_t mask,
                                      const rpb_cast_options *options, rpb_hit *hits);

/// Whether a point is in a solid or within the world's meshes, if only on a surface. It is exact
/// for a closed mesh, however that is wound or placed. Open meshes and skins hold the points that
/// they surround in about two thirds of directions, and height fields hold none. The first call
/// that reaches a mesh reads all its triangles. Of the options it uses the ids and the predicate.
/// @return false for a point that is not finite.
RPB_API bool rpb_contains(const rpb_world *world, rpb_vec3 point, uint32_t mask,
                          const rpb_cast_options *options);

/// rpb_contains for each point.
/// @return how many are inside.
RPB_API size_t rpb_contains_batch(const rpb_world *world, const rpb_vec3 *points, size_t count,
                                  uint32_t mask, const rpb_cast_options *options, bool *inside);

/// The distance to the nearest surface of any collider, even one that is buried in another,
/// negated where rpb_contains holds.
/// @return INFINITY with nothing to measure to, and NaN for a point that is not finite.
RPB_API float rpb_signed_distance(const rpb_world *world, rpb_vec3 point, uint32_t mask,
                                  const rpb_cast_options *options);

/// rpb_signed_distance for each point.
RPB_API void rpb_signed_distance_batch(const rpb_world *world, const rpb_vec3 *points, size_t count,
                                       uint32_t mask, const rpb_cast_options *options,
                                       float *distances);

#endif
