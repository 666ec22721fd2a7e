// The geometry of one glTF primitive, wherever it is stored.
#ifndef RPB_IO_GLTF_PRIMITIVE_H
#define RPB_IO_GLTF_PRIMITIVE_H

#include "io/gltf/accessor.h"

// The values of a primitive's mode. Those below these are points and lines.
enum { RPB_MODE_TRIANGLES = 4, RPB_MODE_STRIP = 5, RPB_MODE_FAN = 6 };

typedef struct rpb_primitive {
    const json_t *object;
    uint64_t mode;
    rpb_accessor positions;
    rpb_accessor indices; // Of width 0 if the vertices are used in order.
    rpb_bytes unpacked;   // What the accessors point into, if it was compressed. Owned.
} rpb_primitive;

// Fills in a primitive from its Draco data, if it has any; else leaves `unpacked` empty.
rpb_status rpb_primitive_unpack(rpb_gltf *gltf, rpb_primitive *primitive);

#endif
