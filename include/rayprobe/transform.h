// Vectors, boxes and affine transforms. The functions give the same bits on every processor.
#ifndef RAYPROBE_TRANSFORM_H
#define RAYPROBE_TRANSFORM_H

#include "base.h"

typedef struct rpb_vec3 {
    float x, y, z;
} rpb_vec3;

/// A position that may be too far from the origin for floats, as on a map.
typedef struct rpb_dvec {
    double x, y, z;
} rpb_dvec;

/// A rotation. Any non-zero length will do; {0, 0, 0, 1} turns nothing.
typedef struct rpb_quat {
    float x, y, z, w;
} rpb_quat;

/// An axis-aligned box. One that holds nothing has `min` above `max`.
typedef struct rpb_bounds {
    rpb_vec3 min, max;
} rpb_bounds;

/// Any affine map, as the columns of a 3 x 4 matrix: p goes to
/// `x * p.x + y * p.y + z * p.z + position`. It may scale, mirror, shear or flatten.
typedef struct rpb_transform {
    rpb_vec3 x, y, z; ///< Where the local axes point, with their lengths.
    rpb_vec3 position;
} rpb_transform;

/// The same in double precision, as models and scenes place their parts.
typedef struct rpb_dtransform {
    rpb_dvec x, y, z;
    rpb_dvec position;
} rpb_dtransform;

/// The transform that changes nothing.
RPB_API rpb_transform rpb_identity(void);

/// A transform that only moves.
RPB_API rpb_transform rpb_translation(float x, float y, float z);

/// Scales first, then rotates, then moves. A zero rotation gives NaN, which a world refuses.
RPB_API rpb_transform rpb_transform_from(rpb_vec3 position, rpb_quat rotation, rpb_vec3 scale);

/// The transform that applies `child` and then `parent`.
RPB_API rpb_transform rpb_transform_multiply(const rpb_transform *parent,
                                             const rpb_transform *child);

/// The transform `share` of the way between two others, as a history works it out. Each matrix is
/// split into a rotation and a stretch. The rotations' quaternions are blended the shorter way
/// round and normalised; the stretches and the positions are blended linearly.
/// @return `from` for a share of 0 or less, and `to` for 1 or more. In between it is still `from`
/// if either is singular or not finite, or if only one of them mirrors.
RPB_API rpb_transform rpb_transform_blend(const rpb_transform *from, const rpb_transform *to,
                                          double share);

/// Where a transform takes a point.
RPB_API rpb_vec3 rpb_transform_point(const rpb_transform *transform, rpb_vec3 point);

#endif
