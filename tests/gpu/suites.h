// The groups of shader tests. Each returns how many failed.
#ifndef TESTS_GPU_SUITES_H
#define TESTS_GPU_SUITES_H

#include "gpu/backend.h"

// The language under test.
extern backend shaders;

int run_query_tests(void);
int run_leak_tests(void);
int run_scene_tests(void);
int run_real_mesh_test(const char *path);

#endif
