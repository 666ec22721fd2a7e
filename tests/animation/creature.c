// Makes creatures, poses and figures for the tests.
#include "creature.h"

#include "mannequin.h"

#include <stdlib.h>

static void weigh_vertex(creature *c, size_t vertex, rng *random)
{
    size_t count = c->desc.influences_per_vertex,
           home = vertex * c->joint_count / c->desc.mesh.vertex_count;
    bool has_none = rng_below(random, 40) == 0;
    for (size_t k = 0; k < count && !has_none; k++) {
        size_t joint = rng_below(random, 30) ? home + rng_below(random, 2) : rng_below(random, 999);
        float weight = rng_float(random, 0, 1) * (k > 1 ? 0.01f * (float)rng_below(random, 2) : 3);
        c->influences[vertex * count + k] =
            (rpb_model_influence){(uint32_t)(joint % c->joint_count), weight};
    }
}

creature *creature_create(rng *random)
{
    creature *c = allocate(1, sizeof *c);
    c->joint_count = 1 + rng_below(random, rng_below(random, 3) ? 12 : MOST_JOINTS);
    for (uint32_t i = 0; i < c->joint_count; i++) {
        c->parents[i] = i == 0 || rng_below(random, 20) == 0 ? RPB_NO_JOINT
                        : rng_below(random, 4)               ? i - 1
                                                             : rng_below(random, i);
        c->bindings[i] = (rpb_model_joint){(uint32_t)c->joint_count - 1 - i,
                                           placed(rng_vec3(random, -1, 1), i, V(1, 1, 1))};
    }
    size_t vertex_count = 4 + rng_below(random, MOST_VERTICES - 4);
    size_t triangle_count = 1 + rng_below(random, MOST_TRIANGLES);
    c->desc = (rpb_skin_desc){.mesh = {.vertices = c->vertices,
                                       .vertex_count = vertex_count,
                                       .indices = c->indices,
                                       .triangle_count = triangle_count},
                              .influences = c->influences,
                              .influences_per_vertex = 1 + rng_below(random, MOST_WEIGHTS),
                              .joints = c->bindings,
                              .joint_count = c->joint_count,
                              .node = rng_below(random, (uint32_t)c->joint_count)};
    for (size_t i = 0; i < vertex_count; i++) {
        c->vertices[i] = vec3_along(i ? vec3_scale(c->vertices[i - 1], 0.95f) : V(0, 0, 0),
                                    rng_direction(random), 0.4f);
        weigh_vertex(c, i, random);
    }
    for (size_t i = 0; i < 3 * triangle_count; i++)
        c->indices[i] = (uint32_t)((i / 3 + i % 3 + (rng_below(random, 20) == 0)) % vertex_count);
    return c;
}

rpb_shape *creature_skin(const creature *c)
{
    rpb_shape *skin;
    assert_ok(rpb_shape_skin(&c->desc, &skin));
    return skin;
}

void creature_joints(const creature *c, rng *random, rpb_joint *joints)
{
    const rpb_vec3 scales[] = {{1.3f, 0.7f, 1}, {-1, 1, 1}, {0, 0, 0}, {1, 0, 1}};
    for (size_t i = 0; i < c->joint_count; i++) {
        uint32_t kind = rng_below(random, i == 0 ? 2 : 20 + 3 * (uint32_t)c->joint_count);
        joints[i] = (rpb_joint){rng_vec3(random, -0.4f, 0.4f), rng_rotation(random),
                                kind < COUNT_OF(scales) && i > 0 ? scales[kind] : V(1, 1, 1)};
    }
}

void creature_stir(const creature *c, rng *random, float amount, rpb_joint *joints)
{
    for (rpb_joint *j = joints; j < joints + c->joint_count; j++) {
        rpb_quat q = j->rotation, r = rng_rotation(random);
        float sign = rng_below(random, 2) ? 1 : -1;
        j->rotation = (rpb_quat){sign * q.x + amount * r.x, sign * q.y + amount * r.y,
                                 sign * q.z + amount * r.z, sign * q.w + amount * r.w};
        if (rng_below(random, 4) == 0)
            j->position = vec3_along(j->position, rng_direction(random), amount);
        if (rng_below(random, 20) == 0)
            j->scale = vec3_along(j->scale, rng_direction(random), amount / 2);
    }
}

rpb_pose *creature_pose(const creature *c, const rpb_joint *joints, bool by_transforms)
{
    rpb_transform transforms[MOST_JOINTS];
    for (size_t i = 0; i < c->joint_count; i++) {
        transforms[i] = rpb_transform_from(joints[i].position, joints[i].rotation, joints[i].scale);
        if (c->parents[i] != RPB_NO_JOINT)
            transforms[i] = rpb_transform_multiply(&transforms[c->parents[i]], &transforms[i]);
    }
    rpb_pose *pose;
    assert_ok(rpb_pose_create(&(rpb_pose_desc){NULL, c->joint_count, c->parents,
                                               by_transforms ? NULL : joints,
                                               by_transforms ? transforms : NULL},
                              &pose));
    return pose;
}

rpb_vec3 *corners_of(const rpb_shape *surface, size_t *triangle_count)
{
    *triangle_count = rpb_shape_get_triangles(surface, NULL, 0);
    rpb_vec3 *corners = allocate(3 * *triangle_count, sizeof *corners);
    rpb_shape_get_triangles(surface, corners, *triangle_count);
    return corners;
}

rpb_shape *mesh_like(const rpb_shape *surface)
{
    size_t count;
    rpb_vec3 *corners = corners_of(surface, &count);
    rpb_shape *mesh = make_mesh(corners, count);
    free(corners);
    return mesh;
}

void aim_at_surface(const rpb_shape *surface, const rpb_transform *place, rng *random,
                    rpb_ray rays[SURVEY_RAYS])
{
    size_t count;
    rpb_vec3 *corners = corners_of(surface, &count);
    for (size_t i = 0; i < SURVEY_RAYS; i++) {
        rpb_vec3 target = corners[rng_below(random, 3 * (uint32_t)count)];
        if (i % 2) target = vec3_along(target, rng_direction(random), 0.05f);
        target = rpb_transform_point(place, target);
        rpb_vec3 way =
            i % 3 ? vec3_scale(rng_direction(random), i % 7 ? 3 : 900) : V(0, i % 4 ? 0.01f : 2, 0);
        rays[i] = rpb_ray_between(vec3_along(target, way, 1), target);
        if (i % 8) rays[i].max_distance = INFINITY;
    }
    bundle_rays(rays, random);
    free(corners);
}

rpb_rig *mannequin_rig(int coarseness, const rpb_rig_options *options)
{
    rpb_model *model = mannequin_create(coarseness);
    rpb_rig *rig;
    assert_ok(rpb_rig_create(model, options, &rig));
    free(model);
    return rig;
}

rpb_world *figure_world(const rpb_rig *rig, uint32_t layers, uint32_t hitbox_layers)
{
    rpb_world *world = make_world();
    assert_ok(rpb_rig_add(rig, world, &(rpb_figure){1, layers, hitbox_layers, rpb_identity()}));
    return world;
}

void play(const rpb_rig *rig, rpb_world *world, const char *clip, double time, rpb_transform place)
{
    rpb_playback playback = rpb_playback_from(rpb_rig_find_clip(rig, clip), time);
    playback.loops = true;
    assert_ok(rpb_rig_animate(rig, world, 1, &playback, 1, &place, 0));
}

rpb_vec3 joint_position(const rpb_rig *rig, const rpb_world *world, const char *name)
{
    rpb_transform joint;
    assert_ok(rpb_world_get_joint(world, 1, rpb_rig_find_joint(rig, name), &joint));
    return joint.position;
}
