// Pads tab-separated cells to the width of their columns.
#include "output/table.h"

enum { MOST_COLUMNS = 16, GAP = 2 };

// A wider cell overhangs its column, or one long name would be paid for in every row.
enum { MOST_WIDTH = 80 };

static bool starts_a_character(char byte)
{
    return ((unsigned char)byte & 0xC0) != 0x80;
}

static void measure_columns(const text *rows, size_t widths[MOST_COLUMNS])
{
    size_t column = 0, width = 0;
    for (size_t i = 0; i < rows->length; i++) {
        char byte = rows->bytes[i];
        if (byte == '\n') {
            column = width = 0;
        } else if (byte == '\t' && column < MOST_COLUMNS) {
            if (width > widths[column] && width <= MOST_WIDTH) widths[column] = width;
            column++;
            width = 0;
        } else {
            width += starts_a_character(byte);
        }
    }
}

void add_table(text *out, text *rows)
{
    size_t widths[MOST_COLUMNS] = {0};
    measure_columns(rows, widths);

    // Padding is owed until something follows it, so that no line ends in spaces.
    size_t column = 0, width = 0, owed = 0;
    for (size_t i = 0; i < rows->length; i++) {
        char byte = rows->bytes[i];
        if (byte == '\n') {
            text_add(out, "\n");
            column = width = owed = 0;
        } else if (byte == '\t' && column < MOST_COLUMNS) {
            owed += (width < widths[column] ? widths[column] - width : 0) + GAP;
            column++;
            width = 0;
        } else {
            for (; owed > 0; owed--)
                text_add(out, " ");
            text_add_bytes(out, &byte, 1);
            width += starts_a_character(byte);
        }
    }
    text_free(rows);
}
