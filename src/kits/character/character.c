// A move from start to end: ride, recover, walk, and write it all down.
#include "kits/character/platform.h"
#include "kits/character/recover.h"
#include "kits/character/walk.h"

rpb_character rpb_character_from(const rpb_shape *shape, rpb_vec3 position)
{
    return (rpb_character){.shape = shape,
                           .id = RPB_NO_CHARACTER_ID,
                           .position = position,
                           .up = {0, 1, 0},
                           .rotation = {0, 0, 0, 1},
                           .mask = RPB_ALL_LAYERS,
                           .step_height = 0.35f,
                           .snap_distance = 0.35f,
                           .max_slope_degrees = 45,
                           .gap = 0.002f,
                           .ride_turn = {0, 0, 0, 1}};
}

// How far the caller has put it from where its last move ended; infinitely far if there was none.
static double distance_put(const rpb_character *character)
{
    if (!(character->memory.flags & RPB_HAS_MOVED)) return INFINITY;
    return rpb_length(
        rpb_sub(rpb_widen(character->position), rpb_widen(character->memory.position)));
}

// A small correction keeps it on its ground, and a teleport does not.
static rpb_stance recall_stance(const rpb_body *body, const rpb_character *character)
{
    const rpb_touch *ground = &character->ground;
    rpb_stance stance = {.at = rpb_widen(character->position)};
    if (distance_put(character) == 0) {
        stance.slip = rpb_widen(character->memory.slip);
        stance.slip_heading = rpb_widen(character->memory.slip_heading);
    }
    stance.is_grounded = character->is_grounded && distance_put(character) <= body->girth &&
                         rpb_is_walkable(body, ground->normal);
    if (!stance.is_grounded) return stance;
    stance.is_scrambling = character->memory.flags & RPB_IS_SCRAMBLING;
    stance.ground = (rpb_hit){.id = ground->id,
                              .part = ground->part,
                              .triangle = ground->triangle,
                              .joint = character->memory.joint - 1u, // RPB_NO_JOINT for 0.
                              .position = ground->position,
                              .normal = ground->normal};
    return stance;
}

typedef struct outcome {
    rpb_stance stance;
    rpb_dvec ridden; // Where its ground left it.
    rpb_quat turn;
    bool is_at_ceiling, is_crushed;
} outcome;

static void walk_from(rpb_body *body, const rpb_character *character, const rpb_stance *start,
                      rpb_dvec move, outcome *out)
{
    out->stance = *start;
    out->stance.base = rpb_feet(body, start->at) + character->memory.footing;
    out->is_at_ceiling = rpb_walk(body, &out->stance, move);
}

// Few moves start sunk or buried, so the walk is left to find out, and is then taken again.
static void travel(rpb_body *body, const rpb_character *character, rpb_dvec move, outcome *out)
{
    rpb_stance start = out->stance;
    uint32_t touch_count = body->touch_count;
    walk_from(body, character, &start, move, out);
    if (start.is_grounded && (body->is_sunk || !out->stance.is_grounded) &&
        rpb_rise_with_terrain(body, character, &start.at))
        walk_from(body, character, &start, move, out);
    if (!body->is_sunk) return;

    body->touch_count = touch_count;
    out->is_crushed = !rpb_recover(body, &start.at, distance_put(character) == 0);
    if (!out->is_crushed) {
        walk_from(body, character, &start, move, out);
        return;
    }
    rpb_wriggle(body, &start.at, move);
    out->stance = start;
    out->stance.is_grounded = out->is_at_ceiling = false;
}

// Far from the origin, rounding would change the speed and the heading of a slow walk. What it
// takes from one move is added to the next.
static rpb_dvec add_remainder(const rpb_body *body, const rpb_character *character, rpb_dvec move)
{
    bool is_walking = rpb_largest(rpb_level_part(body, move)) > 0x1p-20 * rpb_largest(move);
    if (!is_walking || distance_put(character) > 0) return move;
    return rpb_add(move, rpb_level_part(body, rpb_widen(character->memory.remainder)));
}

static rpb_vec3 remainder_of(const rpb_body *body, const outcome *out, rpb_dvec move)
{
    rpb_dvec end = rpb_widen(rpb_narrow(out->stance.at)), from = rpb_widen(rpb_narrow(out->ridden));
    rpb_dvec lost = rpb_level_part(body, rpb_sub(move, rpb_sub(end, from)));
    bool is_rounding = body->touch_count == 0 && rpb_largest(lost) <= 0x1p-22 * rpb_largest(end);
    return is_rounding ? rpb_narrow(lost) : (rpb_vec3){0, 0, 0};
}

static void remember(const rpb_body *body, const outcome *out, rpb_character *character)
{
    const rpb_stance *stance = &out->stance;
    rpb_character_memory *memory = &character->memory;
    bool keeps_anchor = character->is_grounded && distance_put(character) == 0 &&
                        stance->ground.id == character->ground.id &&
                        stance->ground.part == character->ground.part && body->touch_count == 0 &&
                        rpb_vec3_equal(rpb_narrow(stance->at), rpb_narrow(out->ridden));
    character->position = rpb_narrow(stance->at);
    character->is_grounded = stance->is_grounded;
    character->ground = stance->is_grounded ? rpb_touch_of(&stance->ground) : (rpb_touch){0};
    if (stance->is_grounded) {
        rpb_drop_anchor(body, character, stance->ground.joint, !keeps_anchor);
        memory->footing = (float)(stance->base - rpb_feet(body, rpb_widen(character->position)));
    } else {
        *memory = (rpb_character_memory){0};
    }
    memory->position = character->position;
    memory->slip = rpb_narrow(stance->slip);
    memory->slip_heading = rpb_narrow(stance->slip_heading);
    memory->flags = RPB_HAS_MOVED | (stance->is_scrambling ? RPB_IS_SCRAMBLING : 0);
}

rpb_status rpb_character_move(const rpb_world *world, rpb_character *character,
                              rpb_vec3 displacement, const rpb_cast_options *options)
{
    if (!character) return RPB_ERROR_NULL;
    rpb_body body;
    rpb_status status = rpb_body_make(world, character, character->shape, options, &body);
    if (status != RPB_OK) return status;
    if (!rpb_vec3_is_finite(displacement)) return RPB_ERROR_NOT_FINITE;

    outcome out = {.stance = recall_stance(&body, character), .turn = {0, 0, 0, 1}};
    if (out.stance.is_grounded) rpb_ride(&body, character, &out.stance.at, &out.turn);
    out.ridden = out.stance.at;
    rpb_dvec move = add_remainder(&body, character, rpb_widen(displacement));
    travel(&body, character, move, &out);
    if (!rpb_vec3_is_finite(rpb_narrow(out.stance.at))) return RPB_ERROR_NOT_FINITE;

    character->ride = rpb_narrow(rpb_sub(out.ridden, rpb_widen(character->position)));
    character->ride_turn = out.turn;
    character->is_at_ceiling = out.is_at_ceiling;
    character->is_crushed = out.is_crushed;
    for (size_t i = body.touch_count; i < character->touch_count && i < RPB_MAX_TOUCHES; i++)
        character->touches[i] = (rpb_touch){0};
    memcpy(character->touches, body.touches, body.touch_count * sizeof *body.touches);
    character->touch_count = (uint8_t)body.touch_count;
    remember(&body, &out, character);
    character->memory.remainder = remainder_of(&body, &out, move);
    return RPB_OK;
}
