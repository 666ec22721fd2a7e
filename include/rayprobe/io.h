// Reads glTF, GLB, OBJ, STL and PLY models. These functions are in librayprobe-io.
//
// Any number of threads may read at once, and the process's locale changes nothing.
#ifndef RAYPROBE_IO_H
#define RAYPROBE_IO_H

#include "model.h"

/// Why a file was refused.
typedef struct rpb_error {
    /// The file, the place and the cause, as in "a.obj: line 7: a vertex needs three coordinates".
    /// One line of valid UTF-8 with no control characters; empty after a success.
    char message[1024];
} rpb_error;

typedef struct rpb_read_options {
    /// Lets a scene file name models, and a glTF file buffers, outside its own folder. Leave it off
    /// for strangers' files.
    bool allow_outside_folder;
    /// For the model and our own working memory. jansson and Draco use the C library's.
    const rpb_allocator *allocator;
    /// Hears of what was skipped, in messages like an rpb_error's that last only for the call.
    void (*warn)(void *context, const char *message);
    void *context;
    /// The files of one read, with what their JSON and compressed data unpack to. Default 2 GiB.
    uint64_t max_bytes;
    uint32_t max_triangles;        ///< In all meshes, each counted once. Default 50 million.
    uint32_t max_nodes;            ///< In a model, counting instances. Default 4 million.
    uint64_t max_placed_triangles; ///< Counted at each node and instance. Default 10 billion.
    uint64_t max_line_bytes;       ///< In a line of OBJ, STL or PLY text. Default 64 MiB.
    uint32_t max_json_depth;       ///< Default 128. jansson recurses, and stops at 2,048 itself.
    uint32_t max_node_depth;       ///< Nodes from a root to a leaf. Default 1 million.
    /// Of text that has no byte-order mark, as iconv names it: "windows-1252", "UTF-16LE". NULL is
    /// UTF-8.
    const char *encoding;
    /// Hears the path of each file that is read, and of each buffer and image that a glTF file
    /// names, so that a tool can watch them or keep from writing over them. It gets `context` too,
    /// and may hear a path twice.
    void (*note_file)(void *context, const char *path);
    /// For rpb_scene_read: poses each model by its first clip of this name or, failing that, of
    /// this number. If no model has one, that is RPB_ERROR_NOT_FOUND. NULL leaves them at rest.
    const char *clip;
    double clip_time; ///< In seconds. It is clamped to the clip.
} rpb_read_options;

/// What a file holds. Later releases may add to these.
typedef enum rpb_format {
    RPB_FORMAT_UNKNOWN = 0,
    RPB_FORMAT_SCENE = 1, ///< A scene file. Those that follow are models.
    RPB_FORMAT_GLTF = 2,  ///< As JSON or as GLB.
    RPB_FORMAT_OBJ = 3,
    RPB_FORMAT_STL = 4,
    RPB_FORMAT_PLY = 5,
} rpb_format;

/// Tells a file's format from the whole of its content or, failing that, from its extension.
/// It does not check that the file is valid.
/// @param name The file's name, or NULL.
RPB_API rpb_format rpb_format_detect(const void *data, size_t size, const char *name);

/// The compressions of glTF, each of which needs a library.
typedef enum rpb_codec {
    RPB_CODEC_DRACO = 0,
    RPB_CODEC_MESHOPT = 1,
} rpb_codec;

/// Whether this build can read one.
RPB_API bool rpb_codec_is_available(rpb_codec codec);

/// Reads a model of any format, with the buffers that it names.
/// @param options NULL for the defaults.
/// @param model Gets the model, for rpb_model_destroy; or NULL on failure.
/// @param error May be NULL.
RPB_API rpb_status rpb_model_read(const char *path, const rpb_read_options *options,
                                  rpb_model **model, rpb_error *error);

/// As rpb_model_read, from bytes that are not needed afterwards. It opens no file, so a glTF
/// model must hold its own buffers.
/// @param name Stands for the file in messages and in rpb_format_detect. May be NULL.
RPB_API rpb_status rpb_model_read_memory(const void *data, size_t size, const char *name,
                                         const rpb_read_options *options, rpb_model **model,
                                         rpb_error *error);

/// Frees a model that one of the functions above made. NULL is allowed.
RPB_API void rpb_model_destroy(rpb_model *model);

#endif
