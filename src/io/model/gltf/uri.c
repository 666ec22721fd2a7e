// Reads data: URIs (RFC 2397) and relative ones (RFC 3986).
#include "io/model/gltf/uri.h"

#include "io/text/text.h"

#include <string.h>

static int hex_digit(char c)
{
    if (c >= '0' && c <= '9') return c - '0';
    return (c | 32) >= 'a' && (c | 32) <= 'f' ? (c | 32) - 'a' + 10 : -1;
}

// Takes one character or one percent escape. A "%" that opens no escape stands for itself.
static char take_character(const char **text)
{
    const char *at = *text;
    bool is_escape = at[0] == '%' && hex_digit(at[1]) >= 0 && hex_digit(at[2]) >= 0;
    *text += is_escape ? 3 : 1;
    if (is_escape) return (char)(hex_digit(at[1]) * 16 + hex_digit(at[2]));
    return at[0];
}

// In either alphabet of RFC 4648; -1 for what is in neither.
static int base64_digit(char c)
{
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    if (c == '+' || c == '-') return 62;
    return c == '/' || c == '_' ? 63 : -1;
}

static rpb_status decode_base64(const rpb_reader *reader, const char *text, rpb_bytes *bytes)
{
    RPB_TRY(rpb_bytes_allocate(reader, strlen(text) / 4 * 3 + 2, bytes));
    size_t size = 0;
    bool padded = false;
    for (uint32_t bits = 0, count = 0; *text;) {
        char c = take_character(&text);
        padded |= c == '=';
        if (c == '=' || rpb_is_space(c)) continue;
        int digit = base64_digit(c);
        if (digit < 0 || padded)
            return rpb_fail_format(reader, "the data: URI is not valid base64");
        bits = (bits & 0xFFFF) << 6 | (uint32_t)digit;
        count += 6;
        if (count >= 8) {
            count -= 8;
            bytes->block[size++] = (char)(bits >> count);
        }
    }
    bytes->size = size;
    return RPB_OK;
}

static rpb_status read_data(const rpb_reader *reader, const char *uri, rpb_bytes *bytes)
{
    const char *comma = strchr(uri, ',');
    if (!comma) return rpb_fail_format(reader, "the data: URI has no comma");
    if (comma - uri >= 7 && rpb_span_is((rpb_span){comma - 7, comma}, ";base64"))
        return decode_base64(reader, comma + 1, bytes);
    RPB_TRY(rpb_bytes_allocate(reader, strlen(comma), bytes));
    bytes->size = 0;
    for (const char *at = comma + 1; *at;)
        bytes->block[bytes->size++] = take_character(&at);
    return RPB_OK;
}

static rpb_status unescape(const rpb_reader *reader, const char *uri, char name[RPB_PATH_SIZE])
{
    size_t length = 0;
    for (const char *at = uri; *at && length + 1 < RPB_PATH_SIZE;)
        name[length++] = take_character(&at);
    name[length] = '\0';
    if (length + 1 < RPB_PATH_SIZE && strlen(name) == length) return RPB_OK;
    return rpb_fail_format(reader, "\"%.100s\" cannot be the name of a file", uri);
}

static rpb_status read_file(rpb_reader *reader, const char *uri, rpb_bytes *bytes)
{
    char name[RPB_PATH_SIZE], path[RPB_PATH_SIZE];
    RPB_TRY(unescape(reader, uri, name));

    // Exporters that escape nothing may mean "a%20b.bin" as it stands.
    rpb_reader quiet = *reader;
    quiet.error = NULL;
    bool is_literal = strcmp(name, uri) != 0 && rpb_path_confine(&quiet, name, path) != RPB_OK &&
                      rpb_path_confine(&quiet, uri, path) == RPB_OK;
    if (!is_literal) RPB_TRY(rpb_path_confine(reader, name, path));
    return rpb_file_read(reader, path, bytes);
}

rpb_status rpb_uri_read(rpb_reader *reader, const char *uri, rpb_bytes *bytes)
{
    const char *colon = uri + strcspn(uri, ":/");
    if (*colon == ':' && rpb_span_is((rpb_span){uri, colon}, "data"))
        return read_data(reader, uri, bytes);
    if (strncmp(colon, "://", 3) == 0)
        return rpb_fail(reader, RPB_ERROR_UNSUPPORTED,
                        "\"%.200s\" is not a relative path or a data: URI, and is not fetched",
                        uri);
    return read_file(reader, uri, bytes);
}

void rpb_uri_note(const rpb_reader *reader, const char *uri)
{
    const rpb_read_options *options = &reader->options;
    if (!options->note_file || reader->from_memory || !*uri || uri[strcspn(uri, ":/")] == ':')
        return;
    rpb_reader quiet = *reader;
    quiet.error = NULL;
    char name[RPB_PATH_SIZE], path[RPB_PATH_SIZE];
    if (unescape(&quiet, uri, name) == RPB_OK && rpb_path_confine(&quiet, name, path) == RPB_OK)
        options->note_file(options->context, path);
}
