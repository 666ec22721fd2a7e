// A character remembers a point of its ground, in the ground's own space, and follows that.
#include "kits/character/platform.h"

#include "rayprobe/heightfield.h"
#include "rayprobe/skin.h"

#include "core/base/rotation.h"
#include "kits/character/recover.h"

// A flattened collider has no inverse, and carries a character only as its position moves.
static rpb_dmat axes_of(const rpb_transform *transform)
{
    rpb_dmat m = rpb_linear_part(transform);
    bool is_flat = rpb_dot(m.x, rpb_cross(m.y, m.z)) == 0;
    return is_flat ? (rpb_dmat){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} : m;
}

static rpb_dvec into_space(const rpb_transform *transform, rpb_dvec v)
{
    rpb_dmat m = axes_of(transform), cofactors = rpb_cofactors(&m);
    return rpb_divide(rpb_apply_transposed(&cofactors, v), rpb_dot(m.x, cofactors.x));
}

static rpb_dvec out_of_space(const rpb_transform *transform, rpb_dvec v)
{
    rpb_dmat m = axes_of(transform);
    return rpb_apply(&m, v);
}

static rpb_dvec sole_at(const rpb_body *body, rpb_vec3 position)
{
    return rpb_along(rpb_widen(position), body->up, -body->foot);
}

static rpb_quat turn_between(const rpb_body *body, const rpb_transform *from,
                             const rpb_transform *to)
{
    rpb_dvec any = fabs(body->up.x) < 0.5 ? (rpb_dvec){1, 0, 0} : (rpb_dvec){0, 1, 0};
    rpb_dvec before = rpb_normalize(rpb_level_part(body, any));
    rpb_dvec after = rpb_level_part(body, out_of_space(to, into_space(from, before)));
    double x = rpb_dot(before, after), y = rpb_height(body, rpb_cross(before, after));
    return rpb_dquat_narrow(rpb_turn_to_point(body->up, x, y));
}

typedef struct passenger {
    rpb_cast_options options;
    const rpb_touch *ground;
} passenger;

static bool is_not_ground(void *context, size_t ray_index, uint64_t id, uint32_t part)
{
    const passenger *p = context;
    return (id != p->ground->id || part != p->ground->part) &&
           (!p->options.predicate || p->options.predicate(p->options.context, ray_index, id, part));
}

// The ground has moved already, as have any walls that move with it. So the body passes through
// it, and through what it is sunk in, but nothing else.
static void shove_past_ground(rpb_body *body, const rpb_character *character, rpb_dvec *at,
                              rpb_dvec carry)
{
    body->is_sunk = false;
    passenger p = {body->options, &character->ground};
    body->options.predicate = is_not_ground;
    body->options.context = &p;
    rpb_shove(body, at, carry);
    body->options = p.options;
    body->has_swept = false;
}

// A skin moves as the joint does that weighs most underfoot. False if the ground is gone.
static bool find_ground(const rpb_body *body, const rpb_character *character,
                        rpb_collider_desc *ground)
{
    uint64_t id = character->ground.id;
    if (rpb_world_get(body->world, id, character->ground.part, ground) != RPB_OK) return false;
    if (character->memory.joint > 0)
        (void)rpb_world_get_joint(body->world, id, character->memory.joint - 1u,
                                  &ground->transform);
    return true;
}

void rpb_ride(rpb_body *body, const rpb_character *character, rpb_dvec *at, rpb_quat *turn)
{
    const rpb_character_memory *memory = &character->memory;
    rpb_collider_desc ground;
    if (!find_ground(body, character, &ground) || !(ground.layers & character->mask) ||
        rpb_transforms_equal(&ground.transform, &memory->ground_transform))
        return;
    rpb_dvec sole = rpb_add(rpb_widen(ground.transform.position),
                            out_of_space(&ground.transform, memory->anchor));
    rpb_dvec carry = rpb_sub(sole, sole_at(body, memory->position));
    if (!rpb_vec3_is_finite(rpb_narrow(carry))) return;
    *turn = turn_between(body, &memory->ground_transform, &ground.transform);
    shove_past_ground(body, character, at, carry);
}

static bool is_ground(void *context, size_t ray_index, uint64_t id, uint32_t part)
{
    const rpb_touch *ground = context;
    (void)ray_index;
    return id == ground->id && part == ground->part;
}

// A height field has no overhang, so nothing but an edit puts its back over a point that lay on it.
bool rpb_rise_with_terrain(rpb_body *body, const rpb_character *character, rpb_dvec *at)
{
    rpb_touch ground = character->ground;
    rpb_collider_desc collider;
    rpb_heightfield_info info;
    if (rpb_world_get(body->world, ground.id, ground.part, &collider) != RPB_OK ||
        rpb_heightfield_get_info(collider.shape, &info) != RPB_OK)
        return false;
    rpb_dvec carry = rpb_sub(*at, rpb_widen(character->position));
    rpb_dvec above =
        rpb_along(rpb_add(rpb_widen(ground.position), carry), body->up, body->girth / 2);
    rpb_ray ray = rpb_body_ray(body, above, body->up, INFINITY);
    rpb_hit back;
    if (!rpb_cast(body->world, &ray,
                  &(rpb_cast_options){.predicate = is_ground, .context = &ground}, &back) ||
        !(back.flags & RPB_HIT_BACK_FACE))
        return false;
    shove_past_ground(body, character, at, rpb_scale(body->up, back.distance + body->girth / 2));
    return true;
}

// An attached shape also names a joint, but has a transform of its own.
static bool is_on_skin(const rpb_body *body, const rpb_character *character, uint32_t joint)
{
    rpb_collider_desc ground;
    rpb_shape_info info;
    return joint != RPB_NO_JOINT &&
           rpb_world_get(body->world, character->ground.id, character->ground.part, &ground) ==
               RPB_OK &&
           rpb_shape_get_info(ground.shape, &info) == RPB_OK && info.type == RPB_SHAPE_SKIN;
}

// An anchor that is kept cannot drift, as one that was rounded afresh on each tick would.
void rpb_drop_anchor(const rpb_body *body, rpb_character *character, uint32_t joint,
                     bool has_left_anchor)
{
    rpb_character_memory *memory = &character->memory;
    rpb_collider_desc ground = {.transform = rpb_identity()};
    if (has_left_anchor)
        memory->joint = is_on_skin(body, character, joint) ? (uint16_t)(joint + 1) : 0;
    find_ground(body, character, &ground);
    memory->ground_transform = ground.transform;
    if (!has_left_anchor) return;
    rpb_dvec offset =
        rpb_sub(sole_at(body, character->position), rpb_widen(ground.transform.position));
    memory->anchor = into_space(&ground.transform, offset);
}
