// What saving and loading refuse: damage, forgery with a good checksum, and a lack of memory.
#include "saved.h"

#include "fuzz/seal.h"

#include <stdlib.h>

// Places of 32-bit words.
enum { VERSION = 1, TYPE = 4, BODY = SAVED_HEADER_SIZE / 4 };

static void any_flipped_bit_or_other_length_is_refused(void **state)
{
    (void)state;
    for (int i = 0; i < SEED_COUNT; i++) {
        saved s = read_seed(i);
        for (size_t bit = 0; bit < 8 * s.size; bit++) {
            s.bytes[bit / 8] ^= (unsigned char)(1u << bit % 8);
            assert_status(try_loading(s.bytes, s.size, NULL, NULL),
                          bit / 32 == VERSION ? RPB_ERROR_UNSUPPORTED : RPB_ERROR_FORMAT);
            s.bytes[bit / 8] ^= (unsigned char)(1u << bit % 8);
        }
        for (size_t size = 0; size <= s.size + SAVED_WORD; size++)
            assert_status(try_loading(s.bytes, size, NULL, NULL),
                          size == s.size ? RPB_OK : RPB_ERROR_FORMAT);
        free(s.bytes);
    }
}

static void a_body_of_another_length_is_refused_under_a_good_checksum(void **state)
{
    (void)state;
    for (int i = 0; i < SEED_COUNT; i++) {
        saved s = read_seed(i);
        for (size_t size = SAVED_HEADER_SIZE + SAVED_WORD; size <= s.size + 8; size += SAVED_WORD) {
            void *cut = memcpy(allocate(size, 1), s.bytes, size);
            seal(cut, size);
            assert_status(try_loading(cut, size, NULL, NULL),
                          size == s.size ? RPB_OK : RPB_ERROR_FORMAT);
            free(cut);
        }
        free(s.bytes);
    }
}

static rpb_status load_forged(rpb_shape_type type, const uint32_t *body, size_t count)
{
    saved s = read_seed(SEED_BOX);
    size_t size = SAVED_HEADER_SIZE + (count + 1) / 2 * SAVED_WORD + SAVED_WORD;
    uint32_t *words = memcpy(allocate(size, 1), s.bytes, SAVED_HEADER_SIZE);
    words[TYPE] = type;
    memcpy(words + BODY, body, count * sizeof *body);
    seal(words, size);
    rpb_status status = try_loading(words, size, NULL, NULL);
    free(words);
    free(s.bytes);
    return status;
}

// A sound body must load, and fail to once any one of the changes is made.
typedef struct change {
    size_t place;
    uint32_t word;
} change;

static void assert_each_refused(rpb_shape_type type, uint32_t *body, size_t count,
                                const change *changes, size_t change_count)
{
    assert_ok(load_forged(type, body, count));
    for (const change *c = changes; c < changes + change_count; c++) {
        uint32_t sound = body[c->place];
        body[c->place] = c->word;
        assert_status(load_forged(type, body, count), RPB_ERROR_FORMAT);
        body[c->place] = sound;
    }
}

// The bits of floats.
enum { ONE = 0x3F800000, HALF = 0x3F000000, ENDLESS = 0x7F800000, NO_NUMBER = 0x7FC00000 };

static void a_forged_tree_is_refused(void **state)
{
    (void)state;
    enum { TRIANGLES, LEAVES, NODES, ROOT, NUMBERS, CORNERS = NUMBERS + 2 };
    uint32_t body[CORNERS + 18] = {2, 1, 1, 2, 1, 0};
    const change changes[] = {{TRIANGLES, 1},
                              {TRIANGLES, 3},
                              {TRIANGLES, UINT32_MAX},
                              {LEAVES, 0},
                              {LEAVES, 2},
                              {NODES, 0},
                              {NODES, 2},
                              {NODES, UINT32_MAX},
                              {ROOT, 0},
                              {ROOT, 1},
                              {ROOT, 3},
                              {ROOT, 9},
                              {ROOT, 0x11},
                              {ROOT, 0xA2},
                              {NUMBERS, 0},
                              {NUMBERS, 2},
                              {NUMBERS, 0x80000001},
                              {CORNERS, ENDLESS},
                              {CORNERS + 17, NO_NUMBER}};
    assert_each_refused(RPB_SHAPE_MESH, body, COUNT_OF(body), changes, COUNT_OF(changes));
}

static void a_tree_too_tall_for_the_stacks_is_refused(void **state)
{
    (void)state;
    for (uint32_t height = 1; height < 20; height++) {
        uint32_t body[40] = {1, 1, height};
        for (uint32_t i = 0; i < height; i++)
            body[3 + i] = i + 1 < height ? 9 : 1;
        assert_status(load_forged(RPB_SHAPE_MESH, body, 3 + height + 10),
                      height <= 12 ? RPB_OK : RPB_ERROR_FORMAT);
    }
}

static void a_hull_that_is_open_flat_or_inside_out_is_refused(void **state)
{
    (void)state;
    enum { POINTS = 2, CORNERS = POINTS + 12 };
    uint32_t body[] = {4,   4, 0, 0, 0, ONE, 0, 0, 0, ONE, 0, 0, 0,
                       ONE, 0, 2, 1, 0, 1,   3, 0, 3, 2,   1, 2, 3};
    const change changes[] = {{0, 3},
                              {1, 3},
                              {POINTS, NO_NUMBER},
                              {POINTS + 11, 0},
                              {POINTS + 11, ONE | 0x80000000u},
                              {CORNERS, 3},
                              {CORNERS, 4}};
    assert_each_refused(RPB_SHAPE_HULL, body, COUNT_OF(body), changes, COUNT_OF(changes));
}

static void a_skin_with_stray_joints_or_weights_is_refused(void **state)
{
    (void)state;
    enum { CORNERS = 6, WEIGHTS = CORNERS + 9, JOINT = WEIGHTS + 6, PARENT = JOINT + 13 };
    uint32_t body[PARENT + 13] = {
        1, 1, 1, 0, 1, 1, [WEIGHTS] = 0, ONE, 0, ONE, 0, ONE, [PARENT] = RPB_NO_JOINT};
    const change changes[] = {{CORNERS, ENDLESS}, {WEIGHTS, 1}, {WEIGHTS + 1, HALF},
                              {JOINT, 1},         {PARENT, 0},  {PARENT + 1, NO_NUMBER}};
    assert_each_refused(RPB_SHAPE_SKIN, body, COUNT_OF(body), changes, COUNT_OF(changes));
}

static void a_solid_of_no_known_type_or_size_is_refused(void **state)
{
    (void)state;
    uint32_t body[] = {ONE, ONE, ONE};
    const change changes[] = {{0, NO_NUMBER}, {2, ONE | 0x80000000u}};
    assert_each_refused(RPB_SHAPE_BOX, body, COUNT_OF(body), changes, COUNT_OF(changes));
    assert_status(load_forged(RPB_SHAPE_CONVEX, body, 3), RPB_ERROR_FORMAT);
    assert_status(load_forged((rpb_shape_type)12, body, 3), RPB_ERROR_FORMAT);
}

static void each_failed_allocation_leaks_nothing_at_any_alignment(void **state)
{
    (void)state;
    for (int i = 0; i < 2 * SEED_COUNT; i++) {
        saved s = read_seed(i / 2);
        const void *bytes = memmove(s.bytes + i % 2, s.bytes, s.size);
        rpb_status status = RPB_ERROR_OUT_OF_MEMORY;
        for (size_t failing = 1; status != RPB_OK; failing++) {
            test_allocator counter;
            test_allocator_init(&counter);
            counter.fail_from = failing;
            status = try_loading(bytes, s.size, &counter.allocator, NULL);
            assert_status(status, counter.calls < failing ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY);
            assert_true(counter.calls > 0 && counter.live_bytes == 0);
        }
        free(s.bytes);
    }
}

static void support_ball(void *context, const double direction[3], double point[3])
{
    (void)context;
    memcpy(point, direction, 3 * sizeof *point);
}

static void a_refused_save_writes_nothing(void **state)
{
    (void)state;
    rpb_shape *box = make_box(1, 1, 1), *custom, *none;
    assert_ok(rpb_shape_convex(&(rpb_convex_desc){.support = support_ball}, &custom));
    char bytes[47] = {0}, zeros[sizeof bytes] = {0};
    size_t size = 7;
    assert_status(rpb_shape_save(box, bytes, sizeof bytes, &size), RPB_ERROR_LIMIT);
    assert_status(rpb_shape_save(custom, bytes, sizeof bytes, &size), RPB_ERROR_UNSUPPORTED);
    assert_status(rpb_shape_save(NULL, bytes, sizeof bytes, &size), RPB_ERROR_NULL);
    assert_status(rpb_shape_save(box, NULL, sizeof bytes, &size), RPB_ERROR_NULL);
    assert_status(rpb_shape_save(box, bytes, sizeof bytes, NULL), RPB_ERROR_NULL);
    assert_int_equal(size, 7);
    assert_memory_equal(bytes, zeros, sizeof bytes);
    assert_status(rpb_shape_load(NULL, &none), RPB_ERROR_NULL);
    assert_status(try_loading(NULL, 48, NULL, NULL), RPB_ERROR_NULL);
    rpb_shape_release(box);
    rpb_shape_release(custom);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_flipped_bit_or_other_length_is_refused),
        cmocka_unit_test(a_body_of_another_length_is_refused_under_a_good_checksum),
        cmocka_unit_test(a_forged_tree_is_refused),
        cmocka_unit_test(a_tree_too_tall_for_the_stacks_is_refused),
        cmocka_unit_test(a_hull_that_is_open_flat_or_inside_out_is_refused),
        cmocka_unit_test(a_skin_with_stray_joints_or_weights_is_refused),
        cmocka_unit_test(a_solid_of_no_known_type_or_size_is_refused),
        cmocka_unit_test(each_failed_allocation_leaks_nothing_at_any_alignment),
        cmocka_unit_test(a_refused_save_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
