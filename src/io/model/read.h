// Reads a model from a file that is already in memory.
#pragma once

#include "io/text/file.h"

// As rpb_model_read, given what rpb_file_identify made of the reader's file.
rpb_status rpb_model_parse(rpb_reader *reader, rpb_bytes file, rpb_format format,
                           rpb_model **model);
