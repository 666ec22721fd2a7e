// Finds a clip by its name or number, and plays it on a model that is being read into a scene.
#include "io/scene/clip.h"

#include "rayprobe/animation.h"

#include "core/base/weights.h"
#include "io/model/common/precise.h"

#include <stdio.h>

// Many files give their clips no names, so a number will do where no name matches.
static const rpb_model_clip *find_clip(const rpb_model *model, const char *wanted)
{
    for (size_t i = 0; i < model->clip_count; i++)
        if (strcmp(model->clips[i].name, wanted) == 0) return &model->clips[i];
    if (!*wanted || wanted[strspn(wanted, "0123456789")]) return NULL;
    unsigned long long number = strtoull(wanted, NULL, 10);
    return number < model->clip_count ? &model->clips[number] : NULL;
}

rpb_status rpb_scene_take_clips(const rpb_reader *reader, const rpb_model *model, rpb_scene *scene,
                                const rpb_model_clip **chosen)
{
    for (uint32_t i = 0; i < model->clip_count; i++)
        RPB_APPEND(reader, scene->clips,
                   ((rpb_scene_clip){model->clips[i].name, i, model->clips[i].duration}));
    *chosen = reader->options.clip ? find_clip(model, reader->options.clip) : NULL;
    scene->is_posed |= *chosen != NULL;
    return RPB_OK;
}

static double time_in(const rpb_reader *reader, const rpb_model_clip *clip)
{
    return rpb_min(rpb_max(reader->options.clip_time, 0), clip->duration);
}

// What the clip leaves alone keeps all the file's digits of its position.
void rpb_clip_pose_nodes(const rpb_reader *reader, const rpb_model_clip *clip,
                         rpb_model_node *nodes)
{
    for (size_t i = 0; i < clip->channel_count; i++) {
        const rpb_model_channel *channel = &clip->channels[i];
        rpb_model_node *node = &nodes[channel->node];
        float v[4] = {0};
        (void)rpb_channel_sample(channel, time_in(reader, clip), v,
                                 channel->property == RPB_MODEL_ROTATION ? 4 : 3);
        if (channel->property == RPB_MODEL_ROTATION)
            node->rotation = (rpb_quat){v[0], v[1], v[2], v[3]};
        if (channel->property == RPB_MODEL_SCALE) node->scale = (rpb_vec3){v[0], v[1], v[2]};
        if (channel->property == RPB_MODEL_POSITION) {
            node->position = (rpb_vec3){v[0], v[1], v[2]};
            node->precise.position = rpb_widen(node->position);
        }
        node->transform = rpb_transform_from(node->position, node->rotation, node->scale);
        node->precise = rpb_dtransform_from(node->precise.position, rpb_dquat_widen(node->rotation),
                                            rpb_widen(node->scale));
    }
}

rpb_status rpb_clip_morph(const rpb_reader *reader, const rpb_model_clip *clip,
                          const rpb_model_channel *channel, const rpb_model_mesh *mesh,
                          rpb_vec3 *vertices)
{
    float *weights = rpb_allocate(&reader->allocator, mesh->morph_count, sizeof *weights);
    if (!weights) return rpb_fail_memory(reader);
    (void)rpb_channel_sample(channel, time_in(reader, clip), weights, mesh->morph_count);
    rpb_morph_vertices(mesh, weights, vertices);
    rpb_release(&reader->allocator, weights, mesh->morph_count, sizeof *weights);
    return RPB_OK;
}

rpb_status rpb_scene_check_clip(rpb_reader *reader, const rpb_scene *scene)
{
    enum { LIST_ROOM = 720, NAME_ROOM = 100 };
    const char *wanted = reader->options.clip;
    if (!wanted || scene->is_posed) return RPB_OK;
    char list[LIST_ROOM + NAME_ROOM + 64] = "it has no clips";
    size_t listed = 0, size = 0;
    for (; listed < scene->clips.count && size < LIST_ROOM - NAME_ROOM; listed++) {
        const rpb_scene_clip *clip = &scene->clips.items[listed];
        const char *before = listed ? ", " : "its clips are ";
        size += (size_t)(*clip->name ? snprintf(list + size, sizeof list - size, "%s\"%.*s\"",
                                                before, NAME_ROOM, clip->name)
                                     : snprintf(list + size, sizeof list - size, "%s%u (no name)",
                                                before, (unsigned)clip->number));
    }
    if (listed < scene->clips.count)
        snprintf(list + size, sizeof list - size, " and %zu more", scene->clips.count - listed);
    reader->place = (rpb_place){0};
    return rpb_fail(reader, RPB_ERROR_NOT_FOUND, "no clip is called \"%.*s\"; %s", NAME_ROOM,
                    wanted, list);
}

size_t rpb_scene_clips(const rpb_scene *scene, const rpb_scene_clip **clips)
{
    if (clips) *clips = scene ? scene->clips.items : NULL;
    return scene ? scene->clips.count : 0;
}
