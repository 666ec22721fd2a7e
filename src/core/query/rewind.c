// The queries of a history: each finds the world at its ray's time, and asks that.
#include "core/history/history.h"
#include "core/query/kernel.h"
#include "core/query/search.h"

// Writes a miss, and on success a world that is good while the history stands.
static rpb_status rewind_to(const rpb_history *history, const rpb_ray *ray, rpb_hit *hit,
                            rpb_world *then)
{
    if (!hit) return RPB_ERROR_NULL;
    rpb_write_miss(hit);
    if (!history || !ray) return RPB_ERROR_NULL;
    if (!rpb_history_holds(history, ray->time)) {
        hit->flags |= RPB_HIT_NO_HISTORY;
        return RPB_ERROR_TIME;
    }
    rpb_history_rewind(history, ray->time, then);
    return RPB_OK;
}

rpb_status rpb_history_cast(const rpb_history *history, const rpb_ray *ray,
                            const rpb_cast_options *options, rpb_hit *hit)
{
    rpb_world then;
    rpb_status status = rewind_to(history, ray, hit, &then);
    if (status == RPB_OK) rpb_cast(&then, ray, options, hit);
    return status;
}

rpb_status rpb_history_sweep(const rpb_history *history, const rpb_probe *probe, const rpb_ray *ray,
                             const rpb_cast_options *options, rpb_hit *hit)
{
    rpb_world then;
    rpb_status status = rewind_to(history, ray, hit, &then);
    if (status == RPB_OK) status = rpb_probe_check(probe);
    if (status == RPB_OK) rpb_sweep(&then, probe, ray, options, hit);
    return status;
}

rpb_status rpb_history_cast_through(const rpb_history *history, const rpb_ray *ray,
                                    const rpb_cast_options *options, rpb_hit *hits, size_t capacity,
                                    size_t *count)
{
    rpb_world then;
    rpb_hit miss;
    if (!count) return RPB_ERROR_NULL;
    rpb_status status = rewind_to(history, ray, &miss, &then);
    *count = status == RPB_OK ? rpb_cast_through(&then, ray, options, hits, capacity) : 0;
    return status;
}

static const rpb_kernel *prepare(rpb_ray_batch *batch, const rpb_history *history)
{
    batch->world = history->newest;
    const rpb_kernel *kernel = rpb_kernel_for(&batch->world, &batch->options);
    if (batch->world == history->newest) batch->history = history;
    return kernel;
}

// Looks for rays outside the history only if there may be one, since that reads them all again.
static rpb_status mark_bad_times(const rpb_ray_batch *batch, const rpb_history *history)
{
    rpb_status status = RPB_OK;
    for (size_t i = 0; (batch->has_bad_times || !batch->history) && i < batch->count; i++) {
        if (rpb_history_holds(history, batch->rays[i].time)) continue;
        if (batch->hits) batch->hits[i].flags |= RPB_HIT_NO_HISTORY;
        status = RPB_ERROR_TIME;
    }
    return status;
}

rpb_status rpb_history_cast_batch(const rpb_history *history, const rpb_ray *rays, size_t count,
                                  const rpb_cast_options *options, rpb_hit *hits)
{
    if (!history || (count > 0 && (!rays || !hits))) return RPB_ERROR_NULL;
    rpb_ray_batch batch = {.options = options, .rays = rays, .count = count, .hits = hits};
    prepare(&batch, history)->closest_batch(&batch);
    return mark_bad_times(&batch, history);
}

rpb_status rpb_history_cast_any_batch(const rpb_history *history, const rpb_ray *rays, size_t count,
                                      const rpb_cast_options *options, bool *blocked)
{
    if (!history || (count > 0 && (!rays || !blocked))) return RPB_ERROR_NULL;
    rpb_ray_batch batch = {.options = options, .rays = rays, .count = count, .blocked = blocked};
    prepare(&batch, history)->any_batch(&batch);
    return mark_bad_times(&batch, history);
}
