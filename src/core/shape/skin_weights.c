// Checks, sorts and normalises the influences of the vertices that a skin's triangles use.
#include "core/shape/skin_weights.h"

#include "core/base/memory.h"
#include "core/shape/leaf.h"

static bool precedes(rpb_model_influence a, rpb_model_influence b)
{
    return a.joint != b.joint ? a.joint < b.joint : a.weight < b.weight;
}

// Keeps those that weigh anything, in order.
static rpb_status sort_influences(const rpb_skin_desc *desc, size_t vertex,
                                  rpb_model_influence *sorted, size_t *count)
{
    *count = 0;
    for (size_t k = 0; k < desc->influences_per_vertex; k++) {
        rpb_model_influence given = desc->influences[vertex * desc->influences_per_vertex + k];
        if (!isfinite(given.weight)) return RPB_ERROR_NOT_FINITE;
        if (given.weight < 0) return RPB_ERROR_ARGUMENT;
        if (given.weight == 0) continue;
        if (given.joint >= desc->joint_count) return RPB_ERROR_INDEX;
        size_t hole = (*count)++;
        for (; hole > 0 && precedes(given, sorted[hole - 1]); hole--)
            sorted[hole] = sorted[hole - 1];
        sorted[hole] = given;
    }
    return RPB_OK;
}

// A vertex with no weight gets the joint past the description's last.
static rpb_status take_vertex(const rpb_skin_desc *desc, size_t vertex, bool keeps_weights,
                              rpb_model_influence *taken)
{
    rpb_model_influence sorted[RPB_MAX_INFLUENCES];
    size_t count;
    rpb_status status = sort_influences(desc, vertex, sorted, &count);
    if (status != RPB_OK) return status;
    if (count == 0) *taken = (rpb_model_influence){(uint32_t)desc->joint_count, 1};
    double total = 0, sum = 0;
    for (size_t k = 0; k < count; k++)
        total += sorted[k].weight;
    if (keeps_weights && fabs(total - 1) > 0x1p-23) return RPB_ERROR_ARGUMENT;
    if (keeps_weights) total = 1;
    for (size_t k = 0; k < count; k++) {
        sum += sorted[k].weight;
        if (k + 1 < count && sorted[k + 1].joint == sorted[k].joint) continue;
        float weight = (float)(sum / total);
        if (weight > 0) *taken++ = (rpb_model_influence){sorted[k].joint, weight};
        sum = 0;
    }
    return RPB_OK;
}

// `numbers` has a zero for each joint, and one more.
static rpb_status number_bindings(const rpb_skin_desc *desc, uint32_t *numbers, rpb_skin_weights *w)
{
    rpb_model_influence *end = w->influences + w->vertex_count * w->stride;
    for (const rpb_model_influence *i = w->influences; i < end; i++)
        numbers[i->joint] |= i->weight > 0;
    for (size_t joint = 0; joint <= desc->joint_count; joint++) {
        if (!numbers[joint]) continue;
        rpb_model_joint binding = joint < desc->joint_count
                                      ? desc->joints[joint]
                                      : (rpb_model_joint){desc->node, rpb_identity()};
        if (binding.node >= RPB_MAX_JOINTS) return RPB_ERROR_INDEX;
        if (w->binding_count == RPB_MAX_JOINTS) return RPB_ERROR_LIMIT;
        if (!rpb_transform_is_finite(&binding.inverse_bind)) return RPB_ERROR_NOT_FINITE;
        numbers[joint] = w->binding_count;
        w->bindings[w->binding_count++] = binding;
    }
    for (rpb_model_influence *i = w->influences; i < end; i++)
        i->joint = numbers[i->joint];
    return RPB_OK;
}

static rpb_status take_vertices(const rpb_skin_desc *desc, uint32_t triangle_count,
                                rpb_skin_weights *w)
{
    memset(w->influences, 0, w->vertex_count * w->stride * sizeof *w->influences);
    for (size_t corner = 0; corner < 3 * (size_t)triangle_count; corner++) {
        size_t vertex = rpb_mesh_index(&desc->mesh, corner);
        rpb_model_influence *taken = w->influences + vertex * w->stride;
        rpb_status status =
            taken->weight > 0 ? RPB_OK : take_vertex(desc, vertex, w->keeps_weights, taken);
        if (status != RPB_OK) return status;
    }
    return RPB_OK;
}

rpb_status rpb_skin_weights_make(const rpb_skin_desc *desc, uint32_t triangle_count,
                                 bool keeps_weights, const rpb_allocator *allocator,
                                 rpb_skin_weights *weights)
{
    rpb_skin_weights *w = weights;
    *w = (rpb_skin_weights){.stride = desc->influences_per_vertex ? desc->influences_per_vertex : 1,
                            .binding_room = desc->joint_count + 1,
                            .keeps_weights = keeps_weights};
    if (desc->joint_count > RPB_MAX_JOINTS || desc->influences_per_vertex > RPB_MAX_INFLUENCES)
        return RPB_ERROR_LIMIT;
    if (triangle_count > 0 && ((!desc->influences && desc->influences_per_vertex > 0) ||
                               (!desc->joints && desc->joint_count > 0)))
        return RPB_ERROR_NULL;
    if (desc->influences && desc->influences_per_vertex == 0) return RPB_ERROR_ARGUMENT;

    w->vertex_count = triangle_count > 0 ? desc->mesh.vertex_count : 0;
    w->influences = rpb_allocate(allocator, w->vertex_count, w->stride * sizeof *w->influences);
    w->bindings = rpb_allocate(allocator, w->binding_room, sizeof *w->bindings);
    uint32_t *numbers = rpb_allocate(allocator, w->binding_room, sizeof *numbers);
    rpb_status status = w->influences && w->bindings && numbers
                            ? take_vertices(desc, triangle_count, w)
                            : RPB_ERROR_OUT_OF_MEMORY;
    if (status == RPB_OK) {
        memset(numbers, 0, w->binding_room * sizeof *numbers);
        status = number_bindings(desc, numbers, w);
    }
    rpb_release(allocator, numbers, w->binding_room, sizeof *numbers);
    return status;
}

void rpb_skin_weights_release(rpb_skin_weights *weights, const rpb_allocator *allocator)
{
    rpb_release(allocator, weights->influences, weights->vertex_count,
                weights->stride * sizeof *weights->influences);
    rpb_release(allocator, weights->bindings, weights->binding_room, sizeof *weights->bindings);
}
