// Keeps the time of each of a model's clips, and blends those that play into a pose.
#include "decentraland/scene/animator.h"

#include "core/base/memory.h"
#include "decentraland/protocol/components.h"
#include "kits/animation/clip.h"

enum { PROPERTIES = RPB_MODEL_SCALE + 1 };

// There is one for each clip, however many states the component has.
typedef struct track {
    double time; // Seconds into the clip.
    float weight, speed;
    bool is_playing, loops;
    bool has_played; // Since it was last rewound.
    bool is_listed;  // By the component that is being taken.
} track;

// One property of one node. It keeps its value while no clip drives it.
typedef struct property {
    rpb_clip_mean mean; // Its weight is of the clips so far in this step.
    bool is_driven;     // In this step.
} property;

typedef struct joint {
    property properties[PROPERTIES];
    rpb_transform local;
    rpb_transform placed; // As its pose, but a skinned node's moves too, to carry its children.
    bool is_stale;        // `local` is behind the properties.
    bool is_reset;        // `placed` is behind `local`.
    bool has_moved;       // `placed` changed in the last step.
} joint;

struct rpb_animator {
    const rpb_model *model;
    const rpb_allocator *allocator;
    bool has_component;
    track *tracks;
    const rpb_model_clip **by_name; // Sorted, with namesakes in the model's order.
    joint *joints;
    rpb_transform *pose;
};

static int compare_clips(const void *first, const void *second)
{
    const rpb_model_clip *a = *(const rpb_model_clip *const *)first;
    const rpb_model_clip *b = *(const rpb_model_clip *const *)second;
    int order = strcmp(a->name, b->name);
    return order != 0 ? order : (a > b) - (a < b);
}

// In the order of strcmp, reading no more of `name` than the slice is long.
static int compare_name(const char *name, rpb_slice wanted)
{
    for (size_t i = 0; i < wanted.size; i++) {
        if (!name[i]) return -1;
        if ((uint8_t)name[i] != wanted.data[i]) return (uint8_t)name[i] - wanted.data[i];
    }
    return name[wanted.size] != '\0';
}

// The first clip of that name, or NULL.
static const rpb_model_clip *find_clip(const rpb_animator *animator, rpb_slice name)
{
    size_t count = animator->model->clip_count, low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_name(animator->by_name[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == count || compare_name(animator->by_name[low]->name, name) != 0) return NULL;
    return animator->by_name[low];
}

// Stops every clip and puts every node at rest, but plays the first clip if there is no component.
static void start_over(rpb_animator *animator)
{
    const rpb_model *model = animator->model;
    for (size_t i = 0; i < model->clip_count; i++)
        animator->tracks[i] = (track){.weight = 1,
                                      .speed = 1,
                                      .loops = true,
                                      .is_playing = i == 0 && !animator->has_component};
    for (size_t i = 0; i < model->node_count; i++) {
        joint *node = &animator->joints[i];
        for (int p = 0; p < PROPERTIES; p++)
            node->properties[p] =
                (property){.mean.value = rpb_clip_rest(&model->nodes[i], (rpb_model_property)p)};
        node->local = model->nodes[i].transform;
        node->is_stale = false;
        node->is_reset = true;
    }
}

static rpb_transform under_parent(const rpb_animator *animator, size_t index)
{
    uint32_t parent = animator->model->nodes[index].parent;
    const rpb_transform *local = &animator->joints[index].local;
    if (parent == RPB_MODEL_NONE) return *local;
    return rpb_transform_multiply(&animator->joints[parent].placed, local);
}

rpb_animator *rpb_animator_create(const rpb_model *model, const rpb_allocator *allocator)
{
    rpb_animator *animator = rpb_allocate(allocator, 1, sizeof *animator);
    if (!animator) return NULL;
    *animator = (rpb_animator){.model = model, .allocator = allocator};
    animator->tracks = rpb_allocate(allocator, model->clip_count, sizeof *animator->tracks);
    animator->by_name = rpb_allocate(allocator, model->clip_count, sizeof *animator->by_name);
    animator->joints = rpb_allocate(allocator, model->node_count, sizeof *animator->joints);
    animator->pose = rpb_allocate(allocator, model->node_count, sizeof *animator->pose);
    if (!animator->tracks || !animator->by_name || !animator->joints || !animator->pose) {
        rpb_animator_destroy(animator);
        return NULL;
    }

    for (size_t i = 0; i < model->clip_count; i++)
        animator->by_name[i] = &model->clips[i];
    qsort(animator->by_name, model->clip_count, sizeof *animator->by_name, compare_clips);
    start_over(animator);
    for (size_t i = 0; i < model->node_count; i++) {
        animator->pose[i] = animator->joints[i].placed = under_parent(animator, i);
        animator->joints[i].has_moved = false;
    }
    return animator;
}

void rpb_animator_destroy(rpb_animator *animator)
{
    if (!animator) return;
    const rpb_allocator *allocator = animator->allocator;
    const rpb_model *model = animator->model;
    rpb_release(allocator, animator->tracks, model->clip_count, sizeof *animator->tracks);
    rpb_release(allocator, animator->by_name, model->clip_count, sizeof *animator->by_name);
    rpb_release(allocator, animator->joints, model->node_count, sizeof *animator->joints);
    rpb_release(allocator, animator->pose, model->node_count, sizeof *animator->pose);
    rpb_release(allocator, animator, 1, sizeof *animator);
}

// Leaves a clip's nodes at one frame, until a clip that plays takes them over.
static void show_frame(rpb_animator *animator, const rpb_model_clip *clip, double time)
{
    for (size_t i = 0; i < clip->channel_count; i++) {
        const rpb_model_channel *channel = &clip->channels[i];
        joint *node = &animator->joints[channel->node];
        node->properties[channel->property].mean.value = rpb_clip_sample(channel, time);
        node->is_stale = true;
    }
}

static void take_request(rpb_animator *animator, const rpb_animator_state *wanted)
{
    const rpb_model_clip *clip = find_clip(animator, wanted->clip);
    if (!clip) return;
    track *state = &animator->tracks[clip - animator->model->clips];
    if (state->is_listed) return; // The SDK's helpers edit the first state that names a clip.

    double start = wanted->speed < 0 ? clip->duration : 0;
    bool has_ended = !wanted->loops && state->time == clip->duration - start;
    if (wanted->is_playing) {
        // A clip that has run to its end counts as stopped, and has nowhere to resume from.
        bool rewinds = state->is_playing ? has_ended && wanted->should_reset
                                         : has_ended || wanted->should_reset;
        if (rewinds) state->time = start;
        state->has_played = true;
    } else if (wanted->should_reset && state->has_played) {
        state->time = start;
        state->has_played = false;
        show_frame(animator, clip, start);
    }
    state->weight = wanted->weight;
    state->speed = wanted->speed;
    state->loops = wanted->loops;
    state->is_playing = wanted->is_playing;
    state->is_listed = true;
}

void rpb_animator_set(rpb_animator *animator, const rpb_slice *component)
{
    if (animator->has_component != (component != NULL)) {
        animator->has_component = component != NULL;
        start_over(animator);
    }
    if (!component) return;

    const char *fault = NULL;
    for (rpb_proto_fields f = rpb_proto_fields_of(*component, &fault); rpb_proto_next(&f);) {
        if (f.number != 1) continue;
        rpb_animator_state wanted = rpb_read_animator_state(&f);
        if (!fault) take_request(animator, &wanted);
    }
    for (size_t i = 0; i < animator->model->clip_count; i++) {
        track *state = &animator->tracks[i];
        state->is_playing = state->is_playing && state->is_listed;
        state->is_listed = false;
    }
}

static void advance(track *state, double duration, double seconds)
{
    double time = state->time + state->speed * seconds;
    // A loop may rest on either end, so that one played backwards can start at its last frame.
    if (state->loops && duration > 0 && (time < 0 || time > duration))
        time = fmod(time, duration) + (time < 0 ? duration : 0);
    state->time = rpb_min(rpb_max(time, 0), duration);
}

// Adds a clip to the running weighted mean of each property that it drives.
static void blend(rpb_animator *animator, const rpb_model_clip *clip, const track *state)
{
    for (size_t i = 0; i < clip->channel_count; i++) {
        const rpb_model_channel *channel = &clip->channels[i];
        joint *node = &animator->joints[channel->node];
        property *driven = &node->properties[channel->property];
        node->is_stale = driven->is_driven = true;
        if (state->weight > 0)
            rpb_clip_mean_add(&driven->mean, channel->property,
                              rpb_clip_sample(channel, state->time), state->weight);
    }
}

static void settle(joint *node, const rpb_model_node *rest)
{
    rpb_clip_value values[PROPERTIES];
    for (int i = 0; i < PROPERTIES; i++) {
        rpb_model_property which = (rpb_model_property)i;
        property *own = &node->properties[i];
        if (own->is_driven) rpb_clip_mean_finish(&own->mean, which, rpb_clip_rest(rest, which));
        values[i] = own->mean.value;
        *own = (property){.mean.value = values[i]};
    }
    node->local = rpb_transform_from(rpb_clip_vector(values[RPB_MODEL_POSITION]),
                                     rpb_dquat_narrow(values[RPB_MODEL_ROTATION]),
                                     rpb_clip_vector(values[RPB_MODEL_SCALE]));
}

// A node that would pass the range of floats stays where it was.
static void place(rpb_animator *animator, size_t index)
{
    const rpb_model_node *rest = &animator->model->nodes[index];
    joint *node = &animator->joints[index];
    bool is_carried = rest->parent != RPB_MODEL_NONE && animator->joints[rest->parent].has_moved;
    node->has_moved = false;
    if (!node->is_stale && !node->is_reset && !is_carried) return;
    if (node->is_stale) settle(node, rest);
    node->is_stale = node->is_reset = false;

    rpb_transform placed = under_parent(animator, index);
    if (!rpb_transform_is_finite(&placed) || memcmp(&placed, &node->placed, sizeof placed) == 0)
        return;
    node->placed = placed;
    node->has_moved = true;
    if (!rest->is_skinned) animator->pose[index] = placed;
}

bool rpb_animator_step(rpb_animator *animator, double seconds)
{
    const rpb_model *model = animator->model;
    for (size_t i = 0; i < model->clip_count; i++) {
        if (!animator->tracks[i].is_playing) continue;
        advance(&animator->tracks[i], model->clips[i].duration, seconds);
        blend(animator, &model->clips[i], &animator->tracks[i]);
    }
    bool moved = false;
    for (size_t i = 0; i < model->node_count; i++) {
        place(animator, i);
        if (model->nodes[i].mesh != RPB_MODEL_NONE && rpb_animator_moved(animator, i)) moved = true;
    }
    return moved;
}

const rpb_transform *rpb_animator_pose(const rpb_animator *animator)
{
    return animator->pose;
}

bool rpb_animator_moved(const rpb_animator *animator, size_t node)
{
    return animator->joints[node].has_moved && !animator->model->nodes[node].is_skinned;
}
