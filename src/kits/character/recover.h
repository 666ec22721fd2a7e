// Frees a body that something has moved into, or that was put where it does not fit.
#pragma once

#include "kits/character/body.h"

// Moves a sunk body out, or narrows its gap to fit. One that `was_free` there when it last moved is
// pushed through nothing, and so may be crushed; the result is then false.
bool rpb_recover(rpb_body *body, rpb_dvec *at, bool was_free);

// Moves a crushed body, no deeper into what crushes it.
void rpb_wriggle(rpb_body *body, rpb_dvec *at, rpb_dvec move);

// Moves the shape itself, with no gap, and out through whatever it starts sunk in.
void rpb_shove(rpb_body *body, rpb_dvec *at, rpb_dvec move);
