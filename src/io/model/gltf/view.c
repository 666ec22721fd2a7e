// Finds the bytes of a buffer view.
#include "io/model/gltf/gltf.h"

rpb_status rpb_gltf_view(rpb_gltf *gltf, const json_t *from, rpb_bytes *bytes, uint64_t *stride)
{
    rpb_place place = gltf->reader->place;
    uint32_t index;
    const json_t *view;
    RPB_TRY(rpb_gltf_follow(gltf, from, "bufferView", RPB_GLTF_VIEW, &index, &view));
    *stride = 0;
    RPB_TRY(rpb_gltf_optional_size(gltf, view, "byteStride", stride));
    if (*stride > 4096) return rpb_fail_format(gltf->reader, "\"byteStride\" is too large");

    rpb_bytes *unpacked = &gltf->unpacked.items[index];
    if (!unpacked->data) RPB_TRY(rpb_gltf_unpack_view(gltf, view, unpacked));
    *bytes = (rpb_bytes){.data = unpacked->data, .size = unpacked->size};
    if (!bytes->data) RPB_TRY(rpb_gltf_buffer_range(gltf, view, bytes));
    gltf->reader->place = place;
    return RPB_OK;
}
