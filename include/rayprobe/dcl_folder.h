// A Decentraland scene as it is saved: scene.json, main.crdt and the models. In librayprobe-io.
//
// Paths match as the content server's do, whatever their letter case. Of files that differ only in
// case, the last in byte order is taken, which is the one in lower case if there is one. No path
// leads out of the folder, through symbolic links either.
#ifndef RAYPROBE_DCL_FOLDER_H
#define RAYPROBE_DCL_FOLDER_H

#include "dcl.h"
#include "io.h"

typedef struct rpb_dcl_folder rpb_dcl_folder;

/// Reads scene.json and main.crdt. Without the first, the scene is on parcel 0,0; without the
/// second, it starts empty.
/// @param options NULL for the defaults. They are copied, and hold for each model too: `warn` hears
/// why one failed to load. `allow_outside_folder` has no effect.
/// @param folder Gets the folder, for rpb_dcl_folder_close; or NULL on failure.
/// @param error May be NULL.
RPB_API rpb_status rpb_dcl_folder_open(const char *path, const rpb_read_options *options,
                                       rpb_dcl_folder **folder, rpb_error *error);

/// Sets the base, parcels, initial state and loader of `options`, and leaves the rest. The loader
/// reads glTF and GLB, with buffers anywhere in the folder. The folder must outlive the scene.
RPB_API void rpb_dcl_folder_describe(rpb_dcl_folder *folder, rpb_dcl_scene_options *options);

/// NULL is allowed.
RPB_API void rpb_dcl_folder_close(rpb_dcl_folder *folder);

#endif
