// Queries into the past: a history records a world each tick, and answers for any time within it.
//
// At a recorded time the answer is, bit for bit, what the world gave then. Between two ticks a
// collider exists if both recorded it. It has the earlier tick's shape and layers, the transform
// that rpb_transform_blend gives, and for a skin the pose that rpb_pose_blend gives, which attached
// parts follow. One that was teleported, was removed and added again, or got a shape that is not a
// refit, an edit or a pose of its own, stays as the earlier tick had it until the later one.
//
// Functions that take a const history may run on any number of threads while none records or clears
// it, even while its world is edited. A history may outlive its world.
#ifndef RAYPROBE_HISTORY_H
#define RAYPROBE_HISTORY_H

#include "sweep.h"

/// The most ticks that one history can keep.
#define RPB_MAX_TICKS (1u << 20)

typedef struct rpb_history rpb_history;

/// The oldest ticks are dropped to keep within both limits. The newest is always kept.
typedef struct rpb_history_options {
    const rpb_allocator *allocator; ///< For its index. The ticks use their world's allocator.
    size_t max_ticks;               ///< 0 for 64.
    size_t max_memory;              ///< The limit on `rpb_history_info.memory`; 0 for 256 MiB.
    /// Called at the end of an rpb_history_record that had to drop ticks to stay within
    /// `max_memory`, with how many. It may be NULL, and must not record or clear.
    void (*note_drop)(void *context, size_t tick_count);
    void *context;
} rpb_history_options;

/// Makes an empty history, or sets `*history` to NULL and returns the cause.
RPB_API rpb_status rpb_history_create(const rpb_history_options *options, rpb_history **history);

/// Frees a history. Snapshots taken from it stay valid. NULL is allowed.
RPB_API void rpb_history_destroy(rpb_history *history);

/// Records a world as it is now, at a cost that follows what changed since the last tick. Like
/// rpb_world_snapshot, it may run beside queries of the world but not beside an edit.
/// @param time in any unit. One that is not later than the last gives RPB_ERROR_TIME.
/// @return RPB_ERROR_ARGUMENT for another world than the last, unless the history is cleared first.
RPB_API rpb_status rpb_history_record(rpb_history *history, rpb_world *world, double time);

/// Forgets every tick. NULL is allowed.
RPB_API void rpb_history_clear(rpb_history *history);

typedef struct rpb_history_info {
    size_t tick_count;
    double oldest_time, newest_time; ///< Both 0 if there are no ticks.
    /// At least the bytes that the ticks hold beyond what the world did when last recorded. Each
    /// shape that a collider has given up counts once, even if others still use it; of an edited
    /// height field, only what its new version does not share.
    size_t memory;
    size_t dropped_count; ///< The ticks that it has ever dropped early, for `max_memory`.
} rpb_history_info;

RPB_API rpb_status rpb_history_get_info(const rpb_history *history, rpb_history_info *info);

/// rpb_cast at `ray->time`. It always writes `hit`, and writes a miss as rpb_cast_batch does.
/// @return RPB_ERROR_TIME if the history does not hold that time; the hit is then a miss with
/// RPB_HIT_NO_HISTORY.
RPB_API rpb_status rpb_history_cast(const rpb_history *history, const rpb_ray *ray,
                                    const rpb_cast_options *options, rpb_hit *hit);

/// rpb_history_cast for each ray, each at its own time.
/// @return RPB_ERROR_TIME if any hit has RPB_HIT_NO_HISTORY. The other rays are still answered.
RPB_API rpb_status rpb_history_cast_batch(const rpb_history *history, const rpb_ray *rays,
                                          size_t count, const rpb_cast_options *options,
                                          rpb_hit *hits);

/// rpb_cast_any for each ray, each at its own time.
/// @return RPB_ERROR_TIME if the history does not hold some ray's time. Such a ray is not blocked,
/// and the others are still answered.
RPB_API rpb_status rpb_history_cast_any_batch(const rpb_history *history, const rpb_ray *rays,
                                              size_t count, const rpb_cast_options *options,
                                              bool *blocked);

/// rpb_cast_through at the ray's time. `count` gets what that returns, or 0 on an error.
RPB_API rpb_status rpb_history_cast_through(const rpb_history *history, const rpb_ray *ray,
                                            const rpb_cast_options *options, rpb_hit *hits,
                                            size_t capacity, size_t *count);

/// rpb_sweep at `ray->time`, with the hit and the status of rpb_history_cast. An invalid probe
/// gives a miss, and the status of rpb_probe_check.
RPB_API rpb_status rpb_history_sweep(const rpb_history *history, const rpb_probe *probe,
                                     const rpb_ray *ray, const rpb_cast_options *options,
                                     rpb_hit *hit);

/// The world at one time, as a snapshot for every other query. It copies nothing, and stays valid
/// until rpb_snapshot_release whatever becomes of the history.
/// @return RPB_ERROR_TIME if the history does not hold that time, with `*snapshot` set to NULL.
RPB_API rpb_status rpb_history_snapshot(const rpb_history *history, double time,
                                        const rpb_world **snapshot);

#endif
