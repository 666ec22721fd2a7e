// Calls Draco, which has only a C++ API.
#include "io/gltf/draco_shim.h"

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

    draco::PointAttribute *positions = nullptr;
    for (int32_t i = 0; i < decoded->num_attributes() && !positions; i++)
        if (decoded->attribute(i)->unique_id() == mesh->attribute)
            positions = decoded->attribute(i);
    if (!positions || positions->num_components() != 3) return fail(mesh, "it has no positions");
    if (!positions->is_mapping_identity() && positions->indices_map_size() < decoded->num_points())
        return fail(mesh, "some vertices have no position");
    // glTF's accessor decides this, and Draco's own rule for it differs.
    positions->set_normalized(false);
    mesh->has_integer_positions = draco::IsDataTypeIntegral(positions->data_type());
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

bool rpb_draco_copy(const rpb_draco_mesh *mesh, char *vertices, char *indices)
{
    const auto *decoded = static_cast<const draco::Mesh *>(mesh->decoded);
    const draco::PointAttribute *positions = decoded->GetAttributeByUniqueId(mesh->attribute);
    for (draco::PointIndex point(0); point < decoded->num_points(); ++point) {
        draco::AttributeValueIndex index = positions->mapped_index(point);
        float position[3];
        if (index.value() >= positions->size() ||
            !positions->ConvertValue<float>(index, 3, position))
            return false;
        for (float coordinate : position) {
            uint32_t bits;
            std::memcpy(&bits, &coordinate, sizeof bits);
            vertices = put_word(vertices, bits);
        }
    }
    for (draco::FaceIndex face(0); face < decoded->num_faces(); ++face)
        for (draco::PointIndex corner : decoded->face(face))
            indices = put_word(indices, corner.value());
    return true;
}

void rpb_draco_release(rpb_draco_mesh *mesh)
{
    delete static_cast<draco::Mesh *>(mesh->decoded);
    mesh->decoded = nullptr;
}
