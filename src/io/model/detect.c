// Tells a file's format from its content, or else from its extension.
#include "io/model/detect.h"

#include "io/model/gltf/document.h"
#include "io/model/obj/statements.h"
#include "io/model/stl/stl.h"
#include "io/text/json_outline.h"

// OBJ has no signature. It shows by a vertex that follows mostly statements of its own.
static bool looks_like_obj(rpb_span text)
{
    for (int unknown = 0; !rpb_span_is_empty(text) && unknown < 8;) {
        rpb_span line = rpb_span_take_line(&text), word = rpb_span_take_word(&line);
        rpb_span_skip_spaces(&line);
        if (rpb_span_is(word, "v") && !rpb_span_is_empty(line) &&
            strchr("0123456789+-.", *line.begin))
            return true;
        unknown += !rpb_span_is_empty(word) && *word.begin != '#' && !rpb_obj_is_keyword(word);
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

static rpb_format format_of_text(rpb_span text, rpb_format by_name)
{
    rpb_span rest = text, word = rpb_span_take_word(&rest);
    if (rpb_span_is(word, "ply")) return RPB_FORMAT_PLY;
    if (rpb_span_is(word, "solid")) return RPB_FORMAT_STL;
    if (rpb_span_opens_with(word, "{")) {
        rpb_json_outline outline = rpb_json_outline_of(text, UINT32_MAX);
        bool is_gltf = outline.has_gltf_key || by_name == RPB_FORMAT_GLTF;
        return is_gltf && !outline.has_colliders ? RPB_FORMAT_GLTF : RPB_FORMAT_SCENE;
    }
    if (looks_like_obj(text)) return RPB_FORMAT_OBJ;
    return !by_name && rpb_span_opens_with(word, "solid") ? RPB_FORMAT_STL : by_name;
}

rpb_status rpb_file_identify(rpb_reader *reader, rpb_bytes *file, rpb_format *format)
{
    *format = format_of_name(reader->path);
    if (file->size == 0) return RPB_OK;
    // First, since a binary STL file may open with anything at all.
    if (rpb_stl_has_binary_size(*file)) {
        *format = RPB_FORMAT_STL;
    } else if (rpb_gltf_is_binary(*file)) {
        *format = RPB_FORMAT_GLTF;
    } else {
        // PLY may have binary data after its header, and has no names to decode.
        if (!rpb_span_opens_with(rpb_span_of_bytes(*file), "ply"))
            RPB_TRY(rpb_text_decode(reader, file));
        *format = format_of_text(rpb_span_of_bytes(*file), *format);
    }
    bool must_be_text = *format != RPB_FORMAT_STL && *format != RPB_FORMAT_UNKNOWN;
    return must_be_text ? rpb_text_check_decoded(reader, *file) : RPB_OK;
}

rpb_format rpb_format_detect(const void *data, size_t size, const char *name)
{
    rpb_reader reader;
    rpb_format format;
    rpb_bytes file = {.data = data, .size = data ? size : 0};
    (void)rpb_reader_start(&reader, name, NULL, NULL);
    (void)rpb_file_identify(&reader, &file, &format);
    rpb_bytes_release(&reader, &file);
    return format;
}
