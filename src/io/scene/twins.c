// Sorts shapes by what is quick to learn, and reads the triangles only of those that then tie.
#include "io/scene/twins.h"

#include "core/base/memory.h"

typedef struct outline {
    uint32_t type, triangle_count;
    rpb_bounds bounds;
} outline;

typedef struct candidate {
    outline outline;
    rpb_shape *shape;
    rpb_occluder *occluder;
    rpb_vec3 *corners; // While its ties are settled; those with one shape share them.
    bool owns_corners;
} candidate;

static int compare_outlines(const candidate *a, const candidate *b)
{
    return memcmp(&a->outline, &b->outline, sizeof a->outline);
}

static int compare_shapes(const void *first, const void *second)
{
    const candidate *a = first, *b = second;
    int order = compare_outlines(a, b);
    uintptr_t one = (uintptr_t)a->shape, other = (uintptr_t)b->shape;
    return order ? order : (one > other) - (one < other);
}

static int compare_corners(const void *first, const void *second)
{
    const candidate *a = first, *b = second;
    if (a->corners == b->corners) return 0;
    return memcmp(a->corners, b->corners, a->outline.triangle_count * sizeof(rpb_vec3[3]));
}

static bool share_among(candidate *ties, size_t count, const rpb_allocator *allocator)
{
    size_t triangles = ties->outline.triangle_count;
    bool has_memory = true;
    for (size_t i = 0; i < count && has_memory; i++) {
        candidate *tie = &ties[i];
        tie->owns_corners = i == 0 || tie->shape != tie[-1].shape;
        tie->corners = tie->owns_corners ? rpb_allocate(allocator, triangles, sizeof(rpb_vec3[3]))
                                         : tie[-1].corners;
        has_memory = tie->corners != NULL;
        if (tie->owns_corners) rpb_shape_get_triangles(tie->shape, tie->corners, triangles);
    }
    if (has_memory) qsort(ties, count, sizeof *ties, compare_corners);
    for (size_t i = 1; i < count && has_memory; i++)
        if (compare_corners(&ties[i - 1], &ties[i]) == 0)
            ties[i].occluder->shape = ties[i - 1].occluder->shape;
    for (size_t i = 0; i < count; i++)
        if (ties[i].owns_corners)
            rpb_release(allocator, ties[i].corners, triangles, sizeof(rpb_vec3[3]));
    return has_memory;
}

rpb_status rpb_share_twin_shapes(rpb_occluder *occluders, size_t count,
                                 const rpb_allocator *allocator)
{
    candidate *list = rpb_allocate(allocator, count, sizeof *list);
    if (!list) return RPB_ERROR_OUT_OF_MEMORY;
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        rpb_shape_info info = {0};
        (void)rpb_shape_get_info(occluders[i].shape, &info);
        if (info.triangle_count == 0) continue;
        list[listed++] =
            (candidate){.outline = {info.type, (uint32_t)info.triangle_count, info.bounds},
                        .shape = occluders[i].shape,
                        .occluder = &occluders[i]};
    }
    qsort(list, listed, sizeof *list, compare_shapes);
    bool has_memory = true;
    for (size_t first = 0, end = 0; first < listed && has_memory; first = end) {
        while (end < listed && compare_outlines(&list[first], &list[end]) == 0)
            end++;
        if (list[first].shape != list[end - 1].shape)
            has_memory = share_among(list + first, end - first, allocator);
    }
    rpb_release(allocator, list, count, sizeof *list);
    return has_memory ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY;
}
