// Embree's coherent packets, for camera rays.
#include "peer_embree.h"

#include <string.h>

// A packet has the fields of a single ray and hit, in order, each as one lane for every ray.
#define FIELD(name) (offsetof(struct RTCRayHit, name) / sizeof(lane))

typedef union lane {
    float number;
    uint32_t id;
} lane;

enum {
    MAX_WIDTH = 16,
    RAY_FIELDS = sizeof(struct RTCRay) / sizeof(lane),
    PACKET_LANES = sizeof(struct RTCRayHit16) / sizeof(lane),
};

struct peer_packets {
    unsigned width;
    _Alignas(64) lane lanes[];
};

peer_packets *peer_packets_from(const plain_ray *rays, size_t count, unsigned width)
{
    peer_packets *packets = allocate(1, sizeof *packets + count * sizeof(struct RTCRay));
    packets->width = width;
    for (size_t i = 0; i < count; i++) {
        struct RTCRay ray = embree_ray(rays[i].origin, rays[i].direction, rays[i].reach);
        lane fields[RAY_FIELDS];
        memcpy(fields, &ray, sizeof ray);
        lane *packet = packets->lanes + (i - i % width) * RAY_FIELDS;
        for (size_t field = 0; field < RAY_FIELDS; field++)
            packet[field * width + i % width] = fields[field];
    }
    return packets;
}

static inline void cast_packet(RTCScene target, const lane *rays, unsigned width, answer *answers)
{
    _Alignas(64) int valid[MAX_WIDTH];
    _Alignas(64) lane packet[PACKET_LANES];
    memset(valid, 0xFF, sizeof valid);
    memcpy(packet, rays, width * sizeof(struct RTCRay));
    for (size_t i = 0; i < width; i++)
        packet[FIELD(hit.geomID) * width + i].id = RTC_INVALID_GEOMETRY_ID;
    embree_intersect_coherent(target, valid, packet, width);
    for (size_t i = 0; i < width; i++) {
        const lane *own = packet + i;
        bool missed = own[FIELD(hit.geomID) * width].id == RTC_INVALID_GEOMETRY_ID;
        answers[i] = (answer){
            .distance = missed ? -1 : own[FIELD(ray.tfar) * width].number,
            .id = triangle_id(own[FIELD(hit.geomID) * width].id, own[FIELD(hit.primID) * width].id),
            .normal = {own[FIELD(hit.Ng_x) * width].number, own[FIELD(hit.Ng_y) * width].number,
                       own[FIELD(hit.Ng_z) * width].number},
        };
    }
}

void peer_cast_packets(const peer *embree, const peer_packets *packets, size_t count,
                       answer *answers)
{
    unsigned mode = flush_denormals();
    for (size_t i = 0; i < count; i += packets->width) {
        // Constant widths let the compiler unroll the copying.
        if (packets->width == 8)
            cast_packet(embree->scene, packets->lanes + i * RAY_FIELDS, 8, answers + i);
        else
            cast_packet(embree->scene, packets->lanes + i * RAY_FIELDS, 16, answers + i);
    }
    restore_denormals(mode);
}
