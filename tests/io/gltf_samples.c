// The samples of gltf_samples.h.
#include "gltf_samples.h"

#include <math.h>
#include <stdlib.h>

static blob make_binary(void)
{
    blob binary = {0};
    for (int i = 0; i < 6; i++) {
        const float vertex[] = {(float)i, (float)(i * i), (float)-i, NAN};
        for (int axis = 0; axis < 4; axis++)
            put_float(&binary, vertex[axis], false);
    }
    const uint64_t indices[] = {5, 0, 3, 4};
    for (size_t size = 1; size <= 4; size *= 2) {
        for (int i = 0; i < 4; i++)
            put_integer(&binary, indices[i], size, false);
        for (uint64_t i = 0; i < 2 && size < 4; i++)
            put_integer(&binary, (UINT64_C(1) << (8 * size - 1)) - i, size, false);
    }
    return binary;
}

blob make_sample(const char *fields)
{
    // Of two equal keys, the later holds.
    blob json = {0}, binary = make_binary();
    put_text(&json, "{'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0}], " PRIMITIVE(
                        "") ","
                            "'accessors': [" POSITIONS "], 'buffers': [{'byteLength': 130}],"
                            "'bufferViews': [{'buffer': 0, 'byteLength': 96, 'byteStride': 16},"
                            "{'buffer': 0, 'byteOffset': 96, 'byteLength': 6},"
                            "{'buffer': 0, 'byteOffset': 102, 'byteLength': 12},"
                            "{'buffer': 0, 'byteOffset': 114, 'byteLength': 16}],");
    put_bytes(&json, fields, strlen(fields));
    put_text(&json, "}");
    for (size_t i = 0; i < json.size; i++)
        if (json.data[i] == '\'') json.data[i] = '"';
    blob glb = make_glb(json.data, binary.data, binary.size);
    free(json.data);
    free(binary.data);
    return glb;
}

rpb_status read_sample(reading *read, const char *fields)
{
    blob glb = make_sample(fields);
    rpb_status status = read_bytes(read, glb.data, glb.size, "a.glb");
    free(glb.data);
    return status;
}

void check_sample_refused(const char *fields, rpb_status status, const char *words,
                          const char *file, int line)
{
    blob glb = make_sample(fields);
    check_refused(glb.data, glb.size, "a.glb", status, words, file, line);
    free(glb.data);
}
