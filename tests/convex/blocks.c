// Lays out the levels of blocks.h, and builds them.
#include "blocks.h"

#include <stdlib.h>

enum { BLOCK_CORNERS = 36 };

static void add_row(level *plan, float x, float width, float low, float high)
{
    for (int z = -3; z < 3; z++)
        plan->blocks[plan->count++] =
            (rpb_bounds){V(x, low, (float)z), V(x + width, high, (float)z + 1)};
}

level make_level(level_kind kind, rpb_transform place)
{
    level plan = {.place = place};
    for (int x = -3; x < (kind == LEDGE ? 1 : 3); x++)
        add_row(&plan, (float)x, 1, -1, 0);
    for (int i = 0; kind == STAIRS && i < 4; i++)
        add_row(&plan, 1 + 0.5f * (float)i, 0.5f, 0, 0.25f * (float)(i + 1));
    for (int x = 1; kind == LINTEL && x < 3; x++)
        add_row(&plan, (float)x, 1, 1.5f, 3.5f);
    for (int i = 0; kind == ROOM && i < 3; i++) {
        add_row(&plan, 1, 1, (float)i, (float)i + 1);
        for (int x = -3; x < 1; x++)
            plan.blocks[plan.count++] =
                (rpb_bounds){V((float)x, (float)i, 1), V((float)x + 1, (float)i + 1, 2)};
    }
    return plan;
}

static rpb_vec3 corner_of(const rpb_bounds *block, int bits)
{
    return V(bits & 1 ? block->max.x : block->min.x, bits & 2 ? block->max.y : block->min.y,
             bits & 4 ? block->max.z : block->min.z);
}

static bool holds(const rpb_bounds *block, rpb_vec3 p)
{
    return p.x >= block->min.x && p.x <= block->max.x && p.y >= block->min.y &&
           p.y <= block->max.y && p.z >= block->min.z && p.z <= block->max.z;
}

static bool is_buried(const level *plan, const rpb_bounds *block, rpb_vec3 from, rpb_vec3 to)
{
    for (const rpb_bounds *other = plan->blocks; other < plan->blocks + plan->count; other++)
        if (other != block && holds(other, from) && holds(other, to)) return true;
    return false;
}

// Returns how many corners it wrote. Each face is cut along either diagonal.
static size_t write_block(const level *plan, size_t index, bool is_skin, rng *random,
                          rpb_vec3 *corners)
{
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    static const uint32_t fan[6] = {0, 1, 2, 0, 2, 3};
    const rpb_bounds *block = &plan->blocks[index];
    size_t count = 0;
    for (size_t f = 0; f < 6; f++) {
        uint32_t first = rng_below(random, 4);
        if (is_skin &&
            is_buried(plan, block, corner_of(block, faces[f][0]), corner_of(block, faces[f][2])))
            continue;
        for (size_t k = 0; k < 6; k++)
            corners[count++] = corner_of(block, faces[f][(first + fan[k]) % 4]);
    }
    return count;
}

static void add_solid(rpb_world *world, const level *plan, size_t index, build_kind kind,
                      uint64_t id)
{
    const rpb_bounds *block = &plan->blocks[index];
    rpb_vec3 size = vec3_along(block->max, block->min, -1), corners[8];
    rpb_vec3 centre = vec3_along(block->min, size, 0.5f);
    rpb_transform within = rpb_translation(centre.x, centre.y, centre.z);
    for (int i = 0; i < 8; i++)
        corners[i] = corner_of(block, i);
    if (kind == AS_HULLS) {
        give_shape(world, id, 0, make_hull(corners, 8), plan->place);
    } else {
        give_shape(world, id, 0, make_box(size.x, size.y, size.z),
                   rpb_transform_multiply(&plan->place, &within));
    }
}

rpb_world *build_level(const level *plan, build_kind kind, rng *random)
{
    rpb_world *world = make_world();
    rpb_vec3 *corners = allocate(plan->count * BLOCK_CORNERS, sizeof *corners);
    size_t order[MOST_BLOCKS], count = 0;
    for (size_t i = 0; i < plan->count; i++) {
        size_t other = rng_below(random, (uint32_t)i + 1);
        order[i] = other < i ? order[other] : i;
        order[other] = i;
    }
    for (size_t i = 0; i < plan->count; i++) {
        rpb_vec3 *own = corners + count;
        count += write_block(plan, order[i], kind == AS_ONE_SKIN, random, own);
        if (kind <= AS_HULLS) add_solid(world, plan, order[i], kind, rng_bits(random));
        if (kind == AS_MESHES)
            give_shape(world, rng_bits(random), 0, make_mesh(own, BLOCK_CORNERS / 3), plan->place);
    }
    for (size_t i = 0; kind == AS_TRIANGLES && i < count; i += 3)
        give_shape(world, rng_bits(random), 0, make_mesh(corners + i, 1), plan->place);
    if (kind == AS_ONE_MESH || kind == AS_ONE_SKIN)
        give_shape(world, 1, 0, make_mesh(corners, count / 3), plan->place);
    if (rng_below(random, 2)) assert_ok(rpb_world_optimize(world));
    free(corners);
    return world;
}

void make_walker(body *made, int kind, const level *plan)
{
    static const rpb_shape_type types[WALKER_KINDS] = {
        RPB_SHAPE_BOX,  RPB_SHAPE_SPHERE, RPB_SHAPE_CAPSULE, RPB_SHAPE_CYLINDER,
        RPB_SHAPE_CONE, RPB_SHAPE_BOX,    RPB_SHAPE_BOX};
    float width = kind == 1 || kind == 6 ? 1 : 0.5f;
    body_make(made, &(rng){1}, types[kind], V(width, kind == 2 ? 0.5f : 1, width));
    rpb_transform own = rpb_identity(), turn = plan->place;
    if (kind == 4) own.y.y = -1;
    if (kind == 5) own = (rpb_transform){{0.8f, 0, 0.6f}, {0, 1, 0}, {-0.6f, 0, 0.8f}, {0, 0, 0}};
    turn.position = V(0, 0, 0);
    made->place = rpb_transform_multiply(&turn, &own);
}

rpb_vec3 level_point(const level *plan, rpb_vec3 point)
{
    return rpb_transform_point(&plan->place, point);
}

rpb_vec3 level_direction(const level *plan, rpb_vec3 direction)
{
    rpb_transform turn = plan->place;
    turn.position = V(0, 0, 0);
    return rpb_transform_point(&turn, direction);
}

// A block as a piece, or false if one of its own sides is well clear of the probe.
static bool block_near(const level *plan, size_t index, const piece *probe, body *block,
                       piece *made)
{
    *block = (body){.form = {.type = RPB_SHAPE_HULL, .point_count = 8}, .place = plan->place};
    for (int i = 0; i < 8; i++)
        block->form.points[i] = corner_of(&plan->blocks[index], i);
    *made = piece_of(block, 0);
    for (int side = 0; side < 6; side++)
        if (gap_along(probe, made, scaled(made->axes[side / 2], side % 2 ? 1 : -1)) > 0)
            return false;
    return true;
}

double depth_in_level(const level *plan, const body *walker, vector at)
{
    piece probe = piece_moved(piece_of(walker, 0), at, 1), other;
    body block;
    double most = 0;
    for (size_t i = 0; i < plan->count; i++) {
        if (!block_near(plan, i, &probe, &block, &other)) continue;
        double depth = INFINITY;
        for (int side = 0; side < 6; side++)
            depth = fmin(
                depth, -gap_along(&probe, &other, scaled(other.axes[side / 2], side % 2 ? 1 : -1)));
        if (depth > fmax(most, 1e-6))
            most = fmax(fmin(depth, searched_depth(&probe, &other)), most);
    }
    return most;
}

bool touches_level(const level *plan, const body *walker, vector at)
{
    piece probe = piece_moved(piece_of(walker, 0), at, 1), other;
    body block;
    for (size_t i = 0; i < plan->count; i++)
        if (block_near(plan, i, &probe, &block, &other) && distance_between(&probe, &other) == 0)
            return true;
    return false;
}

rpb_vec3 slide(const rpb_world *world, const rpb_probe *probe, rpb_vec3 at, rpb_vec3 move)
{
    for (int i = 0; i < 4; i++) {
        rpb_ray ray = rpb_ray_between((rpb_vec3){0}, move);
        ray.origin = at;
        rpb_hit hit;
        if (!rpb_sweep(world, probe, &ray, NULL, &hit)) return vec3_along(at, move, 1);
        float share = hit.distance / ray.max_distance;
        at = vec3_along(vec3_along(at, move, share), hit.normal, hit.depth);
        move = vec3_scale(move, 1 - share);
        move = vec3_along(move, hit.normal, -fminf((float)dot(widen(move), widen(hit.normal)), 0));
    }
    return at;
}
