// Prepares text for jansson, and words its errors.
#include "io/json.h"

#include "io/encoding.h"

#include <locale.h>

#ifdef __APPLE__
#include <xlocale.h>
#endif

enum { MAX_DEPTH = 128 };

static rpb_place line_at(rpb_bytes text, size_t offset)
{
    rpb_place place = {"line", 1};
    for (size_t i = 0; i + 1 < offset && i + 1 < text.size; i++)
        place.number += text.data[i] == '\n' || (text.data[i] == '\r' && text.data[i + 1] != '\n');
    return place;
}

// jansson recurses, and its own limit of 2,048 levels is more than a small stack holds.
static rpb_status check_depth(rpb_reader *reader, rpb_bytes text)
{
    int depth = 0;
    bool in_string = false;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if (c == '"') {
            in_string = !in_string;
        } else if (in_string) {
            i += c == '\\';
        } else if ((c == ']' || c == '}') && depth > 0) {
            depth--;
        } else if ((c == '[' || c == '{') && ++depth > MAX_DEPTH) {
            reader->place = line_at(text, i + 1);
            return rpb_fail(reader, RPB_ERROR_LIMIT, "JSON nested more than %d deep", MAX_DEPTH);
        }
    }
    return RPB_OK;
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
    RPB_TRY(check_depth(reader, *text));

    json_error_t error = {0};
    *root = load_in_c_locale(*text, flags, &error);
    if (*root) return RPB_OK;
    // Most of jansson's failed allocations leave no message at all.
    if (!error.text[0] || json_error_code(&error) == json_error_out_of_memory)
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
