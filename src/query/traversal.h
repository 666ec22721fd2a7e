// The one traversal. A kernel's file includes this, and is compiled for its instruction set.
#ifndef RPB_QUERY_TRAVERSAL_H
#define RPB_QUERY_TRAVERSAL_H

#include "query/batch.h"
#include "query/kernel.h"
#include "query/lone.h"

#define RPB_KERNEL_FUNCTIONS cast_closest, cast_any, cast_all, cast_closest_batch, cast_any_batch

#endif
