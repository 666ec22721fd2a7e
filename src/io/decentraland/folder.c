// Opens a Decentraland scene's folder, and loads its models for the host.
#include "rayprobe/dcl_folder.h"

#include "io/decentraland/land.h"
#include "io/decentraland/path.h"
#include "io/model/detect.h"
#include "io/model/read.h"
#include "io/text/text.h"

struct rpb_dcl_folder {
    rpb_reader reader; // Of the folder itself, with no error. Each file is read with a copy.
    rpb_dcl_land land;
    rpb_bytes initial_state;
    char path[RPB_PATH_SIZE]; // Ends in a slash.
};

// A file of the folder, with the reader that is about it.
typedef struct scene_file {
    rpb_reader reader;
    rpb_bytes bytes;
    char path[RPB_PATH_SIZE];
} scene_file;

static rpb_status find_file(const rpb_dcl_folder *folder, const char *name, rpb_error *error,
                            scene_file *file)
{
    file->reader = folder->reader;
    file->reader.error = error;
    file->bytes = (rpb_bytes){0};
    RPB_TRY(rpb_dcl_path_find(&file->reader, name, file->path));
    file->reader.path = file->path;
    return RPB_OK;
}

static rpb_status read_model(scene_file *file, rpb_model **model)
{
    rpb_reader *reader = &file->reader;
    RPB_TRY(rpb_file_read(reader, file->path, &file->bytes));
    rpb_format format;
    rpb_status status = rpb_file_identify(reader, &file->bytes, &format);
    if (status == RPB_OK && format != RPB_FORMAT_GLTF)
        status = rpb_fail_format(reader, "not a glTF or GLB model");
    if (status == RPB_OK) status = rpb_model_parse(reader, file->bytes, format, model);
    rpb_bytes_release(reader, &file->bytes);
    return status;
}

static rpb_dcl_loading load_model(void *context, const char *path, const rpb_model **loaded)
{
    const rpb_dcl_folder *folder = context;
    rpb_error error;
    scene_file file;
    rpb_model *model = NULL;
    rpb_dcl_loading outcome = RPB_DCL_NOT_FOUND;
    if (find_file(folder, path, &error, &file) == RPB_OK)
        outcome = read_model(&file, &model) == RPB_OK ? RPB_DCL_LOADED : RPB_DCL_FAILED;

    const rpb_read_options *options = &folder->reader.options;
    if (outcome != RPB_DCL_LOADED && options->warn) options->warn(options->context, error.message);
    *loaded = model;
    return outcome;
}

static void release_model(void *context, const rpb_model *model)
{
    (void)context;
    rpb_model_destroy((rpb_model *)model);
}

// Leaves the bytes' `data` NULL if the folder has no such file.
static rpb_status read_if_present(const rpb_dcl_folder *folder, const char *name, rpb_error *error,
                                  scene_file *file)
{
    rpb_status status = find_file(folder, name, error, file);
    if (status == RPB_OK) return rpb_file_read(&file->reader, file->path, &file->bytes);
    if (status != RPB_ERROR_NOT_FOUND) return status;
    if (error) error->message[0] = '\0';
    return RPB_OK;
}

static rpb_status read_saved_state(rpb_dcl_folder *folder, rpb_error *error)
{
    scene_file file;
    RPB_TRY(read_if_present(folder, "main.crdt", error, &file));
    folder->initial_state = file.bytes;

    RPB_TRY(read_if_present(folder, "scene.json", error, &file));
    if (!file.bytes.data) return RPB_OK;
    rpb_status status = rpb_text_decode(&file.reader, &file.bytes);
    if (status == RPB_OK) status = rpb_dcl_land_parse(&file.reader, file.bytes, &folder->land);
    rpb_bytes_release(&file.reader, &file.bytes);
    return status;
}

static rpb_status create_folder(const rpb_reader *reader, rpb_dcl_folder **made)
{
    RPB_TRY(rpb_path_check_folder(reader));
    size_t length = strlen(reader->path);
    if (length + 2 > RPB_PATH_SIZE)
        return rpb_fail(reader, RPB_ERROR_LIMIT, "the path is too long");
    rpb_dcl_folder *folder = rpb_allocate(&reader->allocator, 1, sizeof *folder);
    if (!folder) return rpb_fail_memory(reader);

    *folder = (rpb_dcl_folder){.reader = *reader};
    memcpy(folder->path, reader->path, length);
    if (folder->path[length - 1] != '/') folder->path[length] = '/';
    folder->reader.path = folder->reader.root = folder->path;
    folder->reader.find_file = rpb_dcl_path_find;
    folder->reader.keeps_meshes_as_stored = true; // As Decentraland's clients make colliders.
    folder->reader.skips_morph_channels = true;
    folder->reader.options.allocator = &folder->reader.allocator;
    folder->reader.options.encoding = NULL; // A scene's files are UTF-8.
    folder->reader.error = NULL;
    *made = folder;
    return RPB_OK;
}

rpb_status rpb_dcl_folder_open(const char *path, const rpb_read_options *options,
                               rpb_dcl_folder **folder, rpb_error *error)
{
    if (folder) *folder = NULL;
    rpb_reader reader;
    RPB_TRY(rpb_reader_start(&reader, path, options, error));
    if (!path || !folder)
        return rpb_fail(&reader, RPB_ERROR_NULL, "%s", rpb_status_text(RPB_ERROR_NULL));

    rpb_dcl_folder *made;
    RPB_TRY(create_folder(&reader, &made));
    rpb_status status = read_saved_state(made, error);
    if (status == RPB_OK)
        *folder = made;
    else
        rpb_dcl_folder_close(made);
    return status;
}

void rpb_dcl_folder_describe(rpb_dcl_folder *folder, rpb_dcl_scene_options *options)
{
    options->base = folder->land.base;
    options->parcels = folder->land.parcels.items;
    options->parcel_count = folder->land.parcels.count;
    options->initial_state = folder->initial_state.data;
    options->initial_state_size = folder->initial_state.size;
    options->loader = (rpb_dcl_loader){load_model, release_model, folder};
}

void rpb_dcl_folder_close(rpb_dcl_folder *folder)
{
    if (!folder) return;
    rpb_allocator allocator = folder->reader.allocator;
    rpb_bytes_release(&folder->reader, &folder->initial_state);
    RPB_RELEASE(&allocator, folder->land.parcels);
    rpb_release(&allocator, folder, 1, sizeof *folder);
}
