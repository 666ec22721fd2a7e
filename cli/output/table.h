// Lines up columns of text for a person to read.
#pragma once

#include "output/text.h"

// Adds `rows`, whose cells end in tabs and whose lines end in newlines, with the tabs turned into
// padding. Frees `rows`.
void add_table(text *out, text *rows);
