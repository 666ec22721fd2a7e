// Turns a stream in UTF-8 or UTF-16, with any line ends, into blocks of lines.
#include "lines.h"

#include "report.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 20, ENOUGH_TO_TELL_ENCODING = 4 };

bool lines_open(line_reader *reader, const char *path)
{
    bool is_standard = strcmp(path, "-") == 0;
    *reader = (line_reader){.name = is_standard ? "standard input" : path,
                            .file = is_standard ? STDIN_FILENO : open(path, O_RDONLY),
                            .max_line_bytes = LONGEST_LINE};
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
    text_free(&reader->raw);
    text_free(&reader->decoded);
}

void lines_limit(line_reader *reader, uint64_t max_line_bytes)
{
    // jansson counts its place in a line with an int.
    if (max_line_bytes > INT_MAX) max_line_bytes = INT_MAX;
    reader->max_line_bytes = max_line_bytes ? (size_t)max_line_bytes : LONGEST_LINE;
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

// Converts the whole units that have come. Only titles and messages could hold a surrogate pair,
// so each half becomes a question mark.
static void decode_utf16(line_reader *reader)
{
    const uint8_t *units = (const uint8_t *)reader->raw.bytes;
    size_t size = reader->raw.length & ~(size_t)1;
    bool big_endian = reader->encoding.big_endian;
    char *out = text_room(&reader->decoded, size / 2 * 3);
    for (size_t i = 0; i < size; i += 2) {
        unsigned code = (unsigned)units[i + !big_endian] << 8 | units[i + big_endian];
        if (code >= 0xD800 && code <= 0xDFFF) code = '?';
        if (code >= 0x800) *out++ = (char)(0xE0 | code >> 12);
        if (code >= 0x80) *out++ = (char)((code >= 0x800 ? 0x80 : 0xC0) | (code >> 6 & 0x3F));
        *out++ = (char)(code >= 0x80 ? 0x80 | (code & 0x3F) : code);
    }
    reader->decoded.length = (size_t)(out - reader->decoded.bytes);
    drop_start(&reader->raw, size);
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

// A title in another script hides the zeros that UTF-16 with no mark usually opens with, but its
// line's end has one. Zeros that pad a file come several in a row.
static rpb_encoding find_encoding(const text *raw)
{
    const char *bytes = raw->bytes;
    rpb_encoding encoding = rpb_encoding_of(bytes, raw->length);
    if (encoding.mark_size > 0 || encoding.unit_size > 1) return encoding;
    const char *zero = memchr(bytes, 0, raw->length);
    for (size_t i = 0; zero && i + 4 <= raw->length; i += 2) {
        bool big_endian = bytes[i] == 0;
        char low = bytes[i + big_endian], high = bytes[i + !big_endian];
        if (high != 0 || (low != '\n' && low != '\r')) continue;
        if (bytes[i + 2 + big_endian] != 0 && bytes[i + 2 + !big_endian] == 0)
            return (rpb_encoding){.unit_size = 2, .big_endian = big_endian};
    }
    return encoding;
}

static void decode(line_reader *reader)
{
    text *raw = &reader->raw, *decoded = &reader->decoded;
    if (!reader->knows_encoding) {
        if (raw->length < ENOUGH_TO_TELL_ENCODING && !reader->at_end) return;
        reader->encoding = find_encoding(raw);
        reader->knows_encoding = true;
        drop_start(raw, reader->encoding.mark_size);
    }
    size_t start = decoded->length;
    if (reader->encoding.unit_size == 2) {
        decode_utf16(reader);
    } else {
        text_add_bytes(decoded, raw->bytes, raw->length);
        raw->length = 0;
    }
    unify_line_ends(reader, start);
    if (reader->at_end && decoded->length > 0) text_add(decoded, "\n");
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
        if (!read_some(reader)) return LINES_FAILED;
        decode(reader);
        if (reader->at_end && reader->raw.length > 0) return LINES_CUT_SHORT;
        reader->handed_out = measure_lines(reader, searched);
    }
    *block = (span){decoded->bytes, decoded->bytes + reader->handed_out};
    return LINES_BLOCK;
}
