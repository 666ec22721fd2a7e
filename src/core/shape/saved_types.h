// How each type of shape that is more than a few sizes is saved, after the header of saved.c.
//
// A saver is given a shape that is not attached. A loader reads bytes that are aligned to four, and
// trusts none of them. It may fail with any status, and leave a shape for its caller to release.
#pragma once

#include "core/shape/bytes.h"
#include "core/shape/shape.h"

void rpb_save_mesh(const rpb_shape *shape, rpb_writer *writer);
rpb_status rpb_load_mesh(rpb_reader *reader, const rpb_allocator *allocator, rpb_shape **shape);

void rpb_save_hull(const rpb_shape *shape, rpb_writer *writer);
rpb_status rpb_load_hull(rpb_reader *reader, const rpb_allocator *allocator, rpb_shape **shape);

void rpb_save_field(const rpb_shape *shape, rpb_writer *writer);
rpb_status rpb_load_field(rpb_reader *reader, const rpb_allocator *allocator, rpb_shape **shape);

void rpb_save_skin(const rpb_shape *shape, rpb_writer *writer);
rpb_status rpb_load_skin(rpb_reader *reader, const rpb_allocator *allocator, rpb_shape **shape);
