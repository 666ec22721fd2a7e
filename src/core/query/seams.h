// What keeps a surface that is made of pieces from acting as many. Judged alone, a piece shows the
// probe sides that are buried in its neighbours.
#pragma once

#include "core/query/way_out.h"

// Where a meeting's piece lies behind the face of another that the probe touches at the same
// instant, gives the meeting that face's normal, and returns true.
bool rpb_give_way(const rpb_probing *probing, rpb_meeting *meeting);

// For a probe that started sunk, and would come out by `way`: whether a meeting is only with more
// of a surface that it is still sunk in.
bool rpb_is_more_of_the_same(const rpb_probing *probing, const rpb_way_out *way,
                             const rpb_meeting *meeting);
