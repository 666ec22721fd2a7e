// The formulas for a model's weights, which the rig and the scene reader share.
#pragma once

#include "rayprobe/model.h"

#include "core/base/vector.h"

// Writes a mesh's vertices at other weights of its morph targets.
static inline void rpb_morph_vertices(const rpb_model_mesh *mesh, const float *weights,
                                      rpb_vec3 *vertices)
{
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        rpb_dvec vertex = rpb_widen(mesh->vertices[i]);
        for (size_t t = 0; t < mesh->morph_count; t++) {
            double change = (double)weights[t] - mesh->morph_weights[t];
            if (change != 0)
                vertex = rpb_along(
                    vertex, rpb_widen(mesh->morph_offsets[i * mesh->morph_count + t]), change);
        }
        vertices[i] = rpb_narrow(vertex);
    }
}

// The joint of a skin that weighs most at a point of a triangle, the lowest of any that tie; or
// RPB_MODEL_NONE if none weighs anything. Each vertex has `count` influences.
static inline uint32_t rpb_heaviest_joint(const rpb_model_influence *influences, size_t count,
                                          const uint32_t corners[3], double u, double v)
{
    const double shares[3] = {1 - u - v, u, v};
    uint32_t best = RPB_MODEL_NONE;
    double most = 0;
    for (size_t i = 0; i < 3 * count; i++) {
        rpb_model_influence own = influences[corners[i / count] * count + i % count];
        double weight = 0;
        for (size_t k = 0; k < 3 && own.weight > 0; k++)
            for (const rpb_model_influence *other = influences + corners[k] * count,
                                           *end = other + count;
                 other < end; other++)
                if (other->joint == own.joint) weight += shares[k] * other->weight;
        if (weight > most || (weight == most && most > 0 && own.joint < best))
            most = weight, best = own.joint;
    }
    return best;
}
