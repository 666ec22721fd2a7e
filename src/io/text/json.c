// Prepares text for jansson, and words its errors.
#include "io/text/json.h"

#include "io/text/json_outline.h"
#include "io/text/utf8.h"

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>

#ifdef __APPLE__
#include <xlocale.h>
#endif

static rpb_place line_at(const rpb_reader *reader, rpb_bytes text, size_t offset)
{
    if (reader->is_fragment) return reader->place;
    rpb_place place = {"line", 1};
    for (size_t i = 0; i + 1 < offset && i + 1 < text.size; i++)
        place.number += text.data[i] == '\n' || (text.data[i] == '\r' && text.data[i + 1] != '\n');
    return place;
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

static rpb_status repair(rpb_reader *reader, rpb_bytes *text)
{
    size_t size = rpb_utf8_repair(text->data, text->size, NULL);
    if (size == text->size) return RPB_OK;
    rpb_warn(reader, "the text is not all UTF-8; " RPB_ENCODING_HINT);
    rpb_bytes repaired;
    RPB_TRY(rpb_bytes_allocate(reader, size, &repaired));
    rpb_utf8_repair(text->data, text->size, repaired.block);
    *text = repaired;
    return RPB_OK;
}

static rpb_status respell(const rpb_reader *reader, size_t count, rpb_bytes *text)
{
    rpb_bytes copy;
    RPB_TRY(rpb_bytes_allocate(reader, text->size + 2 * count, &copy));
    rpb_json_respell(rpb_span_of_bytes(*text), count, copy.block);
    rpb_bytes_release(reader, text);
    *text = copy;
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
    RPB_TRY(repair(reader, text));
    uint32_t limit = reader->options.max_json_depth;
    rpb_json_outline outline = rpb_json_outline_of(rpb_span_of_bytes(*text), limit);
    if (outline.too_deep) {
        reader->place = line_at(reader, *text, (size_t)(outline.too_deep - text->data) + 1);
        return rpb_fail(reader, RPB_ERROR_LIMIT, "JSON nested more than %" PRIu32 " deep", limit);
    }
    RPB_TRY(rpb_reader_count_cost(reader, outline.cost));
    if (outline.long_integers && !(flags & JSON_DECODE_INT_AS_REAL))
        RPB_TRY(respell(reader, outline.long_integers, text));
    if (!is_available((size_t)outline.cost)) return rpb_fail_memory(reader);

    json_error_t error = {0};
    errno = 0;
    *root = load_in_c_locale(*text, flags, &error);
    if (*root) return RPB_OK;
    // Most of jansson's failed allocations leave no message at all, or one about the syntax.
    if (errno == ENOMEM || !error.text[0] || json_error_code(&error) == json_error_out_of_memory)
        return rpb_fail_memory(reader);
    reader->place = line_at(reader, *text, (size_t)error.position);
    return rpb_fail_format(reader, "not valid JSON: %s", error.text);
}

rpb_status rpb_json_parse(rpb_reader *reader, rpb_bytes utf8, size_t flags, json_t **root)
{
    *root = NULL;
    rpb_bytes text = {.data = utf8.data, .size = utf8.size};
    rpb_status status = parse(reader, &text, flags, root);
    rpb_bytes_release(reader, &text);
    return status;
}
