// Joins continued lines, and tells them from lines that end in a Windows folder.
#include "io/model/obj/statements.h"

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

// A comment is never continued. Nor is a line such as "mtllib C:\", when a statement follows it.
static bool is_continued(rpb_span line, rpb_span rest)
{
    if (rpb_span_is_empty(line) || line.end[-1] != '\\') return false;
    for (const char *at = line.begin; at < line.end; at++)
        if (*at == '#' && (at == line.begin || (rpb_is_space(at[-1]) && rpb_is_space(at[1]))))
            return false;
    rpb_span next = rpb_span_take_line(&rest);
    return !rpb_obj_is_keyword(rpb_span_take_word(&next)) || rpb_span_is_empty(rpb_span_trim(next));
}

rpb_status rpb_obj_join_lines(const rpb_reader *reader, rpb_bytes *text)
{
    if (!memchr(text->data, '\\', text->size)) return RPB_OK;
    rpb_span rest = rpb_span_of_bytes(*text);
    RPB_TRY(rpb_bytes_allocate(reader, text->size + 1, text));
    char *out = text->block;
    for (size_t owed = 1; !rpb_span_is_empty(rest); owed++) {
        rpb_span line = rpb_span_trim(rpb_span_take_line(&rest));
        bool goes_on = is_continued(line, rest);
        if (goes_on) line = rpb_span_trim((rpb_span){line.begin, line.end - 1});
        memcpy(out, line.begin, rpb_span_size(line));
        out += rpb_span_size(line);
        if (goes_on) *out++ = ' ';
        for (; owed > 0 && !goes_on; owed--)
            *out++ = '\n';
    }
    text->size = (size_t)(out - text->block);
    return RPB_OK;
}
