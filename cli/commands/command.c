// Reads a command's arguments, and writes its help, from its table of options.
#include "commands/command.h"

#include "base/vec.h"
#include "output/table.h"
#include "rays/numbers.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int usage_error(const command *self, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    report_error("%s", message);
    fprintf(stderr, "Usage:\n%sTry 'rayprobe %s --help'.\n", self->usage, self->name);
    return EXIT_BAD_USAGE;
}

static bool is_positional(const option *entry)
{
    return entry->name[0] != '-';
}

typedef struct parser {
    const command *self;
    void *settings;
    char **next;
    uint64_t seen; // A bit for each option.
} parser;

static bool apply(parser *state, size_t index, const char *value)
{
    const option *entry = &state->self->options[index];
    state->seen |= (uint64_t)1 << index;
    const char *expected = entry->parse(entry, value, (char *)state->settings + entry->offset);
    if (expected) usage_error(state->self, "%s must be %s, not '%s'", entry->name, expected, value);
    return !expected;
}

static bool take_positional(parser *state, const char *argument)
{
    for (size_t i = 0; i < state->self->option_count; i++)
        if (is_positional(&state->self->options[i]) && !(state->seen >> i & 1))
            return apply(state, i, argument);
    usage_error(state->self, "one argument too many: '%s'", argument);
    return false;
}

// Takes "--name", "--name=value" or "--name value".
static bool take_option(parser *state, const char *argument)
{
    span name = {argument, argument + strcspn(argument, "=")};
    const char *value = *name.end ? name.end + 1 : NULL;
    for (size_t i = 0; i < state->self->option_count; i++) {
        const option *entry = &state->self->options[i];
        if (!span_equals(name, entry->name)) continue;
        if (entry->value && !value && *state->next) value = *state->next++;
        if (!entry->value == !value) return apply(state, i, value);
        if (value)
            usage_error(state->self, "%s takes no value", entry->name);
        else
            usage_error(state->self, "%s needs a value: %s", entry->name, entry->value);
        return false;
    }
    usage_error(state->self, "%s has no option '%.*s'", state->self->name, SPAN_EXCERPT(name));
    return false;
}

bool parse_arguments(const command *self, char **arguments, void *settings)
{
    assert(self->option_count <= 64);
    parser state = {.self = self, .settings = settings, .next = arguments};
    bool options_ended = false;
    while (*state.next) {
        const char *argument = *state.next++;
        bool is_option = !options_ended && argument[0] == '-' && argument[1];
        if (is_option && strcmp(argument, "--") == 0)
            options_ended = true;
        else if (!(is_option ? take_option : take_positional)(&state, argument))
            return false;
    }
    for (size_t i = 0; i < self->option_count; i++) {
        if (!self->options[i].is_required || state.seen >> i & 1) continue;
        usage_error(self, "%s needs %s", self->name, self->options[i].name);
        return false;
    }
    return true;
}

void add_command_help(text *out, const command *self)
{
    text rows = {0};
    for (size_t i = 0; i < self->option_count; i++) {
        const option *entry = &self->options[i];
        text_add(&rows, "  ");
        text_add(&rows, entry->name);
        text_add(&rows, entry->value ? " " : "");
        text_add(&rows, entry->value ? entry->value : "");
        text_add(&rows, "\t");
        text_add(&rows, entry->help);
        text_add(&rows, "\n");
    }
    text_add(out, self->summary);
    text_add(out, ".\n\nUsage:\n");
    text_add(out, self->usage);
    text_add(out, "\n");
    add_table(out, &rows);
    text_add(out, "\n");
    text_add(out, self->description);
    text_add(out, "\nExamples:\n");
    text_add(out, self->examples);
}

// Takes the text up to the next `separator`. After the last piece, `*rest` is NULL.
static span take_piece(const char **rest, char separator)
{
    const char *found = strchr(*rest, separator);
    span piece = found ? (span){*rest, found} : span_of(*rest);
    *rest = found ? found + 1 : NULL;
    return span_trim(piece);
}

const char *option_flag(const option *self, const char *value, void *field)
{
    (void)self;
    (void)value;
    *(bool *)field = true;
    return NULL;
}

const char *option_string(const option *self, const char *value, void *field)
{
    (void)self;
    *(const char **)field = value;
    return NULL;
}

const char *option_encoding(const option *self, const char *value, void *field)
{
    if (rpb_encoding_is_known(value)) return option_string(self, value, field);
    return "an encoding that 'iconv -l' lists, such as windows-1252 or UTF-16LE";
}

const char *option_choice(const option *self, const char *value, void *field)
{
    const char *rest = self->value;
    for (int place = 0; rest; place++) {
        if (!span_equals(take_piece(&rest, '|'), value)) continue;
        *(int *)field = place;
        return NULL;
    }
    return self->value;
}

const char *option_vec3(const option *self, const char *value, void *field)
{
    (void)self;
    double parts[3];
    size_t count = 0;
    while (value && count < 3 && parse_real(take_piece(&value, ','), &parts[count]))
        count++;
    if (count < 3 || value) return "three numbers with commas between, such as 0,1.5,-2";
    rpb_dvec precise = {parts[0], parts[1], parts[2]};
    *(given_vec3 *)field = (given_vec3){true, nearest_floats(precise), precise};
    return NULL;
}

const char *option_pair(const option *self, const char *value, void *field)
{
    (void)self;
    given_pair *pair = field;
    pair->is_given = parse_float(take_piece(&value, ','), &pair->x) && value &&
                     parse_float(take_piece(&value, ','), &pair->y) && !value;
    return pair->is_given ? NULL : "two numbers with a comma between, such as 400,300.5";
}

const char *option_size(const option *self, const char *value, void *field)
{
    (void)self;
    const uint64_t most = 1 << 24; // Floats hold every whole number up to here.
    uint64_t width, height;
    if (!parse_whole(take_piece(&value, 'x'), most, &width) || !value ||
        !parse_whole(take_piece(&value, 'x'), most, &height) || value || width == 0 || height == 0)
        return "a width and a height from 1 to 16777216, such as 800x600";
    *(given_pair *)field = (given_pair){true, (float)width, (float)height};
    return NULL;
}

const char *option_distance(const option *self, const char *value, void *field)
{
    (void)self;
    given_float *distance = field;
    distance->is_given = parse_float(span_of(value), &distance->value) && distance->value >= 0;
    return distance->is_given ? NULL : "a number, 0 or more";
}

const char *option_mask(const option *self, const char *value, void *field)
{
    (void)self;
    uint64_t mask;
    if (!parse_exact(span_of(value), UINT32_MAX, &mask)) return "a whole number up to 0xFFFFFFFF";
    *(uint32_t *)field = (uint32_t)mask;
    return NULL;
}

const char *option_limit(const option *self, const char *value, void *field)
{
    (void)self;
    uint64_t limit;
    if (!parse_whole(span_of(value), UINT32_MAX, &limit) || limit == 0)
        return "a whole number from 1 to 4294967295";
    *(uint32_t *)field = (uint32_t)limit;
    return NULL;
}

const char *option_bytes(const option *self, const char *value, void *field)
{
    (void)self;
    bool is_valid = parse_whole(span_of(value), UINT64_MAX, field) && *(uint64_t *)field > 0;
    return is_valid ? NULL : "a whole number, 1 or more";
}

const char *option_seconds(const option *self, const char *value, void *field)
{
    (void)self;
    double seconds;
    if (!parse_real(span_of(value), &seconds) || !isfinite(seconds) || seconds < 0)
        return "a number, 0 or more";
    *(double *)field = seconds;
    return NULL;
}

const char *option_time(const option *self, const char *value, void *field)
{
    (void)self;
    given_time *time = field;
    time->is_given = parse_real(span_of(value), &time->seconds) && isfinite(time->seconds);
    return time->is_given ? NULL : "a number of seconds, such as 0.25";
}

const char *option_threads(const option *self, const char *value, void *field)
{
    (void)self;
    uint64_t count;
    if (!parse_whole(span_of(value), MOST_THREADS, &count) || count == 0) return "from 1 to 1024";
    *(unsigned *)field = (unsigned)count;
    return NULL;
}

const char *option_ids(const option *self, const char *value, void *field)
{
    (void)self;
    id_list *list = field;
    while (value) {
        uint64_t id;
        if (!parse_exact(take_piece(&value, ','), UINT64_MAX, &id))
            return "whole numbers, with all their digits and commas between";
        list->ids = resize(list->ids, list->count + 1, sizeof *list->ids);
        list->ids[list->count++] = id;
    }
    return NULL;
}
