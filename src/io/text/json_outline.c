// Steps through JSON's tokens, without judging them.
#include "io/text/json_outline.h"

#include "rayprobe/text.h"

// For each mark, the most that jansson 2.14 takes, with the C library's overhead on 64 bits. A
// comma or a bracket pays for the number that may follow it.
static const uint8_t costs[256] = {
    ['{'] = 224, ['['] = 160, [','] = 56, [':'] = 96, ['"'] = 48, ['}'] = 1, [']'] = 1};

// Takes a string, a mark, or a number or word. It is empty at the end.
static rpb_span take_token(rpb_span *rest)
{
    rpb_span_skip_spaces(rest);
    const char *start = rest->begin, *at = start, *end = rest->end;
    while (at < end && !costs[(uint8_t)*at] && !rpb_is_space(*at))
        at++;
    if (at == start && at < end && *at++ == '"') {
        while (at < end && *at != '"')
            at += *at == '\\' && at + 1 < end ? 2 : 1;
        at += at < end;
    }
    rest->begin = at;
    return (rpb_span){start, at};
}

static bool is_long_integer(rpb_span token)
{
    int64_t value;
    return rpb_span_size(token) >= 19 &&
           rpb_parse_integer(token.begin, token.end, &value) == token.end &&
           (value == INT64_MAX || value == -INT64_MAX);
}

rpb_json_outline rpb_json_outline_of(rpb_span text, uint32_t max_depth)
{
    rpb_json_outline outline = {0};
    size_t longest = 0;
    int64_t depth = 0;
    for (rpb_span last = {0}, token; token = take_token(&text), token.begin < token.end;
         last = token) {
        char first = *token.begin;
        outline.cost += costs[(uint8_t)first] + (first == '"' ? rpb_span_size(token) : 0);
        outline.long_integers += is_long_integer(token);
        if (rpb_span_size(token) > longest) longest = rpb_span_size(token);
        if (first == ':' && depth == 1) {
            outline.has_colliders |= rpb_span_is(last, "\"colliders\"");
            outline.has_gltf_key |=
                rpb_span_is(last, "\"asset\"") || rpb_span_is(last, "\"meshes\"");
        }
        depth += (first == '[' || first == '{') - (first == ']' || first == '}');
        if (depth > max_depth) outline.too_deep = token.begin;
        if (depth <= 0 || outline.too_deep) break;
    }
    outline.end = text.begin;
    // The lexer keeps a token in a buffer that doubles, and has both while it does. It may take all
    // that follows the value for one more.
    outline.cost += 3 * ((uint64_t)longest + rpb_span_size(text));
    return outline;
}

bool rpb_json_is_too_deep(rpb_span text, uint32_t max_depth)
{
    return rpb_json_outline_of(text, max_depth).too_deep != NULL;
}

static char *put(char *out, const char *at, const char *end)
{
    memcpy(out, at, (size_t)(end - at));
    return out + (end - at);
}

void rpb_json_respell(rpb_span text, size_t count, char *out)
{
    const char *copied = text.begin;
    for (rpb_span key = {0}, token; count > 0 && !rpb_span_is_empty(text);) {
        token = take_token(&text);
        if (is_long_integer(token)) {
            bool is_id = rpb_span_is(key, "\"id\"");
            out = put(out, copied, token.begin);
            if (is_id) *out++ = '"';
            out = put(out, token.begin, token.end);
            if (!is_id) *out++ = '.';
            *out++ = is_id ? '"' : '0';
            copied = token.end;
            count--;
        }
        if (!rpb_span_is(token, ":")) key = token;
    }
    put(out, copied, text.end);
}
