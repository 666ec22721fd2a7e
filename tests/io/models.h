// What the tests of the model readers share: a read that checks the model's promises, and files.
#ifndef TESTS_IO_MODELS_H
#define TESTS_IO_MODELS_H

#include "rayprobe/io.h"
#include "support/support.h"

#include <string.h>

#define FIXTURES SOURCE_DIR "/tests/io/data/"

// One read and all that came of it. It starts as zeros, and may be read into again and again.
typedef struct reading {
    rpb_read_options options;
    size_t fail_from; // As test_allocator's.
    test_allocator memory;
    rpb_model *model;
    rpb_error error;
    rpb_error warning; // The last.
    int warning_count;
} reading;

// After a success these check that the model keeps the promises of model.h; after a failure, that
// there is a message and no memory is held.
rpb_status read_bytes(reading *read, const void *data, size_t size, const char *name);
rpb_status read_text(reading *read, const char *text);
rpb_status read_path(reading *read, const char *path);

// Destroys the model, and checks that no memory is held.
void end_reading(reading *read);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

// The message must hold `words`.
#define assert_refused(text, name, status, words)                                                  \
    check_refused(text, strlen(text), name, status, words, __FILE__, __LINE__)
#define assert_bytes_refused(data, size, name, status, words)                                      \
    check_refused(data, size, name, status, words, __FILE__, __LINE__)
void check_refused(const void *data, size_t size, const char *name, rpb_status status,
                   const char *words, const char *file, int line);

// A mesh's triangle must have exactly these nine coordinates.
#define assert_triangle(mesh, index, ...)                                                          \
    check_triangle(mesh, index, (const double[9]){__VA_ARGS__}, __FILE__, __LINE__)
void check_triangle(const rpb_model_mesh *mesh, size_t index, const double expected[9],
                    const char *file, int line);

rpb_vec3 corner_of(const rpb_model_mesh *mesh, size_t triangle, size_t corner);
rpb_transform world_transform(const rpb_model *model, uint32_t node);

// Counted at each placement.
size_t placed_triangles(const rpb_model *model);

// Bytes that grow. It starts as zeros, and `data` is for free().
typedef struct blob {
    char *data;
    size_t size, capacity;
} blob;

void put_bytes(blob *out, const void *data, size_t size);
void put_text(blob *out, const char *format, ...) __attribute__((format(printf, 2, 3)));
void put_integer(blob *out, uint64_t value, size_t size, bool big_endian);
void put_float(blob *out, float value, bool big_endian);
blob load_file(const char *path);

// A GLB file of these two chunks.
blob make_glb(const char *json, const void *binary, size_t binary_size);

// A binary STL file with nine coordinates a triangle.
blob make_binary_stl(const char *header, const float *coordinates, uint32_t triangle_count);

// A concave quadrilateral in either byte order, among properties that are to be skipped.
blob make_binary_ply(bool big_endian, const char *line_end);

#endif
