// What simd.c gives its main(), which is compiled apart so that it runs on any processor.
#ifndef TESTS_UNIT_SIMD_TEST_H
#define TESTS_UNIT_SIMD_TEST_H

#include "rayprobe/world.h"

extern const rpb_isa needed_isa;

int count_simd_failures(void);

#endif
