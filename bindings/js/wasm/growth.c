// Grows a module's memory for malloc.
#include <stddef.h>
#include <stdint.h>

// The linker's --wrap sends every call here, and sets these names.
void *__real_sbrk(intptr_t increment), *__wrap_sbrk(intptr_t increment);

// Each growth of a large memory can cost JavaScript a full garbage collection, so it grows by half
// at a time. Pages that are never touched cost nothing.
void *__wrap_sbrk(intptr_t increment)
{
    enum { PAGE = 1 << 16 };
    static intptr_t spare;
    char *end = __real_sbrk(0), *start = end - spare;
    if (increment > spare) {
        intptr_t needed = increment - spare, more = (intptr_t)end / 2 / PAGE * PAGE;
        while (more > needed && (intptr_t)__real_sbrk(more) == -1)
            more = more / 2 / PAGE * PAGE;
        void *exact = more > needed ? NULL : __real_sbrk(needed);
        if ((intptr_t)exact == -1) return exact;
        spare += more > needed ? more : needed;
    }
    spare -= increment;
    return start;
}
