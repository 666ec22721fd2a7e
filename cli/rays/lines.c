// Turns a stream in any encoding, with any line ends, into blocks of lines.
#include "rays/lines.h"

#include "output/report.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 20, LONGEST_MARK = 4, LONGEST_CHARACTER = 4 };

bool lines_open(line_reader *reader, const line_source *source)
{
    const char *path = source->path;
    bool is_standard = strcmp(path, "-") == 0;
    // jansson counts its place in a line with an int.
    size_t limit = source->max_line_bytes < INT_MAX ? (size_t)source->max_line_bytes : INT_MAX;
    *reader = (line_reader){.name = is_standard ? "standard input" : path,
                            .file = is_standard ? STDIN_FILENO : open(path, O_RDONLY),
                            .encoding = source->encoding,
                            .max_line_bytes = limit ? limit : LONGEST_LINE};
    struct stat about;
    if (reader->file < 0 || fstat(reader->file, &about) != 0) {
        report_error("%s: cannot read the file: %s", reader->name, strerror(errno));
        return false;
    }
    if (S_ISREG(about.st_mode)) reader->size = (uint64_t)about.st_size;
    return true;
}

void lines_close(line_reader *reader)
{
    if (reader->file != STDIN_FILENO) close(reader->file);
    rpb_decoder_close(&reader->decoder);
    text_free(&reader->raw);
    text_free(&reader->decoded);
}

static void drop_start(text *bytes, size_t length)
{
    if (length == 0) return;
    bytes->length -= length;
    memmove(bytes->bytes, bytes->bytes + length, bytes->length);
}

// One read(), not fread(), which would wait to fill its buffer while a writer waits for an answer.
static bool read_some(line_reader *reader)
{
    ssize_t count;
    do
        count = read(reader->file, text_room(&reader->raw, READ_SIZE), READ_SIZE);
    while (count < 0 && errno == EINTR);
    if (count < 0) {
        report_error("%s: cannot read the file: %s", reader->name, strerror(errno));
        return false;
    }
    reader->at_end = count == 0;
    reader->raw.length += (size_t)count;
    reader->position += (uint64_t)count;
    return true;
}

// A carriage return ends its line at once, since the writer may be waiting; a line feed after it
// is dropped, though it come in a later read.
static void unify_line_ends(line_reader *reader, size_t start)
{
    char *bytes = reader->decoded.bytes;
    size_t end = reader->decoded.length, kept = start;
    if (!reader->after_return && !memchr(bytes + start, '\r', end - start)) return;
    bool after_return = reader->after_return;
    for (size_t i = start; i < end; i++) {
        char byte = bytes[i];
        if (byte != '\n' || !after_return) bytes[kept++] = (char)(byte == '\r' ? '\n' : byte);
        after_return = byte == '\r';
    }
    reader->after_return = after_return;
    reader->decoded.length = kept;
}

// Reports a failure.
static bool decode(line_reader *reader)
{
    text *raw = &reader->raw, *decoded = &reader->decoded;
    span bytes = {raw->bytes, raw->bytes + raw->length};
    if (!reader->has_decoder) {
        if (raw->length < LONGEST_MARK && !reader->at_end) return true;
        reader->has_decoder = rpb_decoder_open(&reader->decoder, &bytes, reader->encoding);
        if (!reader->has_decoder) {
            report_error("%s: iconv cannot convert its encoding", reader->name);
            return false;
        }
    }
    size_t start = decoded->length;
    size_t room = (reader->decoder.converter ? LONGEST_CHARACTER : 1) * (raw->length + 1);
    decoded->length += rpb_decode(&reader->decoder, &bytes, text_room(decoded, room), room);
    drop_start(raw, (size_t)(bytes.begin - raw->bytes));
    unify_line_ends(reader, start);
    if (reader->at_end && decoded->length > 0) text_add(decoded, "\n");
    return true;
}

// The length of the decoded lines that are whole, up to the first that is too long. No line ends
// within the first `searched` bytes. Searching back from a limit ahead skips most of the text.
static size_t measure_lines(const line_reader *reader, size_t searched)
{
    const text *decoded = &reader->decoded;
    for (size_t length = 0;; searched = length) {
        size_t end = decoded->length;
        if (end - length > reader->max_line_bytes) end = length + reader->max_line_bytes + 1;
        while (end > searched && decoded->bytes[end - 1] != '\n')
            end--;
        if (end == searched) return length;
        length = end;
    }
}

lines_result lines_next(line_reader *reader, span *block)
{
    text *decoded = &reader->decoded;
    drop_start(decoded, reader->handed_out);
    reader->handed_out = 0;
    while (reader->handed_out == 0) {
        size_t searched = decoded->length;
        if (searched > reader->max_line_bytes) return LINES_TOO_LONG;
        if (reader->at_end) return LINES_END;
        if (!read_some(reader) || !decode(reader)) return LINES_FAILED;
        if (reader->at_end && reader->raw.length > 0) return LINES_CUT_SHORT;
        reader->handed_out = measure_lines(reader, searched);
    }
    *block = (span){decoded->bytes, decoded->bytes + reader->handed_out};
    return LINES_BLOCK;
}
