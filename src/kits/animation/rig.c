// A rig's memory, and what it tells about itself.
#include "kits/animation/rig.h"

#include "core/base/memory.h"

typedef struct rpb_rig_block {
    _Alignas(16) struct rpb_rig_block *next;
    size_t count; // Of headers that it is as long as.
} block;

void *rpb_rig_keep(rpb_rig *rig, const void *items, size_t count, size_t item_size)
{
    size_t size = count * item_size, length = 2 + size / sizeof(block);
    block *made = count <= SIZE_MAX / 2 / item_size && !rig->is_starved
                      ? rpb_allocate(&rig->allocator, length, sizeof *made)
                      : NULL;
    rig->is_starved = !made;
    if (!made) return NULL;
    *made = (block){rig->blocks, length};
    rig->blocks = made;
    return items ? memcpy(made + 1, items, size) : memset(made + 1, 0, size);
}

void rpb_rig_release_blocks(rpb_rig *rig)
{
    for (block *next; rig->blocks; rig->blocks = next) {
        next = rig->blocks->next;
        rpb_release(&rig->allocator, rig->blocks, rig->blocks->count, sizeof(block));
    }
}

const rpb_rig_info *rpb_rig_get_info(const rpb_rig *rig)
{
    return rig ? &rig->info : NULL;
}

uint32_t rpb_rig_find_joint(const rpb_rig *rig, const char *name)
{
    for (uint32_t i = 0; rig && name && i < rig->info.joint_count; i++)
        if (strcmp(rig->info.joint_names[i], name) == 0) return i;
    return RPB_NO_JOINT;
}

uint32_t rpb_rig_find_clip(const rpb_rig *rig, const char *name)
{
    for (uint32_t i = 0; rig && name && i < rig->info.clip_count; i++)
        if (strcmp(rig->info.clips[i].name, name) == 0) return i;
    return RPB_MODEL_NONE;
}
