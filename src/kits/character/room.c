// Changes a character's shape, where there is room.
#include "kits/character/body.h"

// Something may have moved into it since it last moved, which is no reason to refuse a shape that
// is sunk no deeper.
static bool is_no_worse(rpb_body *old, const rpb_character *character, const rpb_hit *way)
{
    rpb_dvec at = rpb_widen(character->position);
    rpb_hit own;
    rpb_body_set_gap(old, 0);
    return rpb_body_is_sunk(old, at, &own) && way->depth <= own.depth + 4 * rpb_slop(old, at);
}

// On a slope a wider foot needs to stand a little higher.
static bool find_higher(rpb_body *old, const rpb_body *body, const rpb_character *character,
                        rpb_hit way, rpb_dvec *at)
{
    if (!rpb_is_walkable(body, way.normal)) return false;
    double left, rise = way.depth / rpb_height(body, rpb_widen(way.normal)) + old->gap;
    rpb_dvec through = rpb_widen(character->position), higher = rpb_along(*at, body->up, rise);
    if (rise > rpb_min(body->step_height, body->size / 2 * body->most_gradient) ||
        rpb_body_is_sunk(body, higher, &way) ||
        rpb_body_sweep(old, &through, rpb_scale(body->up, rise), &way, &left))
        return false;
    *at = higher;
    return true;
}

static bool find_room(const rpb_world *world, const rpb_character *character,
                      const rpb_shape *shape, const rpb_cast_options *options, rpb_vec3 *position)
{
    rpb_body old, body;
    if (!character || rpb_body_make(world, character, character->shape, options, &old) != RPB_OK ||
        rpb_body_make(world, character, shape, options, &body) != RPB_OK)
        return false;
    rpb_dvec at = rpb_along(rpb_widen(character->position), body.up, body.foot - old.foot);
    rpb_hit way;
    rpb_body_set_gap(&body, 0);
    bool has_room = !rpb_body_is_sunk(&body, at, &way) ||
                    (shape != character->shape && (find_higher(&old, &body, character, way, &at) ||
                                                   is_no_worse(&old, character, &way)));
    *position = rpb_narrow(at);
    return has_room && rpb_vec3_is_finite(*position);
}

bool rpb_character_has_room(const rpb_world *world, const rpb_character *character,
                            const rpb_shape *shape, const rpb_cast_options *options)
{
    rpb_vec3 position;
    return find_room(world, character, shape, options, &position);
}

bool rpb_character_set_shape(const rpb_world *world, rpb_character *character,
                             const rpb_shape *shape, const rpb_cast_options *options)
{
    rpb_vec3 position;
    if (!find_room(world, character, shape, options, &position)) return false;
    rpb_dvec put = rpb_sub(rpb_widen(character->position), rpb_widen(character->memory.position));
    character->memory.position = rpb_narrow(rpb_sub(rpb_widen(position), put));
    character->position = position;
    character->shape = shape;
    return true;
}
