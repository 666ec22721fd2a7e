// Reads a model from a file that is already in memory.
#ifndef RPB_IO_MODEL_READ_H
#define RPB_IO_MODEL_READ_H

#include "io/file.h"

// As rpb_model_read, given the bytes of the reader's file. They stay the caller's.
rpb_status rpb_model_parse(rpb_reader *reader, const char *data, size_t size, rpb_model **model);

#endif
