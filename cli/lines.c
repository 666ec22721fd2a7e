// Turns a stream in UTF-8 or UTF-16, with any line ends, into blocks of lines.
#include "lines.h"

#include "report.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 20, ENOUGH_TO_TELL_ENCODING = 4 };

bool lines_open(line_reader *reader, const char *path)
{
    bool is_standard = strcmp(path, "-") == 0;
    *reader = (line_reader){.name = is_standard ? "standard input" : path,
                            .file = is_standard ? STDIN_FILENO : open(path, O_RDONLY)};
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

static void decode(line_reader *reader)
{
    text *raw = &reader->raw, *decoded = &reader->decoded;
    if (!reader->knows_encoding) {
        if (raw->length < ENOUGH_TO_TELL_ENCODING && !reader->at_end) return;
        reader->encoding = rpb_encoding_of(raw->bytes, raw->length);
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

lines_result lines_next(line_reader *reader, span *block)
{
    text *decoded = &reader->decoded;
    drop_start(decoded, reader->handed_out);
    reader->handed_out = 0;
    while (!reader->at_end) {
        size_t searched = decoded->length;
        if (searched > LONGEST_LINE) return LINES_TOO_LONG;
        if (!read_some(reader)) return LINES_FAILED;
        decode(reader);

        size_t end = decoded->length;
        while (end > searched && decoded->bytes[end - 1] != '\n')
            end--;
        if (end == searched) continue;
        reader->handed_out = end;
        *block = (span){decoded->bytes, decoded->bytes + end};
        return LINES_BLOCK;
    }
    return LINES_END;
}
