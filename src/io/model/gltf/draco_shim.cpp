// Calls Draco, which has only a C++ API.
#include "io/model/gltf/draco_shim.h"

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

#include <cstdio>
#include <cstring>
#include <exception>
#include <new>

namespace
{

rpb_status fail(rpb_draco_mesh *mesh, const char *cause)
{
    (void)std::snprintf(mesh->cause, sizeof mesh->cause, "%s", cause);
    return RPB_ERROR_FORMAT;
}

// The counts that open the connectivity data.
struct claims {
    uint32_t vertices = 0, triangles = 0;
    uint8_t seamed_attributes = 0; // Each gets its own copy of the connectivity.
};

bool read_count(draco::DecoderBuffer *buffer, bool is_varint, uint32_t *count)
{
    return is_varint ? draco::DecodeVarint(count, buffer) : buffer->Decode(count);
}

bool peek(const draco::MeshSequentialDecoder &decoder, draco::DecoderBuffer buffer, claims *found)
{
    bool is_varint = decoder.bitstream_version() >= DRACO_BITSTREAM_VERSION(2, 2);
    return read_count(&buffer, is_varint, &found->triangles) &&
           read_count(&buffer, is_varint, &found->vertices);
}

bool peek(const draco::MeshEdgebreakerDecoder &decoder, draco::DecoderBuffer buffer, claims *found)
{
    bool is_varint = decoder.bitstream_version() >= DRACO_BITSTREAM_VERSION(2, 0);
    bool has_new_vertices = decoder.bitstream_version() < DRACO_BITSTREAM_VERSION(2, 2);
    uint32_t new_vertices;
    return (!has_new_vertices || read_count(&buffer, is_varint, &new_vertices)) &&
           read_count(&buffer, is_varint, &found->vertices) &&
           read_count(&buffer, is_varint, &found->triangles) &&
           buffer.Decode(&found->seamed_attributes);
}

// Draco takes no limit. This stops it before each of the two steps that allocate by counts from
// the file, if an estimate of their memory is too much.
template <class Decoder> class bounded_decoder : public Decoder
{
  public:
    rpb_status decode(draco::DecoderBuffer *buffer, draco::Mesh *decoded, rpb_draco_mesh *mesh)
    {
        request = mesh;
        draco::DecoderOptions options;
        draco::Status status = this->Decode(options, buffer, decoded);
        if (refusal != RPB_OK || status.ok()) return refusal;
        return fail(mesh, status.error_msg());
    }

  private:
    enum { TRIANGLE_BYTES = 48, SEAM_BYTES = 16, VERTEX_BYTES = 16, COMPONENT_BYTES = 12 };

    bool afford(uint64_t size)
    {
        if (size > request->most_bytes - spent) refusal = RPB_ERROR_LIMIT;
        spent += size;
        return refusal == RPB_OK;
    }

    bool DecodeConnectivity() override
    {
        claims found;
        if (!peek(*this, *this->buffer(), &found)) return false;
        if (found.vertices > request->most_count || found.triangles > request->most_count) {
            refusal = fail(request, "it claims more vertices or triangles than its accessors do");
            return false;
        }
        uint64_t each = TRIANGLE_BYTES + uint64_t{SEAM_BYTES} * found.seamed_attributes;
        return afford(found.triangles * each + uint64_t{VERTEX_BYTES} * found.vertices) &&
               Decoder::DecodeConnectivity();
    }

    bool DecodeAllAttributes() override
    {
        const draco::PointCloud *points = this->point_cloud();
        for (int32_t i = 0; i < points->num_attributes(); i++)
            if (!afford(uint64_t{COMPONENT_BYTES} * points->num_points() *
                        static_cast<uint8_t>(points->attribute(i)->num_components())))
                return false;
        return Decoder::DecodeAllAttributes();
    }

    rpb_draco_mesh *request = nullptr;
    rpb_status refusal = RPB_OK;
    uint64_t spent = 0;
};

rpb_status decode_by_method(const char *data, size_t size, draco::Mesh *decoded,
                            rpb_draco_mesh *mesh)
{
    draco::DecoderBuffer buffer;
    buffer.Init(data, size);
    draco::DecoderBuffer start = buffer;
    draco::DracoHeader header;
    draco::Status status = draco::PointCloudDecoder::DecodeHeader(&start, &header);
    if (!status.ok()) return fail(mesh, status.error_msg());
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING)
        return bounded_decoder<draco::MeshSequentialDecoder>().decode(&buffer, decoded, mesh);
    if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING)
        return bounded_decoder<draco::MeshEdgebreakerDecoder>().decode(&buffer, decoded, mesh);
    return fail(mesh, "its encoding method is unknown");
}

rpb_status decode(const char *data, size_t size, rpb_draco_mesh *mesh)
{
    auto *decoded = new draco::Mesh;
    mesh->decoded = decoded;
    rpb_status status = decode_by_method(data, size, decoded, mesh);
    if (status != RPB_OK) return status;

    mesh->vertex_count = decoded->num_points();
    mesh->triangle_count = decoded->num_faces();
    return RPB_OK;
}

char *put_word(char *out, uint32_t word)
{
    for (int shift = 0; shift < 32; shift += 8)
        *out++ = static_cast<char>(word >> shift);
    return out;
}

} // namespace

rpb_status rpb_draco_decode(const char *data, size_t size, rpb_draco_mesh *mesh)
{
    try {
        return decode(data, size, mesh);
    } catch (const std::bad_alloc &) {
        return RPB_ERROR_OUT_OF_MEMORY;
    } catch (const std::exception &error) {
        return fail(mesh, error.what());
    }
}

void rpb_draco_copy_indices(const rpb_draco_mesh *mesh, char *out)
{
    const auto *decoded = static_cast<const draco::Mesh *>(mesh->decoded);
    for (draco::FaceIndex face(0); face < decoded->num_faces(); ++face)
        for (draco::PointIndex corner : decoded->face(face))
            out = put_word(out, corner.value());
}

bool rpb_draco_copy_attribute(const rpb_draco_mesh *mesh, uint32_t id, size_t width, char *out,
                              bool *is_integer)
{
    auto *decoded = static_cast<draco::Mesh *>(mesh->decoded);
    draco::PointAttribute *attribute = nullptr;
    for (int32_t i = 0; i < decoded->num_attributes() && !attribute; i++)
        if (decoded->attribute(i)->unique_id() == id) attribute = decoded->attribute(i);
    if (!attribute || static_cast<uint8_t>(attribute->num_components()) != width) return false;
    if (!attribute->is_mapping_identity() && attribute->indices_map_size() < decoded->num_points())
        return false;
    // glTF's accessor decides this, and Draco's own rule for it differs.
    attribute->set_normalized(false);
    *is_integer = draco::IsDataTypeIntegral(attribute->data_type());

    for (draco::PointIndex point(0); point < decoded->num_points(); ++point) {
        draco::AttributeValueIndex index = attribute->mapped_index(point);
        float values[4];
        if (index.value() >= attribute->size() || !attribute->ConvertValue<float>(index, 4, values))
            return false;
        for (size_t i = 0; i < width; i++) {
            uint32_t bits;
            std::memcpy(&bits, &values[i], sizeof bits);
            out = put_word(out, bits);
        }
    }
    return true;
}

void rpb_draco_release(rpb_draco_mesh *mesh)
{
    delete static_cast<draco::Mesh *>(mesh->decoded);
    mesh->decoded = nullptr;
}
