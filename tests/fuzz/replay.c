// Stands in for libFuzzer: gives a target each file that is named, once.
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>

// The block is exactly as long as the file, so that a sanitizer sees a read past its end.
static void replay(const char *path)
{
    FILE *file = fopen(path, "rb");
    REQUIRE(file && fseek(file, 0, SEEK_END) == 0);
    long length = ftell(file);
    REQUIRE(length > 0 && fseek(file, 0, SEEK_SET) == 0);
    size_t size = (size_t)length;
    uint8_t *data = malloc(size);
    REQUIRE(data && fread(data, 1, size, file) == size && fclose(file) == 0);
    LLVMFuzzerTestOneInput(data, size);
    free(data);
}

int main(int count, char **arguments)
{
    REQUIRE(count > 1);
    for (int i = 1; i < count; i++) {
        puts(arguments[i]);
        fflush(stdout);
        replay(arguments[i]);
    }
    return 0;
}
