// Collects a world's meshes, and measures those that are still members.
#include "core/world/mesh_list.h"

#include "core/base/memory.h"

static bool list_mesh(void *context, rpb_ref ref, const rpb_record *record)
{
    rpb_mesh_list *list = context;
    bool has_moved = record->streak > 0 && record->tree != RPB_MERGED;
    if (!rpb_is_mesh_collider(list->store, ref) || (has_moved && !list->has_movers)) return true;
    rpb_ref *refs = rpb_grow(&list->store->allocator, list->refs, &list->capacity, list->count + 1,
                             sizeof *refs);
    if (!refs) return false;
    list->refs = refs;
    refs[list->count++] = ref;
    return true;
}

bool rpb_mesh_list_make(const rpb_store *store, const rpb_tree trees[RPB_TREE_COUNT],
                        bool with_movers, rpb_mesh_list *list)
{
    *list = (rpb_mesh_list){.store = store, .has_movers = with_movers};
    bool is_whole = rpb_tree_visit(store, trees[RPB_MERGED].root, list_mesh, list) &&
                    rpb_tree_visit(store, trees[RPB_MAIN].root, list_mesh, list);
    list->member_count = list->count;
    return is_whole;
}

void rpb_mesh_list_release(const rpb_mesh_list *list)
{
    rpb_release(&list->store->allocator, list->refs, list->capacity, sizeof *list->refs);
}

double rpb_listed_reach(const rpb_mesh_list *list, size_t index, rpb_vec3 point)
{
    rpb_box box = rpb_listed_box(list, index);
    rpb_f4 from = rpb_f4_set(point.x, point.y, point.z, 0);
    return rpb_f4_x(rpb_f4_max3(rpb_f4_max(rpb_f4_sub(box.max, from), rpb_f4_sub(from, box.min))));
}

void rpb_set_aside(rpb_mesh_list *list, size_t index)
{
    rpb_ref ref = list->refs[index];
    list->refs[index] = list->refs[--list->member_count];
    list->refs[list->member_count] = ref;
}

uint64_t rpb_member_triangles(const rpb_mesh_list *list)
{
    uint64_t total = 0;
    for (size_t i = 0; i < list->member_count; i++)
        total += rpb_listed_triangles(list, i);
    return total;
}

size_t rpb_largest_member(const rpb_mesh_list *list)
{
    size_t largest = 0;
    for (size_t i = 1; i < list->member_count; i++)
        if (rpb_listed_triangles(list, i) > rpb_listed_triangles(list, largest)) largest = i;
    return largest;
}

void rpb_sample_members(const rpb_mesh_list *list, uint32_t samples[RPB_MEMBER_SAMPLES])
{
    uint64_t total = rpb_member_triangles(list), passed = 0;
    for (uint32_t i = 0, member = 0; i < RPB_MEMBER_SAMPLES; i++) {
        while (passed + rpb_listed_triangles(list, member) <= i * total / RPB_MEMBER_SAMPLES)
            passed += rpb_listed_triangles(list, member++);
        samples[i] = member;
    }
}
