// Reads STL, as text or binary. Its normals are ignored: the order of the vertices gives the side.
#include "base/vector.h"
#include "io/binary.h"
#include "io/encoding.h"
#include "io/formats.h"
#include "io/polygon.h"

#include <inttypes.h>

enum { COUNT_OFFSET = 80, HEADER_SIZE = 84, FACET_SIZE = 50, VECTOR_SIZE = 12 };

static uint64_t claimed_size(const char *data)
{
    return HEADER_SIZE + (uint64_t)FACET_SIZE * rpb_load_u32(data + COUNT_OFFSET);
}

bool rpb_stl_has_binary_size(const char *data, size_t size)
{
    return size >= HEADER_SIZE && size == claimed_size(data);
}

// A binary header may open with "solid" too. But zero bytes follow it, in the count for up to 16
// million triangles and nearly always in the first facet, and text has none.
static bool is_text(rpb_bytes file)
{
    if (rpb_stl_has_binary_size(file.data, file.size)) return false;
    if (rpb_text_is_utf32(file)) return true;
    if (rpb_format_detect(file.data, file.size, NULL) != RPB_FORMAT_STL) return false;
    if (rpb_encoding_of(file.data, file.size).unit_size == 2) return true;
    for (size_t i = COUNT_OFFSET; i < file.size && i < HEADER_SIZE + FACET_SIZE; i++)
        if (file.data[i] == '\0') return false;
    return true;
}

static rpb_status check_binary_size(rpb_reader *reader, rpb_bytes file)
{
    if (file.size < HEADER_SIZE)
        return rpb_fail_format(reader, "not an STL model: it neither opens with \"solid\" nor is "
                                       "long enough to be binary");
    // A few bytes of padding are harmless, but whole facets mean that the count is wrong.
    uint64_t claimed = claimed_size(file.data);
    reader->place = (rpb_place){"byte", COUNT_OFFSET};
    if (claimed > file.size || (claimed < file.size && (file.size - claimed) % FACET_SIZE == 0))
        return rpb_fail_format(
            reader, "the header claims %" PRIu32 " triangles, but the file holds %zu",
            rpb_load_u32(file.data + COUNT_OFFSET), (file.size - HEADER_SIZE) / FACET_SIZE);
    reader->place.number = claimed;
    if (claimed < file.size) rpb_warn(reader, "skipped what follows the last triangle");
    return RPB_OK;
}

static rpb_status read_binary(rpb_builder *builder, rpb_bytes file)
{
    rpb_reader *reader = builder->reader;
    RPB_TRY(check_binary_size(reader, file));
    reader->place.number = COUNT_OFFSET;
    size_t count = rpb_load_u32(file.data + COUNT_OFFSET);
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
    return rpb_builder_end_part(builder, (rpb_span){file.data, file.data});
}

typedef struct stl_text {
    rpb_builder *builder;
    rpb_reader *reader;
    rpb_text text;
    rpb_triangulator triangulator;
    RPB_LIST(uint32_t) loop;
    rpb_span name;
    bool in_solid;
    bool after_facet; // The last statement was a whole facet.
} stl_text;

static rpb_status add_vertex(stl_text *file)
{
    rpb_builder *builder = file->builder;
    rpb_model_storage *storage = &builder->storage;
    RPB_TRY(rpb_builder_reserve_vertices(builder, 1));
    RPB_TRY(rpb_text_take_vertex(&file->text, &storage->vertices.items[storage->vertices.count]));
    uint32_t index = (uint32_t)(storage->vertices.count++ - builder->first_vertex);
    RPB_APPEND(file->reader, file->loop, index);
    return RPB_OK;
}

// Between the vertices come only the normal and the words around the loop.
static rpb_status read_facet(stl_text *file)
{
    file->loop.count = 0;
    for (;;) {
        if (!rpb_text_find_word(&file->text))
            return rpb_fail_format(file->reader, "the file ends inside a facet");
        rpb_span word = rpb_span_take_word(&file->text.line);
        if (rpb_span_is(word, "vertex"))
            RPB_TRY(add_vertex(file));
        else if (rpb_span_is(word, "endfacet"))
            break;
        else if (rpb_span_is(word, "facet") || rpb_span_is(word, "endsolid"))
            return rpb_fail_format(file->reader, "the facet before this has no \"endfacet\"");
    }
    if (file->loop.count < 3) return rpb_fail_format(file->reader, "a facet needs three vertices");
    const rpb_builder *builder = file->builder;
    return rpb_triangulate(&file->triangulator,
                           builder->storage.vertices.items + builder->first_vertex,
                           file->loop.items, (uint32_t)file->loop.count);
}

// A name runs to the end of its line, or to "facet normal" in a file that is all one line.
static rpb_span take_name(rpb_span *line)
{
    rpb_span name = *line;
    for (rpb_span rest = *line, word = rpb_span_take_word(&rest); !rpb_span_is_empty(word);) {
        rpb_span next = rpb_span_take_word(&rest);
        if (rpb_span_is(word, "facet") && rpb_span_is(next, "normal")) {
            name.end = word.at;
            break;
        }
        word = next;
    }
    line->at = name.end;
    return rpb_span_trim(name);
}

static rpb_status end_solid(stl_text *file)
{
    if (!file->in_solid) return RPB_OK;
    file->in_solid = false;
    return rpb_builder_end_part(file->builder, file->name);
}

static rpb_status read_statement(stl_text *file)
{
    rpb_span word = rpb_span_take_word(&file->text.line);
    file->after_facet = rpb_span_is(word, "facet");
    if (file->after_facet && file->in_solid) return read_facet(file);
    if (file->after_facet) return rpb_fail_format(file->reader, "a facet is outside any solid");
    if (rpb_span_is(word, "vertex"))
        return rpb_fail_format(file->reader, "a vertex is outside any facet");

    rpb_span name = take_name(&file->text.line);
    if (rpb_span_is(word, "endsolid") || rpb_span_is(word, "end")) return end_solid(file);
    if (rpb_span_is(word, "solid")) {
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
        return rpb_fail_format(file->reader, "the file ends before \"endsolid\"");
    if (file->in_solid) rpb_warn(file->reader, "no \"endsolid\", so the file may be cut short");
    return end_solid(file);
}

rpb_status rpb_stl_read(rpb_builder *builder, rpb_bytes *bytes)
{
    if (!is_text(*bytes)) return read_binary(builder, *bytes);
    rpb_reader *reader = builder->reader;
    RPB_TRY(rpb_text_decode(reader, bytes));
    stl_text file = {.builder = builder,
                     .reader = reader,
                     .text = rpb_text_start(reader, *bytes),
                     .triangulator.builder = builder};
    rpb_status status = read_text(&file);
    RPB_RELEASE(&reader->allocator, file.loop);
    rpb_triangulator_release(&file.triangulator);
    return status;
}
