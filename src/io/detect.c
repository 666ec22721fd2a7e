// Tells a file's format from its content, or else from its extension.
#include "io/encoding.h"
#include "io/formats.h"

// Text in any encoding, seen as ASCII without being converted.
typedef struct view {
    const char *data;
    size_t length;
    rpb_encoding encoding;
} view;

static char character(const view *text, size_t index)
{
    if (text->encoding.unit_size == 1) return text->data[index];
    const char *unit = text->data + 2 * index;
    if (unit[!text->encoding.big_endian]) return '?';
    return unit[text->encoding.big_endian];
}

enum { WORD_SIZE = 16 };

// Copies the start of the word at `*index`, which a space or `stop` ends, and moves past it.
static rpb_span take_word(const view *text, size_t *index, char stop, char word[WORD_SIZE])
{
    size_t size = 0;
    for (; *index < text->length && size < WORD_SIZE; ++*index) {
        char c = character(text, *index);
        if (c == stop || rpb_is_space(c)) break;
        word[size++] = c;
    }
    return (rpb_span){word, word + size};
}

static size_t skip_spaces(const view *text, size_t index)
{
    while (index < text->length && rpb_is_space(character(text, index)))
        index++;
    return index;
}

// Goes by the keys of the outer object. Either kind's may come in any order.
static rpb_format format_of_json(const view *text, rpb_format by_name)
{
    bool has_asset = false, has_meshes = false;
    for (size_t i = 0, depth = 0; i < text->length; i++) {
        char c = character(text, i), buffer[WORD_SIZE];
        if (c == '{' || c == '[') depth++;
        if (c == '}' || c == ']') depth--;
        if (c != '"') continue;

        size_t start = i + 1;
        for (i++; i < text->length && character(text, i) != '"'; i++)
            i += character(text, i) == '\\';
        size_t after = skip_spaces(text, i + 1);
        if (depth != 1 || after >= text->length || character(text, after) != ':') continue;
        rpb_span key = take_word(text, &start, '"', buffer);
        if (rpb_span_is(key, "colliders")) return RPB_FORMAT_SCENE;
        has_asset |= rpb_span_is(key, "asset");
        has_meshes |= rpb_span_is(key, "meshes");
    }
    return has_asset || has_meshes || by_name == RPB_FORMAT_GLTF ? RPB_FORMAT_GLTF
                                                                 : RPB_FORMAT_SCENE;
}

// OBJ has no signature. It shows by a vertex that follows mostly statements of its own.
static bool looks_like_obj(const view *text)
{
    int unknown = 0;
    for (size_t i = skip_spaces(text, 0); i < text->length && unknown < 8;) {
        char buffer[WORD_SIZE];
        rpb_span word = take_word(text, &i, '#', buffer);
        size_t next = skip_spaces(text, i);
        if (rpb_span_is(word, "v") && next < text->length) {
            char c = character(text, next);
            if ((c >= '0' && c <= '9') || c == '-' || c == '+' || c == '.') return true;
        }
        unknown += !rpb_span_is_empty(word) && !rpb_obj_is_keyword(word);
        while (i < text->length && character(text, i) != '\n' && character(text, i) != '\r')
            i++;
        i = skip_spaces(text, i);
    }
    return false;
}

static rpb_format format_of_name(const char *name)
{
    const char *dot = name ? strrchr(name, '.') : NULL;
    if (!dot) return RPB_FORMAT_UNKNOWN;
    rpb_span extension = {dot + 1, dot + strlen(dot)};
    if (rpb_span_is(extension, "json")) return RPB_FORMAT_SCENE;
    if (rpb_span_is(extension, "gltf") || rpb_span_is(extension, "glb")) return RPB_FORMAT_GLTF;
    if (rpb_span_is(extension, "obj")) return RPB_FORMAT_OBJ;
    if (rpb_span_is(extension, "stl")) return RPB_FORMAT_STL;
    if (rpb_span_is(extension, "ply")) return RPB_FORMAT_PLY;
    return RPB_FORMAT_UNKNOWN;
}

rpb_format rpb_format_detect(const void *data, size_t size, const char *name)
{
    rpb_format by_name = format_of_name(name);
    if (!data || size == 0) return by_name;
    // First, since a binary STL file may open with anything at all.
    if (rpb_stl_has_binary_size(data, size)) return RPB_FORMAT_STL;
    if (size >= 4 && memcmp(data, "glTF", 4) == 0) return RPB_FORMAT_GLTF;

    rpb_encoding encoding = rpb_encoding_of(data, size);
    view text = {(const char *)data + encoding.mark_size,
                 (size - encoding.mark_size) / encoding.unit_size, encoding};
    size_t index = skip_spaces(&text, 0);
    char buffer[WORD_SIZE];
    rpb_span word = take_word(&text, &index, '\0', buffer);
    if (rpb_span_is(word, "ply")) return RPB_FORMAT_PLY;
    if (rpb_span_is(word, "solid")) return RPB_FORMAT_STL;
    if (!rpb_span_is_empty(word) && *word.at == '{') return format_of_json(&text, by_name);
    return looks_like_obj(&text) ? RPB_FORMAT_OBJ : by_name;
}
