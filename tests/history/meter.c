// The helpers of meter.h.
#include "history/meter.h"

static void *metered_allocate(void *context, size_t size, size_t alignment)
{
    meter *memory = context;
    void *block = memory->counter.allocator.allocate(&memory->counter, size, alignment);
    if (block) {
        memory->total_bytes += size;
    } else {
        memory->refusals++;
        if (memory->fail_once) memory->counter.fail_from = 0;
    }
    return block;
}

static void metered_release(void *context, void *block, size_t size)
{
    meter *memory = context;
    memory->counter.allocator.release(&memory->counter, block, size);
}

void meter_init(meter *memory)
{
    *memory = (meter){.allocator = {metered_allocate, metered_release, memory}};
    test_allocator_init(&memory->counter);
}

void meter_starve(meter *memory, size_t number, bool once)
{
    memory->counter.fail_from = memory->counter.calls + number;
    memory->fail_once = once;
    memory->refusals = 0;
}

bool meter_relent(meter *memory)
{
    memory->counter.fail_from = 0;
    return memory->refusals > 0;
}
