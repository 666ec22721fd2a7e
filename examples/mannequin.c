// Builds the mannequin: a tube along each chain of joints, and keys for every joint.
#include "mannequin.h"

#include <stdio.h>
#include <stdlib.h>

enum { JOINTS = MANNEQUIN_JOINTS, MOST_TRIANGLES = 10000, MOST_VERTICES = 5030, INFLUENCES = 4 };
enum { KEYS = 25, CLIPS = 2 };

typedef struct mannequin {
    rpb_model model;
    rpb_model_mesh mesh;
    rpb_model_skin skin;
    rpb_model_node nodes[JOINTS];
    rpb_model_joint joints[JOINTS];
    char names[JOINTS][32];
    rpb_vec3 places[JOINTS]; // As they are bound.
    rpb_vec3 vertices[MOST_VERTICES];
    rpb_model_influence influences[MOST_VERTICES][INFLUENCES];
    uint32_t indices[MOST_TRIANGLES][3];
    rpb_model_clip clips[CLIPS];
    rpb_model_channel channels[JOINTS + 2];
    float times[KEYS];
    rpb_quat run[JOINTS][KEYS], spin[KEYS];
    rpb_vec3 bob[KEYS];
    int coarseness;
} mannequin;

// The last of a chain is only its tip.
typedef struct bone {
    const char *name;
    rpb_vec3 at; // From the chain's start, on the left side.
    float radius;
    rpb_vec3 bend, swing; // In the run: the tangent of half the mean turn, and of half its swing.
} bone;

static const bone TRUNK[] = {{"Hips", {0, 0, 0}, 0.15f, {0, 0, 0}, {0, 0.08f, 0}},
                             {"Spine", {0, 0.14f, 0}, 0.14f, {0.05f, 0, 0}, {0, -0.06f, 0}},
                             {"Ribs", {0, 0.28f, 0}, 0.16f, {0.03f, 0, 0}, {0, -0.06f, 0}},
                             {"Chest", {0, 0.42f, 0}, 0.18f, {0, 0, 0}, {0, -0.06f, 0}},
                             {"Neck", {0, 0.58f, 0}, 0.05f, {-0.04f, 0, 0}, {0, 0.05f, 0}},
                             {"Head", {0, 0.7f, 0}, 0.11f, {-0.04f, 0, 0}, {0.02f, 0.05f, 0}},
                             {.at = {0, 0.88f, 0}, .radius = 0.07f}};
static const bone ARM[] = {{"Shoulder", {0, 0, 0}, 0.07f, {0, 0, -0.08f}, {0, 0.05f, 0}},
                           {"Arm", {0.14f, 0, 0}, 0.06f, {0, 0, -0.55f}, {0.35f, 0.35f, 0}},
                           {"Forearm", {0.42f, 0, 0}, 0.045f, {0, -0.7f, 0}, {0, 0.2f, 0}},
                           {"Hand", {0.67f, 0, 0}, 0.03f, {0, 0, -0.05f}, {0, 0, 0.1f}},
                           {.at = {0.77f, 0, 0}, .radius = 0.045f}};
static const bone FINGER[] = {{"A", {0, 0, 0}, 0.009f, {0, 0, -0.3f}, {0, 0, 0.1f}},
                              {"B", {0.04f, 0, 0}, 0.008f, {0, 0, -0.4f}, {0, 0, 0.1f}},
                              {"C", {0.07f, 0, 0}, 0.008f, {0, 0, -0.3f}, {0, 0, 0.1f}},
                              {.at = {0.09f, 0, 0}, .radius = 0.006f}};
static const bone LEG[] = {{"Thigh", {0, 0, 0}, 0.09f, {-0.15f, 0, 0}, {-0.38f, 0, 0}},
                           {"Shin", {0, -0.44f, 0}, 0.06f, {0.5f, 0, 0}, {-0.3f, 0, 0}},
                           {"Foot", {0, -0.84f, 0}, 0.04f, {0, 0, 0}, {0.15f, 0, 0}},
                           {.at = {0, -0.94f, 0.16f}, .radius = 0.04f}};

typedef struct chain {
    const bone *bones;
    uint32_t bone_count, parent;
    const char *prefix;
    float side; // 1 for the left, and -1 for the right.
    rpb_vec3 start;
} chain;

static rpb_vec3 along(rpb_vec3 start, rpb_vec3 step, float steps)
{
    return (rpb_vec3){start.x + step.x * steps, start.y + step.y * steps, start.z + step.z * steps};
}

// Close to the sine of that many whole turns, from 0 up.
static float wave(float turns)
{
    float x = 2 * (turns - (float)(int)turns) - 1, size = x < 0 ? -x : x;
    float parabola = -4 * x * (1 - size);
    return parabola * (0.775f + 0.9f * size * (1 - size));
}

static rpb_vec3 place_of(const chain *c, uint32_t index)
{
    rpb_vec3 at = along(c->start, c->bones[index].at, 1);
    return (rpb_vec3){at.x * c->side, at.y, at.z};
}

static void add_joint(mannequin *m, const chain *c, uint32_t index)
{
    uint32_t joint = (uint32_t)m->model.node_count++, parent = index ? joint - 1 : c->parent;
    rpb_vec3 at = m->places[joint] = place_of(c, index);
    rpb_vec3 own = parent == RPB_MODEL_NONE ? at : along(at, m->places[parent], -1);
    const bone *b = &c->bones[index];
    snprintf(m->names[joint], sizeof m->names[joint], "%s%s", c->prefix, b->name);
    m->nodes[joint] = (rpb_model_node){.name = m->names[joint],
                                       .parent = parent,
                                       .mesh = RPB_MODEL_NONE,
                                       .transform = rpb_translation(own.x, own.y, own.z),
                                       .position = own,
                                       .rotation = {0, 0, 0, 1},
                                       .scale = {1, 1, 1}};
    m->joints[joint] = (rpb_model_joint){joint, rpb_translation(-at.x, -at.y, -at.z)};
    for (int key = 0; key < KEYS; key++) {
        rpb_vec3 turn = along(b->bend, b->swing, c->side * wave((float)key / (KEYS - 1)));
        m->run[joint][key] = (rpb_quat){turn.x, turn.y * c->side, turn.z * c->side, 1};
    }
    m->channels[joint] = (rpb_model_channel){
        joint, RPB_MODEL_ROTATION, RPB_MODEL_LINEAR, KEYS, m->times, (const float *)m->run[joint]};
}

// A vertex `share` of the way along a bone is moved by that and by its two neighbours.
static void add_vertex(mannequin *m, uint32_t joint, bool is_last, float share, rpb_vec3 at)
{
    uint32_t parent = m->nodes[joint].parent;
    float before = (1 - share) * (1 - share) * (1 - share) / 2, after = share * share * share / 2;
    rpb_model_influence *influences = m->influences[m->mesh.vertex_count];
    influences[0] = (rpb_model_influence){joint, 1 - before - after};
    influences[1] = (rpb_model_influence){parent == RPB_MODEL_NONE ? joint : parent, before};
    influences[2] = (rpb_model_influence){is_last ? joint : joint + 1, after};
    m->vertices[m->mesh.vertex_count++] = at;
}

static void add_triangle(mannequin *m, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t *corners = m->indices[m->mesh.triangle_count++];
    corners[0] = a, corners[1] = b, corners[2] = c;
}

// The tube's vertices are a pole, then `rings` of `around` each, then the other pole.
static void add_triangles(mannequin *m, uint32_t pole, uint32_t rings, uint32_t around)
{
    uint32_t first = pole + 1, last_pole = first + rings * around;
    for (uint32_t i = 0; i < around; i++) {
        uint32_t a = first + i, b = first + (i + 1) % around;
        add_triangle(m, pole, b, a);
        for (uint32_t ring = 1; ring < rings; ring++, a += around, b += around) {
            add_triangle(m, a, b, b + around);
            add_triangle(m, a, b + around, a + around);
        }
        add_triangle(m, last_pole, a, b);
    }
}

// Returns the chain's last joint.
static uint32_t add_chain(mannequin *m, chain c)
{
    uint32_t first = (uint32_t)m->model.node_count, last = first + c.bone_count - 1;
    uint32_t per_bone = (uint32_t)((c.bones == FINGER ? 4 : 8) / m->coarseness);
    uint32_t around =
        c.bones == FINGER ? (m->coarseness > 1 ? 4 : 8) : (uint32_t)(24 / m->coarseness);
    for (uint32_t i = 0; i < c.bone_count; i++)
        add_joint(m, &c, i);
    rpb_vec3 across = c.bones == TRUNK ? (rpb_vec3){1, 0, 0}
                      : c.bones == LEG ? (rpb_vec3){-1, 0, 0}
                                       : (rpb_vec3){0, -c.side, 0};

    uint32_t pole = (uint32_t)m->mesh.vertex_count, rings = c.bone_count * per_bone + 1;
    add_vertex(m, first, false, 0, place_of(&c, 0));
    for (uint32_t ring = 0; ring < rings; ring++) {
        uint32_t i = ring + 1 < rings ? ring / per_bone : c.bone_count - 1;
        float share = (float)(ring - i * per_bone) / (float)per_bone;
        float radius = c.bones[i].radius * (1 - share) + c.bones[i + 1].radius * share;
        rpb_vec3 centre =
            along(place_of(&c, i), along(place_of(&c, i + 1), place_of(&c, i), -1), share);
        for (uint32_t k = 0; k < around; k++) {
            float turns = (float)k / (float)around;
            rpb_vec3 at = along(centre, across, radius * wave(turns));
            at.z += radius * wave(turns + 0.25f);
            add_vertex(m, first + i, first + i == last, share, at);
        }
    }
    add_vertex(m, last, true, 1, place_of(&c, c.bone_count));
    add_triangles(m, pole, rings, around);
    return last;
}

static void add_limbs(mannequin *m, float side)
{
    enum { HIPS = 0, CHEST = 3 };
    const char *name = side > 0 ? "Left" : "Right";
    uint32_t hand = add_chain(m, (chain){ARM, 4, CHEST, name, side, {0.06f, 1.42f, 0}});
    for (int i = 0; i < 5; i++) {
        char finger[16];
        snprintf(finger, sizeof finger, "%sFinger%c", name, '1' + i);
        add_chain(m,
                  (chain){FINGER, 3, hand, finger, side, {0.82f, 1.42f, 0.018f * (float)(2 - i)}});
    }
    add_chain(m, (chain){LEG, 3, HIPS, name, side, {0.09f, 0.95f, 0}});
}

// In the spin the hips make a whole turn, with the arms held out.
static void add_clips(mannequin *m)
{
    for (int key = 0; key < KEYS; key++) {
        float phase = (float)key / (KEYS - 1);
        m->times[key] = 0.75f * phase;
        m->bob[key] = (rpb_vec3){0, m->places[0].y + 0.04f * wave(2 * phase), 0};
        m->spin[key] = (rpb_quat){0, wave(phase / 2), 0, wave(phase / 2 + 0.25f)};
    }
    m->channels[JOINTS] = (rpb_model_channel){0,    RPB_MODEL_POSITION, RPB_MODEL_LINEAR,
                                              KEYS, m->times,           (const float *)m->bob};
    m->channels[JOINTS + 1] = (rpb_model_channel){0,    RPB_MODEL_ROTATION, RPB_MODEL_LINEAR,
                                                  KEYS, m->times,           (const float *)m->spin};
    m->clips[0] = (rpb_model_clip){
        .name = "Run", .duration = 0.75f, .channels = m->channels, .channel_count = JOINTS + 1};
    m->clips[1] = (rpb_model_clip){.name = "Spin",
                                   .duration = 0.75f,
                                   .channels = m->channels + JOINTS + 1,
                                   .channel_count = 1};
}

rpb_model *mannequin_create(int coarseness)
{
    mannequin *m = calloc(1, sizeof *m);
    if (!m) return NULL;
    m->coarseness = coarseness;
    m->model = (rpb_model){.meshes = &m->mesh,
                           .mesh_count = 1,
                           .nodes = m->nodes,
                           .clips = m->clips,
                           .clip_count = CLIPS,
                           .skins = &m->skin,
                           .skin_count = 1};
    m->mesh = (rpb_model_mesh){.name = "Body",
                               .vertices = m->vertices,
                               .indices = (const uint32_t *)m->indices,
                               .influences = (const rpb_model_influence *)m->influences,
                               .influences_per_vertex = INFLUENCES};
    m->skin = (rpb_model_skin){"Skeleton", m->joints, JOINTS};
    add_chain(m, (chain){TRUNK, 6, RPB_MODEL_NONE, "", 1, {0, 0.92f, 0}});
    add_limbs(m, 1);
    add_limbs(m, -1);
    add_clips(m);
    m->nodes[0].mesh = 0;
    m->nodes[0].skin = &m->skin;
    m->nodes[0].is_skinned = true;
    return &m->model;
}
