// Lists a ray's crossings of one mesh.
#ifndef RPB_QUERY_PIERCE_H
#define RPB_QUERY_PIERCE_H

#include "base/shortlist.h"
#include "query/visit.h"

// Offers each crossing within the range of a visit's line to `hits`. It may overwrite the room that
// the list has not yet filled.
void rpb_pierce_mesh(const rpb_visit *visit, const rpb_record *mesh, rpb_shortlist *hits);

#endif
