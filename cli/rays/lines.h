// Reads a text file or a pipe as it arrives, in blocks of whole lines and bounded memory.
#pragma once

#include "output/text.h"

enum { LONGEST_LINE = 1 << 20 };

typedef struct line_source {
    const char *path;        // "-" for standard input.
    const char *encoding;    // As in rpb_read_options.
    uint64_t max_line_bytes; // 0 for LONGEST_LINE.
} line_source;

typedef struct line_reader {
    const char *name; // For messages.
    int file;
    size_t max_line_bytes;   // As UTF-8, without the line's end.
    uint64_t size, position; // In the file; the size is 0 for a pipe.
    bool at_end;
    const char *encoding;
    bool has_decoder;
    rpb_decoder decoder;
    bool after_return; // The last character was a carriage return.
    text raw;          // Read, and not yet decoded.
    text decoded;
    size_t handed_out; // How much of `decoded` was the last block.
} line_reader;

typedef enum lines_result {
    LINES_BLOCK,
    LINES_END,
    LINES_TOO_LONG,
    LINES_CUT_SHORT, // The file ends inside a character.
    LINES_FAILED
} lines_result;

// Reports a failure, and then needs no closing.
bool lines_open(line_reader *reader, const line_source *source);
void lines_close(line_reader *reader);

// Waits for at least one whole line, and gives all that have come. They are UTF-8, each ends in
// "\n" whatever the file used, and they last until the next call. LINES_FAILED has been reported.
lines_result lines_next(line_reader *reader, span *block);

// Takes the first line off a block that is not empty, and returns it without its end.
static inline span take_line(span *block)
{
    span line = {block->begin, memchr(block->begin, '\n', span_length(*block))};
    block->begin = line.end + 1;
    return line;
}
