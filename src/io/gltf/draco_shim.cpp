// Calls Draco, which has only a C++ API.
#include "io/gltf/draco_shim.h"

#include <draco/compression/decode.h>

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

rpb_status decode(const char *data, size_t size, rpb_draco_mesh *mesh)
{
    draco::DecoderBuffer buffer;
    buffer.Init(data, size);
    auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!result.ok()) return fail(mesh, result.status().error_msg());
    draco::Mesh *decoded = std::move(result).value().release();
    mesh->decoded = decoded;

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
