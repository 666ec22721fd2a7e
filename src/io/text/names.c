// Packs names into a chain of blocks.
#include "io/text/names.h"

#include "core/base/memory.h"
#include "io/text/text.h"
#include "io/text/utf8.h"

enum { LEAST_ROOM = 1000 };

typedef struct rpb_name_block {
    struct rpb_name_block *older;
    size_t units; // Its size, as a count of its own header's.
    char *free, *end;
} block;

static rpb_status make_room(const rpb_reader *reader, rpb_names *names, size_t size)
{
    if (names->newest && size <= (size_t)(names->newest->end - names->newest->free)) return RPB_OK;
    size_t units = 2 + (size > LEAST_ROOM ? size : LEAST_ROOM) / sizeof(block);
    block *made = rpb_allocate(&reader->allocator, units, sizeof *made);
    if (!made) return rpb_fail_memory(reader);
    *made = (block){names->newest, units, (char *)(made + 1), (char *)(made + units)};
    names->newest = made;
    return RPB_OK;
}

rpb_status rpb_names_keep(rpb_reader *reader, rpb_names *names, rpb_span name, const char **kept)
{
    *kept = "";
    if (rpb_span_is_empty(name)) return RPB_OK;
    const char *nul = memchr(name.begin, '\0', rpb_span_size(name));
    if (nul) name.end = nul;
    size_t size = rpb_utf8_repair(name.begin, rpb_span_size(name), NULL);
    RPB_TRY(make_room(reader, names, size + 1));
    char *copy = names->newest->free;
    copy[rpb_utf8_repair(name.begin, rpb_span_size(name), copy)] = '\0';
    names->newest->free += size + 1;
    *kept = copy;

    if (size == rpb_span_size(name) || names->has_warned) return RPB_OK;
    rpb_warn(reader, "the name \"%.60s\" is not UTF-8; " RPB_ENCODING_HINT, copy);
    names->has_warned = true;
    return RPB_OK;
}

void rpb_names_adopt(rpb_names *names, rpb_names *from)
{
    while (from->newest) {
        block *moved = from->newest;
        from->newest = moved->older;
        moved->older = names->newest;
        names->newest = moved;
    }
}

void rpb_names_release(const rpb_allocator *allocator, const rpb_names *names)
{
    for (block *next = names->newest; next;) {
        block *done = next;
        next = done->older;
        rpb_release(allocator, done, done->units, sizeof *done);
    }
}
