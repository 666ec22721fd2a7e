// Scene files and text models give the same answer however an editor saved them.
#include "io/scene_scratch.h"
#include "rayprobe/scene.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define FOLDER "mod\xC3\xA8les 1/"

// Each holds the triangle (0, 0, 2), (4, 0, 2), (0, 4, 2). The last names the first.
static const char *const samples[][2] = {
    {FOLDER "\xC3\x89 A.OBJ", "# a\nv 0 0 2\nv 4.0 0 2\nv 0 4 2\nf 1 2 3\n"},
    {FOLDER "A.STL", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 2\nvertex 4.0 0 "
                     "2\nvertex 0 4 2\nendloop\nendfacet\nendsolid a\n"},
    {FOLDER "A.PLY", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float "
                     "y\nproperty float z\nelement face 1\nproperty list uchar int "
                     "vertex_indices\nend_header\n0 0 2\n4.0 0 2\n0 4 2\n3 0 1 2\n"},
    {FOLDER "A.GLTF",
     "{'asset': {'version': '2.0'},\n'nodes': [{'mesh': 0}],\n'meshes': [{'primitives': "
     "[{'attributes': {'POSITION': 0}}]}],\n'accessors': [{'bufferView': 0, 'componentType': 5121, "
     "'type': 'VEC3', 'count': 3}],\n'bufferViews': [{'buffer': 0, 'byteLength': 9}],\n'buffers': "
     "[{'byteLength': 9, 'uri': '%C3%A9%20a.bin'}]}\n"},
    {FOLDER "A.JSON", "{'colliders': [\n{'type': 'model', 'file': '\\u00C9\\u0020A.OBJ'}\n]}\n"},
};

typedef struct encoding {
    size_t unit_size;
    bool big_endian, has_mark;
    const char *name; // For the read options.
} encoding;

typedef struct writer {
    encoding form;
    uint8_t bytes[8192];
    size_t size;
} writer;

static void put_unit(writer *out, uint32_t code)
{
    for (size_t i = 0, size = out->form.unit_size; i < size; i++)
        out->bytes[out->size++] = (uint8_t)(code >> 8 * (out->form.big_endian ? size - 1 - i : i));
}

static void put(writer *out, const char *text)
{
    for (; *text; text++)
        put_unit(out, (uint8_t)*text);
}

static void save(const char *const sample[2], encoding form, const char *line_end,
                 const char *space, bool is_padded)
{
    writer out = {.form = form};
    if (form.has_mark && form.unit_size == 1) put(&out, "\xEF\xBB\xBF");
    if (form.has_mark && form.unit_size > 1) put_unit(&out, 0xFEFF);
    if (is_padded) put(&out, line_end);
    for (const char *at = sample[1]; *at; at++) {
        if (*at == '\n' && (at[1] || is_padded)) put(&out, line_end);
        if (*at == ' ') put(&out, space);
        if (*at > ' ') put_unit(&out, *at == '\'' ? '"' : (uint8_t)*at);
    }
    remove(sample[0]); // Some file systems flush a file that is written over.
    write_bytes(sample[0], out.bytes, out.size);
}

static void assert_triangle_is_hit(const char *path, const char *name)
{
    rpb_scene *scene;
    rpb_world *world;
    rpb_error error;
    if (rpb_scene_read(path, &(rpb_read_options){.encoding = name}, &scene, &error) != RPB_OK)
        fail_msg("%s", error.message);
    assert_ok(rpb_world_create(NULL, &world));
    assert_ok(rpb_scene_add_to_world(scene, world));
    rpb_ray ray = rpb_ray_from((rpb_vec3){3.5f, 0.25f, 0}, (rpb_vec3){0, 0, 1});
    rpb_hit hit;
    assert_true(rpb_cast(world, &ray, NULL, &hit));
    assert_near(hit.distance, 2, 0);
    rpb_world_destroy(world);
    rpb_scene_destroy(scene);
}

static void encodings_line_ends_and_spacing_change_nothing(void **state)
{
    (void)state;
    const encoding forms[] = {{1, false, false, NULL},         {1, false, true, NULL},
                              {2, false, true, NULL},          {2, true, true, NULL},
                              {4, false, true, NULL},          {4, true, true, NULL},
                              {2, false, false, "UTF-16LE"},   {2, true, false, "utf-16be"},
                              {4, false, false, "UTF-32LE"},   {1, false, false, "windows-1252"},
                              {2, true, true, "windows-1252"}, {1, false, false, "UTF-16LE"}};
    const char *line_ends[] = {"\n", "\r\n", "\r", "\r\r\n", "\n\n", " \t\r\n \r\n\t"};
    const char *spaces[] = {" ", "\t", "  "};
    assert_int_equal(mkdir(FOLDER, 0700), 0);
    write_bytes(FOLDER "\xC3\xA9 a.bin", (const uint8_t[]){0, 0, 2, 4, 0, 2, 0, 4, 2}, 9);
    for (size_t s = 0; s < COUNT_OF(samples); s++)
        for (size_t f = 0; f < COUNT_OF(forms); f++)
            for (size_t e = 0; e < COUNT_OF(line_ends); e++)
                for (size_t i = 0; i < 2 * COUNT_OF(spaces); i++) {
                    save(samples[s], forms[f], line_ends[e], spaces[i / 2], i % 2);
                    assert_triangle_is_hit(samples[s][0], forms[f].name);
                }
}

static void wide_text_with_no_mark_or_name_is_refused(void **state)
{
    (void)state;
    for (size_t i = 0; i < 4 * COUNT_OF(samples); i++) {
        const char *sample[] = {strchr(samples[i / 4][0], '/') + 1, samples[i / 4][1]};
        save(sample, (encoding){i / 2 % 2 ? 4 : 2, i % 2, false, NULL}, "\n", " ", false);
        rpb_scene *scene;
        rpb_error error;
        assert_status(rpb_scene_read(sample[0], NULL, &scene, &error), RPB_ERROR_FORMAT);
        assert_contains(error.message, "--encoding");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encodings_line_ends_and_spacing_change_nothing),
        cmocka_unit_test(wide_text_with_no_mark_or_name_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
