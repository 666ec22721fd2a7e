// Saves and loads shapes, and reads the seeds.
#include "saved.h"

#include <stdio.h>

saved save_shape(const rpb_shape *shape)
{
    saved s;
    assert_ok(rpb_shape_save(shape, NULL, 0, &s.size));
    s.bytes = allocate(s.size, 1);
    size_t written;
    assert_ok(rpb_shape_save(shape, s.bytes, s.size, &written));
    assert_int_equal(written, s.size);
    return s;
}

rpb_status try_loading(const void *bytes, size_t size, const rpb_allocator *allocator,
                       rpb_shape **shape)
{
    rpb_shape *loaded;
    rpb_status status = rpb_shape_load(&(rpb_saved_desc){allocator, bytes, size}, &loaded);
    assert_int_equal(status == RPB_OK, loaded != NULL);
    if (shape) *shape = loaded;
    if (!shape) rpb_shape_release(loaded);
    return status;
}

saved read_seed(int seed)
{
    enum { ROOM = 2048 };
    static const char *const names[SEED_COUNT] = {"box",   "hull", "mesh",
                                                  "field", "skin", "attached"};
    char path[1024];
    snprintf(path, sizeof path, "%s/tests/fuzz/inputs/saved/%s.shape", SOURCE_DIR, names[seed]);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    saved s = {allocate(ROOM, 1), 0};
    s.size = fread(s.bytes, 1, ROOM, file);
    fclose(file);
    return s;
}
