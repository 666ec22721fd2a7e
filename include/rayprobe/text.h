// Text as the readers treat it, for a program's own files beside its models: encodings, and decimal
// numbers whatever the locale. These functions are in librayprobe-io.
#ifndef RAYPROBE_TEXT_H
#define RAYPROBE_TEXT_H

#include "base.h"

/// Someone else's bytes, from `begin` up to `end`.
typedef struct rpb_span {
    const char *begin, *end;
} rpb_span;

/// Turns a file's bytes into UTF-8, in as many pieces as they come in.
typedef struct rpb_decoder {
    void *converter;  ///< iconv's; NULL if the text is UTF-8 already.
    size_t unit_size; ///< 2 for UTF-16, 4 for UTF-32, or else 1.
} rpb_decoder;

/// Whether iconv has an encoding of that name.
RPB_API bool rpb_encoding_is_known(const char *name);

/// Goes by the byte-order mark at a file's `start`, which it takes off; or else by `encoding`, as
/// in rpb_read_options. `start` must hold four bytes, or the whole file.
/// @return false if iconv fails. The decoder then needs no closing.
RPB_API bool rpb_decoder_open(rpb_decoder *decoder, rpb_span *start, const char *encoding);

/// One that is all zeros is allowed.
RPB_API void rpb_decoder_close(rpb_decoder *decoder);

/// Takes off `bytes` what fits in `room`, and leaves a character that is cut short. What cannot be
/// converted becomes U+FFFD, but UTF-8 is copied unchecked. Call it with no bytes at the file's
/// end.
/// @return how many bytes it wrote.
RPB_API size_t rpb_decode(const rpb_decoder *decoder, rpb_span *bytes, char *out, size_t room);

/// The length of the UTF-8 character at `at`, which is before `end`; 0 if it is not valid.
RPB_API size_t rpb_utf8_length(const char *at, const char *end);

/// Whether the JSON value that `text` opens with is too deep for a parser that recurses.
RPB_API bool rpb_json_is_too_deep(rpb_span text, uint32_t max_depth);

// Each parser reads from `at`, never as far as `end`, and returns where the number stops; or NULL
// if none starts there. It skips no spaces, and the caller judges what follows.

/// `mark` is the decimal point or comma. "inf", "infinity" and "nan" count, in any letter case.
/// The value is the nearest double or its neighbour: the one that rounds to the nearest float.
RPB_API const char *rpb_parse_real(const char *at, const char *end, char mark, double *value);

/// Magnitudes past INT64_MAX give INT64_MAX, with their sign.
RPB_API const char *rpb_parse_integer(const char *at, const char *end, int64_t *value);

/// Takes no sign, and gives NULL past UINT64_MAX.
RPB_API const char *rpb_parse_unsigned(const char *at, const char *end, int base, uint64_t *value);

/// Whether the point or comma at `mark` could be grouping thousands, as in 1,250 but not 0,250.
RPB_API bool rpb_could_group_thousands(const char *at, const char *mark, const char *end);

/// The room that a printer needs. Each returns the end of its text, and writes no terminator.
#define RPB_NUMBER_ROOM 32

RPB_API char *rpb_print_unsigned(char *out, uint64_t value);

/// A short JSON number that reads back to the same bits, whether directly or through a double.
/// JSON has no word for NaN or infinity, which print as null and 1e999.
RPB_API char *rpb_print_float(char *out, float value);

/// A value below 1e15, rounded to four decimal places, without trailing zeros.
RPB_API char *rpb_print_fixed(char *out, double value);

#endif
