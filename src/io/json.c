// Prepares text for jansson, and words its errors.
#include "io/json.h"

#include "io/encoding.h"

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>

#ifdef __APPLE__
#include <xlocale.h>
#endif

// The most that jansson 2.14 takes for each mark, with the C library's overhead on 64 bits. A comma
// or a bracket pays for the number that may follow it.
enum { OBJECT_COST = 224, ARRAY_COST = 160, COMMA_COST = 56, COLON_COST = 96, STRING_COST = 48 };

static rpb_place line_at(rpb_bytes text, size_t offset)
{
    rpb_place place = {"line", 1};
    for (size_t i = 0; i + 1 < offset && i + 1 < text.size; i++)
        place.number += text.data[i] == '\n' || (text.data[i] == '\r' && text.data[i + 1] != '\n');
    return place;
}

// The offset of the quote that closes the string at `start`, or the text's size.
static size_t string_end(rpb_bytes text, size_t start)
{
    size_t i = start + 1;
    while (i < text.size && text.data[i] != '"')
        i += text.data[i] == '\\' ? 2 : 1;
    return i < text.size ? i : text.size;
}

// Checks the depth, since jansson recurses and its own limit is more than a small stack holds, and
// gives a bound on the memory that it will take.
static rpb_status survey(rpb_reader *reader, rpb_bytes text, uint64_t *cost)
{
    static const uint8_t costs[256] = {['{'] = OBJECT_COST,
                                       ['['] = ARRAY_COST,
                                       [','] = COMMA_COST,
                                       [':'] = COLON_COST,
                                       ['"'] = STRING_COST};
    uint32_t depth = 0, limit = reader->options.max_json_depth;
    uint64_t total = 0;
    size_t token = 0, longest = 0;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        total += costs[(uint8_t)c];
        token = costs[(uint8_t)c] || c == ' ' ? 0 : token + 1;
        if (c == '"') {
            token = string_end(text, i) - i;
            total += token;
            i += token;
        } else if ((c == ']' || c == '}') && depth > 0) {
            depth--;
        } else if ((c == '[' || c == '{') && depth++ == limit) {
            reader->place = line_at(text, i + 1);
            return rpb_fail(reader, RPB_ERROR_LIMIT, "JSON nested more than %" PRIu32 " deep",
                            limit);
        }
        if (token > longest) longest = token;
    }
    // The lexer keeps a token in a buffer that doubles, and has both while it does.
    *cost = total + 3 * (uint64_t)longest;
    return RPB_OK;
}

// jansson's lexer goes on when its buffer cannot grow, and then aborts or reads past the end. So it
// starts only if the C library has all the memory that it may ask for.
static bool is_available(size_t size)
{
    void *volatile block = malloc(size + 1);
    if (!block) return false;
    free(block);
    return true;
}

static rpb_status repair(const rpb_reader *reader, rpb_bytes *text)
{
    size_t size = rpb_utf8_repair(text->data, text->size, NULL);
    if (size == text->size) return RPB_OK;
    rpb_bytes repaired;
    RPB_TRY(rpb_bytes_allocate(reader, size, &repaired));
    rpb_utf8_repair(text->data, text->size, repaired.block);
    rpb_bytes_release(reader, text);
    *text = repaired;
    return RPB_OK;
}

// jansson swaps "." for the first byte of the locale's decimal point, and aborts where that has
// two, as in Pashto. Windows has no such locale, and no uselocale.
static json_t *load_in_c_locale(rpb_bytes text, size_t flags, json_error_t *error)
{
#ifdef _WIN32
    return json_loadb(text.data, text.size, flags, error);
#else
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return NULL;
    locale_t before = uselocale(plain);
    json_t *root = json_loadb(text.data, text.size, flags, error);
    uselocale(before);
    freelocale(plain);
    return root;
#endif
}

static rpb_status parse(rpb_reader *reader, rpb_bytes *text, size_t flags, json_t **root)
{
    RPB_TRY(rpb_text_decode(reader, text));
    RPB_TRY(repair(reader, text));
    uint64_t cost;
    RPB_TRY(survey(reader, *text, &cost));
    RPB_TRY(rpb_reader_count_cost(reader, cost));
    if (!is_available((size_t)cost)) return rpb_fail_memory(reader);

    json_error_t error = {0};
    errno = 0;
    *root = load_in_c_locale(*text, flags, &error);
    if (*root) return RPB_OK;
    // Most of jansson's failed allocations leave no message at all, or one about the syntax.
    if (errno == ENOMEM || !error.text[0] || json_error_code(&error) == json_error_out_of_memory)
        return rpb_fail_memory(reader);
    reader->place = line_at(*text, (size_t)error.position);
    return rpb_fail_format(reader, "not valid JSON: %s", error.text);
}

rpb_status rpb_json_parse(rpb_reader *reader, const char *data, size_t size, size_t flags,
                          json_t **root)
{
    *root = NULL;
    rpb_bytes text = {.data = data, .size = size};
    rpb_status status = parse(reader, &text, flags, root);
    rpb_bytes_release(reader, &text);
    return status;
}
