// Writes and reads the fields of a saved shape, which need not be aligned. They are in the
// processor's byte order, and none has a size that differs between builds.
#pragma once

#include "rayprobe/base.h"

typedef struct rpb_writer {
    char *bytes; // NULL to measure only.
    uint64_t size;
} rpb_writer;

void rpb_write_bytes(rpb_writer *writer, const void *bytes, size_t size);
void rpb_write_word(rpb_writer *writer, uint32_t word);

// Once it has run out it stays failed, so a run of reads needs one check.
typedef struct rpb_reader {
    const char *next;
    size_t left;
    bool has_failed;
} rpb_reader;

// Passes over `count` items, and returns where they are; NULL if there are too few bytes.
const void *rpb_read_items(rpb_reader *reader, uint64_t count, size_t item_size);

// These give zeros if there are too few.
void rpb_read_bytes(rpb_reader *reader, void *bytes, size_t size);
uint32_t rpb_read_word(rpb_reader *reader);

// Changing any one of the 8-byte words always changes it. `size` is a multiple of 8.
uint64_t rpb_checksum(const char *bytes, size_t size);
