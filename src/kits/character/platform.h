// Carries a character along with ground that has moved.
#pragma once

#include "kits/character/body.h"

// Moves a grounded character's position as the ground under it has moved since it last did. Sets
// `*turn` to the ground's turn about the up axis.
void rpb_ride(rpb_body *body, const rpb_character *character, rpb_dvec *at, rpb_quat *turn);

// Lifts a grounded character on to its height field, if that has been edited to rise over where it
// stood. `at` is where its ground has carried it.
bool rpb_rise_with_terrain(rpb_body *body, const rpb_character *character, rpb_dvec *at);

// Notes where on its ground a character now stands. `joint` is that of the hit on it.
void rpb_drop_anchor(const rpb_body *body, rpb_character *character, uint32_t joint,
                     bool has_left_anchor);
