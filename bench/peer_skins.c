// A geometry for each figure, refitted under one dynamic scene.
#include "peer_skins.h"

#include "peer_embree.h"

#include <stdlib.h>

enum { WEIGHTS = 4 };

typedef float column __attribute__((vector_size(16)));
typedef struct matrix {
    column x, y, z, position;
} matrix;

struct peer_skins {
    peer *embree;
    const rpb_model *model;
    column *vertices; // Each figure's in turn.
    matrix *placed, *skinning;
};

peer_skins *peer_skins_create(const rpb_model *model, size_t count)
{
    const rpb_model_mesh *body = model->meshes;
    peer_skins *s = allocate(1, sizeof *s);
    *s = (peer_skins){peer_create(), model, allocate(count * body->vertex_count, sizeof(column)),
                      allocate(model->node_count, sizeof(matrix)),
                      allocate(model->node_count, sizeof(matrix))};
    s->embree->scene = rtcNewScene(s->embree->device);
    rtcSetSceneFlags(s->embree->scene, RTC_SCENE_FLAG_DYNAMIC);
    rtcSetSceneBuildQuality(s->embree->scene, RTC_BUILD_QUALITY_LOW);
    for (size_t i = 0; i < count; i++) {
        RTCGeometry geometry = rtcNewGeometry(s->embree->device, RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_REFIT);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                   s->vertices + i * body->vertex_count, 0, sizeof(column),
                                   body->vertex_count);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                   body->indices, 0, 3 * sizeof(uint32_t), body->triangle_count);
        rtcAttachGeometryByID(s->embree->scene, geometry, (unsigned)i);
        rtcReleaseGeometry(geometry);
    }
    return s;
}

void peer_skins_free(peer_skins *skins)
{
    peer_free(skins->embree);
    free(skins->vertices);
    free(skins->placed);
    free(skins->skinning);
    free(skins);
}

static column turn(const matrix *m, rpb_vec3 v)
{
    return m->x * v.x + m->y * v.y + m->z * v.z;
}

static matrix product(const matrix *m, const rpb_transform *t)
{
    return (matrix){turn(m, t->x), turn(m, t->y), turn(m, t->z),
                    turn(m, t->position) + m->position};
}

void peer_skins_pose(peer_skins *skins, size_t figure, const rpb_joint *joints,
                     const rpb_transform *place)
{
    const rpb_model *model = skins->model;
    const matrix identity = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0}},
                 root = product(&identity, place);
    for (size_t i = 0; i < model->node_count; i++) {
        uint32_t parent = model->nodes[i].parent;
        rpb_transform own =
            rpb_transform_from(joints[i].position, joints[i].rotation, joints[i].scale);
        skins->placed[i] = product(parent == RPB_MODEL_NONE ? &root : &skins->placed[parent], &own);
    }
    for (size_t i = 0; i < model->skins->joint_count; i++) {
        const rpb_model_joint *joint = &model->skins->joints[i];
        skins->skinning[i] = product(&skins->placed[joint->node], &joint->inverse_bind);
    }

    const rpb_model_mesh *body = model->meshes;
    column *restrict vertices = skins->vertices + figure * body->vertex_count;
    for (size_t i = 0; i < body->vertex_count; i++) {
        column sum = {0};
        for (size_t k = 0; k < WEIGHTS; k++) {
            rpb_model_influence influence = body->influences[i * WEIGHTS + k];
            const matrix *m = &skins->skinning[influence.joint];
            sum += (turn(m, body->vertices[i]) + m->position) * influence.weight;
        }
        vertices[i] = sum;
    }
    RTCGeometry geometry = rtcGetGeometry(skins->embree->scene, (unsigned)figure);
    rtcUpdateGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0);
    rtcCommitGeometry(geometry);
}

const peer *peer_skins_commit(peer_skins *skins)
{
    rtcCommitScene(skins->embree->scene);
    return skins->embree;
}
