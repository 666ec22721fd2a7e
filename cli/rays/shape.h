// The shapes that rays sweep, written as a scene file writes a collider.
#ifndef CLI_RAYS_SHAPE_H
#define CLI_RAYS_SHAPE_H

#include "rays/fields.h"

#include "rayprobe/sweep.h"

// Hears of a key that a shape has and its type has not.
typedef void key_visitor(void *context, span name);

// Takes a JSON object off the start of `rest`, and makes a probe of it for release_probe.
bool take_probe(span *rest, key_visitor *unknown, void *context, rpb_probe *probe,
                ray_fault *fault);

// A probe with no shape is allowed.
void release_probe(rpb_probe *probe);

#endif
