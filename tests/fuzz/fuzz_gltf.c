// Fuzzes the reader of glTF, as JSON and as GLB.
#include "model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_model(data, size, "input.gltf");
    return 0;
}
