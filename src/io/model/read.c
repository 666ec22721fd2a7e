// Hands a model's bytes to the reader of its format.
#include "io/model/read.h"

#include "io/model/detect.h"
#include "io/model/gltf/document.h"
#include "io/model/obj/obj.h"
#include "io/model/ply/ply.h"
#include "io/model/stl/stl.h"
#include "io/text/text.h"

static rpb_status read_any_format(rpb_builder *builder, rpb_bytes file, rpb_format format)
{
    const rpb_reader *reader = builder->reader;
    if (file.size == 0) return rpb_fail_format(reader, "the file is empty");
    RPB_TRY(rpb_file_check_fetched(reader, reader->path, file));
    switch (format) {
    case RPB_FORMAT_GLTF:
        return rpb_gltf_read(builder, file);
    case RPB_FORMAT_OBJ:
        return rpb_obj_read(builder, file);
    case RPB_FORMAT_STL:
        return rpb_stl_read(builder, file);
    case RPB_FORMAT_PLY:
        return rpb_ply_read(builder, file);
    case RPB_FORMAT_SCENE:
        return rpb_fail_format(reader, "a scene file or other JSON, not a model");
    default:
        RPB_TRY(rpb_text_check_decoded(reader, file));
        return rpb_fail_format(reader, "not a glTF, GLB, OBJ, STL or PLY model");
    }
}

rpb_status rpb_model_parse(rpb_reader *reader, rpb_bytes file, rpb_format format, rpb_model **model)
{
    *model = NULL;
    rpb_builder builder = {.reader = reader};
    rpb_status status = read_any_format(&builder, file, format);
    reader->place = (rpb_place){0};
    if (status == RPB_OK && builder.storage.indices.count == 0)
        rpb_warn(reader, "the model has no triangles; points and lines cannot be hit");
    if (status == RPB_OK) status = rpb_builder_finish(&builder, model);
    // A failure that had a way round it has left its message.
    if (status == RPB_OK && reader->error) reader->error->message[0] = '\0';
    rpb_builder_release(&builder);
    return status;
}

// Releases the file.
static rpb_status identify_and_parse(rpb_reader *reader, rpb_bytes file, rpb_model **model)
{
    rpb_format format;
    rpb_status status = rpb_file_identify(reader, &file, &format);
    if (status == RPB_OK) status = rpb_model_parse(reader, file, format, model);
    rpb_bytes_release(reader, &file);
    return status;
}

static rpb_status fail_null(const rpb_reader *reader)
{
    return rpb_fail(reader, RPB_ERROR_NULL, "%s", rpb_status_text(RPB_ERROR_NULL));
}

rpb_status rpb_model_read(const char *path, const rpb_read_options *options, rpb_model **model,
                          rpb_error *error)
{
    if (model) *model = NULL;
    rpb_reader reader;
    RPB_TRY(rpb_reader_start(&reader, path, options, error));
    if (!path || !model) return fail_null(&reader);
    rpb_bytes file;
    RPB_TRY(rpb_file_read(&reader, path, &file));
    return identify_and_parse(&reader, file, model);
}

rpb_status rpb_model_read_memory(const void *data, size_t size, const char *name,
                                 const rpb_read_options *options, rpb_model **model,
                                 rpb_error *error)
{
    if (model) *model = NULL;
    rpb_reader reader;
    RPB_TRY(rpb_reader_start(&reader, name, options, error));
    if ((!data && size) || !model) return fail_null(&reader);
    reader.from_memory = true;
    RPB_TRY(rpb_reader_count_bytes(&reader, size));
    return identify_and_parse(&reader, (rpb_bytes){.data = data, .size = size}, model);
}
