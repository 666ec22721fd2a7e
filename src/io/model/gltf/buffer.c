// Loads glTF buffers as they are needed.
#include "io/model/gltf/gltf.h"
#include "io/model/gltf/uri.h"

#include <inttypes.h>

static rpb_status load_buffer(rpb_gltf *gltf, const json_t *buffer, uint32_t index,
                              rpb_bytes *bytes)
{
    uint64_t size;
    RPB_TRY(rpb_gltf_size(gltf, buffer, "byteLength", &size));
    const char *uri = rpb_gltf_string(buffer, "uri");
    if (uri[0])
        RPB_TRY(rpb_uri_read(gltf->reader, uri, bytes));
    else if (index == 0 && gltf->binary_chunk.data)
        *bytes = gltf->binary_chunk;
    else
        return rpb_fail_format(gltf->reader, "it has no \"uri\" and no binary chunk");
    if (size > bytes->size)
        return rpb_fail_format(gltf->reader, "it claims %" PRIu64 " bytes, but holds %zu", size,
                               bytes->size);
    bytes->size = (size_t)size;
    return RPB_OK;
}

rpb_status rpb_gltf_buffer_range(rpb_gltf *gltf, const json_t *object, rpb_bytes *bytes)
{
    rpb_place place = gltf->reader->place;
    uint64_t offset = 0, size;
    RPB_TRY(rpb_gltf_optional_size(gltf, object, "byteOffset", &offset));
    RPB_TRY(rpb_gltf_size(gltf, object, "byteLength", &size));

    uint32_t index;
    const json_t *buffer;
    RPB_TRY(rpb_gltf_follow(gltf, object, "buffer", RPB_GLTF_BUFFER, &index, &buffer));
    rpb_bytes *whole = &gltf->buffers.items[index];
    rpb_status status = whole->data ? RPB_OK : load_buffer(gltf, buffer, index, whole);
    if (status != RPB_OK) {
        // A read goes on past a broken animation, and must not find this buffer loaded.
        rpb_bytes_release(gltf->reader, whole);
        return status;
    }

    gltf->reader->place = place;
    if (offset + size > whole->size)
        return rpb_fail_format(gltf->reader,
                               "it ends at byte %" PRIu64 ", but buffer %" PRIu32 " holds %zu",
                               offset + size, index, whole->size);
    *bytes = (rpb_bytes){.data = whole->data + offset, .size = (size_t)size};
    return RPB_OK;
}
