// The geometry of one glTF primitive, wherever it is stored.
#pragma once

#include "io/model/gltf/accessor.h"
#include "io/model/gltf/draco_shim.h"

// The values of a primitive's mode. Those below these are points and lines.
enum { RPB_MODE_TRIANGLES = 4, RPB_MODE_STRIP = 5, RPB_MODE_FAN = 6 };

typedef struct rpb_gltf_primitive {
    const json_t *object;
    uint64_t mode;
    rpb_accessor positions;
    rpb_accessor indices;         // Of width 0 if the vertices are used in order.
    rpb_draco_mesh draco;         // Its `decoded` is NULL unless the data comes from there.
    RPB_LIST(rpb_bytes) unpacked; // What the accessors then point into.

    // The vertices that go into the model. Many primitives may each use a little of one large
    // accessor, so none takes more vertices than it has corners.
    uint32_t *corners;
    size_t corner_count;
    size_t first, count;
    bool by_corner; // One for each corner, in place of `count` from `first`.
} rpb_gltf_primitive;

// Which element of the accessors is the `i`th of the vertices that go into the model.
static inline size_t rpb_primitive_element(const rpb_gltf_primitive *primitive, size_t i)
{
    return primitive->by_corner ? primitive->corners[i] : primitive->first + i;
}

// That element of an accessor of three components.
static inline rpb_vec3 rpb_primitive_vector(const rpb_gltf_primitive *primitive,
                                            const rpb_accessor *accessor, size_t i)
{
    float xyz[3] = {0};
    rpb_accessor_floats(accessor, rpb_primitive_element(primitive, i), xyz);
    return (rpb_vec3){xyz[0], xyz[1], xyz[2]};
}
