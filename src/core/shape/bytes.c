// The writer, the reader and the checksum of saved shapes.
#include "core/shape/bytes.h"

#include <string.h>

void rpb_write_bytes(rpb_writer *writer, const void *bytes, size_t size)
{
    if (writer->bytes) memcpy(writer->bytes + writer->size, bytes, size);
    writer->size += size;
}

void rpb_write_word(rpb_writer *writer, uint32_t word)
{
    rpb_write_bytes(writer, &word, sizeof word);
}

const void *rpb_read_items(rpb_reader *reader, uint64_t count, size_t item_size)
{
    reader->has_failed |= count > reader->left / item_size;
    if (reader->has_failed) return NULL;
    const char *items = reader->next;
    reader->next += count * item_size;
    reader->left -= (size_t)count * item_size;
    return items;
}

void rpb_read_bytes(rpb_reader *reader, void *bytes, size_t size)
{
    const void *from = rpb_read_items(reader, size, 1);
    if (from) memcpy(bytes, from, size);
    if (!from) memset(bytes, 0, size);
}

uint32_t rpb_read_word(rpb_reader *reader)
{
    uint32_t word;
    rpb_read_bytes(reader, &word, sizeof word);
    return word;
}

// Each step is one-to-one in the word and in the sum so far, so no later one can hide a change.
uint64_t rpb_checksum(const char *bytes, size_t size)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < size; i += sizeof sum) {
        uint64_t word;
        memcpy(&word, bytes + i, sizeof word);
        sum = (sum ^ word) * 0x9E3779B97F4A7C15u;
        sum ^= sum >> 32;
    }
    return sum;
}
