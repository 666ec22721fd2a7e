// Keeps the references to shapes that a block of records holds.
#include "core/world/record.h"

static void retain_shapes(const void *block)
{
    const rpb_record *records = block;
    for (size_t i = 0; i < RPB_BLOCK_RECORDS; i++)
        rpb_shape_retain(records[i].shape);
}

static void release_shapes(const void *block)
{
    const rpb_record *records = block;
    for (size_t i = 0; i < RPB_BLOCK_RECORDS; i++)
        rpb_shape_release(records[i].shape);
}

const rpb_block_class rpb_record_blocks = {retain_shapes, release_shapes};
