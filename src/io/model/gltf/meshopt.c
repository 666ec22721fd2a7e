// Unpacks buffer views that meshoptimizer compressed.
#include "io/model/gltf/gltf.h"

#ifdef RPB_HAS_MESHOPT
#include <meshoptimizer.h>

typedef struct stream {
    rpb_bytes packed;
    uint64_t count, stride;
    const char *mode, *filter;
} stream;

static bool is(const char *text, const char *word)
{
    return strcmp(text, word) == 0;
}

// The library only asserts these rules of the extension's.
static bool is_valid_layout(const stream *source)
{
    const char *filter = source->filter;
    uint64_t stride = source->stride;
    bool is_plain = is(filter, "") || is(filter, "NONE");
    if (is(source->mode, "TRIANGLES") || is(source->mode, "INDICES"))
        return is_plain && (stride == 2 || stride == 4) &&
               (is(source->mode, "INDICES") || source->count % 3 == 0);
    if (!is(source->mode, "ATTRIBUTES") || stride == 0 || stride > 256 || stride % 4) return false;
    return is_plain || is(filter, "EXPONENTIAL") || (is(filter, "OCTAHEDRAL") && stride <= 8) ||
           (is(filter, "QUATERNION") && stride == 8);
}

// An index or a triangle takes a byte at least; 256 bytes of attributes take two bits.
static bool can_hold(const stream *source)
{
    if (is(source->mode, "INDICES")) return source->count <= source->packed.size;
    if (is(source->mode, "TRIANGLES")) return source->count / 3 <= source->packed.size;
    return source->count * source->stride / 1024 <= source->packed.size;
}

// Returns the library's code: 0 for success.
static int decode(const stream *source, void *out)
{
    const unsigned char *data = (const unsigned char *)source->packed.data;
    size_t size = source->packed.size, count = (size_t)source->count;
    size_t stride = (size_t)source->stride;
    if (is(source->mode, "TRIANGLES"))
        return meshopt_decodeIndexBuffer(out, count, stride, data, size);
    if (is(source->mode, "INDICES"))
        return meshopt_decodeIndexSequence(out, count, stride, data, size);
    int code = meshopt_decodeVertexBuffer(out, count, stride, data, size);
    if (code != 0) return code;
    if (is(source->filter, "OCTAHEDRAL")) meshopt_decodeFilterOct(out, count, stride);
    if (is(source->filter, "QUATERNION")) meshopt_decodeFilterQuat(out, count, stride);
    if (is(source->filter, "EXPONENTIAL")) meshopt_decodeFilterExp(out, count, stride);
    return 0;
}

static rpb_status unpack(rpb_gltf *gltf, const json_t *extension, rpb_bytes *unpacked)
{
    rpb_reader *reader = gltf->reader;
    stream source = {.mode = rpb_gltf_string(extension, "mode"),
                     .filter = rpb_gltf_string(extension, "filter")};
    RPB_TRY(rpb_gltf_size(gltf, extension, "count", &source.count));
    RPB_TRY(rpb_gltf_size(gltf, extension, "byteStride", &source.stride));
    RPB_TRY(rpb_gltf_buffer_range(gltf, extension, &source.packed));
    if (!is_valid_layout(&source))
        return rpb_fail_format(reader, "meshopt's mode, filter, stride and count do not agree");
    if (!can_hold(&source))
        return rpb_fail_format(reader, "it claims more than its meshopt data can hold");
    RPB_TRY(rpb_reader_count_bytes(reader, source.count * source.stride));

    // The decoders write aligned words, which rpb_bytes_allocate does not promise.
    size_t size = (size_t)(source.count * source.stride);
    char *block = reader->allocator.allocate(reader->allocator.context, size + 1, sizeof(uint32_t));
    if (!block) return rpb_fail_memory(reader);
    *unpacked = (rpb_bytes){block, size, block, size + 1};
    int code = decode(&source, block);
    if (code == 0) return RPB_OK;
    // A read goes on past a broken animation, and must not find this view unpacked.
    rpb_bytes_release(reader, unpacked);
    if (code == -1 && source.packed.size > 0 && (uint8_t)source.packed.data[0] == 0xA1)
        return rpb_fail(reader, RPB_ERROR_UNSUPPORTED,
                        "version 1 meshopt vertex data needs a newer meshoptimizer than %d.%d",
                        MESHOPTIMIZER_VERSION / 1000, MESHOPTIMIZER_VERSION % 1000 / 10);
    return rpb_fail_format(reader, "its meshopt data is broken");
}
#else
static rpb_status unpack(rpb_gltf *gltf, const json_t *extension, rpb_bytes *unpacked)
{
    (void)extension;
    (void)unpacked;
    return rpb_fail(
        gltf->reader, RPB_ERROR_UNSUPPORTED,
        "its meshopt data needs the meshoptimizer library, and rayprobe was built without it");
}
#endif

rpb_status rpb_gltf_unpack_view(rpb_gltf *gltf, const json_t *view, rpb_bytes *unpacked)
{
    const char *name = "EXT_meshopt_compression";
    if (!rpb_gltf_extension(view, name)) name = "KHR_meshopt_compression";
    const json_t *extension = rpb_gltf_extension(view, name);
    if (!extension) return RPB_OK;
    rpb_status status = unpack(gltf, extension, unpacked);
    if (!rpb_gltf_may_fall_back(gltf, name, status)) return status;

    // If the uncompressed view is not there after all, the first failure says more.
    rpb_error *error = gltf->reader->error;
    gltf->reader->error = NULL;
    rpb_status fallback = rpb_gltf_buffer_range(gltf, view, unpacked);
    gltf->reader->error = error;
    if (fallback == RPB_ERROR_OUT_OF_MEMORY) return rpb_fail_memory(gltf->reader);
    return fallback == RPB_OK ? RPB_OK : status;
}
