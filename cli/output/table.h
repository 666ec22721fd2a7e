// Lines up columns of text for a person to read.
#ifndef CLI_OUTPUT_TABLE_H
#define CLI_OUTPUT_TABLE_H

#include "output/text.h"

// Adds `rows`, whose cells end in tabs and whose lines end in newlines, with the tabs turned into
// padding. Frees `rows`.
void add_table(text *out, text *rows);

#endif
