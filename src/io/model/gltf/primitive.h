// The geometry of one glTF primitive, wherever it is stored.
#ifndef RPB_IO_MODEL_GLTF_PRIMITIVE_H
#define RPB_IO_MODEL_GLTF_PRIMITIVE_H

#include "io/model/gltf/accessor.h"
#include "io/model/gltf/draco_shim.h"

// The values of a primitive's mode. Those below these are points and lines.
enum { RPB_MODE_TRIANGLES = 4, RPB_MODE_STRIP = 5, RPB_MODE_FAN = 6 };

// The attributes of each set of four joints.
enum { RPB_MOST_INFLUENCE_SETS = 8, RPB_INFLUENCES_A_SET = 4 };
extern const struct rpb_influence_name {
    const char *joints, *weights;
} rpb_influence_names[RPB_MOST_INFLUENCE_SETS];

typedef struct rpb_primitive {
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
} rpb_primitive;

// Which element of the accessors is the `i`th of the vertices that go into the model.
static inline size_t rpb_primitive_element(const rpb_primitive *primitive, size_t i)
{
    return primitive->by_corner ? primitive->corners[i] : primitive->first + i;
}

// primitive.c

// Appends a primitive's vertices, triangles and influences to the mesh in progress.
rpb_status rpb_gltf_add_primitive(rpb_gltf *gltf, const rpb_gltf_form *form, const json_t *object);

// Opens an attribute, from the Draco data if it is there.
rpb_status rpb_primitive_open(rpb_gltf *gltf, rpb_primitive *primitive, const char *name,
                              size_t width, rpb_accessor *accessor);

// skin.c

size_t rpb_count_influence_sets(const json_t *primitive);

// Appends the influences on a primitive's vertices, as many for each as the mesh in progress has.
rpb_status rpb_primitive_add_influences(rpb_gltf *gltf, rpb_primitive *primitive,
                                        rpb_gltf_geometry *geometry);

// draco.c

// Decodes a primitive's Draco data, if it has any, and opens its indices.
rpb_status rpb_primitive_unpack(rpb_gltf *gltf, rpb_primitive *primitive);

// Opens an attribute of that data. `accessor` gets a width of 0 if there is no such.
rpb_status rpb_primitive_unpack_attribute(rpb_gltf *gltf, rpb_primitive *primitive,
                                          const char *name, size_t width, rpb_accessor *accessor);

void rpb_primitive_release(const rpb_gltf *gltf, rpb_primitive *primitive);

#endif
