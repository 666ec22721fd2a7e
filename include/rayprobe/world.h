// A world of colliders: shapes put in place, each named by an id and a part of the caller's choice.
//
// An edit is seen by the next query. Edits need the world to themselves; functions that take a
// const world may run on any number of threads at once. A batch is applied whole or not at all.
#ifndef RAYPROBE_WORLD_H
#define RAYPROBE_WORLD_H

#include "shape.h"

/// The most colliders in one world.
#define RPB_MAX_COLLIDERS (1u << 25)

typedef struct rpb_world rpb_world;

/// The instruction set that queries run on. It changes their speed and never their answers.
typedef enum rpb_isa {
    RPB_ISA_BEST = 0, ///< The fastest that this build and this processor have.
    RPB_ISA_SCALAR = 1,
    RPB_ISA_SSE2 = 2,
    RPB_ISA_AVX2 = 3,
    RPB_ISA_AVX512 = 4,
    RPB_ISA_NEON = 5,
    RPB_ISA_SIMD128 = 6, ///< WebAssembly's.
} rpb_isa;

/// "best", "scalar", "sse2", "avx2", "avx512", "neon" or "simd128"; NULL past the last.
RPB_API const char *rpb_isa_name(rpb_isa isa);

typedef struct rpb_world_options {
    const rpb_allocator *allocator; ///< NULL for the C library's.
    rpb_isa isa;                    ///< One that is not available gives RPB_ERROR_UNSUPPORTED.
} rpb_world_options;

/// Makes an empty world, or sets `*world` to NULL and returns the cause.
RPB_API rpb_status rpb_world_create(const rpb_world_options *options, rpb_world **world);

/// Frees a world and drops its references to shapes. NULL is allowed.
RPB_API void rpb_world_destroy(rpb_world *world);

/// The instruction set in use; never RPB_ISA_BEST.
RPB_API rpb_isa rpb_world_isa(const rpb_world *world);

/// One collider. Start from rpb_collider(), since `layers` and `transform` are literal.
typedef struct rpb_collider_desc {
    uint32_t layers;         ///< A ray sees the collider if its mask shares a bit with these.
    uint64_t id;             ///< Any value, usually the entity's.
    uint32_t part;           ///< Tells apart the colliders of one id.
    rpb_shape *shape;        ///< The world takes a reference of its own.
    rpb_transform transform; ///< From the shape's space to the world's.
} rpb_collider_desc;

/// Part 0 of `id`, on layer 1, with the identity transform.
RPB_API rpb_collider_desc rpb_collider(uint64_t id, rpb_shape *shape);

/// The name of one collider.
typedef struct rpb_key {
    uint64_t id;
    uint32_t part;
} rpb_key;

typedef enum rpb_move_flag {
    RPB_MOVE_TELEPORT = 1, ///< A history is not to put the collider anywhere on the way.
} rpb_move_flag;

/// A new place for one collider.
typedef struct rpb_move {
    uint64_t id;
    uint32_t part;
    uint32_t flags; ///< rpb_move_flag bits.
    rpb_transform transform;
} rpb_move;

/// One field of each of the caller's items. It need not be aligned.
typedef struct rpb_array {
    const void *first; ///< NULL if there is no such array.
    size_t stride;     ///< The bytes from one to the next; 0 if they are tightly packed.
} rpb_array;

/// New places for many colliders, where an entity system or a physics engine holds them.
typedef struct rpb_move_arrays {
    size_t count;
    rpb_array ids;        ///< uint64_t.
    rpb_array parts;      ///< uint32_t; without them, part 0.
    rpb_array positions;  ///< rpb_vec3.
    rpb_array rotations;  ///< rpb_quat; without them, each collider keeps its matrix.
    rpb_array scales;     ///< rpb_vec3, only with rotations; without them, each keeps its scale.
    rpb_array transforms; ///< rpb_transform, in place of those three.
    rpb_array flags;      ///< uint32_t, of rpb_move_flag bits; without them, 0.
} rpb_move_arrays;

/// Adds a collider. Refuses an id and part that are taken, and a transform that is all zeros.
RPB_API rpb_status rpb_world_add(rpb_world *world, const rpb_collider_desc *collider);

/// Adds many. A batch of meshes that is large for its world, such as a level, is also merged as
/// rpb_world_optimize does it, in time that follows the size of what has been added.
RPB_API rpb_status rpb_world_add_batch(rpb_world *world, const rpb_collider_desc *colliders,
                                       size_t count);

/// Gives a collider any finite transform. In a batch, the last move of a collider wins.
RPB_API rpb_status rpb_world_move(rpb_world *world, uint64_t id, uint32_t part,
                                  const rpb_transform *transform);
RPB_API rpb_status rpb_world_move_batch(rpb_world *world, const rpb_move *moves, size_t count);

/// The quickest way to move many: as rpb_world_move with rpb_transform_from for each, bit for bit.
///
/// The scale that a collider keeps is the last that `scales` gave it. If it has had a whole
/// transform since, it is the lengths of that one's axes: exactly a positive scale that was a
/// decimal of up to five digits or had no rotation, and within one float of any other. Two negative
/// factors make the same matrix as a half turn, and count as that.
/// @return RPB_ERROR_NO_SCALE if that transform mirrors or shears, and so does not tell its scale.
RPB_API rpb_status rpb_world_move_arrays(rpb_world *world, const rpb_move_arrays *moves);

/// rpb_world_move with RPB_MOVE_TELEPORT.
RPB_API rpb_status rpb_world_teleport(rpb_world *world, uint64_t id, uint32_t part,
                                      const rpb_transform *transform);

/// Replaces a collider's shape. The world takes a reference of its own.
RPB_API rpb_status rpb_world_set_shape(rpb_world *world, uint64_t id, uint32_t part,
                                       rpb_shape *shape);

/// Replaces a collider's layers. The batch gives `layers[i]` to `keys[i]`.
RPB_API rpb_status rpb_world_set_layers(rpb_world *world, uint64_t id, uint32_t part,
                                        uint32_t layers);
RPB_API rpb_status rpb_world_set_layers_batch(rpb_world *world, const rpb_key *keys,
                                              const uint32_t *layers, size_t count);

/// Removes one part of an id. A batch may name a collider more than once.
RPB_API rpb_status rpb_world_remove(rpb_world *world, uint64_t id, uint32_t part);
RPB_API rpb_status rpb_world_remove_batch(rpb_world *world, const rpb_key *keys, size_t count);

/// Removes every part of an id.
RPB_API rpb_status rpb_world_remove_id(rpb_world *world, uint64_t id);

/// Rebuilds the world's trees, as after adding a level piece by piece, and merges its meshes'
/// triangles into one tree where that pays. That takes about as much time and memory as their
/// shapes did, unless none has changed since the last merge. It changes speed and never answers.
RPB_API rpb_status rpb_world_optimize(rpb_world *world);

/// Lists colliders in order of id, then part; if `keys` is too short it holds the first ones.
/// @return how many colliders the world has. Pass a capacity of 0 to learn only that.
RPB_API size_t rpb_world_list(const rpb_world *world, rpb_key *keys, size_t capacity);

/// Reads a collider back. The shape is lent: retain it to keep it beyond the collider's life.
RPB_API rpb_status rpb_world_get(const rpb_world *world, uint64_t id, uint32_t part,
                                 rpb_collider_desc *collider);

/// Bounds that hold a collider, in its shape's own space. Unlike those of the shape that is lent,
/// they also hold a skin that a history has between two poses.
RPB_API rpb_status rpb_world_get_local_bounds(const rpb_world *world, uint64_t id, uint32_t part,
                                              rpb_bounds *bounds);

/// Takes a snapshot: the world as it is now, for every function that takes a const world. Any
/// threads may query it while the world is edited, and it may outlive the world. It copies nothing;
/// later edits copy the few kilobytes around what they change, so any of them may then run out of
/// memory. This call may run beside queries, but not beside an edit or another snapshot's taking.
/// @return the cause of a failure, with `*snapshot` set to NULL.
RPB_API rpb_status rpb_world_snapshot(rpb_world *world, const rpb_world **snapshot);

/// Adds a reference to a snapshot and returns it. Safe on any thread; NULL is allowed.
RPB_API const rpb_world *rpb_snapshot_retain(const rpb_world *snapshot);

/// Drops a reference; the last one frees the snapshot. Safe on any thread if the world's allocator
/// is; NULL is allowed.
RPB_API void rpb_snapshot_release(const rpb_world *snapshot);

#endif
