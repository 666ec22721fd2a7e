// A scene in Embree: one user geometry for the things that stay, and one for those that change.
//
// This beats Embree's own instances, quads and curves. Movers are refitted, and rebuilt now and
// then. Newcomers are rebuilt every tick, while the things they replace are only marked as gone;
// now and then everything is rebuilt together, at low quality, which gave the shortest ticks.
#include "peer_embree.h"
#include "peer_solids.h"

#include <stdlib.h>

enum { TICKS_PER_MOVER_REBUILD = 64, TICKS_PER_MERGE = 10, GONE = THING_KINDS };

// A thing as the callbacks read it, on one cache line.
typedef struct record {
    rpb_vec3 axes[3];
    rpb_vec3 position;
    rpb_vec3 size;
    unsigned kind : 4; // A thing_kind, or GONE.
    unsigned id : 28;
} record;

typedef struct group {
    record *records;
    size_t count;
    RTCScene rock;
    RTCGeometry geometry;
} group;

struct peer_world {
    peer *embree;
    group staying, changing;
    uint32_t *newcomer_of_slot; // Its place in `changing`, from 1; 0 if it is in `staying`.
};

static void set_record(record *target, const thing *source)
{
    rotation_axes(source->rotation, target->axes);
    target->position = source->position;
    target->size = source->size;
    target->kind = source->kind & 0xFu;
    target->id = source->id & 0xFFFFFFFu;
}

// Half the width along a world axis, given how far the three scaled axes reach along it.
static inline float half_width(const record *item, rpb_vec3 reach)
{
    if (item->kind == THING_BOX) return fabsf(reach.x) + fabsf(reach.y) + fabsf(reach.z);
    if (item->kind == THING_CAPSULE) return fabsf(reach.y) + item->size.x;
    return length(reach);
}

static void on_bounds(const struct RTCBoundsFunctionArguments *call)
{
    const record *item = &((const group *)call->geometryUserPtr)->records[call->primID];
    rpb_vec3 x = scale(item->axes[0], item->size.x), y = scale(item->axes[1], item->size.y),
             z = scale(item->axes[2], item->size.z);
    rpb_vec3 half = {half_width(item, (rpb_vec3){x.x, y.x, z.x}),
                     half_width(item, (rpb_vec3){x.y, y.y, z.y}),
                     half_width(item, (rpb_vec3){x.z, y.z, z.z})};
    rpb_vec3 low = subtract(item->position, half), high = add(item->position, half);
    *call->bounds_o = (struct RTCBounds){low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
}

static inline float hit_rock(RTCScene rock, rpb_vec3 size, const plain_ray *ray, rpb_vec3 *normal)
{
    rpb_vec3 shrink = reciprocal(size);
    struct RTCRayHit query;
    query.ray =
        embree_ray(multiply(ray->origin, shrink), multiply(ray->direction, shrink), ray->reach);
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    embree_intersect(rock, &query);
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return -1;
    *normal = multiply((rpb_vec3){query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z}, shrink);
    return query.ray.tfar;
}

static inline float hit_record(const record *item, RTCScene rock, const plain_ray *ray,
                               rpb_vec3 *normal)
{
    switch (item->kind) {
    case THING_BOX:
        return hit_box(item->size, ray->origin, ray->direction, normal);
    case THING_SPHERE:
        return hit_sphere(item->size.x, ray->origin, ray->direction, normal);
    case THING_CAPSULE:
        return hit_capsule(item->size.x, item->size.y, ray->origin, ray->direction, normal);
    case THING_ROCK:
        return hit_rock(rock, item->size, ray, normal);
    default:
        return -1;
    }
}

// Only single rays are cast at a world, so each call holds one.
static void on_intersect(const struct RTCIntersectFunctionNArguments *call)
{
    const group *things = call->geometryUserPtr;
    const record *item = &things->records[call->primID];
    struct RTCRayHit *query = (struct RTCRayHit *)call->rayhit;
    rpb_vec3 origin = {query->ray.org_x, query->ray.org_y, query->ray.org_z};
    rpb_vec3 direction = {query->ray.dir_x, query->ray.dir_y, query->ray.dir_z};
    plain_ray local = {.origin = onto_axes(item->axes, subtract(origin, item->position)),
                       .direction = onto_axes(item->axes, direction),
                       .reach = query->ray.tfar};
    rpb_vec3 normal = {0, 0, 0};
    float distance = hit_record(item, things->rock, &local, &normal);
    if (!(distance >= 0 && distance < local.reach)) return;

    normal = along(along(scale(item->axes[0], normal.x), item->axes[1], normal.y), item->axes[2],
                   normal.z);
    query->ray.tfar = distance;
    query->hit.geomID = call->geomID;
    query->hit.primID = item->id;
    query->hit.Ng_x = normal.x;
    query->hit.Ng_y = normal.y;
    query->hit.Ng_z = normal.z;
}

static void set_records(group *things, const thing *source, size_t count)
{
    things->count = count;
    for (size_t i = 0; i < count; i++)
        set_record(&things->records[i], &source[i]);
}

// Builds a new tree over a group, as the only geometry of `target`.
static void attach_group(const peer *embree, RTCScene target, group *things,
                         enum RTCBuildQuality quality)
{
    if (things->geometry) rtcDetachGeometry(target, 0);
    RTCGeometry geometry = rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, (unsigned)things->count);
    rtcSetGeometryUserData(geometry, things);
    rtcSetGeometryBoundsFunction(geometry, on_bounds, things);
    rtcSetGeometryIntersectFunction(geometry, on_intersect);
    rtcSetGeometryBuildQuality(geometry, quality);
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(target, geometry, 0);
    rtcReleaseGeometry(geometry);
    things->geometry = geometry;
    rtcCommitScene(target);
}

static RTCScene group_scene(const peer *embree, group *things, enum RTCBuildQuality quality)
{
    RTCScene made = rtcNewScene(embree->device);
    if (quality != RTC_BUILD_QUALITY_MEDIUM) {
        rtcSetSceneFlags(made, RTC_SCENE_FLAG_DYNAMIC);
        rtcSetSceneBuildQuality(made, RTC_BUILD_QUALITY_LOW);
    }
    attach_group(embree, made, things, quality);
    return made;
}

// Refits or rebuilds, as the group's quality says.
static void commit_group(RTCScene target, const group *things)
{
    rtcCommitGeometry(things->geometry);
    rtcCommitScene(target);
}

static RTCScene changing_scene(const peer_world *world)
{
    return world->embree->changing ? world->embree->changing : world->embree->scene;
}

peer_world *peer_world_create(const scene *state)
{
    size_t count = state->plan.count, movers = state->plan.mover_count;
    peer_world *world = allocate(1, sizeof *world);
    peer *embree = world->embree = peer_create();
    RTCScene rock =
        peer_mesh_scene(embree, &state->rock, RTC_BUILD_QUALITY_HIGH, RTC_SCENE_FLAG_NONE);
    world->staying = (group){.records = allocate(count, sizeof(record)), .rock = rock};
    world->changing = (group){.records = allocate(count, sizeof(record)), .rock = rock};
    world->newcomer_of_slot = allocate(count, sizeof(uint32_t));
    set_records(&world->changing, state->things, movers);
    set_records(&world->staying, state->things + movers, count - movers);

    if (state->plan.replaced_count) {
        embree->scene = group_scene(embree, &world->staying, RTC_BUILD_QUALITY_LOW);
        embree->changing = group_scene(embree, &world->changing, RTC_BUILD_QUALITY_LOW);
    } else if (movers == count) {
        embree->scene = group_scene(embree, &world->changing, RTC_BUILD_QUALITY_REFIT);
    } else {
        embree->scene = group_scene(embree, &world->staying, RTC_BUILD_QUALITY_MEDIUM);
        if (movers)
            embree->changing = group_scene(embree, &world->changing, RTC_BUILD_QUALITY_REFIT);
    }
    return world;
}

void peer_world_free(peer_world *world)
{
    rtcReleaseScene(world->staying.rock);
    peer_free(world->embree);
    free(world->staying.records);
    free(world->changing.records);
    free(world->newcomer_of_slot);
    free(world);
}

static void update_movers(peer_world *world, const scene *state)
{
    set_records(&world->changing, state->things, state->plan.mover_count);
    if (state->tick % TICKS_PER_MOVER_REBUILD == 0)
        attach_group(world->embree, changing_scene(world), &world->changing,
                     RTC_BUILD_QUALITY_REFIT);
    else
        commit_group(changing_scene(world), &world->changing);
}

static void admit_newcomers(peer_world *world, const scene *state)
{
    for (size_t i = 0; i < state->plan.replaced_count; i++) {
        uint32_t slot = state->replaced[i].slot, *place = &world->newcomer_of_slot[slot];
        if (*place == 0) *place = (uint32_t)++world->changing.count;
        world->staying.records[slot].kind = GONE;
        set_record(&world->changing.records[*place - 1], &state->things[slot]);
    }
}

static void merge_newcomers(peer_world *world, const scene *state)
{
    for (size_t slot = 0; slot < state->plan.count; slot++) {
        uint32_t *place = &world->newcomer_of_slot[slot];
        if (*place) world->staying.records[slot] = world->changing.records[*place - 1];
        *place = 0;
    }
    world->changing.count = 0;
    commit_group(world->embree->scene, &world->staying);
}

static void update_newcomers(peer_world *world, const scene *state)
{
    admit_newcomers(world, state);
    if (state->tick % TICKS_PER_MERGE == 0) merge_newcomers(world, state);
    rtcSetGeometryUserPrimitiveCount(world->changing.geometry, (unsigned)world->changing.count);
    commit_group(changing_scene(world), &world->changing);
}

void peer_world_update(peer_world *world, const scene *state)
{
    if (state->plan.mover_count) update_movers(world, state);
    if (state->plan.replaced_count) update_newcomers(world, state);
}

const peer *peer_world_view(const peer_world *world)
{
    return world->embree;
}
