// Opens a glTF or GLB file, and owns what reading it needs.
#include "io/model/gltf/document.h"

#include "rayprobe/text.h"

#include "io/model/gltf/gltf.h"
#include "io/model/gltf/morph.h"
#include "io/model/gltf/uri.h"
#include "io/text/binary.h"
#include "io/text/json.h"

#include <inttypes.h>

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

bool rpb_gltf_is_binary(rpb_bytes file)
{
    return file.size >= 4 && memcmp(file.data, "glTF", 4) == 0;
}

static rpb_status check_glb_header(rpb_reader *reader, rpb_bytes *file)
{
    reader->place = (rpb_place){"byte", file->size};
    if (file->size < GLB_HEADER_SIZE)
        return rpb_fail_format(reader, "the file ends inside the GLB header");
    uint32_t version = rpb_load_u32(file->data + 4), size = rpb_load_u32(file->data + 8);
    reader->place.number = 4;
    if (version != 2)
        return rpb_fail(reader, RPB_ERROR_UNSUPPORTED,
                        "GLB version %" PRIu32 "; only version 2 can be read", version);
    reader->place.number = 8;
    if (size > file->size)
        return rpb_fail_format(reader,
                               "the header claims %" PRIu32 " bytes, but the file holds %zu", size,
                               file->size);
    file->size = size;
    return RPB_OK;
}

// Finds the JSON chunk and the binary one, skipping others.
static rpb_status split_glb(rpb_gltf *gltf, rpb_bytes file, rpb_bytes *json)
{
    rpb_reader *reader = gltf->reader;
    RPB_TRY(check_glb_header(reader, &file));
    *json = (rpb_bytes){0};
    for (size_t at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= file.size;) {
        reader->place.number = at;
        const char *type = file.data + at + 4;
        rpb_bytes chunk = {.data = type + 4, .size = rpb_load_u32(file.data + at)};
        at += CHUNK_HEADER_SIZE;
        if (chunk.size > file.size - at)
            return rpb_fail_format(reader, "a chunk claims %zu bytes, but only %zu follow",
                                   chunk.size, file.size - at);
        if (!json->data && memcmp(type, "JSON", 4) == 0) *json = chunk;
        if (!gltf->binary_chunk.data && memcmp(type, "BIN", 4) == 0) gltf->binary_chunk = chunk;
        at += chunk.size;
    }
    if (!json->data) return rpb_fail_format(reader, "the GLB file has no JSON chunk");
    // The padding should be spaces, but some exporters write zeros.
    while (json->size > 0 && json->data[json->size - 1] == '\0')
        json->size--;
    reader->place = (rpb_place){0};
    if (rpb_span_opens_with(rpb_span_of_bytes(*json), RPB_BYTE_ORDER_MARK))
        *json = (rpb_bytes){.data = json->data + 3, .size = json->size - 3};
    return RPB_OK;
}

// A later 2.x can be read as 2.0, unless it says that it cannot.
static rpb_status check_least_version(const rpb_gltf *gltf)
{
    const char *least = rpb_gltf_string(json_object_get(gltf->root, "asset"), "minVersion");
    double number = 0;
    rpb_parse_real(least, least + strlen(least), '.', &number);
    if (!(number > 2)) return RPB_OK;
    return rpb_fail(gltf->reader, RPB_ERROR_UNSUPPORTED,
                    "its minVersion is %.20s; only glTF 2.0 can be read", least);
}

static rpb_status check_document(rpb_gltf *gltf)
{
    const char *version = rpb_gltf_string(json_object_get(gltf->root, "asset"), "version");
    if (!version[0]) return rpb_fail_format(gltf->reader, "not glTF 2: it has no asset.version");
    if (version[0] != '2' || (version[1] && version[1] != '.'))
        return rpb_fail(gltf->reader, RPB_ERROR_UNSUPPORTED,
                        "glTF version %.20s; only version 2 can be read", version);
    RPB_TRY(check_least_version(gltf));
    const json_t *array;
    RPB_TRY(rpb_gltf_array(gltf, gltf->root, "scenes", &array));
    RPB_TRY(rpb_gltf_array(gltf, gltf->root, "nodes", &array));
    return rpb_gltf_read_extensions(gltf);
}

static rpb_status make_caches(rpb_gltf *gltf)
{
    for (size_t i = rpb_gltf_count(gltf, RPB_GLTF_BUFFER); i > 0; i--)
        RPB_APPEND(gltf->reader, gltf->buffers, (rpb_bytes){0});
    for (size_t i = rpb_gltf_count(gltf, RPB_GLTF_VIEW); i > 0; i--)
        RPB_APPEND(gltf->reader, gltf->unpacked, (rpb_bytes){0});
    for (size_t i = 2 * rpb_gltf_count(gltf, RPB_GLTF_MESH); i > 0; i--)
        RPB_APPEND(gltf->reader, gltf->meshes,
                   ((rpb_gltf_mesh_use){RPB_MODEL_NONE, RPB_MODEL_NONE}));
    for (size_t i = rpb_gltf_count(gltf, RPB_GLTF_NODE); i > 0; i--)
        RPB_APPEND(gltf->reader, gltf->nodes, RPB_MODEL_NONE);
    for (size_t i = rpb_gltf_count(gltf, RPB_GLTF_SKIN); i > 0; i--)
        RPB_APPEND(gltf->reader, gltf->skins, RPB_MODEL_NONE);
    for (size_t i = json_array_size(json_object_get(gltf->root, "materials")); i > 0; i--)
        RPB_APPEND(gltf->reader, gltf->materials, NULL);
    RPB_TRY(rpb_gltf_find_morphed(gltf));
    gltf->geometries_by_key = json_object();
    return gltf->geometries_by_key ? RPB_OK : rpb_fail_memory(gltf->reader);
}

static void note_files(const rpb_gltf *gltf, const char *kind)
{
    const json_t *list = json_object_get(gltf->root, kind);
    for (size_t i = 0; i < json_array_size(list); i++)
        rpb_uri_note(gltf->reader, rpb_gltf_string(json_array_get(list, i), "uri"));
}

static rpb_status read_document(rpb_gltf *gltf, rpb_bytes file)
{
    rpb_bytes json = file;
    if (rpb_gltf_is_binary(file)) RPB_TRY(split_glb(gltf, file, &json));
    // As reals, integers too large for jansson do no harm in "extras".
    RPB_TRY(
        rpb_json_parse(gltf->reader, json, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &gltf->root));
    RPB_TRY(check_document(gltf));
    note_files(gltf, "buffers");
    note_files(gltf, "images");
    RPB_TRY(make_caches(gltf));
    RPB_TRY(rpb_gltf_add_nodes(gltf));
    return rpb_gltf_add_clips(gltf);
}

rpb_status rpb_gltf_read(rpb_builder *builder, rpb_bytes file)
{
    rpb_reader *reader = builder->reader;
    rpb_gltf gltf = {.builder = builder, .reader = reader};
    rpb_status status = read_document(&gltf, file);
    for (size_t i = 0; i < gltf.buffers.count; i++)
        rpb_bytes_release(reader, &gltf.buffers.items[i]);
    for (size_t i = 0; i < gltf.unpacked.count; i++)
        rpb_bytes_release(reader, &gltf.unpacked.items[i]);
    RPB_RELEASE(&reader->allocator, gltf.buffers);
    RPB_RELEASE(&reader->allocator, gltf.unpacked);
    RPB_RELEASE(&reader->allocator, gltf.meshes);
    RPB_RELEASE(&reader->allocator, gltf.nodes);
    RPB_RELEASE(&reader->allocator, gltf.morphed);
    RPB_RELEASE(&reader->allocator, gltf.skins);
    RPB_RELEASE(&reader->allocator, gltf.materials);
    RPB_RELEASE(&reader->allocator, gltf.geometries);
    RPB_RELEASE(&reader->allocator, gltf.key);
    RPB_RELEASE(&reader->allocator, gltf.primitives);
    json_decref(gltf.geometries_by_key);
    json_decref(gltf.required);
    json_decref(gltf.root);
    return status;
}
