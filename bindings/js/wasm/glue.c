// What JavaScript cannot do from outside the module: take the address of a function, and count the
// memory. src/wasm/exports.ts declares these, and src/wasm/module.ts the js_ ones.
#include "rayprobe/grab.h"

#include <malloc.h>

bool js_predicate(void *context, size_t ray_index, uint64_t id, uint32_t part);
void js_support(void *context, const double direction[3], double point[3]);
void js_release_support(void *context);
bool js_get_prop(void *context, uint64_t id, rpb_prop *prop);
void js_set_velocity(void *context, uint64_t id, const rpb_vec3 *linear, const rpb_vec3 *angular);
void js_set_groups(void *context, uint64_t id, uint32_t groups);
void js_set_ignored(void *context, uint64_t holder, uint64_t prop, bool is_ignored);
bool js_cast(void *context, const rpb_ray *ray, uint64_t *id);
bool js_find_target(void *context, const rpb_grab *grab, const rpb_grab_view *view, uint64_t *id);
void js_hold_point(void *context, const rpb_grab *grab, const rpb_grab_view *view, rpb_hold *hold);

void connect_predicate(rpb_cast_options *options);
void connect_support(rpb_convex_desc *desc);
void connect_grab(rpb_grab_desc *desc);
size_t bytes_in_use(void);

void connect_predicate(rpb_cast_options *options)
{
    options->predicate = js_predicate;
}

void connect_support(rpb_convex_desc *desc)
{
    desc->support = js_support;
    desc->release = js_release_support;
}

void connect_grab(rpb_grab_desc *desc)
{
    desc->get_prop = js_get_prop;
    desc->set_velocity = js_set_velocity;
    desc->set_groups = js_set_groups;
    desc->set_ignored = js_set_ignored;
    desc->cast = js_cast;
    desc->find_target = js_find_target;
    desc->hold_point = js_hold_point;
}

static size_t in_use;

size_t bytes_in_use(void)
{
    return in_use;
}

static void *counted(void *block)
{
    in_use += malloc_usable_size(block);
    return block;
}

// The linker's --wrap sends every call here, and sets these names.
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
void *__wrap_aligned_alloc(size_t alignment, size_t size);
void __real_free(void *block), __wrap_free(void *block);

void *__wrap_malloc(size_t size)
{
    return counted(__real_malloc(size));
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return counted(__real_aligned_alloc(alignment, size));
}

void __wrap_free(void *block)
{
    in_use -= malloc_usable_size(block);
    __real_free(block);
}
