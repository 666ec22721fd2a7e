// Words a scene's warnings.
#include "decentraland/scene/scene.h"

#include <inttypes.h>
#include <stdio.h>

void rpb_dcl_warn(const rpb_dcl_scene *scene, const uint32_t *entity, const char *subject,
                  const char *cause)
{
    if (!scene->options.warn) return;
    char place[32] = "", message[256];
    if (entity) (void)snprintf(place, sizeof place, "entity %" PRIu32 ": ", *entity);
    (void)snprintf(message, sizeof message, "tick %" PRIu32 ": %s%s: %s", scene->tick, place,
                   subject, cause);
    scene->options.warn(scene->options.context, message);
}
