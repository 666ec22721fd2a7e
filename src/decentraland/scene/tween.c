// Keeps a tween's time, and moves its entity along its path.
#include "decentraland/scene/tween.h"

#include "decentraland/scene/easing.h"
#include "kits/animation/turn.h"

// Seconds. Without it, thirty rounded ticks of 1/30 s could fall just short of one second.
static const double end_slack = 1e-6;

static bool is_continuous(rpb_tween_mode mode)
{
    return mode == RPB_TWEEN_KEEP_MOVING || mode == RPB_TWEEN_KEEP_ROTATING ||
           mode == RPB_TWEEN_KEEP_TEXTURE;
}

static bool is_endless(const rpb_tween_fields *tween)
{
    return is_continuous(tween->path.mode) && tween->duration == 0;
}

static rpb_dquat unit_rotation(rpb_quat rotation)
{
    return rpb_dquat_normalize(rpb_dquat_widen(rotation));
}

static rpb_vec3 between(rpb_vec3 start, rpb_vec3 end, double t)
{
    return rpb_narrow(rpb_along(rpb_scale(rpb_widen(start), 1 - t), rpb_widen(end), t));
}

// Each of these two returns whether the path is one that writes to the transform.
static bool place_between_ends(const rpb_tween_path *path, double t, rpb_trs *transform)
{
    const rpb_trs *start = &path->start, *end = &path->end;
    if (path->moves) transform->position = between(start->position, end->position, t);
    if (path->scales) transform->scale = between(start->scale, end->scale, t);
    if (path->rotates)
        transform->rotation = rpb_dquat_narrow(
            rpb_turn_between(unit_rotation(start->rotation), unit_rotation(end->rotation), t));

    rpb_dvec travel = rpb_sub(rpb_widen(end->position), rpb_widen(start->position));
    if (path->faces_direction && rpb_largest(travel) > 0)
        transform->rotation =
            rpb_dquat_narrow(rpb_turn_to_face(travel, unit_rotation(transform->rotation)));
    return path->moves || path->rotates || path->scales;
}

// Measured from the anchor and not from the last tick, so that rounding does not build up.
static bool place_from_anchor(const rpb_tween_path *path, const rpb_tween_progress *progress,
                              rpb_trs *transform)
{
    double amount = path->speed * (progress->elapsed - progress->anchor_time);
    rpb_dvec direction = rpb_widen(path->direction);
    double length = rpb_length(direction);
    if (path->mode == RPB_TWEEN_KEEP_MOVING && length > 0) {
        transform->position =
            rpb_narrow(rpb_along(rpb_widen(progress->anchor.position), direction, amount / length));
        return true;
    }
    if (path->mode != RPB_TWEEN_KEEP_ROTATING) return false;
    // A quaternion that hardly turns has no axis to speak of. The threshold is the Unity
    // explorer's.
    rpb_dvec axis = length < 1e-3 ? (rpb_dvec){0, 1, 0} : rpb_divide(direction, length);
    rpb_dquat turn = rpb_turn_by(axis, fmod(amount, 720) * RPB_HALF_TURN / 180);
    transform->rotation =
        rpb_dquat_narrow(rpb_dquat_multiply(turn, unit_rotation(progress->anchor.rotation)));
    return true;
}

// A place beyond the range of floats is not taken.
static bool place(const rpb_tween_fields *tween, const rpb_tween_progress *progress, double time,
                  rpb_trs *transform)
{
    rpb_trs placed = *transform;
    bool moved = is_continuous(tween->path.mode)
                     ? place_from_anchor(&tween->path, progress, &placed)
                     : place_between_ends(&tween->path, rpb_ease(tween->easing, time), &placed);
    if (!moved || !rpb_vec3_is_finite(placed.position) || !rpb_vec3_is_finite(placed.scale))
        return false;
    *transform = placed;
    return true;
}

// Whether a write only pauses or resumes. Any other starts afresh, even with the same bytes, since
// a sequence may play one tween twice.
static bool carries_on(const rpb_tween_fields *tween, const rpb_tween_progress *progress)
{
    if (!progress->has_started || tween->motion != progress->motion ||
        tween->current_time != progress->current_time)
        return false;
    return !tween->is_playing || (!progress->is_playing && !progress->has_finished);
}

static void take_write(const rpb_tween_fields *tween, const rpb_trs *transform,
                       rpb_tween_progress *progress)
{
    bool keeps_time = carries_on(tween, progress);
    double elapsed = keeps_time ? progress->elapsed : tween->current_time * tween->duration;
    *progress = (rpb_tween_progress){.has_started = true,
                                     .has_finished = keeps_time && progress->has_finished,
                                     .is_playing = tween->is_playing,
                                     .elapsed = elapsed,
                                     .motion = tween->motion,
                                     .current_time = tween->current_time,
                                     .anchor = *transform,
                                     .anchor_time = elapsed};
}

static void advance(const rpb_tween_fields *tween, double seconds, rpb_tween_progress *progress)
{
    progress->elapsed += seconds;
    if (is_endless(tween) || progress->elapsed < tween->duration - end_slack) return;
    progress->elapsed = tween->duration;
    progress->has_finished = true;
}

static double time_of(const rpb_tween_fields *tween, const rpb_tween_progress *progress)
{
    if (tween->duration > 0) return progress->elapsed / tween->duration;
    return !is_endless(tween) && (tween->is_playing || progress->has_finished) ? 1 : 0;
}

rpb_tween_report rpb_tween_step(rpb_slice tween, bool is_new, double seconds,
                                rpb_tween_progress *progress, rpb_trs *transform)
{
    rpb_tween_fields fields;
    if (rpb_tween_decode(tween, &fields)) return (rpb_tween_report){.status = RPB_TWEEN_PAUSED};

    bool is_written = is_new || !progress->has_started;
    bool is_running = fields.is_playing && !progress->has_finished;
    if (is_written)
        take_write(&fields, transform, progress);
    else if (is_running)
        advance(&fields, seconds, progress);

    double time = time_of(&fields, progress);
    rpb_tween_report report = {.status = RPB_TWEEN_PAUSED, .current_time = (float)time};
    if (fields.is_playing)
        report.status = progress->has_finished ? RPB_TWEEN_COMPLETED : RPB_TWEEN_ACTIVE;
    if (is_written || is_running) report.moved = place(&fields, progress, time, transform);
    return report;
}
