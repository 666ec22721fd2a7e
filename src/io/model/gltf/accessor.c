// Checks glTF accessors against their buffers, and decodes their elements.
#include "io/model/gltf/accessor.h"

#include "io/text/binary.h"

#include <inttypes.h>

// An accessor with no view costs its file nothing, so its count may pass the size of all the data
// by only this much.
enum { FREE_ZEROS = 1 << 16 };

// 0 for what is not a type.
static size_t component_size(uint64_t type)
{
    if (type == RPB_COMPONENT_I8 || type == RPB_COMPONENT_U8) return 1;
    if (type == RPB_COMPONENT_I16 || type == RPB_COMPONENT_U16) return 2;
    return type == RPB_COMPONENT_U32 || type == RPB_COMPONENT_FLOAT ? 4 : 0;
}

static bool is_signed(rpb_component_type type)
{
    return type == RPB_COMPONENT_I8 || type == RPB_COMPONENT_I16;
}

static size_t element_size(const rpb_accessor *accessor)
{
    return accessor->width * component_size(accessor->type);
}

static rpb_status read_type(const rpb_gltf *gltf, const json_t *object, rpb_component_type *type)
{
    uint64_t number;
    RPB_TRY(rpb_gltf_size(gltf, object, "componentType", &number));
    if (!component_size(number))
        return rpb_fail_format(gltf->reader, "unknown componentType %" PRIu64, number);
    *type = (rpb_component_type)number;
    return RPB_OK;
}

// Leaves the place at the accessor.
static rpb_status describe(rpb_gltf *gltf, const json_t *from, const char *key,
                           rpb_accessor *accessor, const json_t **object)
{
    RPB_TRY(rpb_gltf_follow(gltf, from, key, RPB_GLTF_ACCESSOR, NULL, object));
    char vector[] = {'V', 'E', 'C', (char)('0' + accessor->width), '\0'};
    const char *shape = accessor->width == 1 ? "SCALAR" : accessor->width == 16 ? "MAT4" : vector;
    if (strcmp(rpb_gltf_string(*object, "type"), shape) != 0)
        return rpb_fail_format(gltf->reader, "its type must be %s, to serve as %s", shape, key);
    RPB_TRY(read_type(gltf, *object, &accessor->type));

    uint64_t count;
    RPB_TRY(rpb_gltf_size(gltf, *object, "count", &count));
    if (count > UINT32_MAX)
        return rpb_fail_format(gltf->reader, "it claims %" PRIu64 " elements, more than 2^32",
                               count);
    accessor->count = (size_t)count;
    if (accessor->type != RPB_COMPONENT_FLOAT &&
        json_is_true(json_object_get(*object, "normalized"))) {
        uint64_t range = UINT64_C(1) << 8 * component_size(accessor->type);
        accessor->full_scale = (float)((range >> is_signed(accessor->type)) - 1);
    }
    return RPB_OK;
}

// Finds `count` elements of `size` bytes at the bufferView and byteOffset of `object`. With a NULL
// `stride` they are tightly packed.
static rpb_status locate(rpb_gltf *gltf, const json_t *object, uint64_t count, size_t size,
                         const char **data, size_t *stride)
{
    rpb_bytes view;
    uint64_t step, offset = 0;
    RPB_TRY(rpb_gltf_optional_size(gltf, object, "byteOffset", &offset));
    RPB_TRY(rpb_gltf_view(gltf, object, &view, &step));
    if (!stride || step == 0) step = size;
    if (step < size)
        return rpb_fail_format(gltf->reader, "its elements are larger than their byteStride");
    if (offset + (count ? (count - 1) * step + size : 0) > view.size)
        return rpb_fail_format(
            gltf->reader, "it claims %" PRIu64 " elements, more than its bufferView holds", count);
    *data = view.data + offset;
    if (stride) *stride = (size_t)step;
    return RPB_OK;
}

static size_t sparse_index(const rpb_accessor *accessor, size_t position)
{
    size_t size = accessor->sparse.index_size;
    return (size_t)rpb_load_bits(accessor->sparse.indices + position * size, size, false);
}

static rpb_status open_sparse(rpb_gltf *gltf, const json_t *sparse, rpb_accessor *accessor)
{
    const json_t *indices = json_object_get(sparse, "indices");
    uint64_t count;
    rpb_component_type type;
    RPB_TRY(rpb_gltf_size(gltf, sparse, "count", &count));
    RPB_TRY(read_type(gltf, indices, &type));
    if (type == RPB_COMPONENT_FLOAT)
        return rpb_fail_format(gltf->reader, "its sparse indices must be integers");
    size_t index_size = accessor->sparse.index_size = component_size(type);
    RPB_TRY(locate(gltf, indices, count, index_size, &accessor->sparse.indices, NULL));
    RPB_TRY(locate(gltf, json_object_get(sparse, "values"), count, element_size(accessor),
                   &accessor->sparse.values, NULL));
    // Counted, since many meshes could name one accessor to have this loop run for each.
    RPB_TRY(rpb_reader_count_cost(gltf->reader, count * index_size));

    accessor->sparse.count = (size_t)count;
    for (size_t i = 0, least = 0; i < count; i++) {
        size_t index = sparse_index(accessor, i);
        if (index < least || index >= accessor->count)
            return rpb_fail_format(gltf->reader,
                                   "its sparse indices must rise, and stay below its count");
        least = index + 1;
    }
    return RPB_OK;
}

rpb_status rpb_accessor_describe(rpb_gltf *gltf, const json_t *from, const char *key, size_t width,
                                 rpb_accessor *accessor)
{
    rpb_place place = gltf->reader->place;
    const json_t *object;
    *accessor = (rpb_accessor){.width = width};
    RPB_TRY(describe(gltf, from, key, accessor, &object));
    gltf->reader->place = place;
    return RPB_OK;
}

rpb_status rpb_accessor_open(rpb_gltf *gltf, const json_t *from, const char *key, size_t width,
                             rpb_accessor *accessor)
{
    rpb_place place = gltf->reader->place;
    const json_t *object;
    *accessor = (rpb_accessor){.width = width};
    RPB_TRY(describe(gltf, from, key, accessor, &object));
    if (json_object_get(object, "bufferView"))
        RPB_TRY(locate(gltf, object, accessor->count, element_size(accessor), &accessor->data,
                       &accessor->stride));
    const json_t *sparse = json_object_get(object, "sparse");
    if (sparse) RPB_TRY(open_sparse(gltf, sparse, accessor));
    if (!accessor->data && accessor->count > gltf->reader->data_bytes + FREE_ZEROS)
        return rpb_fail_format(gltf->reader, "it claims %zu elements, but has no bufferView",
                               accessor->count);
    gltf->reader->place = place;
    return RPB_OK;
}

// NULL for an element of zeros.
static const char *find_element(const rpb_accessor *accessor, size_t index)
{
    for (size_t low = 0, high = accessor->sparse.count; low < high;) {
        size_t middle = low + (high - low) / 2, found = sparse_index(accessor, middle);
        if (found == index) return accessor->sparse.values + middle * element_size(accessor);
        if (found < index)
            low = middle + 1;
        else
            high = middle;
    }
    return accessor->data ? accessor->data + index * accessor->stride : NULL;
}

static float load_component(const rpb_accessor *accessor, const char *at, size_t size)
{
    if (accessor->type == RPB_COMPONENT_FLOAT) return rpb_load_float(at);
    uint64_t bits = rpb_load_bits(at, size, false);
    return is_signed(accessor->type) ? (float)rpb_signed_from_bits(bits, size) : (float)bits;
}

void rpb_accessor_floats(const rpb_accessor *accessor, size_t index, float *values)
{
    const char *element = find_element(accessor, index);
    size_t size = component_size(accessor->type);
    for (size_t i = 0; i < accessor->width; i++) {
        float value = element ? load_component(accessor, element + i * size, size) : 0;
        // The most negative integer stands for -1, as the one above it does.
        float scale = accessor->full_scale;
        values[i] = scale == 0 ? value : value < -scale ? -1 : value / scale;
    }
}

uint32_t rpb_accessor_unsigned(const rpb_accessor *accessor, size_t index)
{
    const char *element = find_element(accessor, index);
    return element ? (uint32_t)rpb_load_bits(element, component_size(accessor->type), false) : 0;
}
