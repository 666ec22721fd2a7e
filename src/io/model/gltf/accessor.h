// Reads the elements of glTF accessors in place, whatever their stride, type and sparseness.
#pragma once

#include "io/model/gltf/gltf.h"

// The values of componentType.
typedef enum rpb_component_type {
    RPB_COMPONENT_I8 = 5120,
    RPB_COMPONENT_U8 = 5121,
    RPB_COMPONENT_I16 = 5122,
    RPB_COMPONENT_U16 = 5123,
    RPB_COMPONENT_U32 = 5125,
    RPB_COMPONENT_FLOAT = 5126,
} rpb_component_type;

// It owns nothing, and lasts as long as the document.
typedef struct rpb_accessor {
    const char *data; // NULL for all zeros.
    size_t count, stride;
    size_t width; // Components an element.
    rpb_component_type type;
    float full_scale; // The integer that stands for 1, or 0 if it is not normalised.
    struct {
        size_t count;
        const char *indices, *values; // The indices are known to rise.
        size_t index_size;
    } sparse;
} rpb_accessor;

// Opens the accessor that field `key` of `from` names, which must be a scalar (a `width` of 1), a
// 4 x 4 matrix (16) or a vector of that width. Every element is then known to lie within its
// buffer.
rpb_status rpb_accessor_open(rpb_gltf *gltf, const json_t *from, const char *key, size_t width,
                             rpb_accessor *accessor);

// As that, but gives only the count and type: for an accessor whose data is compressed elsewhere.
rpb_status rpb_accessor_describe(rpb_gltf *gltf, const json_t *from, const char *key, size_t width,
                                 rpb_accessor *accessor);

// Writes an element's `width` components. They may be NaN or infinite.
void rpb_accessor_floats(const rpb_accessor *accessor, size_t index, float *values);

// An element of a scalar accessor of integers, taken as unsigned.
uint32_t rpb_accessor_unsigned(const rpb_accessor *accessor, size_t index);
