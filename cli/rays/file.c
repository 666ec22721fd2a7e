// Finds where a file's rays begin, and passes its lines to the right parser.
#include "rays/file.h"

#include "output/report.h"

#include <ctype.h>
#include <inttypes.h>

_Static_assert((int)RUN_LINES <= (int)MOST_RAY_SHAPES, "each line may have a shape");

enum { MOST_TITLE_LINES = 30 };

bool ray_file_open(ray_file *file, const line_source *source, const rpb_ray *defaults)
{
    *file = (ray_file){.defaults = *defaults};
    return lines_open(&file->lines, source);
}

void ray_file_close(ray_file *file)
{
    lines_close(&file->lines);
    text_free(&file->comment);
}

static void report_line(const ray_file *file, uint64_t line, const char *cause)
{
    report_error("%s: line %" PRIu64 ": %s", file->lines.name, line, cause);
}

static void warn_of_column(void *context, span name)
{
    const ray_file *file = context;
    report_warning("%s: line %" PRIu64 ": unknown column \"%.*s\" is ignored", file->lines.name,
                   file->header_line, SPAN_EXCERPT(name));
}

// A spreadsheet writes a failed formula as #N/A or #DIV/0!, and a narrow column as ####. Taking
// such a row for a comment would put every later answer on the wrong line.
static bool opens_with_error_cell(span row)
{
    const char *end = row.begin + 1;
    if (end == row.end || !(isupper((unsigned char)*end) || *end == '#')) return false;
    while (end < row.end && !strchr(",;\t| ", *end))
        end++;
    return end < row.end && *end != ' ';
}

// A column of row numbers is often headed "#".
static bool opens_with_index_heading(span row)
{
    span rest = span_trim((span){row.begin + 1, row.end});
    if (is_empty_row(rest) || !strchr(",;|", *rest.begin)) return false;
    size_t separators = 0;
    for (const char *at = rest.begin; at < rest.end; at++)
        separators += *at == *rest.begin;
    return separators >= FIELD_REQUIRED_COUNT;
}

static bool is_comment(span trimmed)
{
    if (span_length(trimmed) >= 2 && memcmp(trimmed.begin, "//", 2) == 0) return true;
    return trimmed.begin < trimmed.end && *trimmed.begin == '#' &&
           !opens_with_error_cell(trimmed) && !opens_with_index_heading(trimmed);
}

// A tab at either end of a row stands beside an empty cell, so only other spaces are trimmed.
static span trim_row(span line)
{
    span row = span_trim(line);
    const char *tab = memchr(line.begin, '\t', (size_t)(row.begin - line.begin));
    return (span){tab ? tab : row.begin, row.end};
}

static void doubt(ray_file *file, const ray_fault *fault)
{
    file->doubtful_line = file->lines_taken + 1;
    file->doubtful_fault = *fault;
}

static void note_comment(ray_file *file, span comment)
{
    comment.begin += *comment.begin == '#' ? 1 : 2;
    csv_layout layout;
    ray_fault fault;
    csv_line kind = find_csv_layout(comment, &layout, &fault);
    if (!layout.has_header || (kind == CSV_BAD_HEADER && file->comment_is_whole)) return;
    file->comment.length = 0;
    text_add_bytes(&file->comment, comment.begin, span_length(comment));
    file->comment_line = file->lines_taken + 1;
    file->comment_is_whole = kind == CSV_HEADER;
}

// Tells by the first row whether a comment above it was its header.
static void settle_comment(ray_file *file, span row)
{
    span comment = {file->comment.bytes, file->comment.bytes + file->comment.length};
    ray_fault fault;
    file->header_line = file->comment_line;
    csv_line kind = judge_comment(comment, row, &file->layout, &fault, warn_of_column, file);
    if (kind == CSV_BAD_HEADER) {
        file->doubtful_line = file->comment_line;
        file->doubtful_fault = fault;
    } else if (kind == CSV_HEADER && file->doubtful_line < file->comment_line) {
        file->doubtful_line = 0;
    }
}

// Learns what it can from a line above the first ray. Returns whether the search is over: the
// line is that ray, or no text at all.
static bool study_line(ray_file *file, span line)
{
    span trimmed = span_trim(line);
    if (is_empty_row(trimmed)) return false;
    if (memchr(line.begin, 0, span_length(line))) {
        ray_fault fault;
        refuse(&fault, "not UTF-8 text; save the rays as CSV or JSON lines, or name the file's "
                       "encoding with --encoding");
        doubt(file, &fault);
        return true;
    }
    if (*trimmed.begin == '{') {
        file->format = FORMAT_JSON;
        return true;
    }
    if (is_comment(trimmed)) {
        note_comment(file, trimmed);
        return false;
    }
    span row = trim_row(line);
    ray_fault fault;
    csv_line kind = find_csv_layout(row, &file->layout, &fault);
    if (kind == CSV_HEADER) {
        file->format = FORMAT_CSV;
        file->doubtful_line = 0;
        file->header_line = file->lines_taken + 1;
        visit_unknown_columns(row, &file->layout, warn_of_column, file);
    } else if (kind == CSV_NUMBERS ||
               (!file->layout.has_header && kind == CSV_BAD_HEADER && file->comment_is_whole)) {
        file->format = FORMAT_CSV;
        if (file->comment_line) settle_comment(file, row);
        return true;
    } else if (kind == CSV_BAD_HEADER) {
        doubt(file, &fault);
    } else if (!file->doubtful_line && strncmp(trimmed.begin, "sep=", 4) != 0) {
        refuse(&fault,
               "expected a ray as a JSON object on one line, or a CSV header such as "
               "ox,oy,oz,dx,dy,dz, not '%.*s'",
               SPAN_EXCERPT(trimmed));
        doubt(file, &fault);
    }
    return false;
}

// Takes the titles and the header off the block. Returns false once it is clear that no header will
// explain a doubtful line.
static bool study_block(ray_file *file)
{
    while (file->format == FORMAT_UNDECIDED && file->block.begin < file->block.end) {
        span rest = file->block;
        if (study_line(file, take_line(&rest))) return !file->doubtful_line;
        file->block = rest;
        file->lines_taken++;
        if (file->doubtful_line && file->lines_taken > file->doubtful_line + MOST_TITLE_LINES)
            return false;
    }
    return true;
}

static rays_result fail_to_read(const ray_file *file, lines_result result)
{
    ray_fault fault;
    if (result == LINES_FAILED) return RAYS_FAILED;
    if (result == LINES_CUT_SHORT)
        refuse(&fault, "the text ends inside a character");
    else
        refuse(&fault,
               "the line is longer than the limit of %zu bytes; --max-ray-line-bytes raises it",
               file->lines.max_line_bytes);
    report_line(file, file->lines_taken + 1, fault.cause);
    return RAYS_FAILED;
}

rays_result ray_file_wait(ray_file *file)
{
    do {
        lines_result result = lines_next(&file->lines, &file->block);
        if (result != LINES_BLOCK && result != LINES_END) return fail_to_read(file, result);
        if (result == LINES_END && !file->doubtful_line) return RAYS_END;
        if (result == LINES_END || !study_block(file)) {
            report_line(file, file->doubtful_line, file->doubtful_fault.cause);
            return RAYS_FAILED;
        }
    } while (file->block.begin == file->block.end);
    return RAYS_READY;
}

bool ray_file_take(ray_file *file, ray_run *run)
{
    run->first_line = file->lines_taken + 1;
    run->lines.begin = file->block.begin;
    for (size_t i = 0; i < RUN_LINES && file->block.begin < file->block.end; i++) {
        span line = take_line(&file->block);
        if (file->format == FORMAT_CSV && !file->mark.symbol && !is_comment(span_trim(line)))
            file->mark = find_decimal_mark(line, &file->layout);
        file->lines_taken++;
    }
    run->mark = file->mark;
    run->lines.end = file->block.begin;
    return run->lines.begin < run->lines.end;
}

// Files that were joined end to end have their header more than once.
static bool repeats_header(const ray_file *file, span row)
{
    csv_layout layout;
    ray_fault fault;
    return find_csv_layout(row, &layout, &fault) == CSV_HEADER &&
           layout.separator == file->layout.separator &&
           layout.column_count == file->layout.column_count &&
           memcmp(layout.fields, file->layout.fields, layout.column_count) == 0;
}

// Adds the line's ray, if it has one, to the run.
static bool parse_line(const ray_file *file, span line, uint64_t number, ray_run *run)
{
    span trimmed = span_trim(line);
    if (trimmed.begin == trimmed.end) return true;
    given_ray *ray = &run->rays[run->ray_count];
    *ray = (given_ray){.ray = file->defaults};
    run->shapes.of_line = NULL;
    if (file->format == FORMAT_JSON) {
        if (!parse_json_ray(trimmed, number, ray, &run->shapes, &run->unknown, &run->fault))
            return is_comment(trimmed);
    } else if (!parse_csv_ray(trim_row(line), &file->layout, ray, &run->fault)) {
        return is_comment(trimmed) || is_empty_row(trimmed) || repeats_header(file, trim_row(line));
    } else if (!check_decimal_mark(line, &file->layout, run->mark, &run->fault)) {
        return false;
    }
    if (!check_ray(&ray->ray, &run->fault)) return false;
    if (run->shapes.of_line && file->refuses_shapes)
        return refuse(&run->fault, "--query through is for rays, and cannot sweep a \"shape\"");
    run->probes[run->ray_count++] = run->shapes.of_line;
    return true;
}

void ray_file_parse(const ray_file *file, ray_run *run)
{
    run->ray_count = run->unknown.count = 0;
    run->bad_line = 0;
    ray_shapes_clear(&run->shapes);
    span rest = run->lines;
    for (uint64_t number = run->first_line; rest.begin < rest.end && !run->bad_line; number++)
        if (!parse_line(file, take_line(&rest), number, run)) run->bad_line = number;
}

bool ray_file_report(ray_file *file, const ray_run *run)
{
    for (size_t i = 0; i < run->unknown.count; i++) {
        const char *name = run->unknown.keys[i].name;
        uint64_t line = run->unknown.keys[i].line;
        if (note_unknown_key(&file->warned, span_of(name), line))
            report_warning("%s: line %" PRIu64 ": unknown key \"%s\" is ignored", file->lines.name,
                           line, name);
    }
    if (run->bad_line) report_line(file, run->bad_line, run->fault.cause);
    return !run->bad_line;
}
