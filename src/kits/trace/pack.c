// Checks the arguments of the calls that pack a scene, and frees what they make.
#include "rayprobe/gpu.h"

#include "core/base/memory.h"
#include "kits/trace/flattened.h"
#include "kits/trace/revisions.h"
#include "kits/trace/tracer.h"

static rpb_status report(rpb_status status, const char *cause, const char **reason)
{
    if (reason) *reason = cause || status == RPB_OK ? cause : rpb_status_text(status);
    return status;
}

static rpb_status read_options(const rpb_pack_options *given, rpb_pack_options *options,
                               const char **cause)
{
    *options = given ? *given : (rpb_pack_options){0};
    if (options->tolerance == 0) options->tolerance = 0.003f;
    if (options->tolerance >= 1e-5f && options->tolerance <= 0.25f) return RPB_OK;
    *cause = "the tolerance must be from 0.00001 to 0.25";
    return RPB_ERROR_ARGUMENT;
}

static rpb_status start_instanced(rpb_packed *packed, bool is_of_world)
{
    packed->instanced = rpb_allocate(&packed->allocator, 1, sizeof *packed->instanced);
    if (!packed->instanced) return RPB_ERROR_OUT_OF_MEMORY;
    *packed->instanced =
        (rpb_instanced){.allocator = packed->allocator, .is_of_world = is_of_world};
    return RPB_OK;
}

rpb_status rpb_tracer_pack(const rpb_tracer *tracer, const rpb_pack_options *options,
                           rpb_packed *packed, const char **reason)
{
    if (packed) *packed = (rpb_packed){0};
    if (!tracer || !packed) return report(RPB_ERROR_NULL, NULL, reason);
    const char *cause = NULL;
    rpb_pack_options chosen;
    rpb_status status = read_options(options, &chosen, &cause);
    if (status == RPB_OK)
        status = rpb_allocator_choose(chosen.allocator ? chosen.allocator : &tracer->allocator,
                                      &packed->allocator);
    if (status == RPB_OK)
        status = chosen.is_instanced ? start_instanced(packed, false)
                                     : rpb_pack_flattened(tracer, chosen.tolerance, packed, &cause);
    if (packed->instanced)
        status = rpb_revise_from_tracer(packed, tracer, chosen.tolerance, &cause);
    if (status != RPB_OK) rpb_packed_destroy(packed);
    return report(status, cause, reason);
}

rpb_status rpb_world_pack(const rpb_world *world, const rpb_pack_options *options,
                          rpb_packed *packed, const char **reason)
{
    if (!world || !packed) return report(RPB_ERROR_NULL, NULL, reason);
    bool is_first = !packed->floats;
    if (!is_first && !(packed->instanced && packed->instanced->is_of_world))
        return report(RPB_ERROR_ARGUMENT, "the scene was packed from a tracer", reason);
    const char *cause = NULL;
    rpb_pack_options chosen;
    rpb_status status = read_options(options, &chosen, &cause);
    if (status == RPB_OK && is_first)
        status = rpb_allocator_choose(chosen.allocator, &packed->allocator);
    if (status == RPB_OK && is_first) status = start_instanced(packed, true);
    if (status == RPB_OK) status = rpb_revise_from_world(packed, world, chosen.tolerance, &cause);
    if (status != RPB_OK && is_first) rpb_packed_destroy(packed);
    return report(status, cause, reason);
}

rpb_status rpb_packed_move(rpb_packed *packed, const rpb_occluder_move *moves, size_t count,
                           const char **reason)
{
    if (!packed || (!moves && count > 0)) return report(RPB_ERROR_NULL, NULL, reason);
    if (!packed->instanced || packed->instanced->is_of_world)
        return report(RPB_ERROR_ARGUMENT, "the scene is not a tracer's instanced packing", reason);
    const char *cause = NULL;
    rpb_status status = rpb_revise_from_moves(packed, moves, count, &cause);
    return report(status, cause, reason);
}

void rpb_packed_destroy(rpb_packed *packed)
{
    if (!packed) return;
    if (packed->instanced) {
        rpb_instanced_destroy(packed->instanced);
    } else {
        rpb_release(&packed->allocator, packed->floats, packed->float_count, sizeof(float));
        rpb_release(&packed->allocator, packed->first_primitives, packed->occluder_count + 1,
                    sizeof(uint32_t));
    }
    *packed = (rpb_packed){0};
}
