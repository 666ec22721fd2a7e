// What the peer's files share: Embree 3 and 4 behind one set of calls.
#ifndef BENCH_PEER_EMBREE_H
#define BENCH_PEER_EMBREE_H

#include "peer.h"

#if EMBREE_MAJOR == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

#ifdef __SSE__
#include <xmmintrin.h>
#endif

struct peer {
    RTCDevice device;
    RTCScene scene;
    RTCScene changing; // Traced after `scene`, or NULL.
    ptrdiff_t bytes;
};

RTCScene peer_mesh_scene(const peer *embree, const mesh *triangles, enum RTCBuildQuality quality,
                         enum RTCSceneFlags flags);

// Embree's manual asks for denormals to be flushed. Our side runs in the default mode, as its
// users' programs do. Returns the mode to restore.
static inline unsigned flush_denormals(void)
{
#ifdef __SSE__
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
    unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
    return mode;
#else
    return 0;
#endif
}

static inline void restore_denormals(unsigned mode)
{
#ifdef __SSE__
    _mm_setcsr(mode);
#else
    (void)mode;
#endif
}

static inline struct RTCRay embree_ray(rpb_vec3 origin, rpb_vec3 direction, float reach)
{
    return (struct RTCRay){.org_x = origin.x,
                           .org_y = origin.y,
                           .org_z = origin.z,
                           .dir_x = direction.x,
                           .dir_y = direction.y,
                           .dir_z = direction.z,
                           .tfar = reach,
                           .mask = UINT32_MAX};
}

static inline void embree_intersect(RTCScene target, struct RTCRayHit *query)
{
#if EMBREE_MAJOR == 3
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(target, &context, query);
#else
    rtcIntersect1(target, query, NULL);
#endif
}

static inline void embree_occluded(RTCScene target, struct RTCRay *ray)
{
#if EMBREE_MAJOR == 3
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded1(target, &context, ray);
#else
    rtcOccluded1(target, ray, NULL);
#endif
}

// `packet` is an RTCRayHit8 or an RTCRayHit16, as `width` says.
static inline void embree_intersect_coherent(RTCScene target, const int *valid, void *packet,
                                             unsigned width)
{
#if EMBREE_MAJOR == 3
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    if (width == 8) rtcIntersect8(valid, target, &context, packet);
    if (width == 16) rtcIntersect16(valid, target, &context, packet);
#else
    struct RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    if (width == 8) rtcIntersect8(valid, target, packet, &arguments);
    if (width == 16) rtcIntersect16(valid, target, packet, &arguments);
#endif
}

#endif
