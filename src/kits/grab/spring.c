// The carry spring: the velocity that takes a prop towards its hold point.
#include "kits/grab/spring.h"

// A block lifts after a streak this long in both ticks and seconds, which one bounce is not.
enum { CLEAR_TICKS = 3 };
static const double CLEAR_TIME = 0.1;

// A velocity that is off by less than this share of the command counts as the command.
static const double TOLERANCE = 0.25;

// The rate at which `angular_damping` is the share lost in one tick.
static const double DAMPING_HERTZ = 60;

// The mean speed over a step of the exact solution of d' = -min(strength * d, max_speed). Being
// exact, it passes through the same points at any tick rate, and never passes the target.
static double follow_speed(const rpb_prop *prop, double distance, double seconds)
{
    double strength = prop->follow_strength, limit = prop->max_speed;
    if (seconds == 0 || limit == 0) return rpb_min(strength * distance, limit);
    if (strength * distance <= limit) return -expm1(-strength * seconds) * distance / seconds;

    double knee = limit / strength, time_to_knee = (distance - knee) / limit;
    if (time_to_knee >= seconds) return limit;
    return (distance - knee * exp(-strength * (seconds - time_to_knee))) / seconds;
}

static void judge_last_step(rpb_spring *spring, rpb_dvec velocity, double seconds)
{
    double wanted = rpb_dot(spring->command, spring->command);
    if (rpb_dot(velocity, spring->command) < (1 - TOLERANCE) * wanted) {
        spring->is_blocked = true;
        spring->clear_ticks = 0;
        spring->clear_time = 0;
    } else if (spring->is_blocked) {
        if (spring->clear_ticks < CLEAR_TICKS) spring->clear_ticks++;
        spring->clear_time += seconds;
        spring->is_blocked = spring->clear_ticks < CLEAR_TICKS || spring->clear_time < CLEAR_TIME;
    }
}

// A prop that was pushed towards the hold point keeps that speed until it arrives. Speed that the
// spring itself gave is not kept, or the prop would never slow down.
static double keep_push(rpb_spring *spring, const rpb_prop *prop, rpb_dvec error, double speed,
                        double seconds)
{
    double distance = rpb_length(error);
    double closing = rpb_dot(rpb_widen(prop->velocity), error) / distance;
    double explained = (1 + TOLERANCE) * rpb_length(spring->command) +
                       rpb_length(rpb_widen(prop->gravity)) * seconds;
    spring->is_coasting = closing > speed && (spring->is_coasting || closing > explained);
    if (!spring->is_coasting) return speed;
    if (closing * seconds < distance) return closing;
    spring->is_coasting = false;
    return distance / seconds;
}

// Limits what is added to the velocity that the prop really has, which bounds the force on what
// blocks it. Braking is free, since a limit on that would make it overshoot.
static rpb_dvec limit_gain(rpb_dvec wanted, rpb_dvec velocity, double most)
{
    double squared = rpb_dot(velocity, velocity);
    double useful = squared > 0 ? rpb_dot(wanted, velocity) / squared : 0;
    rpb_dvec kept = rpb_scale(velocity, rpb_max(0, rpb_min(useful, 1)));
    rpb_dvec gain = rpb_sub(wanted, kept);
    double length = rpb_length(gain);
    return length > most ? rpb_along(kept, gain, most / length) : wanted;
}

rpb_dvec rpb_spring_velocity(rpb_spring *spring, const rpb_prop *prop, rpb_dvec error,
                             double seconds)
{
    rpb_dvec velocity = rpb_widen(prop->velocity);
    judge_last_step(spring, velocity, seconds);
    double distance = rpb_length(error);
    if (distance == 0) return error;

    double speed = keep_push(spring, prop, error, follow_speed(prop, distance, seconds), seconds);
    rpb_dvec wanted = rpb_scale(error, speed / distance);
    if (!spring->is_blocked || isinf(prop->max_acceleration)) return wanted;
    return limit_gain(wanted, velocity, prop->max_acceleration * seconds);
}

rpb_dvec rpb_spring_spin(const rpb_prop *prop, double seconds)
{
    double kept = 1.0 - prop->angular_damping;
    return rpb_scale(rpb_widen(prop->angular_velocity),
                     kept > 0 ? pow(kept, DAMPING_HERTZ * seconds) : 0);
}
