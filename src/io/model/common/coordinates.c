// Reads coordinates, and holds a file to one decimal mark.
#include "io/model/common/coordinates.h"

#include "rayprobe/text.h"

#include <inttypes.h>
#include <math.h>

// Takes a word that is all one number.
static bool take_number(rpb_span *line, char symbol, double *value)
{
    const char *stop = rpb_parse_real(line->begin, line->end, symbol, value);
    if (!stop || (stop < line->end && !rpb_is_space(*stop)) || stop[-1] == ',') return false;
    line->begin = stop;
    return true;
}

// C libraries have other spellings of what is not finite: "-nan(ind)", "1.#INF", "-1,#IND".
static bool spells_no_finite_number(rpb_span word)
{
    if (*word.begin == '-' || *word.begin == '+') word.begin++;
    return rpb_span_opens_with(word, "nan") || rpb_span_opens_with(word, "1.#") ||
           rpb_span_opens_with(word, "1,#");
}

static rpb_status take_odd_word(rpb_text *text, const rpb_decimal_mark *mark, double *value)
{
    const rpb_reader *reader = text->reader;
    rpb_span word = rpb_span_take_word(&text->line), rest = word;
    if (rpb_span_is_empty(word)) return rpb_fail_format(reader, "a vertex needs three coordinates");
    if (take_number(&rest, mark->symbol == ',' ? '.' : ',', value))
        return rpb_fail_format(reader,
                               "\"%.*s\" has another decimal mark than \"%.*s\" on line %" PRIu64
                               "; use one mark, and none for thousands",
                               RPB_SHOW(word), RPB_SHOW(mark->first), mark->place.number);
    *value = NAN;
    if (spells_no_finite_number(word)) return RPB_OK;
    bool has_comma = memchr(word.begin, ',', rpb_span_size(word)) != NULL;
    return rpb_fail_format(reader, "the coordinate \"%.*s\" is not a number%s", RPB_SHOW(word),
                           has_comma ? "; put spaces between numbers, and no mark for thousands"
                                     : "");
}

static void note_mark(rpb_decimal_mark *mark, rpb_span number, char symbol, rpb_place place)
{
    const char *found = memchr(number.begin, symbol, rpb_span_size(number));
    mark->has_whole |= !found;
    if (!found) return;
    if (!mark->symbol) *mark = (rpb_decimal_mark){symbol, false, mark->has_whole, number, place};
    mark->is_certain = symbol == '.' || !rpb_could_group_thousands(number.begin, found, number.end);
}

rpb_status rpb_take_coordinate(rpb_text *text, rpb_decimal_mark *mark, double *value)
{
    rpb_span *line = &text->line;
    rpb_span_skip_spaces(line);
    const char *start = line->begin;
    char symbol = mark->symbol == ',' ? ',' : '.';
    if (!take_number(line, symbol, value)) {
        symbol = ',';
        if (mark->symbol || !take_number(line, symbol, value))
            return take_odd_word(text, mark, value);
    }
    if (!mark->is_certain)
        note_mark(mark, (rpb_span){start, line->begin}, symbol, text->reader->place);
    return RPB_OK;
}

rpb_status rpb_take_vertex(rpb_text *text, rpb_decimal_mark *mark, rpb_dvec *vertex)
{
    RPB_TRY(rpb_take_coordinate(text, mark, &vertex->x));
    RPB_TRY(rpb_take_coordinate(text, mark, &vertex->y));
    return rpb_take_coordinate(text, mark, &vertex->z);
}

rpb_status rpb_decimal_mark_check(rpb_reader *reader, const rpb_decimal_mark *mark)
{
    if (!mark->symbol || mark->is_certain || !mark->has_whole) return RPB_OK;
    reader->place = mark->place;
    return rpb_fail_format(
        reader, "the comma in \"%.*s\" could mark decimals or thousands; use decimal points",
        RPB_SHOW(mark->first));
}
