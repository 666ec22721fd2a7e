// Reads STL, as text or binary. Its normals are ignored: the order of the vertices gives the side.
#include "io/model/stl/stl.h"

#include "core/base/vector.h"
#include "io/model/common/coordinates.h"
#include "io/model/common/faces.h"
#include "io/model/gltf/document.h"
#include "io/text/binary.h"
#include "io/text/text.h"

#include <inttypes.h>

enum { COUNT_OFFSET = 80, HEADER_SIZE = 84, FACET_SIZE = 50, VECTOR_SIZE = 12 };

// A program that writes to a pipe cannot go back to fill in the count, and leaves it 0.
static uint64_t count_facets(rpb_bytes file)
{
    uint32_t claimed = rpb_load_u32(file.data + COUNT_OFFSET);
    return claimed ? claimed : (file.size - HEADER_SIZE) / FACET_SIZE;
}

bool rpb_stl_has_binary_size(rpb_bytes file)
{
    return file.size >= HEADER_SIZE && file.size == HEADER_SIZE + FACET_SIZE * count_facets(file) &&
           (rpb_load_u32(file.data + COUNT_OFFSET) || !rpb_gltf_is_binary(file));
}

// A binary header may open with "solid" too. But zero bytes follow it, in the count for up to 16
// million triangles and nearly always in the first facet. Text has them only if it is damaged, and
// then still shows by its words.
static bool is_text(rpb_bytes file)
{
    enum { SEARCHED = 4096 };
    if (file.size < HEADER_SIZE) return !memchr(file.data, 0, file.size < 6 ? file.size : 6);
    if (rpb_stl_has_binary_size(file)) return false;
    size_t size = file.size - COUNT_OFFSET;
    rpb_span start = {file.data + COUNT_OFFSET,
                      file.data + COUNT_OFFSET + (size < SEARCHED ? size : SEARCHED)};
    if (!memchr(start.begin, 0, size < 4 + FACET_SIZE ? size : 4 + FACET_SIZE)) return true;
    while (!rpb_span_is_empty(start))
        if (rpb_span_is(rpb_span_take_word(&start), "vertex")) return true;
    return false;
}

static rpb_status check_binary_size(rpb_reader *reader, rpb_bytes file)
{
    if (file.size < HEADER_SIZE)
        return rpb_fail_format(reader,
                               "not an STL model: it is not text, and too short to be binary");
    uint64_t count = count_facets(file), claimed = HEADER_SIZE + FACET_SIZE * count;
    bool fits = claimed <= file.size && file.size - claimed < FACET_SIZE;
    // It may be text in UTF-16 or UTF-32, which has no four zero bytes in a row.
    if (!fits && rpb_load_u32(file.data + 8)) RPB_TRY(rpb_text_check_decoded(reader, file));

    // A few bytes of padding are harmless, but whole facets mean that the count is wrong.
    reader->place = (rpb_place){"byte", COUNT_OFFSET};
    if (claimed > file.size || (claimed < file.size && (file.size - claimed) % FACET_SIZE == 0))
        return rpb_fail_format(reader,
                               "the header claims %" PRIu64 " triangles, but the file holds %zu",
                               count, (file.size - HEADER_SIZE) / FACET_SIZE);
    reader->place.number = claimed;
    if (claimed < file.size) rpb_warn(reader, "skipped what follows the last triangle");
    return RPB_OK;
}

static rpb_status read_binary(rpb_builder *builder, rpb_bytes file)
{
    rpb_reader *reader = builder->reader;
    RPB_TRY(check_binary_size(reader, file));
    reader->place.number = COUNT_OFFSET;
    size_t count = (size_t)count_facets(file);
    RPB_TRY(rpb_builder_reserve_triangles(builder, count));
    RPB_TRY(rpb_builder_reserve_vertices(builder, count * 3));

    rpb_model_storage *storage = &builder->storage;
    for (size_t i = 0; i < count * 3; i++) {
        size_t offset = HEADER_SIZE + i / 3 * FACET_SIZE + (1 + i % 3) * VECTOR_SIZE;
        const char *at = file.data + offset;
        rpb_vec3 vertex = {rpb_load_float(at), rpb_load_float(at + 4), rpb_load_float(at + 8)};
        if (!rpb_vec3_is_finite(vertex)) {
            reader->place.number = offset;
            return rpb_fail(reader, RPB_ERROR_NOT_FINITE,
                            "triangle %zu has a coordinate that is not finite", i / 3);
        }
        storage->vertices.items[i] = vertex;
        storage->indices.items[i] = (uint32_t)i;
    }
    storage->vertices.count = storage->indices.count = count * 3;
    return rpb_builder_end_part(builder, rpb_span_of(""), (rpb_dvec){0, 0, 0});
}

typedef struct stl_text {
    rpb_reader *reader;
    rpb_text text;
    rpb_decimal_mark mark;
    rpb_faces faces;
    rpb_span name;
    bool in_solid;
    bool after_facet; // The last statement was a whole facet.
} stl_text;

static rpb_status add_vertex(stl_text *file)
{
    rpb_dvec vertex;
    RPB_TRY(rpb_take_vertex(&file->text, &file->mark, &vertex));
    RPB_TRY(rpb_faces_add_corner(&file->faces, (uint32_t)file->faces.vertices.count));
    return rpb_faces_add_vertex(&file->faces, vertex);
}

// Whether `word` is "endfacet", or the first half of "end facet". Then it takes the second.
static bool take_facet_end(rpb_span word, rpb_span *line)
{
    rpb_span rest = *line;
    if (!rpb_span_is(word, "end")) return rpb_span_is(word, "endfacet");
    if (!rpb_span_is(rpb_span_take_word(&rest), "facet")) return false;
    *line = rest;
    return true;
}

// Between the vertices come only the normal and the words around the loop.
static rpb_status read_facet(stl_text *file)
{
    size_t first = file->faces.vertices.count;
    const char *start = file->text.line.begin;
    RPB_TRY(rpb_faces_begin(&file->faces));
    for (;;) {
        if (!rpb_text_find_word(&file->text))
            return rpb_fail_format(file->reader, "the text ends inside a facet");
        rpb_span word = rpb_span_take_word(&file->text.line);
        if (rpb_span_is(word, "vertex"))
            RPB_TRY(add_vertex(file));
        else if (take_facet_end(word, &file->text.line))
            break;
        else if (rpb_span_is(word, "facet") || rpb_span_opens_with(word, "endsolid"))
            return rpb_fail_format(file->reader, "the facet before this has no \"endfacet\"");
    }
    if (memchr(start, 0, (size_t)(file->text.line.begin - start)))
        return rpb_fail_format(file->reader,
                               "the text of this facet is damaged: it has zero bytes");
    // No exporter writes a line as a facet, so a vertex has been lost, and would leave a hole.
    if (file->faces.vertices.count - first < 3)
        return rpb_fail_format(file->reader, "a facet needs three vertices");
    return rpb_faces_end(&file->faces);
}

// A name runs to the end of its line, or to "facet normal" in a file that is all one line.
static rpb_span take_name(rpb_span *line)
{
    rpb_span name = *line;
    for (rpb_span rest = *line, word = rpb_span_take_word(&rest); !rpb_span_is_empty(word);) {
        rpb_span next = rpb_span_take_word(&rest);
        if (rpb_span_is(word, "facet") && rpb_span_is(next, "normal")) {
            name.end = word.begin;
            break;
        }
        word = next;
    }
    line->begin = name.end;
    return rpb_span_trim(name);
}

static rpb_status end_solid(stl_text *file)
{
    if (!file->in_solid) return RPB_OK;
    file->in_solid = false;
    return rpb_faces_end_run(&file->faces, file->name, "", file->faces.runs.count);
}

static rpb_status read_statement(stl_text *file)
{
    rpb_span word = rpb_span_take_word(&file->text.line);
    file->after_facet = rpb_span_is(word, "facet");
    if (file->after_facet && file->in_solid) return read_facet(file);
    if (file->after_facet)
        return rpb_fail_format(file->reader, "a facet of this text is outside any \"solid\"");
    if (rpb_span_is(word, "vertex"))
        return rpb_fail_format(file->reader, "a vertex is outside any facet");

    // Some exporters leave no space before the name.
    bool opens_solid = rpb_span_opens_with(word, "solid");
    if (opens_solid) file->text.line.begin = word.begin + strlen("solid");
    rpb_span name = take_name(&file->text.line);
    if (rpb_span_opens_with(word, "endsolid") || rpb_span_is(word, "end")) return end_solid(file);
    if (opens_solid) {
        RPB_TRY(end_solid(file));
        file->name = name;
        file->in_solid = true;
    } else {
        rpb_warn(file->reader, "skipped the unknown statement \"%.*s\"", RPB_SHOW(word));
    }
    return RPB_OK;
}

static rpb_status read_text(stl_text *file)
{
    RPB_TRY(rpb_text_check_lines(file->reader, file->text.rest));
    while (rpb_text_find_word(&file->text))
        RPB_TRY(read_statement(file));
    if (file->in_solid && !file->after_facet)
        return rpb_fail_format(file->reader, "the text ends before \"endsolid\"");
    if (file->in_solid) rpb_warn(file->reader, "no \"endsolid\", so the file may be cut short");
    RPB_TRY(end_solid(file));
    RPB_TRY(rpb_decimal_mark_check(file->reader, &file->mark));
    if (file->faces.runs.count) return rpb_faces_build(&file->faces);
    file->reader->place = (rpb_place){0};
    return rpb_fail_format(file->reader, "not an STL model: it is text, but has no \"solid\"");
}

rpb_status rpb_stl_read(rpb_builder *builder, rpb_bytes bytes)
{
    if (!is_text(bytes)) return read_binary(builder, bytes);
    rpb_reader *reader = builder->reader;
    stl_text file = {.reader = reader,
                     .text = rpb_text_start(reader, bytes),
                     .faces.triangulator.builder = builder};
    rpb_status status = read_text(&file);
    rpb_faces_release(&file.faces);
    return status;
}
