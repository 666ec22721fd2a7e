// Embree's device, its triangle meshes and its single rays.
#include "peer_embree.h"

#include <stdlib.h>

const char *peer_version(void)
{
    return RTC_VERSION_STRING;
}

static void on_error(void *context, enum RTCError code, const char *message)
{
    (void)context;
    (void)code;
    fail("Embree", message);
}

static bool on_memory(void *context, ssize_t bytes, bool after)
{
    (void)after;
    ((peer *)context)->bytes += bytes;
    return true;
}

peer *peer_create(void)
{
    peer *embree = allocate(1, sizeof *embree);
    embree->device = rtcNewDevice("threads=1");
    if (!embree->device) fail("Embree", "it has no device for this processor");
    rtcSetDeviceErrorFunction(embree->device, on_error, NULL);
    rtcSetDeviceMemoryMonitorFunction(embree->device, on_memory, embree);
    return embree;
}

void peer_free(peer *embree)
{
    if (embree->scene) rtcReleaseScene(embree->scene);
    if (embree->changing) rtcReleaseScene(embree->changing);
    rtcReleaseDevice(embree->device);
    free(embree);
}

static void attach_mesh(const peer *embree, RTCScene target, uint32_t id, const mesh *triangles,
                        enum RTCBuildQuality quality)
{
    RTCGeometry geometry = rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetGeometryBuildQuality(geometry, quality);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               triangles->vertices, 0, sizeof(rpb_vec3), triangles->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               triangles->indices, 0, 3 * sizeof(uint32_t),
                               triangles->triangle_count);
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(target, geometry, id);
    rtcReleaseGeometry(geometry);
}

RTCScene peer_mesh_scene(const peer *embree, const mesh *triangles, enum RTCBuildQuality quality,
                         enum RTCSceneFlags flags)
{
    RTCScene built = rtcNewScene(embree->device);
    rtcSetSceneFlags(built, flags);
    rtcSetSceneBuildQuality(built, quality);
    attach_mesh(embree, built, 0, triangles, quality);
    rtcCommitScene(built);
    return built;
}

void peer_set_mesh(peer *embree, const mesh *triangles, bool robust)
{
    embree->scene = peer_mesh_scene(embree, triangles, RTC_BUILD_QUALITY_MEDIUM,
                                    robust ? RTC_SCENE_FLAG_ROBUST : RTC_SCENE_FLAG_NONE);
}

void peer_set_level(peer *embree, const level *loaded)
{
    embree->scene = rtcNewScene(embree->device);
    for (const level_part *part = loaded->parts; part < loaded->parts + loaded->part_count; part++)
        attach_mesh(embree, embree->scene, part->number, &part->baked, RTC_BUILD_QUALITY_MEDIUM);
    rtcCommitScene(embree->scene);
}

size_t peer_bytes(const peer *embree)
{
    return (size_t)embree->bytes;
}

void peer_cast(const peer *embree, const plain_ray *rays, size_t count, answer *answers)
{
    unsigned mode = flush_denormals();
    struct RTCRayHit query = {0};
    for (size_t i = 0; i < count; i++) {
        query.ray = embree_ray(rays[i].origin, rays[i].direction, rays[i].reach);
        query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
        embree_intersect(embree->scene, &query);
        if (embree->changing) embree_intersect(embree->changing, &query);
        answers[i] = (answer){
            .distance = query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? -1 : query.ray.tfar,
            .id = triangle_id(query.hit.geomID, query.hit.primID),
            .normal = {query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z},
        };
    }
    restore_denormals(mode);
}

void peer_cast_any(const peer *embree, const plain_ray *rays, size_t count, bool *blocked)
{
    unsigned mode = flush_denormals();
    for (size_t i = 0; i < count; i++) {
        struct RTCRay ray = embree_ray(rays[i].origin, rays[i].direction, rays[i].reach);
        embree_occluded(embree->scene, &ray);
        blocked[i] = ray.tfar < 0;
    }
    restore_denormals(mode);
}
