// The life of a shape, and what it tells about itself.
#include "core/shape/shape.h"

#include "core/base/memory.h"

enum { HEADER_LINES = RPB_SHAPE_HEADER_SIZE / RPB_CACHE_LINE };

// Only its address matters, which cannot be taken by another while any version lives.
typedef struct rpb_ancestry {
    rpb_references references;
    rpb_allocator allocator;
} rpb_ancestry;

rpb_status rpb_shape_check_desc(const void *desc, rpb_shape **shape)
{
    if (!shape) return RPB_ERROR_NULL;
    *shape = NULL;
    return desc ? RPB_OK : RPB_ERROR_NULL;
}

rpb_status rpb_shape_create(const rpb_shape_class *kind, const rpb_allocator *allocator,
                            uint64_t data_size, rpb_shape **shape)
{
    rpb_allocator chosen;
    rpb_status status = rpb_allocator_choose(allocator, &chosen);
    if (status != RPB_OK) return status;

    if (data_size > SIZE_MAX / 2) return RPB_ERROR_OUT_OF_MEMORY;
    size_t lines = HEADER_LINES + ((size_t)data_size + RPB_CACHE_LINE - 1) / RPB_CACHE_LINE;
    rpb_shape *made = rpb_allocate(&chosen, lines, RPB_CACHE_LINE);
    if (!made) return RPB_ERROR_OUT_OF_MEMORY;
    *made = (rpb_shape){.kind = kind,
                        .data = (char *)made + (size_t)HEADER_LINES * RPB_CACHE_LINE,
                        .allocator = chosen,
                        .memory = lines * RPB_CACHE_LINE};
    rpb_references_init(&made->references);
    *shape = made;
    return RPB_OK;
}

static void release_block(rpb_shape *shape)
{
    rpb_allocator allocator = shape->allocator;
    rpb_release(&allocator, shape, shape->memory / RPB_CACHE_LINE, RPB_CACHE_LINE);
}

static void release_ancestry(rpb_ancestry *ancestry)
{
    if (!ancestry || !rpb_references_drop(&ancestry->references)) return;
    rpb_allocator allocator = ancestry->allocator;
    rpb_release(&allocator, ancestry, 1, sizeof *ancestry);
}

rpb_status rpb_shape_create_version(const rpb_shape_class *kind, const rpb_allocator *allocator,
                                    uint64_t data_size, const rpb_shape *original,
                                    rpb_shape **shape)
{
    rpb_shape *made;
    rpb_status status = rpb_shape_create(kind, allocator, data_size, &made);
    if (status != RPB_OK) return status;
    if (original) {
        made->ancestry = original->ancestry;
        rpb_references_add(&made->ancestry->references);
    } else if ((made->ancestry = rpb_allocate(&made->allocator, 1, sizeof(rpb_ancestry))) != NULL) {
        made->ancestry->allocator = made->allocator;
        rpb_references_init(&made->ancestry->references);
    } else {
        release_block(made);
        return RPB_ERROR_OUT_OF_MEMORY;
    }
    *shape = made;
    return RPB_OK;
}

rpb_status rpb_shape_create_centred(const rpb_shape_class *kind, const rpb_allocator *allocator,
                                    rpb_vec3 sizes, rpb_vec3 half, rpb_shape **shape)
{
    rpb_status status = rpb_vec3_is_finite(half) ? rpb_check_sizes(sizes) : RPB_ERROR_NOT_FINITE;
    if (status == RPB_OK) status = rpb_shape_create(kind, allocator, 0, shape);
    if (status != RPB_OK) return status;
    (*shape)->bounds = (rpb_bounds){{0 - half.x, 0 - half.y, 0 - half.z}, half};
    (*shape)->reach = (float)rpb_length(rpb_widen(half));
    return RPB_OK;
}

rpb_shape *rpb_shape_retain(rpb_shape *shape)
{
    if (shape) rpb_references_add(&shape->references);
    return shape;
}

void rpb_shape_release(rpb_shape *shape)
{
    if (!shape || !rpb_references_drop(&shape->references)) return;
    if (shape->is_attached) {
        rpb_shape_release(rpb_attachment_of(shape)->original);
    } else {
        if (shape->kind->finish) shape->kind->finish(shape);
        if (!rpb_shape_is_solid(shape)) release_ancestry(shape->ancestry);
    }
    release_block(shape);
}

void rpb_shape_visit_blocks(const rpb_shape *shape, const rpb_shape *except,
                            rpb_block_visitor *visit, void *context)
{
    if (shape->is_attached) visit(context, shape, shape->memory);
    shape = rpb_shape_detached(shape);
    if (except && rpb_shape_detached(except) == shape) return;
    visit(context, shape, shape->memory);
    if (!rpb_shape_is_solid(shape) && shape->ancestry &&
        !(except && rpb_shapes_are_versions(shape, except)))
        visit(context, shape->ancestry, sizeof *shape->ancestry);
    if (shape->kind->visit_shared) shape->kind->visit_shared(shape, except, visit, context);
}

static void add_size(void *total, const void *block, size_t size)
{
    (void)block;
    *(size_t *)total += size;
}

rpb_status rpb_shape_get_info(const rpb_shape *shape, rpb_shape_info *info)
{
    if (!shape || !info) return RPB_ERROR_NULL;
    *info = (rpb_shape_info){.type = shape->kind->type,
                             .family = shape->kind->family,
                             .bounds = shape->bounds,
                             .radius_top = shape->radius_top,
                             .radius_bottom = shape->radius_bottom,
                             .height = shape->height,
                             .triangle_count = shape->triangle_count,
                             .is_mirrored = shape->is_mirrored};
    if (!rpb_shape_is_solid(shape) && shape->kind->surface.find_bounds)
        info->bounds = shape->kind->surface.find_bounds(shape);
    rpb_shape_visit_blocks(shape, NULL, add_size, &info->memory);
    return RPB_OK;
}

rpb_status rpb_shape_get_support(const rpb_shape *shape, rpb_vec3 direction, rpb_vec3 *point)
{
    if (!shape || !point) return RPB_ERROR_NULL;
    if (!rpb_shape_is_solid(shape) || shape->is_empty) return RPB_ERROR_ARGUMENT;
    if (!rpb_vec3_is_finite(direction)) return RPB_ERROR_NOT_FINITE;
    if (rpb_largest(rpb_widen(direction)) == 0) return RPB_ERROR_ZERO_DIRECTION;
    *point = rpb_narrow(shape->kind->solid.support(shape, rpb_widen(direction)));
    return RPB_OK;
}
