// The helpers of models.h.
#include "models.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void note_warning(void *context, const char *message)
{
    reading *read = context;
    read->warning_count++;
    snprintf(read->warning.message, sizeof read->warning.message, "%s", message);
}

static void begin(reading *read)
{
    end_reading(read);
    test_allocator_init(&read->memory);
    read->memory.fail_from = read->fail_from;
    read->warning_count = 0;
    read->options.allocator = &read->memory.allocator;
    read->options.warn = note_warning;
    read->options.context = read;
}

static void check_mesh(const rpb_model_mesh *mesh)
{
    assert_true(mesh->name && mesh->vertices && mesh->indices);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        rpb_vec3 v = mesh->vertices[i];
        assert_true(isfinite(v.x) && isfinite(v.y) && isfinite(v.z));
    }
    for (size_t i = 0; i < mesh->triangle_count * 3; i++)
        assert_true(mesh->indices[i] < mesh->vertex_count);
    size_t covered = 0;
    for (size_t i = 0; i < mesh->surface_count; i++) {
        assert_int_equal(mesh->surfaces[i].first_triangle, covered);
        covered += mesh->surfaces[i].triangle_count;
    }
    assert_int_equal(covered, mesh->triangle_count);
}

static rpb_status check_outcome(const reading *read, rpb_status status)
{
    const rpb_model *model = read->model;
    assert_int_equal(status == RPB_OK, model != NULL);
    assert_int_equal(status == RPB_OK, read->error.message[0] == '\0');
    if (!model) {
        assert_int_equal(read->memory.live_bytes, 0);
        return status;
    }
    for (size_t i = 0; i < model->mesh_count; i++)
        check_mesh(&model->meshes[i]);
    for (size_t i = 0; i < model->node_count; i++) {
        const rpb_model_node *node = &model->nodes[i];
        assert_non_null(node->name);
        assert_true(node->parent == RPB_MODEL_NONE || node->parent < i);
        assert_true(node->mesh == RPB_MODEL_NONE || node->mesh < model->mesh_count);
        assert_int_equal(node->mesh == RPB_MODEL_NONE, node->part == RPB_MODEL_NONE);
    }
    return status;
}

rpb_status read_bytes(reading *read, const void *data, size_t size, const char *name)
{
    // A copy of just this size, so that a sanitizer sees any read past the end or after the call.
    char *copy = malloc(size ? size : 1);
    assert_non_null(copy);
    if (copy && size) memcpy(copy, data, size);
    begin(read);
    rpb_status status =
        rpb_model_read_memory(copy, size, name, &read->options, &read->model, &read->error);
    free(copy);
    return check_outcome(read, status);
}

rpb_status read_text(reading *read, const char *text)
{
    return read_bytes(read, text, strlen(text), "model");
}

rpb_status read_path(reading *read, const char *path)
{
    begin(read);
    return check_outcome(read, rpb_model_read(path, &read->options, &read->model, &read->error));
}

void end_reading(reading *read)
{
    rpb_model_destroy(read->model);
    read->model = NULL;
    assert_int_equal(read->memory.live_bytes, 0);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part)) return;
    print_error("\"%s\" does not hold \"%s\"\n", text, part);
    _fail(file, line);
}

void check_refused(const void *data, size_t size, const char *name, rpb_status status,
                   const char *words, const char *file, int line)
{
    reading read = {0};
    rpb_status found = read_bytes(&read, data, size, name);
    end_reading(&read);
    check_contains(read.error.message, words, file, line);
    check_status(found, status, file, line);
}

rpb_vec3 corner_of(const rpb_model_mesh *mesh, size_t triangle, size_t corner)
{
    assert_true(triangle < mesh->triangle_count);
    return mesh->vertices[mesh->indices[3 * triangle + corner]];
}

void check_triangle(const rpb_model_mesh *mesh, size_t index, const double expected[9],
                    const char *file, int line)
{
    for (size_t corner = 0; corner < 3; corner++)
        check_vec3_near(corner_of(mesh, index, corner), expected + 3 * corner, 0, file, line);
}

rpb_transform world_transform(const rpb_model *model, uint32_t node)
{
    rpb_transform transform = rpb_identity();
    for (; node != RPB_MODEL_NONE; node = model->nodes[node].parent)
        transform = rpb_transform_multiply(&model->nodes[node].transform, &transform);
    return transform;
}

size_t placed_triangles(const rpb_model *model)
{
    size_t count = 0;
    for (size_t i = 0; i < model->node_count; i++)
        if (model->nodes[i].mesh != RPB_MODEL_NONE)
            count += model->meshes[model->nodes[i].mesh].triangle_count;
    return count;
}

void put_bytes(blob *out, const void *data, size_t size)
{
    if (!out->data || out->size + size >= out->capacity) {
        out->capacity = 2 * (out->size + size) + 1;
        char *moved = realloc(out->data, out->capacity);
        if (!moved) abort();
        out->data = moved;
    }
    if (size) memcpy(out->data + out->size, data, size);
    out->size += size;
    out->data[out->size] = '\0';
}

void put_text(blob *out, const char *format, ...)
{
    char text[4096];
    va_list values;
    va_start(values, format);
    int length = vsnprintf(text, sizeof text, format, values);
    va_end(values);
    assert_in_range(length, 0, sizeof text - 1);
    put_bytes(out, text, (size_t)length);
}

void put_integer(blob *out, uint64_t value, size_t size, bool big_endian)
{
    for (size_t i = 0; i < size; i++)
        put_bytes(out, &(uint8_t){(uint8_t)(value >> 8 * (big_endian ? size - 1 - i : i))}, 1);
}

void put_float(blob *out, float value, bool big_endian)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_integer(out, bits, sizeof bits, big_endian);
}

blob load_file(const char *path)
{
    blob file = {0};
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    char piece[4096];
    for (size_t size; (size = fread(piece, 1, sizeof piece, stream)) > 0;)
        put_bytes(&file, piece, size);
    fclose(stream);
    return file;
}

static void put_chunk(blob *out, const char *type, const void *data, size_t size, char padding)
{
    put_integer(out, (size + 3) / 4 * 4, 4, false);
    put_bytes(out, type, 4);
    put_bytes(out, data, size);
    while (out->size % 4)
        put_bytes(out, &padding, 1);
}

blob make_glb(const char *json, const void *binary, size_t binary_size)
{
    blob glb = {0};
    put_bytes(&glb, "glTF\2\0\0", 8);
    put_integer(&glb, 28 + (strlen(json) + 3) / 4 * 4 + (binary_size + 3) / 4 * 4, 4, false);
    put_chunk(&glb, "JSON", json, strlen(json), ' ');
    put_chunk(&glb, "BIN", binary, binary_size, '\0');
    return glb;
}

blob make_binary_stl(const char *header, const float *coordinates, uint32_t triangle_count)
{
    blob stl = {0};
    put_text(&stl, "%-80s", header);
    put_integer(&stl, triangle_count, 4, false);
    for (uint32_t triangle = 0; triangle < triangle_count; triangle++) {
        for (uint32_t i = 0; i < 12; i++)
            put_float(&stl, i < 3 ? NAN : coordinates[9 * triangle + i - 3], false);
        put_integer(&stl, 0, 2, false);
    }
    return stl;
}

blob make_binary_ply(bool big_endian, const char *line_end)
{
    const char *format =
        big_endian ? "format binary_big_endian 1.0" : "format binary_little_endian 1.0";
    const char *lines[] = {"ply",
                           format,
                           "element vertex 4",
                           "property uchar red",
                           "property short z",
                           "property float x",
                           "property double y",
                           "element face 1",
                           "property list uchar float uv",
                           "property list ushort int vertex_indices",
                           "end_header"};
    static const double corners[4][2] = {{0, 0}, {2, 1}, {4, 0}, {2, 3}};
    blob ply = {0};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        put_text(&ply, "%s%s", lines[i], line_end);
    for (int i = 0; i < 4; i++) {
        uint64_t y;
        memcpy(&y, &corners[i][1], sizeof y);
        put_integer(&ply, '\n', 1, big_endian);
        put_integer(&ply, (uint64_t)-300, 2, big_endian);
        put_float(&ply, (float)corners[i][0], big_endian);
        put_integer(&ply, y, 8, big_endian);
    }
    put_integer(&ply, 1, 1, big_endian);
    put_float(&ply, NAN, big_endian);
    put_integer(&ply, 4, 2, big_endian);
    for (uint64_t i = 0; i < 4; i++)
        put_integer(&ply, i, 4, big_endian);
    return ply;
}
