// Reads Wavefront OBJ: vertices and faces, in parts that follow its objects and groups.
#include "io/model/obj/obj.h"

#include "rayprobe/text.h"

#include "io/model/common/coordinates.h"
#include "io/model/common/faces.h"
#include "io/model/obj/statements.h"

#include <inttypes.h>

typedef struct obj {
    rpb_builder *builder;
    rpb_reader *reader;
    rpb_text text;
    rpb_decimal_mark mark;
    bool has_unknown; // Some statement was not OBJ's.
    rpb_faces faces;
    size_t object; // How many "o" statements have come.
    rpb_span object_name, name;
    const char *material;
    int64_t highest_index; // From 1. A face may name a vertex that comes later.
    rpb_place highest_place;
} obj;

// The "#" of "1.#INF" opens no comment, since that would leave a number.
static void cut_comment(rpb_span *line)
{
    const char *mark = memchr(line->begin, '#', rpb_span_size(*line));
    if (mark && mark[-1] != '.' && mark[-1] != ',') line->end = mark;
}

// Whatever follows the coordinates is a weight or a colour.
static rpb_status read_vertex(obj *file)
{
    rpb_dvec vertex;
    RPB_TRY(rpb_take_vertex(&file->text, &file->mark, &vertex));
    return rpb_faces_add_vertex(&file->faces, vertex);
}

// A corner is "v", "v/vt", "v//vn" or "v/vt/vn", of which only v matters here.
static rpb_status read_corner(obj *file)
{
    rpb_span *line = &file->text.line;
    int64_t index, count = (int64_t)file->faces.vertices.count;
    const char *stop = rpb_parse_integer(line->begin, line->end, &index);
    if (stop && (stop == line->end || rpb_is_space(*stop))) {
        line->begin = stop;
    } else {
        rpb_span word = rpb_span_take_word(line);
        if (!stop || *stop != '/')
            return rpb_fail_format(file->reader, "\"%.*s\" is not a vertex index", RPB_SHOW(word));
    }
    if (index == 0)
        return rpb_fail(file->reader, RPB_ERROR_INDEX, "vertex index 0; OBJ counts from 1");
    if (index < -count)
        return rpb_fail(file->reader, RPB_ERROR_INDEX,
                        "vertex index %" PRId64 ", but only %" PRId64 " vertices come before it",
                        index, count);
    if (index < 0) index += count + 1;
    if (index > file->highest_index) {
        file->highest_index = index;
        file->highest_place = file->reader->place;
    }
    return rpb_faces_add_corner(&file->faces, (uint32_t)(index - 1));
}

static rpb_status read_face(obj *file)
{
    RPB_TRY(rpb_faces_begin(&file->faces));
    rpb_span *line = &file->text.line;
    for (rpb_span_skip_spaces(line); !rpb_span_is_empty(*line); rpb_span_skip_spaces(line))
        RPB_TRY(read_corner(file));
    return rpb_faces_end(&file->faces);
}

// Until the runs are sorted, their `part` is the number of their object.
static rpb_status end_run(obj *file)
{
    if (rpb_faces_run_start(&file->faces) == file->faces.words.count) return RPB_OK;
    return rpb_faces_end_run(&file->faces, file->name, file->material, file->object);
}

// A name may hold a "#", as in "Box #2", so here only one that stands alone opens a comment.
static rpb_span name_in(rpb_span line)
{
    for (rpb_span rest = line; !rpb_span_is_empty(rest) && line.end == rest.end;) {
        rpb_span word = rpb_span_take_word(&rest);
        if (rpb_span_is(word, "#")) line.end = word.begin;
    }
    return rpb_span_trim(line);
}

static rpb_status read_name(obj *file, bool is_object)
{
    RPB_TRY(end_run(file));
    rpb_span name = name_in(file->text.line);
    if (is_object) {
        file->object_name = name;
        file->object++;
    }
    file->name = rpb_span_is_empty(name) ? file->object_name : name;
    return RPB_OK;
}

// Some exporters repeat the statement for every face.
static rpb_status read_material(obj *file)
{
    rpb_span name = name_in(file->text.line);
    size_t size = rpb_span_size(name);
    if (!memchr(name.begin, 0, size) && strncmp(file->material, name.begin, size) == 0 &&
        !file->material[size])
        return RPB_OK;
    RPB_TRY(end_run(file));
    return rpb_builder_keep_name(file->builder, name, &file->material);
}

static rpb_status read_statement(obj *file)
{
    rpb_span *line = &file->text.line;
    rpb_span word = rpb_span_take_word(line);
    // Files that were joined end to end can have a byte-order mark on any line.
    if (rpb_span_opens_with(word, RPB_BYTE_ORDER_MARK)) word.begin += 3;
    if (rpb_span_is_empty(word) || *word.begin == '#') return RPB_OK;

    if (rpb_span_is(word, "o") || rpb_span_is(word, "g"))
        return read_name(file, rpb_span_is(word, "o"));
    if (rpb_span_is(word, "usemtl")) return read_material(file);

    cut_comment(line);
    if (rpb_span_is(word, "v")) return read_vertex(file);
    if (rpb_span_is(word, "f") || rpb_span_is(word, "fo")) return read_face(file);
    if (rpb_span_is(word, "surf"))
        rpb_warn(file->reader, "skipped a free-form surface; export it as polygons");
    if (rpb_obj_is_keyword(word)) return RPB_OK;
    rpb_warn(file->reader, "skipped the unknown statement \"%.*s\"", RPB_SHOW(word));
    file->has_unknown = true;
    return RPB_OK;
}

static int compare_sizes(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

static int compare_groups(const rpb_face_run *a, const rpb_face_run *b)
{
    if (a->part != b->part) return compare_sizes(a->part, b->part);
    size_t size = rpb_span_size(a->name);
    int order = compare_sizes(size, rpb_span_size(b->name));
    return order ? order : memcmp(a->name.begin, b->name.begin, size);
}

static int by_group(const void *left, const void *right)
{
    const rpb_face_run *a = left, *b = right;
    int order = compare_groups(a, b);
    return order ? order : compare_sizes(a->first, b->first);
}

static int by_part(const void *left, const void *right)
{
    const rpb_face_run *a = left, *b = right;
    return a->part != b->part ? compare_sizes(a->part, b->part) : compare_sizes(a->first, b->first);
}

// A group may be taken up again later. This brings each one's runs together, in file order.
static void sort_into_parts(rpb_face_run *runs, size_t count)
{
    qsort(runs, count, sizeof *runs, by_group);
    rpb_face_run earliest = runs[0];
    for (size_t i = 0; i < count; i++) {
        if (compare_groups(&earliest, &runs[i]) != 0) earliest = runs[i];
        runs[i].part = earliest.first;
    }
    qsort(runs, count, sizeof *runs, by_part);
}

static rpb_status read_file(obj *file)
{
    rpb_faces *faces = &file->faces;
    while (rpb_text_next_line(&file->text))
        RPB_TRY(read_statement(file));
    RPB_TRY(end_run(file));
    RPB_TRY(rpb_decimal_mark_check(file->reader, &file->mark));

    file->reader->place = file->highest_place;
    if (file->highest_index > (int64_t)faces->vertices.count)
        return rpb_fail(file->reader, RPB_ERROR_INDEX,
                        "vertex index %" PRId64 ", but the file has only %zu vertices",
                        file->highest_index, faces->vertices.count);
    file->reader->place = (rpb_place){0};
    if (file->has_unknown && faces->vertices.count == 0)
        return rpb_fail_format(file->reader, "not an OBJ model: it has no \"v\" statement");
    if (faces->runs.count == 0) return RPB_OK;
    sort_into_parts(faces->runs.items, faces->runs.count);
    return rpb_faces_build(faces);
}

rpb_status rpb_obj_read(rpb_builder *builder, rpb_bytes bytes)
{
    rpb_reader *reader = builder->reader;
    rpb_bytes text = {.data = bytes.data, .size = bytes.size};
    RPB_TRY(rpb_text_check_lines(reader, rpb_span_of_bytes(text)));
    RPB_TRY(rpb_obj_join_lines(reader, &text));

    obj file = {.builder = builder,
                .reader = reader,
                .text = rpb_text_start(reader, text),
                .faces.triangulator.builder = builder,
                .object_name = rpb_span_of(""),
                .name = rpb_span_of(""),
                .material = ""};
    rpb_status status = read_file(&file);
    rpb_faces_release(&file.faces);
    rpb_bytes_release(reader, &text);
    return status;
}
