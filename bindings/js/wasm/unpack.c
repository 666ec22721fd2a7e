// Decodes LZMA, as a small module of its own that unpacks the main one. It follows the format as
// Igor Pavlov's LZMA SDK specifies it, for just the stream that tools/compress.js makes: raw, with
// lc=3, lp=0 and pb=0. That stream is part of the package, so it is trusted.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void unpack(const uint8_t *packed, uint8_t *bytes, size_t size);

// The chance that a bit is 0, in 2048ths, less a half: so a zeroed model is a new one.
typedef int16_t chance;

enum { HALF = 1024, CHANCE_BITS = 11, ADAPTATION_BITS = 5, CONTEXT_BITS = 3 };

// A state stands for the kinds of the last few packets. In the first seven, the last was a literal.
enum { STATES = 12, LITERAL_STATES = 7 };

// A distance's slot gives its two highest bits. From this slot on, only its lowest four are
// modelled besides.
enum { FIRST_FAR_SLOT = 14, ALIGN_BITS = 4 };

enum { SHORTEST_MATCH = 2 };

typedef struct length_model {
    chance is_over_low, is_over_middle, low[8], middle[8], high[256];
} length_model;

typedef struct model {
    chance is_match[STATES], is_repeat[STATES], is_long_repeat[STATES], is_older[3][STATES];
    chance literals[1 << CONTEXT_BITS][3 * 256];
    chance slots[4][64], near[128], align[1 << ALIGN_BITS];
    length_model match_lengths, repeat_lengths;
} model;

typedef struct range_decoder {
    const uint8_t *next;
    uint32_t range, code;
} range_decoder;

// The engine runs this once, unoptimised, so the decoder's state must stay in one function's
// locals.
#define STEP static inline __attribute__((always_inline))

STEP void refill(range_decoder *d)
{
    if (d->range >> 24) return;
    d->range <<= 8;
    d->code = d->code << 8 | *d->next++;
}

STEP uint32_t read_bit(range_decoder *d, chance *stored)
{
    refill(d);
    uint32_t zero = (uint32_t)(*stored + HALF), bound = (d->range >> CHANCE_BITS) * zero;
    uint32_t bit = d->code >= bound, mask = 0 - bit;
    d->code -= bound & mask;
    d->range = bound + ((d->range - 2 * bound) & mask);
    // The 31 makes a step down round as a step up does, towards zero.
    int32_t target = (int32_t)(2 * HALF - ((2 * HALF - 31) & mask));
    *stored = (chance)(*stored + ((target - (int32_t)zero) >> ADAPTATION_BITS));
    return bit;
}

STEP uint32_t read_even_bit(range_decoder *d)
{
    refill(d);
    d->range >>= 1;
    uint32_t bit = d->code >= d->range;
    d->code -= d->range & (0 - bit);
    return bit;
}

// A number of `count` bits, highest first, each modelled by those before it.
STEP uint32_t read_tree(range_decoder *d, chance *tree, uint32_t count)
{
    uint32_t node = 1;
    while (!(node >> count))
        node = 2 * node + read_bit(d, &tree[node]);
    return node - (1u << count);
}

STEP uint32_t read_reversed_tree(range_decoder *d, chance *tree, uint32_t count)
{
    uint32_t value = 0;
    for (uint32_t i = 0, node = 1; i < count; i++) {
        uint32_t bit = read_bit(d, &tree[node]);
        node = 2 * node + bit;
        value |= bit << i;
    }
    return value;
}

// A literal after a match is modelled by the byte that the match would have gone on to, for as long
// as their bits agree.
STEP uint32_t read_literal_after_match(range_decoder *d, chance *trees, uint32_t expected)
{
    uint32_t node = 1;
    for (uint32_t agrees = 256; node < 256;) {
        expected <<= 1;
        uint32_t bit = read_bit(d, &trees[agrees + (expected & agrees) + node]);
        node = 2 * node + bit;
        agrees &= ~(expected ^ bit << 8);
    }
    return node - 256;
}

// How much longer a match is than the shortest.
STEP uint32_t read_length(range_decoder *d, length_model *m)
{
    if (!read_bit(d, &m->is_over_low)) return read_tree(d, m->low, 3);
    if (!read_bit(d, &m->is_over_middle)) return 8 + read_tree(d, m->middle, 3);
    return 16 + read_tree(d, m->high, 8);
}

// How many bytes lie between a match's first and the one that it copies.
STEP uint32_t read_distance(range_decoder *d, model *m, uint32_t length)
{
    uint32_t slot = read_tree(d, m->slots[length < 3 ? length : 3], 6);
    if (slot < 4) return slot;
    uint32_t count = slot / 2 - 1, distance = (2 | (slot & 1)) << count;
    if (slot < FIRST_FAR_SLOT)
        return distance + read_reversed_tree(d, m->near + distance - slot, count);
    while (count-- > ALIGN_BITS)
        distance += read_even_bit(d) << count;
    return distance + read_reversed_tree(d, m->align, ALIGN_BITS);
}

// Reads what follows a match's first bit, moves its distance to the front of the four `recent`, and
// returns its length.
STEP uint32_t read_match(range_decoder *d, model *m, uint32_t *state, uint32_t recent[4])
{
    uint32_t was = *state, age = 3, distance, length;
    bool follows_literal = was < LITERAL_STATES;
    if (read_bit(d, &m->is_repeat[was])) {
        for (age = 0; age < 3 && read_bit(d, &m->is_older[age][was]);)
            age++;
        if (age == 0 && !read_bit(d, &m->is_long_repeat[was])) {
            *state = follows_literal ? 9 : 11;
            return 1;
        }
        *state = follows_literal ? 8 : 11;
        length = read_length(d, &m->repeat_lengths);
        distance = recent[age];
    } else {
        *state = follows_literal ? 7 : 10;
        length = read_length(d, &m->match_lengths);
        distance = read_distance(d, m, length);
    }
    if (age > 2) recent[3] = recent[2];
    if (age > 1) recent[2] = recent[1];
    if (age > 0) recent[1] = recent[0];
    recent[0] = distance;
    return SHORTEST_MATCH + length;
}

// Writes all `size` bytes that `packed` holds.
void unpack(const uint8_t *packed, uint8_t *bytes, size_t size)
{
    model m = {0};
    range_decoder d = {packed + 5, UINT32_MAX, 0};
    for (size_t i = 1; i < 5; i++)
        d.code = d.code << 8 | packed[i];

    uint32_t state = 0, recent[4] = {0};
    for (size_t at = 0; at < size;) {
        if (read_bit(&d, &m.is_match[state])) {
            size_t end = at + read_match(&d, &m, &state, recent);
            for (size_t from = at - recent[0] - 1; at < end;)
                bytes[at++] = bytes[from++];
            continue;
        }
        chance *trees = m.literals[at ? bytes[at - 1] >> (8 - CONTEXT_BITS) : 0];
        uint32_t literal = state < LITERAL_STATES
                               ? read_tree(&d, trees, 8)
                               : read_literal_after_match(&d, trees, bytes[at - recent[0] - 1]);
        bytes[at++] = (uint8_t)literal;
        state = state < 4 ? 0 : state - (state < 10 ? 3 : 6);
    }
}
