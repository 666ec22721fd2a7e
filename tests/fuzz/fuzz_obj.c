// Fuzzes the reader of OBJ.
#include "model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_model(data, size, "input.obj");
    return 0;
}
