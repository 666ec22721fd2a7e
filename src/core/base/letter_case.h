// Lower case for UTF-8 text, by rules of our own so that no locale can change them.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The capitals whose small letters take as many bytes in UTF-8: those of Latin, with its accented
// forms, Greek, Cyrillic and Armenian.
static inline uint32_t rpb_lower_letter(uint32_t letter)
{
    // In each range, every `step`th letter from the first is a capital, `offset` below its own.
    static const struct {
        uint16_t first, last;
        int16_t offset;
        uint16_t step;
    } ranges[] = {
        {'A', 'Z', 32, 1},      {0xC0, 0xD6, 32, 1},     {0xD8, 0xDE, 32, 1},
        {0x100, 0x12E, 1, 2},   {0x132, 0x136, 1, 2},    {0x139, 0x147, 1, 2},
        {0x14A, 0x176, 1, 2},   {0x178, 0x178, -121, 1}, {0x179, 0x17D, 1, 2},
        {0x1A0, 0x1A4, 1, 2},   {0x1AF, 0x1AF, 1, 1},    {0x1CD, 0x1DB, 1, 2},
        {0x1DE, 0x1EE, 1, 2},   {0x1F8, 0x21E, 1, 2},    {0x222, 0x232, 1, 2},
        {0x386, 0x386, 38, 1},  {0x388, 0x38A, 37, 1},   {0x38C, 0x38C, 64, 1},
        {0x38E, 0x38F, 63, 1},  {0x391, 0x3A1, 32, 1},   {0x3A3, 0x3AB, 32, 1},
        {0x3C2, 0x3C2, 1, 1},   {0x400, 0x40F, 80, 1},   {0x410, 0x42F, 32, 1},
        {0x460, 0x480, 1, 2},   {0x48A, 0x4BE, 1, 2},    {0x4C1, 0x4CD, 1, 2},
        {0x4D0, 0x52E, 1, 2},   {0x531, 0x556, 48, 1},   {0x1E00, 0x1E94, 1, 2},
        {0x1EA0, 0x1EFE, 1, 2},
    };
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges && letter >= ranges[i].first; i++)
        if (letter <= ranges[i].last && (letter - ranges[i].first) % ranges[i].step == 0)
            return (uint32_t)((int32_t)letter + ranges[i].offset);
    return letter;
}

// Works in place. Bytes that are not valid UTF-8 stay as they are.
static inline void rpb_lower_text(char *text, size_t size)
{
    uint8_t *bytes = (uint8_t *)text;
    for (size_t i = 0; i < size; i++) {
        size_t tail = bytes[i] < 0x80 ? 0 : (bytes[i] & 0xE0) == 0xC0 ? 1 : 2, found = 0;
        if (tail == 2 && (bytes[i] & 0xF0) != 0xE0) continue;
        uint32_t lead_bits = tail ? 0x3Fu >> tail : 0x7F, letter = bytes[i] & lead_bits;
        for (; found < tail && i + found + 1 < size && (bytes[i + found + 1] & 0xC0) == 0x80;
             found++)
            letter = letter << 6 | (bytes[i + found + 1] & 0x3Fu);
        if (found < tail) continue;
        letter = rpb_lower_letter(letter);
        for (size_t k = tail; k > 0; k--, letter >>= 6)
            bytes[i + k] = (uint8_t)(0x80 | (letter & 0x3F));
        bytes[i] = (uint8_t)((bytes[i] & ~lead_bits) | letter);
    }
}
