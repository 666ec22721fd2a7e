// Rotations that tweens, billboards and clips are made of. All that go in or come out are unit.
#pragma once

#include "core/base/rotation.h"

// About a unit axis.
rpb_dquat rpb_turn_by(rpb_dvec axis, double radians);

// Points +Z along `ahead`, which has any length, and keeps +X level. Where `ahead` is vertical or
// zero, the heading is that of `fallback`.
rpb_dquat rpb_turn_to_face(rpb_dvec ahead, rpb_dquat fallback);

// Turns evenly from `a` at 0 to `b` at 1, the short way round, and carries on a little beyond both.
rpb_dquat rpb_turn_between(rpb_dquat a, rpb_dquat b, double t);
