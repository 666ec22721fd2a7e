// Fuzzes the reader of PLY, as text and as binary.
#include "model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_model(data, size, "input.ply");
    return 0;
}
