// Fuzzes the core. An input is a sequence of steps: a byte that picks one, and then its arguments.
#include "api.h"

#include <stdlib.h>

enum { MOST_STEPS = 48, MOST_IN_BATCH = 24 };

// The block that malloc gave and the size that was asked for lie just before each aligned block.
typedef struct block_header {
    void *start;
    size_t size;
} block_header;

static void *allocate(void *context, size_t size, size_t alignment)
{
    playground *self = context;
    REQUIRE(size > 0 && alignment <= 64);
    if (self->calls_to_failure && --self->calls_to_failure == 0) return NULL;
    if (alignment < sizeof(block_header)) alignment = sizeof(block_header);
    char *start = malloc(size + alignment);
    REQUIRE(start);
    void *block = start + alignment - (uintptr_t)start % alignment;
    ((block_header *)block)[-1] = (block_header){start, size};
    self->live_bytes += size;
    return block;
}

static void release(void *context, void *block, size_t size)
{
    playground *self = context;
    block_header header = ((block_header *)block)[-1];
    REQUIRE(header.size == size);
    self->live_bytes -= size;
    free(header.start);
}

static uint64_t mix(uint64_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = hash * 31 + ((const uint8_t *)data)[i];
    return hash;
}

// Stands for all of a world's colliders.
static uint64_t digest_of(const rpb_world *world)
{
    rpb_key keys[KEY_COUNT];
    size_t count = rpb_world_list(world, keys, KEY_COUNT);
    REQUIRE(count <= KEY_COUNT);
    uint64_t hash = count;
    for (size_t i = 0; i < count; i++) {
        rpb_collider_desc found = {0};
        REQUIRE(rpb_world_get(world, keys[i].id, keys[i].part, &found) == RPB_OK);
        hash = mix(hash, &found.transform, sizeof found.transform);
        hash = (((hash * 31 + found.id) * 31 + found.part) * 31 + found.layers) * 31;
        hash += (uintptr_t)found.shape;
    }
    return hash;
}

static rpb_key key_number(size_t number)
{
    return (rpb_key){number % ID_COUNT, (uint32_t)(number / ID_COUNT % PART_COUNT)};
}

// A run of keys, each with a place a step on from the last. Any edit takes what it needs.
typedef struct batch {
    size_t count;
    rpb_key keys[MOST_IN_BATCH];
    rpb_collider_desc colliders[MOST_IN_BATCH];
    rpb_move moves[MOST_IN_BATCH];
    uint32_t layers[MOST_IN_BATCH];
} batch;

static void draw_batch(playground *self, batch *drawn)
{
    drawn->count = 1 + draw_below(&self->from, MOST_IN_BATCH);
    size_t first = draw_byte(&self->from), bits = draw_byte(&self->from);
    rpb_transform transform = draw_transform(&self->from);
    float stride = draw_float(&self->from);
    for (size_t i = 0; i < drawn->count; i++) {
        rpb_key key = drawn->keys[i] = key_number(bits & 4 ? first + i / 2 : first + i);
        rpb_shape *shape = self->shapes[(bits & 8 ? bits + i : bits) % SHAPE_COUNT];
        drawn->layers[i] = (uint32_t)(bits >> 5) ^ 1;
        drawn->colliders[i] =
            (rpb_collider_desc){drawn->layers[i], key.id, key.part, shape, transform};
        drawn->moves[i] = (rpb_move){key.id, key.part, bits >> 4 & RPB_MOVE_TELEPORT, transform};
        transform.position.x += stride;
    }
}

// Takes each transform's numbers for a rotation, a scale and a position, and leaves some out.
static rpb_status move_by_parts(rpb_world *world, const batch *drawn)
{
    const rpb_move *first = drawn->moves;
    rpb_move_arrays moves = {drawn->count, .ids = {&first->id, sizeof *first},
                             .parts = {&first->part, sizeof *first},
                             .positions = {&first->transform.position, sizeof *first}};
    if (drawn->count % 4 > 0) moves.rotations = (rpb_array){&first->transform, sizeof *first};
    if (drawn->count % 4 > 2) moves.scales = (rpb_array){&first->transform.z, sizeof *first};
    return rpb_world_move_arrays(world, &moves);
}

static rpb_status apply_edit(rpb_world *world, uint32_t kind, const batch *drawn)
{
    const rpb_collider_desc *first = drawn->colliders;
    switch (kind) {
    case 0:
        return rpb_world_add_batch(world, drawn->colliders, drawn->count);
    case 1:
        return rpb_world_add(world, first);
    case 2:
        return rpb_world_move_batch(world, drawn->moves, drawn->count);
    case 3:
        return rpb_world_move(world, first->id, first->part, &first->transform);
    case 4:
        return rpb_world_set_shape(world, first->id, first->part, first->shape);
    case 5:
        return rpb_world_set_layers_batch(world, drawn->keys, drawn->layers, drawn->count);
    case 6:
        return rpb_world_remove_batch(world, drawn->keys, drawn->count);
    case 7:
        return rpb_world_remove_id(world, first->id);
    case 9:
        return move_by_parts(world, drawn);
    default:
        return rpb_world_optimize(world);
    }
}

static void edit_world(playground *self)
{
    uint32_t kind = draw_below(&self->from, 10);
    batch drawn;
    draw_batch(self, &drawn);
    uint64_t before = digest_of(self->world);
    if (apply_edit(self->world, kind, &drawn) != RPB_OK) REQUIRE(digest_of(self->world) == before);
}

static void replace_shape(playground *self)
{
    rpb_shape **slot = &self->shapes[draw_below(&self->from, SHAPE_COUNT)], *old = *slot;
    *slot = draw_shape(&self->from, &self->allocator, old);
    rpb_shape_release(old);
}

static void drop_snapshot(playground *self)
{
    REQUIRE(!self->snapshot || digest_of(self->snapshot) == self->snapshot_digest);
    rpb_snapshot_release(self->snapshot);
}

static void take_snapshot(playground *self)
{
    drop_snapshot(self);
    self->snapshot_digest = digest_of(self->world);
    rpb_status status = rpb_world_snapshot(self->world, &self->snapshot);
    REQUIRE(self->snapshot ? status == RPB_OK : status == RPB_ERROR_OUT_OF_MEMORY);
}

static void record_tick(playground *self)
{
    double time = self->time + (double)draw_float(&self->from);
    if (rpb_history_record(self->history, self->world, time) == RPB_OK) self->time = time;
    rpb_history_info info = {0};
    REQUIRE(rpb_history_get_info(self->history, &info) == RPB_OK);
    REQUIRE(info.newest_time == self->time);
}

static void fail_an_allocation(playground *self)
{
    self->calls_to_failure = draw_below(&self->from, 16);
}

// Things on a grid of a huge or a tiny unit still touch, as those at random extremes seldom do.
static void change_unit(playground *self)
{
    static const float units[] = {1, 0x1p-17f, 0x1p21f, 0x1p-147f, 0x1p-126f, 1e-20f, 1e19f, 8e37f};
    self->from.unit = units[draw_below(&self->from, COUNT_OF(units))];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static step *const steps[] = {replace_shape,
                                  edit_world,
                                  edit_world,
                                  take_snapshot,
                                  record_tick,
                                  cast_rays,
                                  cast_packet,
                                  sweep_shape,
                                  query_point,
                                  cast_into_past,
                                  pick_on_screen,
                                  fail_an_allocation,
                                  compare_with_fresh_world,
                                  change_unit};
    playground self = {.from = {data, data + size, 1, false}};
    self.allocator = (rpb_allocator){allocate, release, &self};
    rpb_world_options world = {.allocator = &self.allocator};
    rpb_history_options history = {.allocator = &self.allocator, .max_ticks = 4};
    REQUIRE(rpb_world_create(&world, &self.world) == RPB_OK);
    REQUIRE(rpb_history_create(&history, &self.history) == RPB_OK);

    for (int i = 0; i < MOST_STEPS && self.from.at < self.from.end; i++)
        steps[draw_below(&self.from, COUNT_OF(steps))](&self);

    rpb_world_destroy(self.world);
    for (size_t i = 0; i < SHAPE_COUNT; i++)
        rpb_shape_release(self.shapes[i]);
    rpb_history_destroy(self.history);
    drop_snapshot(&self);
    REQUIRE(self.live_bytes == 0);
    return 0;
}
