// Small glTF files for tests to vary. Their JSON is written with ' in place of ".
#ifndef TESTS_IO_GLTF_SAMPLES_H
#define TESTS_IO_GLTF_SAMPLES_H

#include "models.h"

// Fields that a sample has unless it gives its own.
#define POSITIONS "{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 6}"
#define WITH_POSITIONS(accessors) "'accessors': [" POSITIONS ", " accessors "]"
#define PRIMITIVE(fields) "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}" fields "}]}]"

// A GLB file with one node of one primitive of accessor 0, but for the top-level `fields` given.
// Its views hold:
//
//   0  six float vertices (i, i * i, -i), 16 bytes apart, each followed by a NaN
//   1  the bytes 5, 0, 3, 4, 0x80, 0x7F
//   2  the 16-bit numbers 5, 0, 3, 4, 0x8000, 0x7FFF
//   3  the 32-bit numbers 5, 0, 3, 4
blob make_sample(const char *fields);

rpb_status read_sample(reading *read, const char *fields);

#define assert_sample_refused(fields, status, words)                                               \
    check_sample_refused(fields, status, words, __FILE__, __LINE__)
void check_sample_refused(const char *fields, rpb_status status, const char *words,
                          const char *file, int line);

#endif
