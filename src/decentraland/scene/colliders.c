// Keeps the scene's world in step with its entities' shapes and matrices.
#include "core/base/memory.h"
#include "decentraland/scene/assets.h"
#include "decentraland/scene/settle.h"
#include "decentraland/scene/stages.h"

// A matrix beyond the range of floats leaves nothing to hit.
static rpb_transform finite_or_nothing(rpb_transform transform)
{
    return rpb_transform_is_finite(&transform) ? transform : (rpb_transform){0};
}

static rpb_transform primitive_transform(const rpb_entity *entity)
{
    const rpb_dmat *m = &entity->world.linear;
    return finite_or_nothing((rpb_transform){rpb_narrow(m->x), rpb_narrow(m->y), rpb_narrow(m->z),
                                             rpb_narrow(entity->world.position)});
}

// glTF is right-handed, so its x is mirrored on the way into the entity's space.
static rpb_transform part_transform(const rpb_entity *entity, const rpb_asset_part *part)
{
    const rpb_transform *node =
        entity->animator ? &rpb_animator_pose(entity->animator)[part->node] : &part->rest;
    rpb_dmat m = entity->world.linear;
    m.x = rpb_scale(m.x, -1);
    rpb_dvec position = rpb_add(rpb_apply(&m, rpb_widen(node->position)), entity->world.position);
    return finite_or_nothing((rpb_transform){rpb_narrow(rpb_apply(&m, rpb_widen(node->x))),
                                             rpb_narrow(rpb_apply(&m, rpb_widen(node->y))),
                                             rpb_narrow(rpb_apply(&m, rpb_widen(node->z))),
                                             rpb_narrow(position)});
}

// A scale of zero at the origin is all zeros, which a world takes only as a move.
static rpb_status add_collider(rpb_dcl_scene *scene, rpb_collider_desc collider)
{
    scene->work++;
    scene->settling.added_count++;
    rpb_status status = rpb_world_add(scene->world, &collider);
    if (status != RPB_ERROR_ZERO_TRANSFORM) return status;
    collider.transform = rpb_identity();
    status = rpb_world_add(scene->world, &collider);
    if (status != RPB_OK) return status;
    return rpb_world_move(scene->world, collider.id, collider.part, &(rpb_transform){0});
}

static rpb_status add_primitive(rpb_dcl_scene *scene, rpb_entity *entity)
{
    if (scene->collider_count >= scene->options.max_colliders) {
        rpb_dcl_warn(scene, &entity->id, "MeshCollider", "the scene has too many colliders");
        return RPB_OK;
    }
    rpb_mesh_collider wanted =
        rpb_read_mesh_collider(rpb_bytes_of(entity, RPB_MESH_COLLIDER), RPB_CHECKED);
    rpb_collider_desc collider = {.id = entity->id,
                                  .layers = wanted.layers,
                                  .shape =
                                      scene->host->primitives[wanted.primitive - RPB_PRIMITIVE_BOX],
                                  .transform = primitive_transform(entity)};
    rpb_shape *own = NULL;
    rpb_status status = RPB_OK;
    if (wanted.primitive == RPB_PRIMITIVE_CYLINDER &&
        (wanted.radius_top != 0.5f || wanted.radius_bottom != 0.5f)) {
        status = rpb_shape_cylinder(&(rpb_cylinder_desc){.allocator = scene->allocator,
                                                         .radius_top = wanted.radius_top,
                                                         .radius_bottom = wanted.radius_bottom,
                                                         .height = 1},
                                    &own);
        collider.shape = own;
    }
    if (status == RPB_OK) status = add_collider(scene, collider);
    rpb_shape_release(own);
    entity->has_primitive = status == RPB_OK;
    scene->collider_count += entity->has_primitive;
    return status;
}

static rpb_status add_parts(rpb_dcl_scene *scene, rpb_entity *entity)
{
    const rpb_asset *asset = entity->asset;
    rpb_gltf_container container =
        rpb_read_gltf_container(rpb_bytes_of(entity, RPB_GLTF_CONTAINER), RPB_CHECKED);
    rpb_status status = RPB_OK;
    uint64_t triangle_count = 0;
    for (size_t i = 0; i < asset->part_count && status == RPB_OK; i++) {
        const rpb_asset_part *part = &asset->parts[i];
        uint32_t layers =
            part->is_invisible ? container.invisible_layers : container.visible_layers;
        uint32_t mesh = asset->model->nodes[part->node].mesh;
        if (layers) triangle_count += asset->model->meshes[mesh].triangle_count;
        status =
            add_collider(scene, (rpb_collider_desc){.id = entity->id,
                                                    .part = part->node + 1,
                                                    .layers = layers,
                                                    .shape = asset->shapes[mesh],
                                                    .transform = part_transform(entity, part)});
    }
    rpb_set_triangle_count(scene, entity, triangle_count);
    rpb_unsettle(scene, entity);
    return status;
}

rpb_status rpb_remake_colliders(rpb_dcl_scene *scene, rpb_entity *entity)
{
    (void)rpb_world_remove_id(scene->world, entity->id);
    scene->collider_count -= entity->has_primitive;
    entity->has_primitive = entity->matrix_changed = false;
    rpb_set_triangle_count(scene, entity, 0);
    rpb_unlist(scene, RPB_LIST_MOVED, entity);

    rpb_status status = rpb_has(entity, RPB_MESH_COLLIDER) ? add_primitive(scene, entity) : RPB_OK;
    if (status == RPB_OK && entity->shows_asset) status = add_parts(scene, entity);
    if (status == RPB_OK) rpb_unlist(scene, RPB_LIST_RESHAPED, entity);
    return status;
}

// A world refits once for each batch, so a tick's moves go in few. But a quota must see their time.
enum { MOVES_A_BATCH = 4096 };

// Writes the moves of an entity's colliders, and returns how many there are.
static size_t write_moves(const rpb_entity *entity, rpb_move *moves)
{
    size_t count = 0;
    if (entity->has_primitive && entity->matrix_changed)
        moves[count++] = (rpb_move){entity->id, 0, 0, primitive_transform(entity)};
    for (size_t i = 0; entity->shows_asset && i < entity->asset->part_count; i++) {
        const rpb_asset_part *part = &entity->asset->parts[i];
        if (entity->matrix_changed || rpb_animator_moved(entity->animator, part->node))
            moves[count++] =
                (rpb_move){entity->id, part->node + 1, 0, part_transform(entity, part)};
    }
    return count;
}

// Moves the colliders of the list's next entities. Every move is finite and of a collider that
// exists, so none can fail.
static rpb_status move_some(rpb_dcl_scene *scene)
{
    rpb_status status = RPB_OK;
    size_t count = 0;
    for (rpb_entity *entity; (entity = scene->lists[RPB_LIST_MOVED].cursor) != NULL &&
                             count < MOVES_A_BATCH && rpb_quota_is_left(scene);) {
        size_t most = count + 1 + (entity->shows_asset ? entity->asset->part_count : 0);
        rpb_move *moves =
            rpb_grow(scene->allocator, scene->moves, &scene->move_capacity, most, sizeof *moves);
        if (!moves) {
            status = RPB_ERROR_OUT_OF_MEMORY;
            break;
        }
        scene->moves = moves;
        size_t written = write_moves(entity, moves + count);
        count += written;
        scene->work += written;
        if (entity->matrix_changed) rpb_unsettle(scene, entity);
        entity->matrix_changed = false;
        rpb_unlist(scene, RPB_LIST_MOVED, entity);
    }
    (void)rpb_world_move_batch(scene->world, scene->moves, count);
    return status;
}

rpb_status rpb_move_colliders(rpb_dcl_scene *scene)
{
    rpb_status status = RPB_OK;
    while (status == RPB_OK && scene->lists[RPB_LIST_MOVED].cursor && rpb_quota_is_left(scene))
        status = move_some(scene);
    return status;
}
