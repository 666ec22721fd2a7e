// Makes the core's rays of a query's inputs.
#pragma once

#include "request.h"

enum { RPB_PY_TALLEST_TILE = 16 };

// Gives rays the defaults, which reading leaves in the fields that a query has no input for.
void rpb_py_clear_rays(rpb_ray *rays, size_t count);

// Writes the rays of `count` items, each `step` after the last. A point is a ray with no direction.
void rpb_py_read_rays(const rpb_py_query *query, size_t first, size_t count, rpb_ray *rays,
                      size_t step);

// Where the grid's last two axes are a fan of rays from one point, how many of its rows make the
// narrowest packets. Otherwise 1.
size_t rpb_py_choose_tile_height(const rpb_py_query *query);
