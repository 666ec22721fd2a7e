// Finds the files of a Decentraland scene, whatever their letter case, within its folder.
#pragma once

#include "io/text/file.h"

// As rpb_path_confine, for a reader whose path begins with its `root`: `name` may lead
// anywhere within that folder. Gives RPB_ERROR_NOT_FOUND if nothing matches.
rpb_status rpb_dcl_path_find(const rpb_reader *reader, const char *name, char *path);
