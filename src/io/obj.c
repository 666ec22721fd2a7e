// Reads Wavefront OBJ: vertices and faces, in parts that follow its objects and groups.
#include "io/encoding.h"
#include "io/faces.h"
#include "io/formats.h"
#include "io/number.h"

#include <inttypes.h>

// The faces from one "o" or "g" statement to the next.
typedef struct run {
    rpb_span name;
    size_t object;     // How many "o" statements came before.
    size_t first, end; // In the words of the faces.
    size_t part;       // The `first` of the earliest run with this object and name.
} run;

typedef struct obj {
    rpb_builder *builder;
    rpb_reader *reader;
    rpb_text text;
    bool is_continued; // The current line ended in a backslash.
    bool has_unknown;  // Some statement was not OBJ's.
    RPB_LIST(rpb_vec3) vertices;
    rpb_faces faces;
    RPB_LIST(run) runs;
    run current;
    rpb_span object_name;
    int64_t highest_index; // From 1. A face may name a vertex that comes later.
    rpb_place highest_place;
    RPB_LIST(uint32_t) renumbering; // For each of the file's vertices, its latest copy's, from 1.
} obj;

bool rpb_obj_is_keyword(rpb_span word)
{
    static const char *const keywords[] = {
        "vt",     "vn",     "usemtl",   "s",        "mtllib",     "v",        "f",      "fo",
        "o",      "g",      "l",        "p",        "vp",         "mg",       "cstype", "deg",
        "bmat",   "step",   "curv",     "curv2",    "surf",       "parm",     "trim",   "hole",
        "scrv",   "sp",     "end",      "con",      "bevel",      "lod",      "ctech",  "stech",
        "usemap", "maplib", "c_interp", "d_interp", "shadow_obj", "trace_obj"};
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        if (rpb_span_is(word, keywords[i])) return true;
    return false;
}

// Cuts the current line short at a comment or a final backslash. The "#" of "1.#INF" opens no
// comment, since that would leave a number.
static void trim_line(obj *file)
{
    rpb_span *line = &file->text.line;
    *line = rpb_span_trim(*line);
    const char *mark = memchr(line->at, '#', rpb_span_size(*line));
    file->is_continued = !mark && !rpb_span_is_empty(*line) && line->end[-1] == '\\';
    if (mark && mark[-1] != '.') line->end = mark;
    if (file->is_continued) line->end--;
}

// Moves to the statement's next word, following backslashes; false if there is none.
static bool find_word(obj *file)
{
    for (;; trim_line(file)) {
        rpb_span_skip_spaces(&file->text.line);
        if (!rpb_span_is_empty(file->text.line)) return true;
        if (!file->is_continued || !rpb_text_next_line(&file->text)) return false;
    }
}

// Whatever follows the coordinates is a weight or a colour.
static rpb_status read_vertex(obj *file)
{
    float xyz[3];
    for (int i = 0; i < 3; i++) {
        find_word(file);
        RPB_TRY(rpb_text_take_coordinate(&file->text, &xyz[i]));
    }
    rpb_vec3 vertex = {xyz[0], xyz[1], xyz[2]};
    if (file->vertices.count == INT32_MAX)
        return rpb_fail(file->reader, RPB_ERROR_LIMIT, "more than 2^31 vertices");
    RPB_APPEND(file->reader, file->vertices, vertex);
    return RPB_OK;
}

// A corner is "v", "v/vt", "v//vn" or "v/vt/vn", of which only v matters here.
static rpb_status read_corner(obj *file)
{
    rpb_span *line = &file->text.line;
    int64_t index, count = (int64_t)file->vertices.count;
    const char *stop = rpb_parse_integer(line->at, line->end, &index);
    if (stop && (stop == line->end || rpb_is_space(*stop))) {
        line->at = stop;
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
    size_t count = 0;
    for (; find_word(file); count++)
        RPB_TRY(read_corner(file));
    if (count < 3) return rpb_fail_format(file->reader, "a face needs three vertices or more");
    return rpb_faces_end(&file->faces);
}

static rpb_status end_run(obj *file)
{
    run *current = &file->current;
    current->end = file->faces.words.count;
    if (current->end > current->first) RPB_APPEND(file->reader, file->runs, *current);
    current->first = current->end;
    return RPB_OK;
}

static rpb_status read_name(obj *file, bool is_object)
{
    RPB_TRY(end_run(file));
    // A name may hold a "#", as in "Box #2", so here only one that stands alone opens a comment.
    rpb_span name = file->text.line;
    for (rpb_span rest = name; !rpb_span_is_empty(rest) && name.end == rest.end;) {
        rpb_span word = rpb_span_take_word(&rest);
        if (rpb_span_is(word, "#")) name.end = word.at;
    }
    name = rpb_span_trim(name);
    if (is_object) {
        file->object_name = name;
        file->current.object++;
    }
    file->current.name = rpb_span_is_empty(name) ? file->object_name : name;
    return RPB_OK;
}

static rpb_status read_statement(obj *file)
{
    rpb_span *line = &file->text.line;
    rpb_span word = rpb_span_take_word(line);
    // Files that were joined end to end can have a byte-order mark on any line.
    if (rpb_span_size(word) >= 3 && memcmp(word.at, "\xEF\xBB\xBF", 3) == 0) word.at += 3;
    if (rpb_span_is_empty(word) || *word.at == '#') return RPB_OK;

    if (rpb_span_is(word, "o") || rpb_span_is(word, "g"))
        return read_name(file, rpb_span_is(word, "o"));

    trim_line(file);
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

static int compare_groups(const run *a, const run *b)
{
    if (a->object != b->object) return compare_sizes(a->object, b->object);
    size_t size = rpb_span_size(a->name);
    int order = compare_sizes(size, rpb_span_size(b->name));
    return order ? order : memcmp(a->name.at, b->name.at, size);
}

static int by_group(const void *left, const void *right)
{
    const run *a = left, *b = right;
    int order = compare_groups(a, b);
    return order ? order : compare_sizes(a->first, b->first);
}

static int by_part(const void *left, const void *right)
{
    const run *a = left, *b = right;
    return a->part != b->part ? compare_sizes(a->part, b->part) : compare_sizes(a->first, b->first);
}

// A group may be taken up again later. This brings each one's runs together, in file order.
static void sort_into_parts(run *runs, size_t count)
{
    qsort(runs, count, sizeof *runs, by_group);
    for (size_t i = 0; i < count; i++) {
        bool continues = i > 0 && compare_groups(&runs[i - 1], &runs[i]) == 0;
        runs[i].part = continues ? runs[i - 1].part : runs[i].first;
    }
    qsort(runs, count, sizeof *runs, by_part);
}

// Copies the vertices that the mesh in progress uses, and points its indices at the copies.
static rpb_status gather_vertices(obj *file)
{
    rpb_builder *builder = file->builder;
    rpb_model_storage *storage = &builder->storage;
    for (size_t i = builder->first_index; i < storage->indices.count; i++) {
        uint32_t *index = &storage->indices.items[i];
        uint32_t *copy = &file->renumbering.items[*index];
        if (*copy <= builder->first_vertex) {
            RPB_TRY(rpb_builder_reserve_vertices(builder, 1));
            storage->vertices.items[storage->vertices.count++] = file->vertices.items[*index];
            *copy = (uint32_t)storage->vertices.count;
        }
        *index = *copy - 1 - (uint32_t)builder->first_vertex;
    }
    return RPB_OK;
}

static rpb_status build_parts(obj *file)
{
    run *runs = file->runs.items;
    size_t count = file->runs.count;
    sort_into_parts(runs, count);
    RPB_RESERVE(file->reader, file->renumbering, file->vertices.count);
    memset(file->renumbering.items, 0, file->vertices.count * sizeof(uint32_t));
    RPB_TRY(rpb_builder_reserve_triangles(file->builder, file->faces.triangle_count));
    RPB_TRY(rpb_builder_reserve_vertices(file->builder, file->vertices.count));

    for (size_t i = 0; i < count; i++) {
        RPB_TRY(
            rpb_faces_triangulate(&file->faces, runs[i].first, runs[i].end, file->vertices.items));
        if (i + 1 < count && runs[i + 1].part == runs[i].part) continue;
        RPB_TRY(gather_vertices(file));
        RPB_TRY(rpb_builder_end_part(file->builder, runs[i].name));
    }
    return RPB_OK;
}

static rpb_status read_file(obj *file)
{
    RPB_TRY(rpb_text_check_lines(file->reader, file->text.rest));
    while (rpb_text_next_line(&file->text))
        RPB_TRY(read_statement(file));
    RPB_TRY(end_run(file));

    file->reader->place = file->highest_place;
    if (file->highest_index > (int64_t)file->vertices.count)
        return rpb_fail(file->reader, RPB_ERROR_INDEX,
                        "vertex index %" PRId64 ", but the file has only %zu vertices",
                        file->highest_index, file->vertices.count);
    file->reader->place = (rpb_place){0};
    if (file->has_unknown && file->vertices.count == 0)
        return rpb_fail_format(file->reader, "not an OBJ model: it has no \"v\" statement");
    return file->runs.count ? build_parts(file) : RPB_OK;
}

rpb_status rpb_obj_read(rpb_builder *builder, rpb_bytes *bytes)
{
    rpb_reader *reader = builder->reader;
    RPB_TRY(rpb_text_decode(reader, bytes));

    rpb_span no_name = {bytes->data, bytes->data};
    obj file = {.builder = builder,
                .reader = reader,
                .text = rpb_text_start(reader, *bytes),
                .faces.triangulator.builder = builder,
                .current.name = no_name,
                .object_name = no_name};
    rpb_status status = read_file(&file);
    RPB_RELEASE(&reader->allocator, file.vertices);
    RPB_RELEASE(&reader->allocator, file.runs);
    RPB_RELEASE(&reader->allocator, file.renumbering);
    rpb_faces_release(&file.faces);
    return status;
}
