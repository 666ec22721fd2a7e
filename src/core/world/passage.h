// A passage is the record of a collider that a history holds for only some times, or between two
// transforms. A query makes a fixed record of it for its own moment.
#pragma once

#include "core/shape/skin_view.h"
#include "core/world/record.h"

// Starts fetching what placing a passage will read, which for a skin is all of its way.
RPB_INLINE void rpb_fetch_passage(const rpb_record *passage)
{
    rpb_fetch_lines(passage->shape, 0, 2);
    if (passage->has_way) rpb_fetch_lines(passage->shape, 128, RPB_SKIN_WAY_LINES - 2);
    if (passage->is_tied) rpb_fetch_lines(passage->carrier, 0, 2);
}

// Writes the collider as it is at a moment; false if it is absent.
bool rpb_passage_at(const rpb_record *passage, rpb_moment moment, rpb_record *record);

// The same for any record. Returns it, or `room`, or NULL if the collider is absent.
static inline const rpb_record *rpb_record_at(const rpb_record *record, rpb_moment moment,
                                              rpb_record *room)
{
    if (record->course != RPB_COURSE_FIXED)
        return rpb_passage_at(record, moment, room) ? room : NULL;
    return record->changed_in < moment.generation ? record : NULL;
}

// The part by which a record's collider is known, which a rest does not have as its own.
static inline uint32_t rpb_collider_part(const rpb_record *record)
{
    return record->course == RPB_COURSE_RESTING ? record->rest.part : record->part;
}

static inline bool rpb_passage_blends(const rpb_record *passage)
{
    return passage->course == RPB_COURSE_BLENDED || passage->course == RPB_COURSE_SUPERSEDED;
}

// A padded box around all the way from `before` to `transform`, given the box at the end.
rpb_box rpb_passage_box(const rpb_record *passage, rpb_box end);
